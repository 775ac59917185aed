//! `copy --dry-run`: makes the same checks as a copy, and only reads.

use super::plan::Plan;
use super::run::Run;
use super::{Job, guard, method};
use crate::cluster::hive::Session;
use crate::cluster::preview;
use crate::cluster::progress::Progress;
use crate::failure::Result;

const SAMPLE_ROWS: u32 = 5;

/// SQL, with everything else in comments.
pub fn report(job: &Job, progress: &Progress) -> Result<String> {
    guard::names(job)?;
    progress.step("connecting");
    let session = &mut Session::open(&job.connection)?;
    let plan = Plan::new(session, job, progress, true)?;
    let keys = plan.keys(session)?;
    let old = Run::find(session, &job.target)?;
    if let Some(old) = &old {
        guard::target(session, job, &plan, &keys, old)?;
    }
    progress.step("masking a few rows");
    let mut sample = session.query(&plan.select(Some(SAMPLE_ROWS)))?;
    let columns = plan.columns.iter().chain(&plan.partition_columns);
    sample.columns = columns.map(|column| column.name.clone()).collect();

    let run = Run::new(&job.target);
    let settings = plan.settings(session);
    let mut statements = plan.callable.setup.clone();
    statements.push(
        plan.create(&run.staging(), method::staging_folder(&plan, &run, old.as_ref()).as_deref())?,
    );
    statements.extend(settings.iter().map(|(name, value)| format!("SET {name}={value}")));
    statements.push(plan.insert(&run.staging()));

    let then = match old {
        None => "become".to_owned(),
        Some(_) if plan.selection.is_whole_table() => "replace".to_owned(),
        Some(_) => format!("replace {} in", plan.selection),
    };
    let left_out = Vec::from_iter(plan.left_out()).join(", ");
    let remarks = format!(
        "The new rows are then counted, and {then} {}.\nLeft out: {}\n{}",
        job.target,
        if left_out.is_empty() { "no column" } else { &left_out },
        preview::grid(&sample)
    );
    let statements = statements.into_iter().map(|statement| statement + ";");
    let lines = statements.chain(remarks.lines().map(|line| format!("-- {line}")));
    Ok(Vec::from_iter(lines).join("\n"))
}
