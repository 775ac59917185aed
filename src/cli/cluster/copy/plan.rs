//! What a copy reads, and the SQL that fills the target from it.

use std::collections::BTreeSet;
use std::sync::Arc;

use hivemask::functions;
use hivemask::rules::tree;

use super::layout::{Fingerprints, Layout};
use super::partition::{self, Selection};
use super::record::{Keys, SAMPLE};
use super::request::Job;
use super::writing;
use crate::cluster::hive::{Callable, Condition, Kind, Session, Table, TableName, sql};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

/// So many files one task can write at once.
const FEW_PARTITIONS: usize = 50;
const FLATTEN_UNIONS: &str = "hive.tez.union.flatten.subdirectories";

#[derive(Clone)]
pub struct Plan {
    pub source: Table,
    /// What follows `FROM`.
    pub from: String,
    /// The source's partitions that the selection covers.
    pub source_partitions: Vec<String>,
    /// The folders that the copy reads. `None` if Hive does not say.
    pub source_folders: Option<Vec<String>>,
    pub layout: Layout,
    pub selection: Selection,
    pub filter: Filter,
    pub callable: Arc<Callable>,
    pub limit: Option<u32>,
    /// Whether rows are written in the order of their keyed values. The source's order would give
    /// counted ids away.
    pub hides_order: bool,
    /// Those that the session was given for reading the source.
    pub settings: Vec<(&'static str, &'static str)>,
    /// Whether Tez would write each branch of a union to a subfolder, which Spark skips.
    must_shuffle: bool,
}

/// Which rows of the chosen partitions are copied.
#[derive(Clone, Default)]
pub struct Filter {
    /// All of it, in brackets.
    pub sql: Option<String>,
    /// Its parts, for the record.
    pub condition: Option<Condition>,
    pub sample: Option<String>,
    pub sample_key: Option<Option<String>>,
}

impl Plan {
    pub fn of_job(
        session: &mut Session,
        job: &Job,
        progress: &Progress,
        dry: bool,
    ) -> Result<Self> {
        progress.step(format!("reading the description of {}", job.source));
        let source = Table::describe(session, &job.source)?;
        let layout = Layout::new(&source, &job.rules)?;
        layout.notes.iter().for_each(|note| progress.note(note));
        let mut partitions = source.partitions(session)?;
        let choices = partition::without_ranges(&job.options.partition, &source, &partitions)?;
        let selection = Selection::new(&choices, &source, &layout.kept_partition_columns())?;
        partitions.retain(|partition| selection.covers(partition));

        let mut wanted = Vec::from_iter(layout.functions());
        if !tree::keys(&layout.rules).is_empty() {
            wanted.push(functions::find("key_fingerprint")?);
        }
        let callable = Arc::new(Callable::prepare(session, &job.functions, wanted, !dry)?);
        let plan = Self::new(session, source, layout, selection, callable)?;
        let condition = job.options.condition.clone();
        let sql = condition.as_ref().map(|condition| condition.sql().to_owned());
        Ok(Self {
            source_folders: plan.source.folders(session, &partitions, &plan.selection.filter())?,
            source_partitions: partitions,
            filter: Filter { sql, condition, ..Filter::default() },
            limit: job.options.limit,
            ..plan
        })
    }

    /// Of all rows in the selection. The caller says which partitions and folders those are in.
    pub fn new(
        session: &mut Session,
        source: Table,
        layout: Layout,
        selection: Selection,
        callable: Arc<Callable>,
    ) -> Result<Self> {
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
        Ok(Self {
            from: source.name.sql(),
            source,
            source_partitions: Vec::new(),
            source_folders: None,
            layout,
            selection,
            filter: Filter::default(),
            callable,
            limit: None,
            hides_order: false,
            settings,
            must_shuffle,
        })
    }

    /// Asks the server which keys the rules would use now.
    pub fn keys(&self, session: &mut Session) -> Result<Keys> {
        let names = tree::keys(&self.layout.rules).into_iter();
        let names = BTreeSet::from_iter(names.chain(self.filter.sample_key.clone()));
        let known = fingerprints(session, &self.callable, &names)?;
        Ok(keys(&self.layout, self.filter.sample_key.as_ref(), &known))
    }

    /// The statement after which a bare name in the filter is one of the source's database. A swap
    /// leaves the session in the target's, whose masked tables have the same names.
    pub fn entering(&self) -> Option<String> {
        self.filter.sql.as_ref().map(|_| sql::use_database(&self.source.name.database))
    }

