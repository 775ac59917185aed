//! What a filled staging table lacks of the published one. Nothing may go that nobody decided on.

use std::collections::BTreeSet;

use indicatif::HumanCount;

use super::work::{Batch, Work};
use crate::cluster::copy::observe::{Observed, has_rows};
use crate::cluster::copy::partition::{self, Selection};
use crate::cluster::copy::plan::Plan;
use crate::cluster::copy::refusals::refuse;
use crate::cluster::copy::stages::Filled;
use crate::cluster::hive::Session;
use crate::failure::Result;

pub fn check_retokened(work: &Work<'_>, filled: &Filled) -> Result<()> {
    let mut moved = work.change.carry.iter().flat_map(|carry| &carry.retokened);
    match moved.find_map(|path| filled.lost_of_carried.get_key_value(path)) {
        Some((path, (lost, _))) if !work.job.options.waivers.allow_lost_values => refuse(format!(
            "{} values of {path:?} cannot move to the new key, in partitions that the source no \
             longer has; --allow-lost-values makes them NULL",
            HumanCount(*lost)
        )),
        _ => Ok(()),
    }
}

/// The published partitions that no longer get a row. That is right where the table's own filter
/// has emptied them, and suspect where the source is empty.
pub fn emptied(
    session: &mut Session,
    work: &Work<'_>,
    (plan, batch): (&Plan, &Batch<'_>),
    observed: &Observed,
    filled: &Filled,
) -> Result<Vec<String>> {
    let Some(target) = observed.target() else { return Ok(Vec::new()) };
    let (source, waivers) = (&plan.source, work.job.options.waivers);
    let may_empty = work.is_mirror || waivers.allow_empty;
    let is_filtered = |session: &mut Session, selection: &Selection| match plan.filter.sql {
        Some(_) => has_rows(session, source, selection),
        None => Ok(false),
    };
    if !(work.change.is_partitioned_alike && target.is_partitioned()) {
        if filled.rows == 0
            && !may_empty
            && !is_filtered(session, &plan.selection)?
            && observed.has_rows(session, plan)?
        {
            return refuse(format!(
                "{} gave no rows, and {} has some; --allow-empty replaces them with none",
                source.name, target.name
            ));
        }
        return Ok(Vec::new());
    }
    let (dropped, history) =
        (BTreeSet::from_iter(&batch.drop), BTreeSet::from_iter(&work.change.history));
    let chosen = observed.partitions().iter().filter(|name| plan.selection.covers(name));
    let chosen = chosen.filter(|name| !dropped.contains(&name.as_str()));
    let emptied =
        partition::missing(chosen, &filled.partitions, &Vec::from_iter(&target.partition_columns));
    // A masked partition cannot be traced to the source.
    let is_traced = plan.layout.partition_columns.iter().all(|column| column.is_kept())
        && !work.change.may_be_orphaned;
    let mut suspect = Vec::new();
    for &name in &emptied {
        let is_meant = !history.contains(name)
            && (may_empty || is_traced && is_filtered(session, &work.like([name.as_str()]))?);
        if !(is_meant || waivers.prune) {
            suspect.push(name);
        }
    }
    if !suspect.is_empty() {
        return refuse(format!(
            "{} gives no rows for {}, which may be their only copy; --prune deletes them",
            source.name,
            partition::named(&suspect)
        ));
    }
    Ok(emptied.into_iter().cloned().collect())
}
