//! One plain copy: the stages, with its own refusals between them.

use super::observe::Observed;
use super::plan::Plan;
use super::refusals;
use super::request::Job;
use super::stages::{Copy, Staged};
use super::swap::hive::Hive;
use crate::cluster::hive::Session;
use crate::cluster::progress::Progress;
use crate::failure::Result;

/// Copies in a session of its own. Returns the number of rows written.
pub fn copy(job: &Job, progress: &Progress) -> Result<u64> {
    refusals::names(job)?;
    progress.step("connecting");
    let session = &mut Session::open(&job.connection)?;
    let plan = Plan::of_job(session, job, progress, false)?;
    let (copy, hive) = (Copy::new(job, progress), &mut Hive::new(session));
    let staged = copy.begin(hive, |hive| stage(&copy, hive, &plan));
    let outcome = staged.and_then(|(lock, staged)| {
        let rows = staged.journal.rows;
        let lock = copy.commit(hive, lock, &staged)?;
        let swapped = copy.conclude(hive, staged)?;
        lock.release(hive).and(swapped).map(|()| rows)
    });
    outcome.inspect_err(|failure| copy.after(session, failure))
}

fn stage(copy: &Copy<'_>, hive: &mut Hive<'_>, plan: &Plan) -> Result<Staged> {
    let job = copy.job;
    let observed = Observed::new(hive.session, job, plan)?;
    let filled = copy.fill(hive, plan, std::slice::from_ref(plan), &observed)?;
    if filled.rows == 0 {
        refusals::emptiness(job, plan, &plan.selection, observed.has_rows(hive.session, plan)?)?;
    }
    // Each of several values is treated as it would be alone.
    for value in plan.selection.each_value() {
        let is_in = |partitions: &[String]| partitions.iter().any(|name| value.covers(name));
        if !is_in(&filled.partitions) {
            refusals::emptiness(job, plan, &value, is_in(observed.partitions()))?;
        }
    }
    if let Some(published) = &observed.published {
        refusals::history(job, plan, published, &filled.partitions)?;
    }
    copy.seal(hive, plan, observed, filled, String::new())
}
