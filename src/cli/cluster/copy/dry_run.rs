//! `copy --dry-run`: looks and decides as a copy does, and only reads.

use std::collections::BTreeSet;

use super::census;
use super::observe::Observed;
use super::plan::Plan;
use super::record;
use super::refusals;
use super::request::Job;
use super::run::Run;
use super::swap::decide::{self, Scene};
use super::swap::drive;
use super::swap::hive::Hive;
use super::swap::method::{self, Facts};
use super::swap::step::Step;
use crate::cluster::hive::{Session, sql};
use crate::cluster::preview;
use crate::cluster::progress::Progress;
use crate::failure::Result;

const SAMPLE_ROWS: u32 = 5;

/// SQL, with everything else in comments.
pub fn report(job: &Job, progress: &Progress) -> Result<String> {
    refusals::names(job)?;
    progress.step("connecting");
    let session = &mut Session::open(&job.connection)?;
    let plan = Plan::of_job(session, job, progress, true)?;
    let observed = Observed::new(session, job, &plan)?;
    plan.entering().map_or(Ok(()), |statement| session.execute(&statement))?;
    census::try_member_rules(session, &plan, job.options.waivers, progress)?;
    progress.step("masking a few rows");
    let mut sample = session.query(&plan.select(Some(SAMPLE_ROWS)))?;
    sample.columns =
        plan.layout.all_columns().map(|selected| selected.column.name.clone()).collect();

    let run = Run::new(&job.target);
    let folder = method::staging_folder(&plan.selection, &run, observed.target());
    let settings = plan.settings.iter().copied().chain(plan.writing_settings(session));
    let mut statements = plan.callable.setup.clone();
    statements.extend(plan.entering());
    statements.push(plan.layout.create(&run.staging(), folder.as_deref())?);
    statements.extend(settings.map(|(name, value)| format!("SET {name}={value}")));
    statements.push(plan.insert(&run.staging()));

    let folder = folder.unwrap_or_else(|| format!("…/{}", run.staging().table));
    let steps = steps(session, &plan, &run, &observed, &folder)?;
    let steps = String::from_iter(steps.iter().map(|step| format!("  {step}\n")));
    let left_out = plan.layout.left_out.join(", ");
    let remarks = format!(
        "The new rows are then counted against the source's, and swapped in:\n{steps}Left out: {}\n{}",
        if left_out.is_empty() { "no column" } else { &left_out },
        preview::grid(&sample)
    );
    let statements = statements.into_iter().map(|statement| statement + ";");
    let lines = statements.chain(remarks.lines().map(|line| format!("-- {line}")));
    Ok(Vec::from_iter(lines).join("\n"))
}

/// The swap, if each chosen partition has rows and the user may name locations.
fn steps(
    session: &mut Session,
    plan: &Plan,
    run: &Run,
    observed: &Observed,
    folder: &str,
) -> Result<Vec<Step>> {
    let mut staging = plan.layout.table(&run.staging(), folder);
    staging.properties.extend([record::entry("run", &run.id)]);
    let in_target = |partition: &String| {
        let parts = partition.split('/').zip(sql::partition_values(partition));
        let kept = parts.filter(|(_, (column, _))| plan.layout.keeps_partitions_by(column));
        Vec::from_iter(kept.map(|(part, _)| part)).join("/")
    };
    let staged = Vec::from_iter(BTreeSet::from_iter(plan.source_partitions.iter().map(in_target)));
    let (target, published, selection) =
        (observed.target(), observed.partitions(), &plan.selection);
    let hive = &mut Hive::new(session);
    let folders = target.map(|target| drive::chosen_folders(hive, selection, target, published));
    let folders = folders.transpose()?.unwrap_or_default();
    let journal = method::choose(&Facts {
        selection,
        staging: &staging,
        staged: &staged,
        rows: 0,
        target,
        published,
        folders: &folders,
        may_locate: true,
    });
    let scene = Scene { target: target.cloned(), staging: Some(staging), old: None, folders };
    decide::steps(run, &journal, scene)
}
