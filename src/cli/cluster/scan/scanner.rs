//! Examines one table after another in a session, or a file.

use std::path::Path;

use hivemask::functions::{self, parse_rules};
use hivemask::rules::schema;
use hivemask::rules::tree::{Action, Rule};

use super::file;
use super::sample::{self, Sampling};
use crate::cluster::copy::record;
use crate::cluster::hive::{Callable, FunctionDatabases, Kind, Session, Table, TableName};
use crate::failure::{Failure, Result};
use crate::filter::ReadOptions;
use crate::judge::{self, Finding, Limits, Sample, Suggestion};

#[derive(Clone, Copy, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    pub limits: Limits,
}

pub struct Scanned {
    pub table: Table,
    /// Whether a filter confined the sample.
    pub is_partition: bool,
    pub rows: u64,
    pub findings: Vec<Finding>,
    /// Empty until [`suggest`] has seen all the tables.
    pub suggestions: Vec<Suggestion>,
    sample: Sample,
}

/// A table that could not be sampled.
pub type Unread = (TableName, Failure);

pub struct Scanner {
    options: Options,
    described: String,
}

impl Scanner {
    pub fn prepare(
        session: &mut Session,
        databases: &FunctionDatabases,
        options: &Options,
    ) -> Result<Self> {
        session.prefer("hive.mapred.mode", "nonstrict")?;
        // An audit must see the files as they are now.
        session.prefer("hive.query.results.cache.enabled", "false")?;
        let function = functions::find("pii_traits")?;
        let callable = Callable::prepare(session, databases, [function], true)?;
        Ok(Self { options: *options, described: callable.call(function, Some(sample::VALUE), &[]) })
    }

    /// `filter` is empty, or a `WHERE` clause with a space before it.
    pub fn examine(&self, session: &mut Session, table: &Table, filter: &str) -> Result<Scanned> {
        let Options { sampling, limits } = self.options;
        let (rows, columns) = sample::take(session, table, filter, sampling, &self.described)
            .map_err(|failure| failure.during(format_args!("cannot sample {}", table.name)))?;
        let source = record::get(table, "source");
        let name = source.as_deref().and_then(|source| Some(source.split_once('.')?.1));
        let sample = Sample {
            name: name.unwrap_or(&table.name.table).to_owned(),
            columns,
            is_complete: filter.is_empty() && rows < sampling.sample.into(),
            rules: stored_rules(table),
        };
        Ok(Scanned {
            table: table.clone(),
            is_partition: !filter.is_empty(),
            rows,
            findings: judge::findings(&sample, limits),
            suggestions: Vec::new(),
            sample,
        })
    }
}

/// A file has no record, so `rules` says what it was made with.
pub fn examine_file(
    path: &Path,
    read: &ReadOptions,
    mut rules: Vec<Rule>,
    options: &Options,
) -> Result<Scanned> {
    let (rows, columns) = file::take_sample(path, read, options.sampling)?;
    // An index is that of the source's column, and the output has them in the rules' order.
    rules.retain(|rule| rule.action != Action::Drop);
    let is_aligned = rules.len() == columns.len();
    for (rule, column) in rules.iter_mut().zip(&columns).filter(|_| is_aligned) {
        if schema::index(&rule.selector).is_some() {
            rule.selector.clone_from(&column.field.name);
        }
    }
    let whole = path.file_name().unwrap_or_default().to_string_lossy();
    let (name, ending) = whole.split_once('.').unwrap_or((&whole, ""));
    let is_complete = rows < options.sampling.sample.into();
    let sample = Sample { name: name.to_owned(), columns, is_complete, rules };
    let table = Table {
        name: TableName::new(name, ending),
        columns: Vec::new(),
        partition_columns: Vec::new(),
        kind: Kind::External,
        format: None,
        location: String::new(),
        properties: Default::default(),
    };
    let findings = judge::findings(&sample, options.limits);
    Ok(Scanned { table, is_partition: false, rows, findings, suggestions: Vec::new(), sample })
}

/// Without a record that this release can read there are none, and every column counts as kept.
pub fn stored_rules(table: &Table) -> Vec<Rule> {
    record::get(table, "rules").and_then(|rules| parse_rules(&rules).ok()).unwrap_or_default()
}

/// Suggests rules for the tables together, so that a person's key gets one rule in all of them.
pub fn suggest(tables: &mut [Scanned], options: &Options) {
    let samples = Vec::from_iter(tables.iter().map(|table| &table.sample));
    let all = judge::suggestions(&samples, options.limits);
    tables.iter_mut().zip(all).for_each(|(table, suggestions)| table.suggestions = suggestions);
}
