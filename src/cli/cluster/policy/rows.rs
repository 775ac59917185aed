//! Which rows of a table are published: its `where`, and its share of the sample.

use std::collections::BTreeMap;

use hivemask::engine::Function;
use hivemask::functions::{IN_SAMPLE, not_found};

use super::faults::{At, Faults};
use super::read::{Listed, Policy, Sample};
use crate::cluster::hive::{Callable, Condition, Table, TableName, sql};

#[derive(Clone, Default)]
pub struct RowFilter {
    table: String,
    condition: Option<Condition>,
    share: Option<Share>,
}

/// The rows whose `column` is one of the chosen people, or is in a published row of another table.
#[derive(Clone)]
struct Share {
    sample: Sample,
    column: String,
    leader: Option<Box<Leader>>,
}

#[derive(Clone)]
struct Leader {
    name: TableName,
    column: String,
    filter: RowFilter,
    /// Whether one of the two columns is text, and the other a number.
    is_mixed: bool,
}

impl RowFilter {
    /// Ends where `follows` leads in a circle or nowhere, which [`check`] reports.
    pub(super) fn new(policy: &Policy, table: &str, sources: &BTreeMap<&str, &Table>) -> Self {
        Self::after(policy, table, sources, &mut Vec::new())
    }

    fn after<'a>(
        policy: &'a Policy,
        table: &'a str,
        sources: &BTreeMap<&str, &Table>,
        followers: &mut Vec<&'a str>,
    ) -> Self {
        let Some(listed) = policy.listed.get(table).filter(|_| !followers.contains(&table)) else {
            return Self::default();
        };
        followers.push(table);
        let is_number = |table: &str, name: &str| {
            let column = sources.get(table)?.all_columns().find(|it| it.name == name)?;
            let is = |types: &[&str]| types.iter().any(|it| column.data_type.starts_with(it));
            let is_number = is(&["tinyint", "smallint", "int", "bigint", "decimal"]);
            (is_number || is(&["string", "varchar", "char"])).then_some(is_number)
        };
        let share = policy.sample.as_ref().filter(|_| !listed.is_whole).map(|sample| Share {
            sample: sample.value.clone(),
            column: own_column(listed).unwrap_or(&sample.value.by).clone(),
            leader: listed.follows.as_ref().map(|At { value: (leader, column), .. }| {
                let name = TableName::new(&policy.source, leader);
                let own = own_column(listed).and_then(|own| is_number(table, own));
                Box::new(Leader {
                    is_mixed: own.zip(is_number(leader, column)).is_some_and(|(a, b)| a != b),
                    name,
                    column: column.clone(),
                    filter: Self::after(policy, leader, sources, followers),
                })
            }),
        });
        Self { table: table.to_owned(), condition: listed.condition.clone(), share }
    }

    /// One condition in brackets, for a `FROM` that gives the table no alias.
    pub fn sql(&self, callable: &Callable) -> Option<String> {
        let followed = self.share.as_ref().and_then(|Share { column, leader, .. }| {
            let column = format!("{}.{}", sql::identifier(&self.table), sql::identifier(column));
            leader
                .as_ref()
                .map(|it| format!("{} IN ({})", it.compared(column), it.values(callable)))
        });
        all_of(self.own_conditions(callable).into_iter().chain(followed))
    }

    /// Those that read no other table for the sample.
    fn own_conditions(&self, callable: &Callable) -> Vec<String> {
        let chosen = self.share.iter().filter(|share| share.leader.is_none()).map(|share| {
            let Sample { percent, key, .. } = &share.sample;
            let options = Vec::from_iter([percent].into_iter().chain(key).cloned());
            callable.call(&IN_SAMPLE, Some(&sql::identifier(&share.column)), &options)
        });
        self.condition.iter().map(|it| it.sql().to_owned()).chain(chosen).collect()
    }

    /// Those that [`Self::sql`] calls.
    pub fn functions(&self) -> Vec<&'static Function> {
        self.share.iter().map(|_| &IN_SAMPLE).collect()
    }

    /// The sample's key, if there is a sample. `Some(None)` is the default key.
    pub fn key(&self) -> Option<Option<&str>> {
        self.share.as_ref().map(|share| share.sample.key.as_deref())
    }

    /// The table's `where`.
    pub fn condition(&self) -> Option<&Condition> {
        self.condition.as_ref()
    }

    /// Such as `5% by cust_id`. Tables record it, and a change to it makes them stale.
    pub fn sample(&self) -> Option<String> {
        let Share { sample, column, leader } = self.share.as_ref()?;
        Some(match leader.as_deref() {
            None => format!("{}% by {column}", sample.percent),
            Some(Leader { name, column: theirs, filter, .. }) => {
                format!("{column} follows {}.{theirs}, {}", name.table, filter.sample()?)
            }
        })
    }

    pub fn reads(&self, column: &str) -> bool {
        self.condition.iter().any(|it| it.names(column))
            || self.share.iter().any(|it| it.column == column)
    }

    /// The table that it follows, after those that that one follows.
    pub fn leaders(&self) -> Vec<&str> {
        let leader = self.share.iter().flat_map(|share| &share.leader);
        leader.flat_map(|it| it.filter.leaders().into_iter().chain([&*it.name.table])).collect()
    }
}

