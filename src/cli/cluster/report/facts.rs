//! What a report holds. `--json` prints exactly this, and `docs/report.md` promises its names.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::rules::tree::{Constants, Link, Rule};
use hivemask::traits::Content;
use serde::{Serialize, Serializer};

use super::risk::Risk;
use crate::cluster::copy::record;
use crate::cluster::hive::{Column, Kind, Table};
use crate::cluster::scan::{self, MixedKey, Scanned};
use crate::judge::{self, Verdict};

#[derive(Serialize)]
pub struct Report {
    pub database: String,
    pub time: String,
    pub version: &'static str,
    pub tables: Vec<TableFacts>,
    pub mixed_keys: Vec<MixedKey>,
    pub risks: Vec<Risk>,
    pub unread: Vec<Unread>,
}

#[derive(Serialize)]
pub struct TableFacts {
    pub name: String,
    pub comment: String,
    pub is_view: bool,
    /// `None` unless hivemask made it.
    pub published: Option<Publication>,
    pub rows_examined: u64,
    pub columns: Vec<ColumnFacts>,
}

#[derive(Serialize)]
pub struct Publication {
    pub source: String,
    /// The table's own name, unless it was renamed.
    pub target: String,
    pub user: String,
    pub time: String,
    pub version: String,
    pub rows: Option<u64>,
    pub partition: Option<String>,
    pub limit: Option<u64>,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    pub sample: Option<String>,
    pub sample_keys: BTreeSet<String>,
    /// This and `lost` are `None` if they were not recorded.
    pub left_out: Option<Vec<String>>,
    pub lost: Option<Vec<Lost>>,
}

/// The values that a rule turned into NULL.
#[derive(Serialize)]
pub struct Lost {
    pub path: String,
    pub lost: u64,
    pub of: u64,
}

#[derive(Serialize)]
pub struct ColumnFacts {
    pub name: String,
    #[serde(rename = "type")]
    pub data_type: String,
    pub comment: String,
    pub rules: Vec<RuleFacts>,
    pub keys: BTreeSet<String>,
    pub findings: Vec<Found>,
}

#[derive(Serialize)]
pub struct RuleFacts {
    pub path: String,
    pub source: String,
    pub rule: String,
    #[serde(skip)]
    pub is_function: bool,
    /// `rule`, with a line for each member of a document.
    #[serde(skip)]
    pub lines: Vec<String>,
}

#[derive(Serialize)]
pub struct Found {
    pub path: String,
    #[serde(serialize_with = "kind_by_name")]
    pub kind: Option<Content>,
    pub share: f64,
    #[serde(serialize_with = "verdict_by_name")]
    pub verdict: Verdict,
}

#[derive(Serialize)]
pub struct Unread {
    pub name: String,
    pub error: String,
}

fn kind_by_name<S: Serializer>(kind: &Option<Content>, to: S) -> Result<S::Ok, S::Error> {
    kind.map(Content::name).serialize(to)
}

fn verdict_by_name<S: Serializer>(verdict: &Verdict, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(verdict.name())
}

impl Report {
    pub fn columns(&self) -> impl Iterator<Item = &ColumnFacts> {
        self.tables.iter().flat_map(|table| &table.columns)
    }
}

impl TableFacts {
    pub fn new(Scanned { table, rows, findings, .. }: &Scanned) -> Self {
        let (rules, mut keys) = (scan::stored_rules(table), record::keys(table));
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for finding in findings {
            found.entry(&finding.column).or_default().push(Found {
                path: finding.path.clone(),
                kind: finding.content.map(|(content, _)| content),
                share: finding.share,
                verdict: finding.verdict,
            });
        }
        let sample_keys = keys.remove(record::SAMPLE).unwrap_or_default();
        let column = |Column { name, data_type, comment }: &Column| ColumnFacts {
            name: name.clone(),
            data_type: data_type.clone(),
            comment: comment.clone(),
            rules: judge::rules_of(name, &rules).into_iter().map(RuleFacts::new).collect(),
            keys: keys.remove(name).unwrap_or_default(),
            findings: found.remove(name).unwrap_or_default(),
        };
        Self {
            name: table.name.to_string(),
            comment: table.property("comment").unwrap_or_default().to_owned(),
            is_view: table.kind == Kind::View,
            published: Publication::of(table, sample_keys),
            rows_examined: *rows,
            columns: table.all_columns().map(column).collect(),
        }
    }

    pub fn bare_name(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(_, table)| table)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Found> {
        self.columns.iter().flat_map(|column| &column.findings)
    }
}

impl ColumnFacts {
    /// A nested type is as long as all its fields, which the rules name anyway.
    pub fn outer_type(&self) -> &str {
        self.data_type.split('<').next().unwrap_or_default()
    }
}

impl Publication {
    fn of(table: &Table, sample_keys: BTreeSet<String>) -> Option<Self> {
        let text = |name| record::text(table, name);
        let number = |name| text(name)?.parse().ok();
        let lost = |(path, (lost, of))| Lost { path, lost, of };
        Some(Self {
            source: text("source")?,
            target: text("target")?,
            user: text("user").unwrap_or_default(),
            time: text("time").unwrap_or_default(),
            version: text("version").unwrap_or_default(),
            rows: number("rows"),
            partition: text("partition"),
            limit: number("limit"),
            condition: text("where"),
            sample: text("sample"),
            sample_keys,
            left_out: record::left_out(table),
            lost: record::lost(table)
                .map(|all| all.into_iter().map(lost).filter(|it| it.lost > 0).collect()),
        })
    }
}

impl RuleFacts {
    fn new(rule: &Rule) -> Self {
        let lines = match rule.links() {
            [Link { function, constants: Constants::Rules(members), .. }] => {
                let members = members.iter().map(|member| format!("  {member}"));
                [format!("{}(", function.name)]
                    .into_iter()
                    .chain(members)
                    .chain([")".into()])
                    .collect()
            }
            _ => vec![rule.action.to_string()],
        };
        Self {
            lines,
            path: rule.selector.clone(),
            source: rule.source.as_ref().unwrap_or(&rule.selector).clone(),
            rule: rule.action.to_string(),
            is_function: !rule.links().is_empty(),
        }
    }
}
