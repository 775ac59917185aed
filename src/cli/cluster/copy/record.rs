//! The table properties in which a target says how it was made. They are a stored format, which
//! `docs/table-job.md` documents.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::run::{MARK, Run};
use crate::cluster::hive::{Condition, Table, TableName};

pub const FORMAT: &str = "1";
const PREFIX: &str = "hivemask.";
/// Some metastores cannot keep an empty value.
const NONE: &str = "none";

/// Values are plain ASCII, since many metastores keep properties as Latin-1.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b' ').add(b'"').add(b'\'').add(b'\\');
const ESCAPED_IN_KEYS: &AsciiSet = &ESCAPED.add(b',').add(b'=');

/// The fingerprints of the keys that each keyed column was made with.
pub type Keys = BTreeMap<String, BTreeSet<String>>;
pub type Properties = BTreeMap<String, String>;
/// For each column or field, how many values its rule turned into NULL, and of how many.
pub type Lost = BTreeMap<String, (u64, u64)>;

/// Stands among the columns of [`Keys`] for the key that chooses a sample.
pub const SAMPLE: &str = "(sample)";
/// The longest value that every metastore keeps.
const PIECE: usize = 4000;

fn encode(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// One property's name and stored value.
pub fn entry(name: &str, value: &str) -> (String, String) {
    (format!("{PREFIX}{name}"), encode(if value.is_empty() { NONE } else { value }))
}

pub fn get(table: &Table, name: &str) -> Option<String> {
    table.property(&format!("{PREFIX}{name}")).map(decode)
}

/// A property that holds something. Earlier releases did not write all of them.
pub fn text(table: &Table, name: &str) -> Option<String> {
    get(table, name).filter(|value| value != NONE)
}

/// A value of any length, as `NAME`, `NAME.1` and so on.
pub fn in_pieces(name: &str, value: &str) -> Properties {
    let (first, stored) = entry(name, value);
    let piece = |(at, piece): (usize, &[u8])| {
        let name = if at == 0 { first.clone() } else { format!("{first}.{at}") };
        (name, String::from_utf8_lossy(piece).into_owned())
    };
    let mut pieces = Properties::from_iter(stored.as_bytes().chunks(PIECE).enumerate().map(piece));
    pieces.extend([entry(&format!("{name}.pieces"), &pieces.len().to_string())]);
    pieces
}

pub fn from_pieces(table: &Table, name: &str) -> Option<String> {
    let count = get(table, &format!("{name}.pieces")).and_then(|count| count.parse().ok());
    let first = format!("{PREFIX}{name}");
    let later = (1..count.unwrap_or(1)).map_while(|at| table.property(&format!("{first}.{at}")));
    Some(decode(&String::from_iter([table.property(&first)?].into_iter().chain(later))))
}

/// The source's columns and fields that the table lacks. `None` if that was not recorded.
pub fn left_out(table: &Table) -> Option<Vec<String>> {
    serde_json::from_str(&get(table, "left_out")?).ok()
}

/// Of the last run that wrote rows. `None` if that was not recorded.
pub fn lost(table: &Table) -> Option<Lost> {
    serde_json::from_str(&get(table, "lost")?).ok()
}

pub fn add_lost(sum: &mut Lost, more: Lost) {
    for (name, (lost, given)) in more {
        let sum = sum.entry(name).or_default();
        *sum = (sum.0 + lost, sum.1 + given);
    }
}

/// Whether hivemask made the table under this name. A renamed one has become its user's.
pub fn is_own(table: &Table) -> bool {
    is_made_as(table, &table.name)
}

pub fn is_made_as(table: &Table, name: &TableName) -> bool {
    get(table, "target") == Some(name.to_string())
}

/// False if someone has pointed the table at a folder that hivemask did not make.
pub fn has_own_folder(table: &Table) -> bool {
    table.location.rsplit('/').next().is_some_and(|name| name.contains(MARK))
}

/// Whether the table carries this run's record.
pub fn is_marked(table: &Table, run: &Run) -> bool {
    get(table, "run").as_ref() == Some(&run.id)
}

/// All that hivemask has recorded in a table, as stored.
pub fn stored(table: &Table) -> Properties {
    let recorded = table.properties.iter().filter(|(name, _)| name.starts_with(PREFIX));
    recorded.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// What gives `old` its record back, once it has been given that of `new`.
pub fn restoring(old: &Table, new: &Table) -> Properties {
    stored(new).into_keys().map(|name| (name, NONE.to_owned())).chain(stored(old)).collect()
}

pub fn keys(table: &Table) -> Keys {
    let mut keys = Keys::new();
    let stored = table.property(&format!("{PREFIX}keys")).unwrap_or_default();
    for (column, fingerprint) in stored.split(',').filter_map(|pair| pair.split_once('=')) {
        keys.entry(decode(column)).or_default().insert(fingerprint.to_owned());
    }
    keys
}

/// The table's keys and those that take their place, if any does.
pub fn changed_keys(table: &Table, now: &Keys) -> Option<[String; 2]> {
    let before = keys(table);
    let all = |keys: &Keys| BTreeSet::from_iter(keys.values().flatten().cloned());
    let changed = |old: &BTreeSet<String>, new: &BTreeSet<String>| {
        let is_changed = !(old.is_subset(new) || new.is_subset(old));
        is_changed.then(|| [old, new].map(|set| Vec::from_iter(set.iter().cloned()).join(" and ")))
    };
    let in_a_column = now.iter().find_map(|(column, new)| changed(before.get(column)?, new));
    // Columns may have been renamed in the same breath.
    in_a_column.or_else(|| changed(&all(&before), &all(now)))
}

/// In UTC, to the second.
pub fn now() -> String {
    OffsetDateTime::now_utc().truncate_to_second().format(&Rfc3339).unwrap_or_default()
}

/// What a run did.
pub struct Record<'a> {
    pub run: &'a Run,
    pub source: &'a Table,
    pub rules: String,
    pub keys: &'a Keys,
    pub user: String,
    pub rows: u64,
    pub partition: String,
    pub limit: Option<u32>,
    pub condition: Option<&'a Condition>,
    pub sample: Option<&'a str>,
    pub left_out: &'a [String],
    pub lost: &'a Lost,
    /// What `publish` must remember. Empty after a plain copy.
    pub published: String,
}

impl Record<'_> {
    pub fn properties(&self) -> Properties {
        let mut properties = Properties::from([
            entry("format", FORMAT),
            entry("target", &self.run.target.to_string()),
            entry("source", &self.source.name.to_string()),
            entry("rules", &self.rules),
            entry("keys", ""),
            entry("version", env!("CARGO_PKG_VERSION")),
            entry("run", &self.run.id),
            entry("user", &self.user),
            entry("time", &now()),
            entry("rows", &self.rows.to_string()),
            entry("partition", &self.partition),
            entry("limit", &self.limit.map(|rows| rows.to_string()).unwrap_or_default()),
            entry("where", &self.condition.map(Condition::recorded).unwrap_or_default()),
            entry("sample", self.sample.unwrap_or_default()),
            entry("left_out", &serde_json::json!(self.left_out).to_string()),
            entry("lost", &serde_json::json!(self.lost).to_string()),
            entry("published", &self.published),
        ]);
        if !self.keys.is_empty() {
            let pairs = self.keys.iter().flat_map(|(column, fingerprints)| {
                let column = utf8_percent_encode(column, ESCAPED_IN_KEYS);
                fingerprints.iter().map(move |fingerprint| format!("{column}={fingerprint}"))
            });
            properties.insert(format!("{PREFIX}keys"), Vec::from_iter(pairs).join(","));
        }
        properties.extend(comment(self.source));
        properties
    }
}

/// The record and the comment, to be given to another table.
pub fn with_comment(table: &Table) -> Properties {
    stored(table).into_iter().chain(comment(table)).collect()
}

fn comment(table: &Table) -> Option<(String, String)> {
    let comment = table.property("comment").filter(|comment| !comment.is_empty())?;
    Some(("comment".to_owned(), comment.to_owned()))
}