impl Leader {
    /// Hive would compare text and a number as doubles, which run long ids together, and a reader's
    /// strict session refuses to.
    fn compared(&self, column: String) -> String {
        if self.is_mixed { format!("CAST({column} AS DECIMAL(38,6))") } else { column }
    }

    /// A query of the column's values in the published rows. It joins, since Hive takes a subquery
    /// inside another only where its cost-based planner does the work.
    fn values(&self, callable: &Callable) -> String {
        let (table, value) = (self.name.sql(), self.compared(sql::identifier(&self.column)));
        let filter = all_of(self.filter.own_conditions(callable));
        let filter = filter.map(|it| format!(" WHERE {it}")).unwrap_or_default();
        let Some(Share { column, leader: Some(leader), .. }) = &self.filter.share else {
            return format!("SELECT {value} AS hivemask_value FROM {table}{filter}");
        };
        let (link, linked) = (leader.compared(sql::identifier(column)), leader.values(callable));
        format!(
            "SELECT own.hivemask_value FROM (SELECT {value} AS hivemask_value, {link} AS \
             hivemask_link FROM {table}{filter}) own LEFT SEMI JOIN ({linked}) linked ON \
             own.hivemask_link = linked.hivemask_value"
        )
    }
}

fn all_of(conditions: impl IntoIterator<Item = String>) -> Option<String> {
    let conditions = Vec::from_iter(conditions);
    (!conditions.is_empty()).then(|| format!("({})", conditions.join(" AND ")))
}

/// The column that ties a table to the sample, unless that is the sample's own `by`.
fn own_column(listed: &Listed) -> Option<&String> {
    let followed = listed.follows.as_ref().map(|follows| &follows.value.1);
    listed.by.as_ref().map(|by| &by.value).or(followed)
}

/// Every table must have its place in a sample. `follows` is checked even without one.
pub(super) fn check<'a>(
    policy: &Policy,
    table: &Table,
    described: impl Fn(&str) -> Option<&'a Table>,
    faults: &mut Faults,
) {
    let name = &table.name.table;
    let listed = &policy.listed[name];
    if let Some(At { line, value: (leader, column) }) = &listed.follows {
        faults.take(*line, check_leader(policy, name, leader));
        faults.take(*line, described(leader).map_or(Ok(()), |leader| has_value(leader, column)));
    }
    let lines = [listed.by.as_ref().map(|it| it.line), listed.follows.as_ref().map(|it| it.line)];
    let line = lines.into_iter().flatten().next().unwrap_or(listed.line);
    let (column, way_out) = match (own_column(listed), &policy.sample) {
        (Some(column), _) => (column, "name this table's own with sample = { by = \"COLUMN\" }"),
        (None, Some(sample)) if !listed.is_whole => (
            &sample.value.by,
            "in a sample, give this table follows = \"TABLE.COLUMN\", sample = { by = \"COLUMN\" } \
             or sample = \"all\"",
        ),
        (None, _) => return,
    };
    faults.take(line, has_value(table, column).map_err(|problem| format!("{problem}; {way_out}")));
}

fn check_leader(policy: &Policy, follower: &str, leader: &str) -> Result<(), String> {
    let Some(listed) = policy.listed.get(leader) else {
        return Err(not_found("listed table", leader, policy.tables()).to_string());
    };
    if listed.is_whole {
        return Err(format!("{leader} has sample = \"all\", so following it samples nothing"));
    }
    let next = |name: &&str| Some(policy.listed.get(*name)?.follows.as_ref()?.value.0.as_str());
    match std::iter::successors(Some(leader), next)
        .take(policy.listed.len())
        .any(|it| it == follower)
    {
        true => Err(format!("follows leads from {follower} back to itself")),
        false => Ok(()),
    }
}

fn has_value(table: &Table, name: &str) -> Result<(), String> {
    let problem = match table.all_columns().find(|column| column.name == name) {
        None => not_found("column", name, table.all_columns().map(|it| &*it.name)).to_string(),
        Some(column) if column.data_type.contains('<') || column.data_type == "float" => {
            format!("{name:?} is of the type {}, which tells no one apart", column.data_type)
        }
        Some(_) => return Ok(()),
    };
    Err(format!("{}: {problem}", table.name.table))
}
