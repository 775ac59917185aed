//! Finishes what dead runs left. The caller holds the target's lock.

use super::journal::{Journal, Stage};
use super::lock::{Ledger, Lock};
use super::run::{self, Run, rename};
use super::swap::Swap;
use super::tidy;
use crate::cluster::hive::{Session, Table};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Result};

pub fn all(
    session: &mut Session,
    lock: &Lock,
    protected: &[String],
    progress: &Progress,
) -> Result<()> {
    for run in &lock.dead {
        progress.step("cleaning up after an earlier run");
        let recovered = one(session, run, protected, progress);
        recovered.map_err(|failure| failure.during("cannot clean up after an earlier run"))?;
    }
    Ok(())
}

fn one(session: &mut Session, run: &Run, protected: &[String], progress: &Progress) -> Result<()> {
    if Table::names(session, &run.target.database)?.contains(&run.lock().table) {
        // Should the run only have been asleep, it now cannot write its journal, and so stops.
        session.execute(&rename(&run.lock(), &run.dead()))?;
    }
    let ledger = Ledger::new(run.dead());
    let lock = Run::find(session, &ledger.table)?;
    match lock.as_ref().map(Journal::read).transpose()?.flatten() {
        None => without_journal(session, run, progress)?,
        Some(journal) => {
            let mut swap = Swap { run, ledger: &ledger, journal, protected, progress };
            match swap.conclude(session) {
                Ok(Ok(())) => progress.note("finished the swap of an earlier run"),
                Ok(Err(reason)) => progress.note(&format!("took back an earlier run: {reason}")),
                // Old files that will not go are no reason to let the table grow stale.
                Err(failure) if swap.can_wait(session, failure.exit)? => {
                    progress.note(&format!("cannot clean up after an earlier run yet: {failure}"));
                    return Ok(());
                }
                Err(failure) => return Err(failure),
            }
        }
    }
    if lock.is_some() { run::drop_with_files(session, &ledger.table) } else { Ok(()) }
}

impl Swap<'_> {
    fn can_wait(&self, session: &mut Session, exit: Exit) -> Result<bool> {
        if exit != Exit::Failed {
            return Ok(false);
        }
        let stored = Journal::read(&Table::describe(session, &self.ledger.table)?)?;
        let [has_target, ..] = self.run.present(session)?;
        Ok(has_target && stored.is_some_and(|journal| journal.stage == Stage::Verified))
    }
}

fn without_journal(session: &mut Session, run: &Run, progress: &Progress) -> Result<()> {
    match run.present(session)? {
        [false, _, true] => session.execute(&rename(&run.old(), &run.target))?,
        [true, _, true] => progress.note(&format!(
            "{} is left from an earlier run whose lock was dropped; drop it if you do not need it",
            run.old()
        )),
        _ => {}
    }
    tidy::discard_staging(session, run)
}
