//! Keeps a whole database under one version of each key. It is pure.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::functions::parse_rules;
use hivemask::rules::tree;

use crate::cluster::copy::layout::Fingerprints;
use crate::cluster::copy::record::{self, Keys, changed_keys};
use crate::cluster::hive::Table;

/// The names of the tables that are under a key which has been replaced. `wanted` has the keys that
/// the policy's tables would get now.
pub fn stale<'a>(
    targets: impl IntoIterator<Item = &'a Table>,
    wanted: &BTreeMap<&str, &Keys>,
    known: &Fingerprints,
) -> BTreeSet<&'a str> {
    let own = targets.into_iter().filter(|table| record::is_own(table));
    let (listed, others): (Vec<_>, Vec<_>) =
        own.partition(|it| wanted.contains_key(&*it.name.table));
    let is_changed = |table: &&Table| changed_keys(table, wanted[&*table.name.table]).is_some();
    let changed = Vec::from_iter(listed.into_iter().filter(is_changed));
    let used = |table: &Table| record::keys(table).into_values().flatten();
    let mut retired = BTreeSet::from_iter(changed.iter().flat_map(|table| used(table)));
    retired.retain(|key| !known.values().any(|current| current == key));
    let is_behind = |table: &&Table| {
        used(table).any(|key| retired.contains(&key)) || names_a_changed_key(table, known)
    };
    let behind = Vec::from_iter(others.into_iter().filter(is_behind));
    changed.into_iter().chain(behind).map(|table| &*table.name.table).collect()
}

/// Whether a key of the policy was another when the table's rules named it.
fn names_a_changed_key(table: &Table, known: &Fingerprints) -> bool {
    let rules = parse_rules(&record::get(table, "rules").unwrap_or_default()).unwrap_or_default();
    let used = BTreeSet::from_iter(record::keys(table).into_values().flatten());
    tree::keys(&rules).iter().filter_map(|name| known.get(name)).any(|now| !used.contains(now))
}
