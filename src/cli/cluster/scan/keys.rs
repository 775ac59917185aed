//! Finds tables whose tokens do not join, since they were made under different versions of one key.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use hivemask::key::DEFAULT_NAME;
use hivemask::rules::tree::{self, Rule};

use super::scanner::stored_rules;
use crate::cluster::copy::record;
use crate::cluster::hive::Table;
use crate::judge::rules_of;

#[derive(serde::Serialize)]
pub struct MixedKey {
    /// Its name; or its names, if a policy has moved from one to another.
    pub key: String,
    /// The tables under each fingerprint.
    pub versions: BTreeMap<String, Vec<String>>,
}

/// One key that one column was made with.
struct Use {
    table: String,
    /// Only in a table that `publish` wrote, whose policy gives a column one key everywhere.
    column: Option<String>,
    key: String,
    fingerprint: String,
}

pub fn mixed_keys<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Vec<MixedKey> {
    let mut uses = Vec::from_iter(tables.into_iter().flat_map(uses));
    // `retoken` may name the old key by its fingerprint.
    let names = BTreeMap::from_iter(uses.iter().map(|it| (it.fingerprint.clone(), it.key.clone())));
    for used in &mut uses {
        used.key = names.get(&used.key).unwrap_or(&used.key).clone();
    }
    let mut columns = BTreeMap::<_, BTreeSet<_>>::new();
    for used in uses.iter().filter(|used| used.column.is_some()) {
        columns.entry(&used.column).or_default().insert(&*used.key);
    }
    let keys = uses.iter().map(|used| BTreeSet::from([&*used.key]));
    let groups = BTreeSet::from_iter(keys.chain(columns.into_values()));
    let mixed = |keys: BTreeSet<&str>| {
        let mut versions = BTreeMap::<_, Vec<_>>::new();
        for used in uses.iter().filter(|used| keys.contains(&*used.key)) {
            versions.entry(used.fingerprint.clone()).or_default().push(used.table.clone());
        }
        versions.values_mut().for_each(Vec::dedup);
        (versions.len() > 1).then(|| MixedKey { key: Vec::from_iter(keys).join(" and "), versions })
    };
    groups.into_iter().filter_map(mixed).collect()
}

fn uses(table: &Table) -> Vec<Use> {
    let (rules, mut uses) = (stored_rules(table), Vec::new());
    let is_by_policy = record::text(table, "published").is_some();
    let mut several = Vec::new();
    for (column, fingerprints) in record::keys(table) {
        let own = Vec::from_iter(rules_of(&column, &rules).into_iter().cloned());
        match (&names(&own)[..], &Vec::from_iter(fingerprints)[..]) {
            (keys, [fingerprint]) => uses.extend(keys.iter().map(|key| Use {
                table: table.name.to_string(),
                column: is_by_policy.then(|| column.clone()),
                key: key.clone(),
                fingerprint: fingerprint.clone(),
            })),
            (keys, fingerprints) => several.push((keys.to_vec(), fingerprints.to_vec())),
        }
    }
    // The record does not say which of a column's keys has which fingerprint. Other columns may.
    for (mut keys, mut fingerprints) in several {
        keys.retain(|key| uses.iter().all(|used| used.key != *key));
        fingerprints.retain(|it| uses.iter().all(|used| used.fingerprint != *it));
        let (key, fingerprint) = (keys.join(" and "), fingerprints.join(" and "));
        let table = table.name.to_string();
        uses.extend((!keys.is_empty()).then_some(Use { table, column: None, key, fingerprint }));
    }
    uses
}

/// A key's successor is a version of it.
fn names(rules: &[Rule]) -> Vec<String> {
    let name = |key: Option<String>| {
        key.as_deref().unwrap_or(DEFAULT_NAME).trim_start_matches("successor:").to_owned()
    };
    BTreeSet::from_iter(tree::keys(rules).into_iter().map(name)).into_iter().collect()
}

impl fmt::Display for MixedKey {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = |(fingerprint, tables): (&String, &Vec<String>)| {
            format!("{} under {}", tables.join(", "), fingerprint.escape_debug())
        };
        let versions = Vec::from_iter(self.versions.iter().map(version)).join("; ");
        write!(to, "the keys are mixed: {:?} has made {versions}", self.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::hive::{Kind, TableName};

    /// Each table is its rules, its keys, and whether a policy made it.
    fn mixed(tables: &[(&str, &str, bool)]) -> Vec<String> {
        let table = |(at, (rules, keys, is_by_policy)): (usize, &(&str, &str, bool))| Table {
            name: TableName::new("d", &format!("t{at}")),
            columns: Vec::new(),
            partition_columns: Vec::new(),
            kind: Kind::External,
            format: None,
            location: String::new(),
            properties: [record::entry("rules", rules), record::entry("keys", keys)]
                .into_iter()
                .chain([record::entry("published", if *is_by_policy { "{}" } else { "" })])
                .collect(),
        };
        let tables = Vec::from_iter(tables.iter().enumerate().map(table));
        mixed_keys(&tables).iter().map(MixedKey::to_string).collect()
    }

    #[test]
    fn two_versions_of_a_key_are_mixed_whatever_the_columns_are_called() {
        assert_eq!(
            mixed(&[
                ("a=pseudonym,b=pseudonym_id", "a=01,b=01", false),
                ("c.id=pseudonym_id(default)", "c=02", false),
                ("j=mask_json(x=pseudonym)", "j=02", false),
            ]),
            ["the keys are mixed: \"default\" has made d.t0 under 01; d.t1, d.t2 under 02"]
        );
    }

    #[test]
    fn two_keys_are_not_unless_one_policy_gave_them_to_one_column() {
        let tables = |is_by_policy| {
            [
                ("a=pseudonym_id", "a=01", is_by_policy),
                ("a=pseudonym_id(new)", "a=02", is_by_policy),
            ]
        };
        assert!(mixed(&tables(false)).is_empty());
        assert_eq!(mixed(&tables(true)).len(), 1);
    }

    #[test]
    fn a_column_with_two_keys_is_read_by_what_the_others_say() {
        let two =
            ("a=pseudonym_id(p),c.x=pseudonym_id,c.y=pseudonym_id(p)", "a=09,c=01,c=09", false);
        assert!(mixed(&[two, ("a=pseudonym_id", "a=01", false)]).is_empty());
        assert_eq!(mixed(&[two, ("a=pseudonym_id", "a=02", false)]).len(), 1);
    }
}
