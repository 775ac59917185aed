//! Chooses how the new data takes the place of the old, and which files then go.

use super::journal::{Journal, Method, Stage};
use super::partition::{self, OF_NULL};
use super::plan::Plan;
use super::record;
use super::run::{self, MARK, Run};
use crate::cluster::hive::{Kind, Session, Table, location};
use crate::failure::Result;

/// What the folder of a refresh is called under the target's, if it holds just one partition.
const ONE_PARTITION: &str = "partition_";

pub fn choose(
    session: &mut Session,
    plan: &Plan,
    staging: &Table,
    old: Option<&Table>,
    rows: u64,
) -> Result<Journal> {
    let (method, garbage) =
        match old.filter(|old| record::is_own(old) && old.kind == Kind::External) {
            None => (Method::Rename { with_files: false }, Vec::new()),
            Some(old) => match by_location(session, plan, staging, old)? {
                Some(chosen) => chosen,
                None => (without_location(session, plan, staging, old)?, Vec::new()),
            },
        };
    Ok(Journal {
        stage: Stage::Swapping,
        method,
        rows,
        filter: plan.selection.filter(),
        old_location: old.map(|old| old.location.clone()),
        new_location: staging.location.clone(),
        garbage,
    })
}

/// A method that moves no data, and its garbage. `None` if Hive would not go along.
fn by_location(
    session: &mut Session,
    plan: &Plan,
    staging: &Table,
    old: &Table,
) -> Result<Option<(Method, Vec<String>)>> {
    // Naming a location takes a privilege of its own, or owning the files. This changes nothing.
    if session.attempt(&run::set_location(&staging.name, &staging.location))?.is_err() {
        return Ok(None);
    }
    let previous = record::stored(old);
    if plan.selection.is_whole_table() {
        let method = if !plan.fits(old) {
            Method::Rename { with_files: false }
        } else if plan.partition_columns.is_empty() && location::is_uri(&old.location) {
            Method::Repoint { previous }
        } else if !plan.partition_columns.is_empty() && partition::can_be_found(session, staging)? {
            Method::RenameAndBack { purge: old.owns_files() }
        } else {
            return Ok(None);
        };
        let garbage = has_own_folder(old).then(|| old.location.clone());
        return Ok(Some((method, Vec::from_iter(garbage))));
    }
    let (before, after) = (partition::names(session, old)?, partition::names(session, staging)?);
    let stale = plan.selection.stale(&before, &after);
    // No statement can name the partition of NULL.
    if !location::is_within(&staging.location, &old.location)
        || after.iter().chain(&stale).any(|name| name.contains(OF_NULL))
    {
        return Ok(None);
    }
    let mut moves = Vec::new();
    for name in after.iter().chain(&stale) {
        let from =
            before.contains(name).then(|| old.partition_location(session, &partition::spec(name)));
        let new = after.contains(name).then(|| format!("{}/{name}", staging.location));
        moves.push(partition::Move { partition: name.clone(), old: from.transpose()?, new });
    }
    let is_set = |folder: &Option<String>| folder.as_deref().is_some_and(location::is_uri);
    let is_dropped =
        |step: &partition::Move| step.old.is_some() && !(is_set(&step.old) && is_set(&step.new));
    if old.owns_files() && moves.iter().any(is_dropped) {
        return Ok(None);
    }
    let folders = moves.iter().filter_map(|step| step.old.as_deref());
    let mut garbage =
        Vec::from_iter(folders.filter_map(|folder| partition_garbage(&old.location, folder)));
    garbage.extend(after.is_empty().then(|| staging.location.clone()));
    Ok(Some((Method::Partitions { previous, moves }, garbage)))
}

fn without_location(
    session: &mut Session,
    plan: &Plan,
    staging: &Table,
    old: &Table,
) -> Result<Method> {
    if !plan.fits(old) {
        let is_inside = |folder: &String| location::is_within(folder, &old.location);
        let with_files = has_own_folder(old) && old.folders(session, "")?.iter().all(is_inside);
        return Ok(Method::Rename { with_files });
    }
    let stale = match plan.partition_columns[..] {
        [] => Vec::new(),
        _ => plan
            .selection
            .stale(&partition::names(session, old)?, &partition::names(session, staging)?),
    };

    Ok(Method::Overwrite { stale })
}

/// False if someone has pointed the table at a folder that hivemask did not make.
pub fn has_own_folder(table: &Table) -> bool {
    record::is_own(table)
        && table.location.rsplit('/').next().is_some_and(|name| name.contains(MARK))
}

/// Refreshed partitions go under the target's folder, so that a later full copy deletes them too.
pub fn staging_folder(plan: &Plan, run: &Run, old: Option<&Table>) -> Option<String> {
    let kind = if plan.is_one_partition() { ONE_PARTITION } else { "partitions_" };
    let old =
        old.filter(|old| !plan.selection.is_whole_table() && location::is_uri(&old.location))?;
    Some(format!("{}/{kind}{}", old.location, run.id))
}

/// The folder that goes with a replaced partition, unless someone has moved it out of the table's.
fn partition_garbage(table: &str, partition: &str) -> Option<String> {
    let under = partition.strip_prefix(table)?.strip_prefix('/')?;
    let first = under.split('/').next().filter(|first| !first.is_empty())?;
    let is_alone = first.starts_with(ONE_PARTITION) && !first.contains('=');
    Some(format!("{table}/{}", if is_alone { first } else { under }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_folders_under_the_table_go_with_a_partition() {
        let garbage = |folder| partition_garbage("file:/t", folder);
        assert_eq!(garbage("file:/t/partition_1f/dt=1").unwrap(), "file:/t/partition_1f");
        for own in ["file:/t/dt=1", "file:/t/partitions_1f/dt=1/h=2", "file:/t/partition_by=1/h=2"]
        {
            assert_eq!(garbage(own).unwrap(), own);
        }
        for elsewhere in ["file:/t", "file:/t/", "file:/t2/dt=1", "file:/raw/dt=1"] {
            assert_eq!(garbage(elsewhere), None);
        }
    }
}
