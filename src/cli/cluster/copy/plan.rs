//! What the rules make of the source: the target's columns, and the SQL that fills them.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use hivemask::engine::Returns;
use hivemask::functions::resolve::{self, Resolved};
use hivemask::{functions, rules};

use super::partition::Selection;
use super::record::Keys;
use super::{Job, guard, settings};
use crate::cluster::hive::{Callable, Column, Format, Session, Table, TableName, sql};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

/// Neither a name nor a type may be cut short, so a masked column is a plain STRING.
const MASKED_TYPE: &str = "string";

pub struct Plan {
    pub source: Table,
    /// The folders that the source is read from. Nothing in them may be changed.
    pub source_folders: Vec<String>,
    pub columns: Vec<Column>,
    pub partition_columns: Vec<Column>,
    pub format: Format,
    pub selection: Selection,
    pub callable: Callable,
    /// One for each column, and then for each partition column.
    rules: Vec<Resolved>,
    limit: Option<u32>,
}

impl Plan {
    pub fn new(session: &mut Session, job: &Job, progress: &Progress, dry: bool) -> Result<Self> {
        progress.step(format!("reading the description of {}", job.source));
        // A copy reads every partition, and that is what was asked for.
        session.prefer("hive.mapred.mode", "nonstrict")?;
        let source = Table::describe(session, &job.source)?;
        let all = Vec::from_iter(source.all_columns());
        let names = Vec::from_iter(all.iter().map(|column| &column.name));
        let places = resolve::match_columns(&job.rules, &names)?;
        let (ordinary, mut partitions): (Vec<_>, Vec<_>) =
            places.into_iter().zip(&job.rules).partition(|(at, _)| *at < source.columns.len());
        partitions.sort_by_key(|(at, _)| *at);
        note_lost_partitioning(&source, &partitions, ordinary.is_empty(), progress);

        // A table cannot consist of partition columns alone.
        let split = if ordinary.is_empty() { partitions.len() } else { ordinary.len() };
        let (mut columns, mut rules) = (Vec::new(), Vec::new());
        for (at, rule) in ordinary.into_iter().chain(partitions) {
            columns.push(output(all[at], rule));
            let mut rule = rule.clone();
            rule.rule.column.clone_from(&all[at].name);
            rules.push(rule);
        }
        let partition_columns = columns.split_off(split);
        let with_rules = partition_columns.iter().zip(&rules[split..]);
        let kept = with_rules.filter(|(_, rule)| rule.function.is_none()).map(|(column, _)| column);
        let selection = Selection::new(&job.options.partition, &source, &Vec::from_iter(kept))?;

        let mut wanted = Vec::from_iter(rules.iter().filter_map(|rule| rule.function));
        if !resolve::keys(&rules).is_empty() {
            wanted.push(functions::find("key_fingerprint")?);
        }
        Ok(Self {
            source_folders: source.folders(session, &selection.filter())?,
            callable: Callable::prepare(session, &job.functions, wanted, !dry)?,
            format: source.format.unwrap_or(Format::Orc),
            limit: job.options.limit,
            source,
            columns,
            partition_columns,
            selection,
            rules,
        })
    }

