//! What a policy file says, as far as that can be told without the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::slice;

use hivemask::key;
use hivemask::rules::tree;

use super::document::{Document, Setting};
use super::entry::{self, Entry};
use super::faults::{At, Faults};
use super::trial;
use crate::cluster::hive::{Condition, sql};
use crate::failure::Result;
use crate::text_file;

pub struct Policy {
    pub source: String,
    pub target: String,
    pub form: Form,
    pub history: History,
    pub(super) file: String,
    pub(super) sample: Option<At<Sample>>,
    /// For each table that has the column.
    pub(super) columns: Vec<Entry>,
    pub(super) listed: BTreeMap<String, Listed>,
    /// The tables that are left out on purpose.
    pub(super) dropped: Vec<At<String>>,
    /// Those found so far.
    pub(super) faults: Faults,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Tables,
    Views { trust_readers: bool },
}

/// What becomes of a partition whose source is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    Keep,
    Mirror,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub by: String,
    pub percent: String,
    pub key: Option<String>,
}

/// What the policy says of one table.
pub struct Listed {
    pub line: usize,
    pub columns: Vec<Entry>,
    pub condition: Option<Condition>,
    /// `sample = "all"`.
    pub is_whole: bool,
    /// Its own name for the column that a sample goes by, or that it follows.
    pub by: Option<At<String>>,
    /// A table and a column.
    pub follows: Option<At<(String, String)>>,
    /// The columns that are not meant to join with others of their name.
    pub unrelated: Vec<At<String>>,
}

impl Policy {
    /// Fails only if the source cannot even be looked at. Other faults wait for [`Self::check`].
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&text_file::read(path)?, &path.display().to_string())
    }

    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let document = Document::parse(text).map_err(|faults| faults.failure(file))?;
        let [source, target, form, key, sample, history, trust_readers, columns, tables] =
            document.root().only([
                "source",
                "target",
                "as",
                "key",
                "sample",
                "history",
                "trust_readers",
                "columns",
                "tables",
            ]);
        let key = key.and_then(default_key);
        let views = Form::Views { trust_readers: trust_readers.is_some_and(Setting::is_true) };
        let form = form.and_then(|it| it.word(&[("tables", Form::Tables), ("views", views)]));
        let histories = [("keep", History::Keep), ("mirror", History::Mirror)];
        let history = history.and_then(|it| it.word(&histories));
        let sample = sample.and_then(|it| Sample::read(it, key));
        let columns = columns.map(|it| entry::read_all(it, key)).unwrap_or_default();
        let (listed, dropped) = tables.map(|it| read_tables(it, key)).unwrap_or_default();
        let missing = |what| document.faults.borrow_mut().add(1, format!("there is no {what}"));
        if listed.is_empty() {
            missing("table to publish; list one as [tables.NAME]");
        }
        let database = |setting: Option<Setting<'_>>, what| {
            let setting = setting.ok_or_else(|| missing(what)).ok()?;
            setting.take(sql::name(setting.text()?))
        };
        let source = database(source, "source = \"DATABASE\" before the first [section]");
        let target = database(target, "target = \"DATABASE\" before the first [section]");
        let mut faults = document.faults.take();
        let (Some(source), Some(target)) = (source, target) else {
            return Err(faults.failure(file));
        };
        if source.value == target.value {
            faults.add(target.line, "the target cannot be the source");
        }
        Ok(Self {
            source: source.value,
            target: target.value,
            form: form.unwrap_or(Form::Tables),
            history: history.unwrap_or(History::Keep),
            file: file.to_owned(),
            sample,
            columns,
            listed,
            dropped,
            faults,
        })
    }

    /// Fails with the faults that show without the source.
    pub fn check_alone(&self) -> Result<()> {
        self.faults.verdict(&self.file)
    }

    /// The tables to publish.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.listed.keys().map(String::as_str)
    }

    /// The keys that it uses, each once. `None` is the default key.
    pub fn keys(&self) -> Vec<Option<String>> {
        let keys = BTreeSet::from_iter(self.key_uses().map(|key| key.value));
        keys.into_iter().collect()
    }

    pub(super) fn key_uses(&self) -> impl Iterator<Item = At<Option<String>>> {
        let entries = self.listed.values().flat_map(|table| &table.columns).chain(&self.columns);
        let of_rules = entries.flat_map(|Entry { line, rule, .. }| {
            tree::keys(slice::from_ref(rule)).into_iter().map(|value| At { line: *line, value })
        });
        let of_sample =
            self.sample.iter().map(|it| At { line: it.line, value: it.value.key.clone() });
        of_rules.chain(of_sample)
    }
}

