//! What the rules make of the source: the target's columns, and the SQL that fills them.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::functions;
use hivemask::rules::{self, tree};

use super::partition::Selection;
use super::record::Keys;
use super::request::Job;
use super::writing;
use crate::cluster::hive::{
    Callable, Column, Format, Kind, SelectList, Selected, Session, Table, TableName, sql,
};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

const FLATTEN_UNIONS: &str = "hive.tez.union.flatten.subdirectories";

pub struct Plan {
    pub source: Table,
    /// The source's partitions that the selection covers.
    pub source_partitions: Vec<String>,
    /// The folders that the copy reads. `None` if Hive does not say.
    pub source_folders: Option<Vec<String>>,
    pub columns: Vec<Selected>,
    pub partition_columns: Vec<Selected>,
    pub selection: Selection,
    pub callable: Callable,
    pub limit: Option<u32>,
    /// In one spelling, whatever the letter case that they were given in.
    pub rules: String,
    pub left_out: Vec<String>,
    /// Those that the session was given for reading the source.
    pub settings: Vec<(&'static str, &'static str)>,
    /// Whether Tez would write each branch of a union to a subfolder, which Spark skips.
    must_shuffle: bool,
}

impl Plan {
    pub fn new(session: &mut Session, job: &Job, progress: &Progress, dry: bool) -> Result<Self> {
        progress.step(format!("reading the description of {}", job.source));
        let source = Table::describe(session, &job.source)?;
        let list = SelectList::new(source.all_columns(), &job.rules)?;
        let (columns, partition_columns) = split(&source, list.columns, progress);
        let all = || columns.iter().chain(&partition_columns);
        let rules = all().flat_map(|selected| &selected.output.rules).chain(&list.dropped);
        let rules = Vec::from_iter(rules.cloned());
        let kept = partition_columns.iter().filter(|selected| selected.is_kept());
        let kept = Vec::from_iter(kept.map(|selected| &selected.column));
        let selection = Selection::new(&job.options.partition, &source, &kept)?;

        let mut wanted = Vec::from_iter(all().flat_map(Selected::functions));
        if !tree::keys(&rules).is_empty() {
            wanted.push(functions::find("key_fingerprint")?);
        }
        // A copy reads every partition, and that is what was asked for.
        session.prefer("hive.mapred.mode", "nonstrict")?;
        let is_union = source.kind == Kind::View
            && source
                .explain(session, "")?
                .iter()
                .any(|line| line.trim_start().starts_with("Union"));
        let settings = reading_settings(&source, is_union, session.major_version());
        settings.iter().try_for_each(|(name, value)| session.prefer(name, value))?;
        let mut is_set =
            |name, value| Ok::<_, Failure>(session.setting(name)?.as_deref() == Some(value));
        let must_shuffle =
            is_union && !is_set(FLATTEN_UNIONS, "true")? && !is_set("hive.execution.engine", "mr")?;

        let mut source_partitions = source.partitions(session)?;
        source_partitions.retain(|partition| selection.covers(partition));
        Ok(Self {
            source_folders: source.folders(session, &source_partitions, &selection.filter())?,
            callable: Callable::prepare(session, &job.functions, wanted, !dry)?,
            limit: job.options.limit,
            rules: rules::canonical(&rules),
            left_out: list.left_out.iter().map(|left| left.place.to_string()).collect(),
            source,
            source_partitions,
            columns,
            partition_columns,
            selection,
            settings,
            must_shuffle,
        })
    }

    pub fn all_columns(&self) -> impl Iterator<Item = &Selected> {
        self.columns.iter().chain(&self.partition_columns)
    }

    /// Whether the target is partitioned by this column of the source, unmasked.
    pub fn keeps_partitions_by(&self, name: &str) -> bool {
        self.partition_columns.iter().any(|it| it.column.name == name && it.is_kept())
    }

    /// The table that [`Self::create`] makes.
    pub fn table(&self, name: &TableName, location: &str) -> Table {
        let columns = |list: &[Selected]| list.iter().map(|it| it.column.clone()).collect();
        Table {
            name: name.clone(),
            columns: columns(&self.columns),
            partition_columns: columns(&self.partition_columns),
            kind: Kind::External,
            format: self.source.format.or(Some(Format::Orc)),
            location: location.to_owned(),
            properties: BTreeMap::new(),
        }
    }

    /// Asks the server which keys the rules would use now.
    pub fn keys(&self, session: &mut Session) -> Result<Keys> {
        let names =
            BTreeSet::from_iter(self.all_columns().flat_map(|it| tree::keys(&it.output.rules)));
        if names.is_empty() {
            return Ok(Keys::new());
        }
        let function = functions::find("key_fingerprint")?;
        let call = |name: &Option<String>| self.callable.call(function, None, name.as_slice());
        let answer = session.attempt(&format!("SELECT {}", sql::list(names.iter().map(call))))?;
        let answer = answer.map_err(|failure| {
            Failure::new(Exit::Setup, failure.message).during("cannot read the key")
        })?;
        let row = answer.rows.concat().into_iter().flatten();
        let fingerprints = BTreeMap::from_iter(names.iter().zip(row));
        if fingerprints.len() != names.len() {
            return Err(Failure::new(Exit::Setup, "key_fingerprint gave NULL"));
        }
        let of_column = |Selected { column, output }: &Selected| {
            let used = tree::keys(&output.rules).into_iter();
            let used = BTreeSet::from_iter(used.map(|name| fingerprints[&name].clone()));
            (!used.is_empty()).then(|| (column.name.clone(), used))
        };
        Ok(self.all_columns().filter_map(of_column).collect())
    }

