//! One copy, from the lock to its release.

use super::journal::{Journal, Stage};
use super::lock::Lock;
use super::plan::{self, Plan};
use super::run::{self, Run};
use super::swap::Swap;
use super::{Job, guard, method, record, recover, tidy};
use crate::cluster::hive::{Session, Table, sql};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

/// Returns the number of rows written.
pub fn copy(job: &Job, progress: &Progress) -> Result<u64> {
    guard::names(job)?;
    progress.step("connecting");
    let mut session = Session::open(&job.connection)?;
    let plan = Plan::new(&mut session, job, progress, false)?;
    let copy = Copy { job, plan: &plan, run: &Run::new(&job.target), progress };
    let outcome = copy.under_lock(&mut session);
    drop(session);
    if let Err(Failure { exit: Exit::Interrupted | Exit::Connection, .. }) = outcome {
        progress.step("cleaning up");
        if let Err(failure) = copy.clean_up_afresh() {
            progress.note(&format!("the next run will clean up, since this one cannot: {failure}"));
        }
    }
    outcome
}

struct Copy<'a> {
    job: &'a Job,
    plan: &'a Plan,
    run: &'a Run,
    progress: &'a Progress,
}

impl Copy<'_> {
    fn under_lock(&self, session: &mut Session) -> Result<u64> {
        let Self { plan, run, progress, .. } = *self;
        progress.step(format!("locking {}", run.target));
        let lock = Lock::acquire(session, run, None)?;
        let (journal, old) = match self.prepare(session, &lock) {
            Ok(prepared) => prepared,
            Err(failure) => {
                // Whatever stays behind, the next run removes.
                let _ = tidy::discard_staging(session, run).and_then(|()| lock.release(session));
                return Err(failure);
            }
        };
        let rows = journal.rows;
        let protected = &plan.source_folders;
        let mut swap = Swap { run, ledger: &lock.ledger, journal, protected, progress };
        let outcome = swap.conclude(session).map_err(|failure| match swap.journal.stage {
            Stage::Verified => failure
                .during("the new data is in place, but the next run must finish the clean-up"),
            _ => failure.during("the next run must finish the swap"),
        })?;
        if let (Ok(()), Some(old)) = (&outcome, &old) {
            self.follow_up(session, old)?;
        }
        lock.release(session)?;
        outcome
            .map(|()| rows)
            .map_err(|failure| failure.during(format_args!("{} is as it was", run.target)))
    }

    /// Everything up to the written journal. Returns the old target too.
    fn prepare(&self, session: &mut Session, lock: &Lock) -> Result<(Journal, Option<Table>)> {
        let Self { job, plan, run, progress } = *self;
        recover::all(session, lock, &plan.source_folders, progress)?;
        let keys = plan.keys(session)?;
        let old = Run::find(session, &job.target)?;
        if let Some(old) = &old {
            guard::target(session, job, plan, &keys, old)?;
        }
        let staging = self.fill(session, old.as_ref())?;
        progress.step("counting the new rows");
        let rows = run::count(session, &staging.name, "")?;
        if rows == 0 {
            guard::emptiness(session, job, plan, old.as_ref())?;
        }
        if plan.keys(session)? != keys {
            return Err(Failure::new(Exit::Refused, "a key was changed while the copy ran"));
        }
        let user = session.column("SELECT current_user()")?.concat();
        let record = record::new(job, plan, run, &keys, &user, rows);
        session.execute(&run::set_properties(&staging.name, record))?;
        let journal = method::choose(session, plan, &staging, old.as_ref(), rows)?;
        // What is left takes moments, and finishing is the safest way to stop.
        session.set_interruptible(false);
        journal.write(session, &lock.ledger)?;
        Ok((journal, old))
    }

    fn fill(&self, session: &mut Session, old: Option<&Table>) -> Result<Table> {
        let Self { plan, run, progress, .. } = *self;
        let folder = method::staging_folder(plan, run, old);
        if folder.is_none()
            || session.attempt(&plan.create(&run.staging(), folder.as_deref())?)?.is_err()
        {
            session.execute(&plan.create(&run.staging(), None)?)?;
        }
        let staging = Table::describe(session, &run.staging())?;
        guard::staging(plan, &staging, old)?;
        for (name, value) in plan.settings(session) {
            session.prefer(name, value)?;
        }
        progress.step(format!("masking {}", plan.source.name));
        session.execute(&plan.insert(&staging.name))?;
        Ok(staging)
    }

    /// Brings a surviving table's comments up to date, or says what became of a replaced one.
    fn follow_up(&self, session: &mut Session, old: &Table) -> Result<()> {
        let Self { plan, progress, .. } = *self;
        if !record::is_own(old) || !plan.fits(old) {
            progress.note(&format!(
                "{} is a new table: give again any grants that were not by name",
                old.name
            ));
            if !old.owns_files() && !method::has_own_folder(old) {
                progress.note(&format!(
                    "the old table was external, so its files stay in {}",
                    old.location
                ));
            }
            return Ok(());
        }
        for (new, before) in plan.columns.iter().zip(&old.columns) {
            if !new.comment.is_empty() && new.comment != before.comment {
                let (name, column) =
                    (sql::identifier(&new.name), plan::define(std::slice::from_ref(new))?);
                let change =
                    format!("ALTER TABLE {} CHANGE COLUMN {name} {column}", old.name.sql());
                if let Err(failure) = session.attempt(&change)? {
                    progress
                        .note(&format!("the comment of {:?} stays as it was: {failure}", new.name));
                }
            }
        }
        Ok(())
    }

    /// The run's session has ended, so a new one treats it as any other dead run.
    fn clean_up_afresh(&self) -> Result<()> {
        let mut session = Session::open_uninterruptible(&self.job.connection)?;
        session.prefer("hive.mapred.mode", "nonstrict")?;
        let lock = Lock::acquire(&mut session, &Run::new(&self.run.target), Some(self.run))?;
        let recovered = recover::all(&mut session, &lock, &self.plan.source_folders, self.progress);
        recovered.and(lock.release(&mut session))
    }
}