fn default_key(setting: Setting<'_>) -> Option<&str> {
    let name = setting.text()?.trim();
    setting.take(key::path("", name)).map(|_| name)
}

impl Sample {
    fn read(setting: Setting<'_>, key: Option<&str>) -> Option<At<Self>> {
        let parts = setting.is_section().then(|| setting.section().only(["by", "percent"]));
        let Some([Some(by), Some(percent)]) = parts else {
            setting.fault("write a sample as sample = { by = \"cust_id\", percent = 5 }");
            return None;
        };
        let (by, percent) = (column_name(by), percent.number());
        let sample =
            Self { by: by?.value, percent: percent?.to_string(), key: key.map(Into::into) };
        setting.take(trial::sample(&sample.percent));
        Some(At { line: setting.line, value: sample })
    }
}

fn read_tables(
    tables: Setting<'_>,
    key: Option<&str>,
) -> (BTreeMap<String, Listed>, Vec<At<String>>) {
    let (mut listed, mut dropped, mut seen) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
    for table in tables.section().0 {
        let Some(name) = table.take(sql::name(table.key)) else { continue };
        if !seen.insert(name.value.clone()) {
            table.fault(format!("the table {:?} is listed twice", name.value));
        } else if table.is_section() {
            listed.insert(name.value, Listed::read(table, key));
        } else if table.word(&[("drop", ())]).is_some() {
            dropped.push(name);
        }
    }
    (listed, dropped)
}

impl Listed {
    fn read(table: Setting<'_>, key: Option<&str>) -> Self {
        let [columns, condition, sample, follows, unrelated] =
            table.section().only(["columns", "where", "sample", "follows", "unrelated"]);
        let is_whole =
            sample.is_some_and(|it| !it.is_section() && it.word(&[("all", ())]).is_some());
        if let Some(follows) = follows.filter(|_| is_whole) {
            follows.fault("a table cannot both follow another and have sample = \"all\"");
        }
        let by = sample.filter(|it| it.is_section()).and_then(|it| it.section().only(["by"])[0]);
        let lower = |line, name: &str| At { line, value: name.trim().to_lowercase() };
        let unrelated =
            unrelated.iter().flat_map(|it| it.texts().into_iter().map(|name| lower(it.line, name)));
        Self {
            line: table.line,
            columns: columns.map(|it| entry::read_all(it, key)).unwrap_or_default(),
            condition: condition.and_then(|it| Some(it.take(Condition::parse(it.text()?))?.value)),
            is_whole,
            by: by.and_then(column_name),
            follows: follows.and_then(followed),
            unrelated: unrelated.collect(),
        }
    }
}

fn column_name(setting: Setting<'_>) -> Option<At<String>> {
    Some(At { line: setting.line, value: setting.text()?.trim().to_lowercase() })
}

fn followed(setting: Setting<'_>) -> Option<At<(String, String)>> {
    let parts = setting.text()?.split_once('.');
    let parts = parts
        .and_then(|(table, column)| Some((sql::name(table).ok()?, column.trim().to_lowercase())));
    setting.take(parts.ok_or("write it as follows = \"TABLE.COLUMN\""))
}
