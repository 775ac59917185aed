//! The refusals. Each is decided from what was seen, before the target is changed.

use hivemask::rules::canonical;

use super::partition::{self, Selection};
use super::plan::Plan;
use super::record::{self, Keys};
use super::request::Job;
use super::run::MARK;
use super::swap::method;
use crate::cluster::hive::{Condition, Kind, Selected, Table, location};
use crate::failure::{Exit, Failure, Result};

/// The target as it stands.
pub struct Published {
    pub table: Table,
    pub partitions: Vec<String>,
    /// Those that the copy would replace. `None` if Hive does not say.
    pub folders: Option<Vec<String>>,
}

pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Failure::new(Exit::Refused, reason))
}

pub fn names(job: &Job) -> Result<()> {
    if job.source == job.target {
        return refuse("the target is the source, and the source is never changed");
    }
    if job.target.table.contains(MARK) {
        return refuse(format!("names with {MARK} in them are kept for hivemask's staging tables"));
    }
    Ok(())
}

/// Whether the table is one that may be replaced, wholly or in some partitions.
pub fn replaceable(job: &Job, table: &Table, is_whole: bool) -> Result<()> {
    let name = &table.name;
    if table.kind == Kind::View || table.property("storage_handler").is_some() {
        return refuse(format!("{name} is a view or is kept outside Hive, and is never replaced"));
    }
    if !(record::is_own(table) || job.options.replace && is_whole) {
        let advice = if is_whole { "" } else { " in a copy of the whole table" };
        return refuse(format!("{name} was not made by hivemask; --replace replaces it{advice}"));
    }
    format(table)
}

pub fn format(table: &Table) -> Result<()> {
    let name = &table.name;
    if record::get(table, "format").is_some_and(|format| format != record::FORMAT) {
        return refuse(format!("{name} was written by a later release of hivemask; upgrade"));
    }
    Ok(())
}

/// The same, and whether the source can do without the files that would go.
pub fn target(job: &Job, plan: &Plan, published: &Published) -> Result<()> {
    let (Published { table, folders, .. }, name) = (published, &published.table.name);
    replaceable(job, table, plan.selection.is_whole_table())?;
    let mut folders = folders.iter().flatten().chain([&table.location]);
    if let Some(shared) = folders.find(|folder| reads(plan, folder)) {
        return refuse(format!(
            "{} reads the files of {name} in {shared}, so replacing it would change the source",
            job.source
        ));
    }
    Ok(())
}

/// Whether a plain copy goes with what is published: its rules, its history and its keys.
pub fn continuity(job: &Job, plan: &Plan, keys: &Keys, published: &Published) -> Result<()> {
    let table = &published.table;
    if !plan.selection.is_whole_table() {
        same_definition(plan, table)?;
    }
    let is_kept = |selected: &Selected| selected.is_kept() && plan.source.kind != Kind::View;
    if plan.layout.partition_columns.iter().all(is_kept) {
        // So the new partitions are known before a row is masked.
        history(job, plan, published, &plan.source_partitions)?;
    }
    if job.options.rekey { Ok(()) } else { same_keys(table, keys) }
}

fn reads(plan: &Plan, folder: &str) -> bool {
    let own = (plan.source.kind != Kind::View).then_some(&plan.source.location);
    plan.source_folders.iter().flatten().chain(own).any(|read| location::overlap(read, folder))
}

/// For a source that gives rows, from files that Hive does not name.
pub fn unchecked_source(job: &Job) -> Result<()> {
    refuse(format!(
        "Hive does not say which files {} reads, so they may be those of {}; if they are not, \
         give --allow-unchecked",
        job.source, job.target
    ))
}

/// Whether every published partition is written anew, or is still to be had from the source.
pub fn history(job: &Job, plan: &Plan, published: &Published, staged: &[String]) -> Result<()> {
    let (table, is_whole) = (&published.table, plan.selection.is_whole_table());
    // Emptying a chosen partition, and replacing another's table, have options of their own.
    if job.options.waivers.prune || !record::is_own(table) || !is_whole && staged.is_empty() {
        return Ok(());
    }
    let columns = Vec::from_iter(&table.partition_columns);
    let chosen = published.partitions.iter().filter(|name| plan.selection.covers(name));
    let mut lost = partition::missing(chosen, staged, &columns);
    // A whole copy writes each partition that has rows. A sample, a filter or another layout need not.
    if !is_whole
        || plan.limit.is_some()
        || plan.filter.sql.is_some()
        || !columns.iter().all(|column| plan.layout.keeps_partitions_by(&column.name))
    {
        lost = partition::missing(lost, &plan.source_partitions, &columns);
    }
    if lost.is_empty() {
        return Ok(());
    }
    refuse(format!(
        "{} has partitions that {} no longer gives, and may be their only copy: {}; refresh the \
         others with --partition, or delete these with --prune",
        table.name,
        job.source,
        partition::named(&lost)
    ))
}

fn same_keys(table: &Table, now: &Keys) -> Result<()> {
    match record::changed_keys(table, now) {
        None => Ok(()),
        Some([old, new]) => refuse(format!(
            "{} was made with the key {old}, and the key is now {new}, so its tokens would no \
             longer join; restore the key, or copy the whole table with --rekey",
            table.name
        )),
    }
}

fn same_definition(plan: &Plan, table: &Table) -> Result<()> {
    let (name, advice) = (&table.name, "copy the whole table once, without --partition");
    let rules = record::get(table, "rules").unwrap_or_default();
    if rules != canonical(&plan.layout.rules) {
        return refuse(format!(
            "{name} was made with other rules, {rules}; use those, or {advice}"
        ));
    }
    // The record speaks for all partitions, and a forgotten condition would publish more.
    let condition = plan.filter.condition.as_ref().map(Condition::recorded);
    if record::text(table, "where") != condition || record::text(table, "sample").is_some() {
        return refuse(format!(
            "{name} was made with another condition, or is a policy's sample; {advice}"
        ));
    }
    if !method::survives(table, &plan.layout.table(name, "")) {
        return refuse(format!("the columns or the storage of {name} no longer fit; {advice}"));
    }
    Ok(())
}

/// Whether the folder that Hive chose for the new data is a safe one.
pub fn staging(plan: &Plan, staging: &Table, target: Option<&Table>) -> Result<()> {
    let folder = &staging.location;
    let is_doomed = |old: &Table| {
        let goes = old.owns_files() || record::has_own_folder(old);
        goes && plan.selection.is_whole_table() && location::is_within(folder, &old.location)
    };
    if reads(plan, folder) || target.is_some_and(is_doomed) {
        return refuse(format!(
            "the new files would go to {folder}, inside the folder of the source or the old target"
        ));
    }
    Ok(())
}

/// Whether a run that found no rows in `selection` may go on. `has_rows` says that the target has
/// some there.
pub fn emptiness(job: &Job, plan: &Plan, selection: &Selection, has_rows: bool) -> Result<()> {
    let (source, target) = (&job.source, &job.target);
    let place = if selection.is_whole_table() { String::new() } else { format!(" in {selection}") };
    if job.options.waivers.allow_empty {
        Ok(())
    } else if has_rows {
        refuse(format!(
            "{source} gave no rows{place}, and {target} has some; --allow-empty replaces them with none"
        ))
    } else if !selection.is_whole_table()
        && !plan.source_partitions.iter().any(|it| selection.covers(it))
    {
        refuse(format!("{source} has no partition {selection}; --allow-empty accepts that"))
    } else {
        Ok(())
    }
}
