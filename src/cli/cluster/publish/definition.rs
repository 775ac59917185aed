//! How a table is made, value by value, and how two such definitions differ. It is pure.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use hivemask::functions::parse_rules;
use hivemask::key::DEFAULT_NAME;
use hivemask::rules::tree::{self, Action, Constants, Rule};

use crate::cluster::copy::layout::Fingerprints;
use crate::cluster::copy::record::{self, Keys, SAMPLE};
use crate::cluster::copy::swap::method;
use crate::cluster::hive::{HiveType, Table};
use crate::cluster::policy;

pub struct Definition {
    pub table: Table,
    pub keys: Keys,
    /// Each value that is no struct, array or map, by its path in lower case.
    pub leaves: BTreeMap<String, Leaf>,
    /// Its `where`, its sample and its `--limit`, as recorded.
    pub rows: [Option<String>; 3],
}

pub struct Leaf {
    pub data_type: String,
    /// For this value alone, though it may be kept as a part of another.
    pub rule: Rule,
    /// The same wherever the results are, whatever the keys and the reason for a `keep`.
    pub outline: String,
    /// The fingerprint of each keyed call's key.
    pub keys: Vec<String>,
}

impl Leaf {
    pub fn has_values_of(&self, other: &Self) -> bool {
        (&self.outline, &self.keys) == (&other.outline, &other.keys)
    }

    /// Whether it is the source's value of that name, as it is.
    pub fn is_kept(&self) -> bool {
        self.rule.links().is_empty() && self.rule.source.is_none()
    }

    fn new(rule: Rule, data_type: &str, used: &BTreeSet<String>, known: &Fingerprints) -> Self {
        let calls = tree::all_links(slice::from_ref(&rule)).into_iter();
        let calls = calls.filter(|link| matches!(link.constants, Constants::Values(_)));
        let names =
            calls.flat_map(|link| tree::keys(&[Rule::new("", Action::Chain(vec![link.clone()]))]));
        // A record has the keys of each column, and does not say which name stood for which.
        let replaced =
            Vec::from_iter(used.iter().filter(|it| !known.values().any(|now| now == *it)));
        let fingerprint = |name| match used.len() {
            1 => used.first(),
            _ => (known.get(&name).filter(|fingerprint| used.contains(*fingerprint)))
                .or(replaced.first().copied().filter(|_| replaced.len() == 1)),
        };
        let keys = names.map(|name| fingerprint(name).cloned().unwrap_or_default()).collect();
        let mut plain = rule.clone();
        without_keys(&mut plain);
        let from = rule.columns().next().unwrap_or_default().to_lowercase();
        let outline = format!("{from:?}|{}", tree::canonical(plain.links()));
        Self { data_type: data_type.to_owned(), rule, outline, keys }
    }

    fn how(&self) -> String {
        let from = self.rule.source.as_ref().map(|source| format!("@{source}|"));
        format!("{}{}", from.unwrap_or_default(), self.rule.action)
    }
}

impl Definition {
    pub fn new(
        table: Table,
        rules: &[Rule],
        keys: Keys,
        rows: [Option<String>; 3],
        known: &Fingerprints,
    ) -> Self {
        let rules =
            BTreeMap::from_iter(rules.iter().map(|rule| (rule.selector.to_lowercase(), rule)));
        let mut leaves = BTreeMap::new();
        for column in table.all_columns() {
            let used = keys.get(&column.name).cloned().unwrap_or_default();
            let of = HiveType::read(&column.data_type);
            let mut open = vec![(column.name.clone(), &of, None::<Rule>)];
            while let Some((path, of, outer)) = open.pop() {
                let rule = rules.get(&path).map(|&rule| rule.clone()).or(outer);
                if let (HiveType::Whole(data_type), Some(rule)) = (of, &rule) {
                    leaves.insert(path.clone(), Leaf::new(rule.clone(), data_type, &used, known));
                }
                for (step, part) in parts(of) {
                    let inner = rule.clone().map(|Rule { selector, source, action }| Rule {
                        selector: selector + &step,
                        source: source.map(|it| it + &step),
                        action,
                    });
                    open.push((format!("{path}{step}"), part, inner));
                }
            }
        }
        Self { table, keys, leaves, rows }
    }