    /// The rules in one spelling, whatever the order and letter case that they were given in.
    pub fn rules(&self) -> String {
        rules::canonical(&self.rules)
    }

    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        let names = self.source.all_columns().map(|column| &*column.name);
        names.filter(|name| self.rules.iter().all(|rule| rule.rule.column != *name))
    }

    /// Whether the table's definition can stay, with only its files changing.
    pub fn fits(&self, table: &Table) -> bool {
        fn shape(columns: &[Column]) -> Vec<(&str, &str)> {
            columns.iter().map(|column| (&*column.name, &*column.data_type)).collect()
        }
        shape(&self.columns) == shape(&table.columns)
            && shape(&self.partition_columns) == shape(&table.partition_columns)
            && Some(self.format) == table.format
    }

    /// Whether the run writes one partition of a partitioned table.
    pub fn is_one_partition(&self) -> bool {
        !self.selection.is_whole_table() && self.selection.columns() == self.partition_columns.len()
    }

    /// Asks the server which keys the rules would use now.
    pub fn keys(&self, session: &mut Session) -> Result<Keys> {
        let names = resolve::keys(&self.rules);
        if names.is_empty() {
            return Ok(Keys::new());
        }
        let function = functions::find("key_fingerprint")?;
        let call = |name: &Option<&str>| {
            self.callable.call(function, None, name.map(str::to_owned).as_slice())
        };
        let answer = session.query(&format!("SELECT {}", sql::list(names.iter().map(call))));
        let row = answer.map_err(guard::key_unreadable)?.rows.concat().into_iter().flatten();
        let fingerprints = BTreeMap::from_iter(names.iter().copied().zip(row));
        if fingerprints.len() != names.len() {
            return Err(Failure::new(Exit::Setup, "key_fingerprint gave NULL"));
        }
        let of_column = |rule: &Resolved| {
            let used = resolve::keys(slice::from_ref(rule)).into_iter();
            let used = BTreeSet::from_iter(used.map(|name| fingerprints[&name].clone()));
            (!used.is_empty()).then(|| (rule.rule.column.clone(), used))
        };
        Ok(self.rules.iter().filter_map(of_column).collect())
    }

    /// Without a location Hive chooses one from the table's name, which no earlier run has used.
    pub fn create(&self, table: &TableName, location: Option<&str>) -> Result<String> {
        let mut sql = format!("CREATE EXTERNAL TABLE {} ({})", table.sql(), define(&self.columns)?);
        if !self.partition_columns.is_empty() {
            sql += &format!(" PARTITIONED BY ({})", define(&self.partition_columns)?);
        }
        sql += match self.format {
            Format::Orc => " STORED AS ORC",
            Format::Parquet => " STORED AS PARQUET",
        };
        sql.extend(location.map(|location| format!(" LOCATION {}", sql::literal(location))));
        Ok(sql)
    }

    pub fn settings(&self, session: &Session) -> Vec<(&'static str, &'static str)> {
        let is_partitioned = !self.partition_columns.is_empty();
        settings::for_writing(
            is_partitioned,
            !self.selection.is_whole_table(),
            session.major_version(),
        )
    }

    pub fn insert(&self, table: &TableName) -> String {
        insert(table, &self.partition_columns, &self.select(None))
    }

    pub fn select(&self, most: Option<u32>) -> String {
        let value = |Resolved { rule, function, .. }: &Resolved| {
            let column = sql::identifier(&rule.column);
            match function {
                Some(function) => self.callable.call(function, Some(&column), &rule.options),
                None => column,
            }
        };
        let values = sql::list(self.rules.iter().map(value));
        let limit = self.limit.into_iter().chain(most).min().map(|rows| format!(" LIMIT {rows}"));
        let (source, filter) = (self.source.name.sql(), self.selection.filter());
        format!("SELECT {values} FROM {source}{filter}{}", limit.unwrap_or_default())
    }
}

pub fn insert(table: &TableName, partition_columns: &[Column], select: &str) -> String {
    let names = sql::list(partition_columns.iter().map(|column| sql::identifier(&column.name)));
    let partitions = if names.is_empty() { names } else { format!(" PARTITION ({names})") };
    format!("INSERT OVERWRITE TABLE {}{partitions} {select}", table.sql())
}

/// A column as `CREATE TABLE` lists it.
pub fn define(columns: &[Column]) -> Result<String> {
    let one = |Column { name, data_type, comment }: &Column| {
        let sql = format!("{} {}", sql::identifier(name), sql::data_type(data_type)?);
        Ok(if comment.is_empty() {
            sql
        } else {
            format!("{sql} COMMENT {}", sql::literal(comment))
        })
    };
    columns.iter().map(one).collect::<Result<Vec<_>>>().map(sql::list)
}

fn output(column: &Column, rule: &Resolved) -> Column {
    let data_type = match rule.function.map(|function| function.returns) {
        None if column.data_type != "void" => &column.data_type,
        Some(Returns::Boolean) => "boolean",
        _ => MASKED_TYPE,
    };
    Column { data_type: data_type.to_owned(), ..column.clone() }
}

fn note_lost_partitioning(
    source: &Table,
    ruled: &[(usize, &Resolved)],
    nothing_else: bool,
    progress: &Progress,
) {
    for (at, Column { name, .. }) in (source.columns.len()..).zip(&source.partition_columns) {
        if ruled.iter().all(|(place, _)| *place != at) {
            progress.note(&format!(
                "the partition column {name:?} has no rule, so it is left out and the target is \
                 not partitioned by it"
            ));
        }
    }
    if nothing_else {
        progress.note("only partition columns have rules, so the target is not partitioned");
    }
}