    /// Without a location Hive chooses one from the table's name, which no earlier run has used.
    pub fn create(&self, name: &TableName, location: Option<&str>) -> Result<String> {
        let table = self.table(name, "");
        let mut sql = format!("CREATE EXTERNAL TABLE {} ({})", name.sql(), define(&table.columns)?);
        if table.is_partitioned() {
            sql += &format!(" PARTITIONED BY ({})", define(&table.partition_columns)?);
        }
        sql += match table.format {
            Some(Format::Parquet) => " STORED AS PARQUET",
            _ => " STORED AS ORC",
        };
        sql.extend(location.map(|location| format!(" LOCATION {}", sql::literal(location))));
        // A site may make every external table own its files, unless it says otherwise.
        Ok(sql + " TBLPROPERTIES ('external.table.purge'='false')")
    }

    pub fn writing_settings(&self, session: &Session) -> Vec<(&'static str, &'static str)> {
        let is_partitioned = !self.partition_columns.is_empty();
        writing::settings(is_partitioned, !self.selection.is_whole_table(), session.major_version())
    }

    pub fn insert(&self, name: &TableName) -> String {
        let mut select = self.select(None);
        // A limit brings its own shuffle.
        if self.must_shuffle && self.limit.is_none() {
            let flat = self.all_columns().enumerate();
            let flat = flat.filter(|(_, selected)| !selected.column.data_type.contains('<'));
            let by = sql::list(flat.map(|(at, _)| format!("c{at}")).chain(["''".to_owned()]));
            select = format!("SELECT * FROM ({select}) masked DISTRIBUTE BY {by}");
        }
        writing::insert(name, &self.table(name, "").partition_columns, &select)
    }

    pub fn select(&self, most: Option<u32>) -> String {
        let values =
            Vec::from_iter(self.all_columns().map(|selected| selected.sql(&self.callable)));
        self.query(&values, "", most)
    }

    /// A query of `values`, named `c0`, `c1` and so on, for the rows that are copied.
    pub fn query(&self, values: &[String], lateral_views: &str, most: Option<u32>) -> String {
        let values = values.iter().enumerate().map(|(at, value)| format!("{value} AS c{at}"));
        let limit = self.limit.into_iter().chain(most).min().map(|rows| format!(" LIMIT {rows}"));
        let (source, filter) = (self.source.name.sql(), self.selection.filter());
        let (values, limit) = (sql::list(values), limit.unwrap_or_default());
        format!("SELECT {values} FROM {source}{lateral_views}{filter}{limit}")
    }
}

/// Columns as `CREATE TABLE` lists them.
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

fn reading_settings(
    source: &Table,
    is_union: bool,
    major_version: u32,
) -> Vec<(&'static str, &'static str)> {
    let exact = writing::may_have_decimal_partitions(source).then_some(writing::EXACT_DECIMALS);
    let mut settings = Vec::from_iter(exact);
    if is_union {
        settings.extend([(FLATTEN_UNIONS, "true"), ("hive.optimize.union.remove", "false")]);
    }
    // Hive 3's batch reader of text runs the elements of an inner array or map together.
    let is_nested = source.columns.iter().any(|column| column.data_type.contains('<'));
    if major_version == 3 && (source.kind == Kind::View || is_nested) {
        settings.push(("hive.vectorized.use.vector.serde.deserialize", "false"));
    }
    settings
}

/// The target's ordinary columns and its partition columns. Says where it is partitioned otherwise
/// than the source.
fn split(
    source: &Table,
    all: Vec<Selected>,
    progress: &Progress,
) -> (Vec<Selected>, Vec<Selected>) {
    let (mut columns, mut partition_columns) = (all, Vec::new());
    for (at, Column { name, .. }) in (source.columns.len()..).zip(&source.partition_columns) {
        match columns.iter().position(|selected| selected.output.own == Some(at)) {
            None => progress.note(&format!(
                "the partition column {name:?} has no rule, so it is left out and the target is \
                 not partitioned by it"
            )),
            Some(_) if name.starts_with(['_', '.']) => progress.note(&format!(
                "Hive would hide the folders of the partition column {name:?}, so it is an \
                 ordinary column of the target"
            )),
            Some(place) => partition_columns.push(columns.remove(place)),
        }
    }
    if columns.is_empty() {
        // A table cannot consist of partition columns alone.
        progress.note("only partition columns have rules, so the target is not partitioned");
        return (partition_columns, columns);
    }
    (columns, partition_columns)
}