    pub fn writing_settings(&self, session: &Session) -> Vec<(&'static str, &'static str)> {
        let is_partitioned = !self.layout.partition_columns.is_empty();
        let is_daily =
            !self.selection.is_whole_table() && self.source_partitions.len() <= FEW_PARTITIONS;
        writing::settings(is_partitioned, is_daily, session.major_version())
    }

    pub fn insert(&self, name: &TableName) -> String {
        let mut select = self.select(None);
        let is_flat = |data_type: &str| !data_type.contains('<');
        let columns = || self.layout.all_columns().enumerate();
        let keyed = columns()
            .filter(|(_, it)| self.hides_order && !tree::keys(&it.output.rules).is_empty());
        let keyed = sql::list(keyed.map(|(at, it)| match is_flat(&it.column.data_type) {
            true => format!("c{at}"),
            false => format!("hash(c{at})"),
        }));
        if !keyed.is_empty() {
            select =
                format!("SELECT * FROM ({select}) masked DISTRIBUTE BY {keyed} SORT BY {keyed}");
        // A limit brings its own shuffle.
        } else if self.must_shuffle && self.limit.is_none() {
            let flat = columns().filter(|(_, selected)| is_flat(&selected.column.data_type));
            let by = sql::list(flat.map(|(at, _)| format!("c{at}")).chain(["''".to_owned()]));
            select = format!("SELECT * FROM ({select}) masked DISTRIBUTE BY {by}");
        }
        writing::insert(name, &self.layout.table(name, "").partition_columns, &select)
    }

    pub fn select(&self, most: Option<u32>) -> String {
        let values = self.layout.all_columns().map(|selected| selected.sql(&self.callable));
        self.query(&Vec::from_iter(values), "", most)
    }

    /// A query of `values`, named `c0`, `c1` and so on, for the rows that are copied.
    pub fn query(&self, values: &[String], lateral_views: &str, most: Option<u32>) -> String {
        let values = values.iter().enumerate().map(|(at, value)| format!("{value} AS c{at}"));
        let limit = self.limit.into_iter().chain(most).min().map(|rows| format!(" LIMIT {rows}"));
        let mut filter = self.selection.filter();
        if let Some(condition) = &self.filter.sql {
            filter += &format!(" {} {condition}", if filter.is_empty() { "WHERE" } else { "AND" });
        }
        let (values, limit) = (sql::list(values), limit.unwrap_or_default());
        let rows = match (&self.from, lateral_views) {
            (from, "") => format!("{from}{filter}"),
            // Hive takes no subquery in a condition beside a lateral view.
            (from, views) if self.filter.sql.is_some() => {
                format!("(SELECT * FROM {from}{filter}) chosen{views}")
            }
            (from, views) => format!("{from}{views}{filter}"),
        };
        format!("SELECT {values} FROM {rows}{limit}")
    }
}

/// The keys of a table's columns and of its sample.
pub fn keys(layout: &Layout, sample_key: Option<&Option<String>>, known: &Fingerprints) -> Keys {
    let sample = sample_key.and_then(|name| known.get(name));
    let sample = sample.map(|fingerprint| (SAMPLE.to_owned(), [fingerprint.clone()].into()));
    layout.keys(known).into_iter().chain(sample).collect()
}

/// Asks the server. `callable` has `key_fingerprint`, if there is a name.
pub fn fingerprints(
    session: &mut Session,
    callable: &Callable,
    names: &BTreeSet<Option<String>>,
) -> Result<Fingerprints> {
    if names.is_empty() {
        return Ok(Fingerprints::new());
    }
    let function = functions::find("key_fingerprint")?;
    let call = |name: &Option<String>| callable.call(function, None, name.as_slice());
    let answer = session.attempt(&format!("SELECT {}", sql::list(names.iter().map(call))))?;
    let answer = answer.map_err(|failure| {
        Failure::new(Exit::Setup, failure.message).during("cannot read the key")
    })?;
    let row = answer.rows.concat().into_iter().flatten();
    let fingerprints = Fingerprints::from_iter(names.iter().cloned().zip(row));
    if fingerprints.len() != names.len() {
        return Err(Failure::new(Exit::Setup, "key_fingerprint gave NULL"));
    }
    Ok(fingerprints)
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
