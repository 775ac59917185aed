//! The table properties in which a target says how it was made. They are a stored format, which
//! `docs/table-job.md` documents.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::Job;
use super::plan::Plan;
use super::run::Run;
use crate::cluster::hive::Table;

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

pub fn encode(text: &str) -> String {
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

/// Whether hivemask made the table under this name. A renamed one has become its user's.
pub fn is_own(table: &Table) -> bool {
    get(table, "target") == Some(table.name.to_string())
}

/// All that hivemask has recorded in a table, as stored.
pub fn stored(table: &Table) -> Properties {
    let recorded = table.properties.iter().filter(|(name, _)| name.starts_with(PREFIX));
    recorded.map(|(name, value)| (name.clone(), value.clone())).collect()
}

pub fn keys(table: &Table) -> Keys {
    let mut keys = Keys::new();
    let stored = table.property(&format!("{PREFIX}keys")).unwrap_or_default();
    for (column, fingerprint) in stored.split(',').filter_map(|pair| pair.split_once('=')) {
        keys.entry(decode(column)).or_default().insert(fingerprint.to_owned());
    }
    keys
}

pub fn new(job: &Job, plan: &Plan, run: &Run, keys: &Keys, user: &str, rows: u64) -> Properties {
    let now = OffsetDateTime::now_utc();
    let time = now.replace_nanosecond(0).unwrap_or(now).format(&Rfc3339).unwrap_or_default();
    let mut properties = Properties::from([
        entry("format", FORMAT),
        entry("target", &job.target.to_string()),
        entry("source", &job.source.to_string()),
        entry("rules", &plan.rules()),
        entry("keys", ""),
        entry("version", env!("CARGO_PKG_VERSION")),
        entry("run", &run.id),
        entry("user", user),
        entry("time", &time),
        entry("rows", &rows.to_string()),
        entry("partition", &plan.selection.to_string()),
        entry("limit", &job.options.limit.map(|rows| rows.to_string()).unwrap_or_default()),
    ]);
    if !keys.is_empty() {
        let pairs = keys.iter().flat_map(|(column, fingerprints)| {
            let column = utf8_percent_encode(column, ESCAPED_IN_KEYS);
            fingerprints.iter().map(move |fingerprint| format!("{column}={fingerprint}"))
        });
        properties.insert(format!("{PREFIX}keys"), Vec::from_iter(pairs).join(","));
    }
    let comment = plan.source.property("comment").filter(|comment| !comment.is_empty());
    properties.extend(comment.map(|comment| ("comment".to_owned(), comment.to_owned())));
    properties
}
