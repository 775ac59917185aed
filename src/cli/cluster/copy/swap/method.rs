//! Chooses how the new data takes the place of the old, and which folders then go.

use std::collections::{BTreeMap, BTreeSet};

use super::journal::{Journal, Method, Move, Stage};
use crate::cluster::copy::partition::Selection;
use crate::cluster::copy::record;
use crate::cluster::copy::run::Run;
use crate::cluster::hive::sql::{self, NULL_PARTITION};
use crate::cluster::hive::{Kind, Table, location};

/// What the folder of a refresh is called under the target's, if it holds just one partition.
const ONE_PARTITION: &str = "partition_";

/// What the choice rests on.
pub struct Facts<'a> {
    pub selection: &'a Selection,
    pub staging: &'a Table,
    pub staged: &'a [String],
    pub rows: u64,
    pub target: Option<&'a Table>,
    pub published: &'a [String],
    /// Where the target's chosen partitions are. Not needed for a whole copy.
    pub folders: &'a BTreeMap<String, String>,
    /// Naming a location takes a privilege of its own, or owning the files.
    pub may_locate: bool,
}

pub fn choose(facts: &Facts<'_>) -> Journal {
    let (method, garbage) = match facts.target.filter(|old| survives(old, facts.staging)) {
        None => (Method::Rename { hand_back: None }, Vec::new()),
        Some(old) => by_location(facts, old).unwrap_or_else(|| {
            let stale = facts.selection.stale(facts.published, facts.staged);
            // No statement can empty the partition of NULL, which Hive keeps in the table's folder.
            let has_files = |name: &&String| {
                name.contains(NULL_PARTITION) && facts.may_locate && record::has_own_folder(old)
            };
            let garbage = stale.iter().filter(has_files).map(|it| format!("{}/{it}", old.location));
            let garbage = garbage.collect();
            (Method::Overwrite { stale }, garbage)
        }),
    };
    Journal {
        stage: Stage::Swapping,
        method,
        rows: facts.rows,
        filter: facts.selection.filter(),
        old_location: facts.target.map(|old| old.location.clone()),
        new_location: facts.staging.location.clone(),
        garbage,
        changes_key: facts
            .target
            .is_some_and(|old| record::changed_keys(old, &record::keys(facts.staging)).is_some()),
    }
}

/// Whether the old table's definition can stay, with only its files changing.
pub fn survives(old: &Table, new: &Table) -> bool {
    fn shape(table: &Table) -> Vec<(&str, &str)> {
        table.all_columns().map(|column| (&*column.name, &*column.data_type)).collect()
    }
    record::is_own(old)
        && old.kind == Kind::External
        && (shape(old), old.columns.len(), old.format)
            == (shape(new), new.columns.len(), new.format)
}

/// A method that moves no data, and its garbage. `None` if Hive would not go along.
fn by_location(facts: &Facts<'_>, old: &Table) -> Option<(Method, Vec<String>)> {
    if !facts.may_locate {
        return None;
    }
    if !facts.selection.is_whole_table() {
        return by_partition(facts, old);
    }
    let method = if old.is_partitioned() {
        let hand_back = Some(old.owns_files());
        can_be_found(facts.staging, facts.staged).then_some(Method::Rename { hand_back })?
    } else {
        let previous = record::restoring(old, facts.staging);
        location::is_uri(&old.location).then_some(Method::Point { previous, moves: Vec::new() })?
    };
    Some((method, Vec::from_iter(record::has_own_folder(old).then(|| old.location.clone()))))
}

fn by_partition(facts: &Facts<'_>, old: &Table) -> Option<(Method, Vec<String>)> {
    let Facts { staging, staged, folders, .. } = *facts;
    let (stale, is_staged) =
        (facts.selection.stale(facts.published, staged), BTreeSet::from_iter(staged));
    let moves = Vec::from_iter(staged.iter().chain(&stale).map(|name| Move {
        partition: name.clone(),
        old: folders.get(name).cloned(),
        new: is_staged.contains(name).then(|| format!("{}/{name}", staging.location)),
    }));
    let is_set = |folder: &Option<String>| folder.as_deref().is_some_and(location::is_uri);
    let is_dropped = |step: &Move| step.old.is_some() && !(is_set(&step.old) && is_set(&step.new));
    // No statement can name the partition of NULL.
    if !location::is_within(&staging.location, &old.location)
        || moves.iter().any(|step| step.partition.contains(NULL_PARTITION))
        || old.owns_files() && moves.iter().any(is_dropped)
    {
        return None;
    }
    let replaced = moves.iter().filter_map(|step| step.old.as_deref());
    let mut garbage =
        Vec::from_iter(replaced.filter_map(|folder| partition_garbage(&old.location, folder)));
    garbage.extend(staged.is_empty().then(|| staging.location.clone()));
    Some((Method::Point { previous: record::restoring(old, staging), moves }, garbage))
}

/// Whether `MSCK REPAIR` can find all of these partitions. It takes NULL only as text.
fn can_be_found(table: &Table, partitions: &[String]) -> bool {
    partitions.iter().all(|name| {
        let mut values = sql::partition_values(name).zip(&table.partition_columns);
        values.all(|((_, value), column)| value != NULL_PARTITION || column.data_type == "string")
    })
}

/// Refreshed partitions go under the target's folder, so that a later full copy deletes them too.
/// The underscore hides them from `MSCK REPAIR`.
pub fn staging_folder(selection: &Selection, run: &Run, old: Option<&Table>) -> Option<String> {
    let old = old.filter(|old| !selection.is_whole_table() && location::is_uri(&old.location))?;
    let is_one = selection.is_one_partition(old);
    let kind = if is_one { ONE_PARTITION } else { "partitions_" };
    Some(format!("{}/_{kind}{}", old.location, run.id))
}

/// The folder that goes with a replaced partition, unless someone has moved it out of the table's.
fn partition_garbage(table: &str, partition: &str) -> Option<String> {
    let under = partition.strip_prefix(table)?.strip_prefix('/')?;
    let first = under.split('/').next().filter(|first| !first.is_empty())?;
    let is_alone = first.trim_start_matches('_').starts_with(ONE_PARTITION) && !first.contains('=');
    Some(format!("{table}/{}", if is_alone { first } else { under }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_folders_under_the_table_go_with_a_partition() {
        let garbage = |folder| partition_garbage("file:/t", folder);
        assert_eq!(garbage("file:/t/partition_1f/dt=1").unwrap(), "file:/t/partition_1f");
        assert_eq!(garbage("file:/t/_partition_1f/dt=1").unwrap(), "file:/t/_partition_1f");
        for own in ["file:/t/dt=1", "file:/t/partitions_1f/dt=1/h=2", "file:/t/partition_by=1/h=2"]
        {
            assert_eq!(garbage(own).unwrap(), own);
        }
        for elsewhere in ["file:/t", "file:/t/", "file:/t2/dt=1", "file:/raw/dt=1"] {
            assert_eq!(garbage(elsewhere), None);
        }
    }
}