    /// As its record says. Rules that cannot be read leave it with no leaves, like no other.
    pub fn of(table: &Table, known: &Fingerprints) -> Self {
        let rules =
            parse_rules(&record::get(table, "rules").unwrap_or_default()).unwrap_or_default();
        let rows = ["where", "sample", "limit"].map(|name| record::text(table, name));
        Self::new(table.clone(), &rules, record::keys(table), rows, known)
    }

    /// In words. If there are none, rows that were written under `old` can stay.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let changed = |(path, new): (&String, &Leaf)| {
            Some(match old.leaves.get(path) {
                None => format!("+ {path} = {}", new.how()),
                Some(was) if was.outline != new.outline => {
                    format!("~ {path} = {}, was {}", new.how(), was.how())
                }
                Some(was) if was.keys != new.keys => format!("~ {path} has another key"),
                Some(was) if was.data_type != new.data_type => {
                    format!("~ {path} is {}, was {}", new.data_type, was.data_type)
                }
                Some(_) => return None,
            })
        };
        let mut changes = Vec::from_iter(self.leaves.iter().filter_map(changed));
        let removed = old.leaves.keys().filter(|path| !self.leaves.contains_key(*path));
        changes.extend(removed.map(|path| format!("- {path}")));
        if changes.is_empty() && !method::survives(&old.table, &self.table) {
            changes.push("~ the order of the columns, or the storage".into());
        }
        changes.extend(self.row_change_from(old).map(|change| format!("~ {change}")));
        changes
    }

    pub fn row_change_from(&self, old: &Self) -> Option<&'static str> {
        if self.rows[0] != old.rows[0] {
            return Some("the where has changed");
        }
        let is_other = self.rows != old.rows || self.keys.get(SAMPLE) != old.keys.get(SAMPLE);
        is_other.then_some("the sample has changed")
    }

    /// Whether a partition of `old` would have the same name now.
    pub fn is_partitioned_as(&self, old: &Self) -> bool {
        let (new_columns, old_columns) =
            (&self.table.partition_columns, &old.table.partition_columns);
        new_columns.len() == old_columns.len()
            && new_columns.iter().zip(old_columns).all(|(new, was)| {
                let leaves = self.leaves.get(&new.name).zip(old.leaves.get(&was.name));
                (&new.name, &new.data_type) == (&was.name, &was.data_type)
                    && leaves.is_some_and(|(new, was)| new.has_values_of(was))
            })
    }
}

/// Each part of a nested type, after what a path adds to reach it.
pub fn parts(of: &HiveType) -> Vec<(String, &HiveType)> {
    match of {
        HiveType::Whole(_) => Vec::new(),
        HiveType::Struct(fields) => {
            fields.iter().map(|(name, of)| (format!(".{}", name.to_lowercase()), of)).collect()
        }
        HiveType::Array(element) => vec![("[*]".into(), element)],
        HiveType::Map(key, value) => vec![("[key]".into(), key), ("[*]".into(), value)],
    }
}

/// Spells each keyed call with all of its arguments, and with the default key.
fn without_keys(rule: &mut Rule) {
    let _ = policy::fill_key(rule, DEFAULT_NAME);
    let Action::Chain(links) = &mut rule.action else { return };
    for link in links {
        let place = policy::place_of_key(link);
        match &mut link.constants {
            Constants::Rules(members) => members.iter_mut().for_each(without_keys),
            Constants::Values(values) => {
                if let Some(key) = place.and_then(|place| values.get_mut(place)) {
                    DEFAULT_NAME.clone_into(key);
                }
            }
        }
    }
}
