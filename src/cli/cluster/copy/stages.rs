//! The stages by which `copy` and `publish` replace a table or some of its partitions: begin, fill,
//! seal, commit and conclude. Up to the commit, the target is untouched.

use std::slice;

use hivemask::rules::canonical;

use super::census::{self, Census};
use super::layout;
use super::observe::Observed;
use super::plan::Plan;
use super::record::{self, Lost, Record};
use super::refusals::{self, refuse};
use super::request::Job;
use super::run::Run;
use super::swap::drive::{self, Swap};
use super::swap::hive::{self, Hive};
use super::swap::journal::{Journal, Stage};
use super::swap::lock::Lock;
use super::swap::step::Files;
use super::swap::{decide, method};
use super::writing;
use crate::cluster::hive::{Session, Table, sql};
use crate::cluster::progress::Progress;
use crate::failure::{Failure, Result};

pub struct Copy<'a> {
    pub job: &'a Job,
    pub run: Run,
    pub progress: &'a Progress,
}

/// A staging table whose rows have been counted against the source's.
pub struct Filled {
    table: Table,
    pub partitions: Vec<String>,
    pub rows: u64,
    pub lost: Lost,
    /// The part of that which the target had.
    pub lost_of_carried: Lost,
}

/// A staging table with its record, and the way to swap it in.
pub struct Staged {
    pub journal: Journal,
    /// As it was planned.
    new: Table,
    old: Option<Table>,
}

impl<'a> Copy<'a> {
    pub fn new(job: &'a Job, progress: &'a Progress) -> Self {
        Self { job, run: Run::new(&job.target), progress }
    }

    /// Takes the lock, finishes what dead runs left, and does `work`. If that fails, the run is over.
    pub fn begin<T>(
        &self,
        hive: &mut Hive<'_>,
        work: impl FnOnce(&mut Hive<'_>) -> Result<T>,
    ) -> Result<(Lock, T)> {
        self.progress.step(format!("locking {}", self.run.target));
        let lock = Lock::acquire(hive, &self.run, None)?;
        match self.recover(hive, &lock).and_then(|()| work(hive)) {
            Ok(done) => Ok((lock, done)),
            Err(failure) => {
                self.abandon(hive, lock);
                Err(failure)
            }
        }
    }

    /// Fills the plan's staging table with the rows of `reads`, which have no partition in common.
    /// Some may read the target itself.
    pub fn fill(
        &self,
        hive: &mut Hive<'_>,
        plan: &Plan,
        reads: &[Plan],
        observed: &Observed,
    ) -> Result<Filled> {
        let (progress, waivers) = (self.progress, self.job.options.waivers);
        let (mut given, mut lost_of_carried) = (Census::default(), Lost::new());
        let is_carried = |plan: &Plan| plan.source.name == self.run.target;
        plan.entering().map_or(Ok(()), |statement| hive.session.execute(&statement))?;
        for plan in reads {
            census::try_member_rules(hive.session, plan, waivers, progress)?;
            progress.step(format!("counting {}", plan.source.name));
            let census = Census::of_source(hive, plan, waivers, progress)?;
            if is_carried(plan) {
                record::add_lost(&mut lost_of_carried, census.lost.clone());
            }
            given.add(census);
        }
        let table = self.create(hive.session, plan, observed.target())?;
        for plan in reads {
            progress.step(format!("masking {}", plan.source.name));
            hive.session.execute(&plan.insert(&table.name))?;
        }

        progress.step("counting the new rows");
        let (written, partitions) =
            (Census::of_staging(hive, &table)?, table.partitions(hive.session)?);
        let mut fresh = partitions.clone();
        fresh.retain(|name| !reads.iter().any(|it| is_carried(it) && it.selection.covers(name)));
        census::check_partitions(hive.session, plan, &fresh)?;
        if !waivers.allow_changing_source {
            written.covers(&given, plan)?;
        }
        Ok(Filled { table, partitions, rows: written.rows(), lost: given.lost, lost_of_carried })
    }

    /// Gives the staging table its record, and chooses the way to swap.
    pub fn seal(
        &self,
        hive: &mut Hive<'_>,
        plan: &Plan,
        observed: Observed,
        filled: Filled,
        published: String,
    ) -> Result<Staged> {
        let (session, run) = (&mut *hive.session, &self.run);
        if plan.keys(session)? != observed.keys {
            return refuse("a key was changed while the copy ran");
        }
        let Filled { table: mut staging, partitions, rows, lost, .. } = filled;
        let record = Record {
            run,
            source: &plan.source,
            rules: canonical(&plan.layout.rules),
            keys: &observed.keys,
            user: session.user()?,
            rows,
            partition: plan.selection.to_string(),
            limit: plan.limit,
            condition: plan.filter.condition.as_ref(),
            sample: plan.filter.sample.as_deref(),
            left_out: &plan.layout.left_out,
            lost: &lost,
            published,
        };
        staging.properties = record.properties();
        session.execute(&hive::set_properties(&staging.name, &staging.properties))?;
        let old = (observed.target(), observed.partitions());
        let journal =
            self.swap(hive, run).prepare(&plan.selection, (&staging, &partitions), old, rows)?;
        let old = observed.published.map(|published| published.table);
        Ok(Staged { journal, new: plan.layout.table(&run.target, ""), old })
    }

    /// Writes the journal. If that fails, the run is over.
    pub fn commit(&self, hive: &mut Hive<'_>, lock: Lock, staged: &Staged) -> Result<Lock> {
        if let Err(failure) = commit_all(hive, [(self, staged)]) {
            self.abandon(hive, lock);
            return Err(failure);
        }
        Ok(lock)
    }

    /// Swaps a committed run in. The inner error says why it was taken back. After an outer error
    /// the lock must stay, for its journal.
    pub fn conclude(&self, hive: &mut Hive<'_>, staged: Staged) -> Result<Result<()>> {
        let (run, Staged { mut journal, new, old }) = (&self.run, staged);
        let outcome = self.swap(hive, run).conclude(&run.lock(), &mut journal);
        let outcome = outcome.map_err(|failure| match journal.stage {
            Stage::Verified => failure
                .during("the new data is in place, but the next run must finish the clean-up"),
            _ => failure.during("the next run must finish the swap"),
        })?;
        if let (Ok(()), Some(old)) = (&outcome, &old) {
            self.follow_up(hive.session, &new, old)?;
        }
        Ok(outcome.map_err(|failure| failure.during(format_args!("{} is as it was", run.target))))
    }

    /// Ends a run that has swapped nothing. Whatever stays behind, the next run removes.
    pub fn abandon(&self, hive: &mut Hive<'_>, lock: Lock) {
        let _ = self.swap(hive, &self.run).discard().and_then(|()| lock.release(hive));
    }

    /// If the failure has ended the session, a new one treats the run as any other dead run.
    pub fn after(&self, session: &mut Session, failure: &Failure) {
        if !failure.ends_session() {
            return;
        }
        self.progress.step("cleaning up");
        session.end();
        let cleaned =
            Session::open_uninterruptible(session.connection()).and_then(|mut session| {
                session.prefer("hive.mapred.mode", "nonstrict")?;
                let hive = &mut Hive::new(&mut session);
                let lock = Lock::acquire(hive, &Run::new(&self.run.target), Some(&self.run))?;
                self.recover(hive, &lock).and(lock.release(hive))
            });
        if let Err(failure) = cleaned {
            self.progress
                .note(&format!("the next run will clean up, since this one cannot: {failure}"));
        }
    }

    pub fn swap<'b>(&'b self, warehouse: &'b mut Hive<'_>, run: &'b Run) -> Swap<'b> {
        let (source, allow_unchecked) =
            (&self.job.source, self.job.options.waivers.allow_unchecked);
        Swap { warehouse, run, source, allow_unchecked, progress: self.progress }
    }

    fn create(&self, session: &mut Session, plan: &Plan, old: Option<&Table>) -> Result<Table> {
        let (name, layout) = (self.run.staging(), &plan.layout);
        let folder = method::staging_folder(&plan.selection, &self.run, old);
        if folder.is_none() || session.attempt(&layout.create(&name, folder.as_deref())?)?.is_err()
        {
            session.execute(&layout.create(&name, None)?)?;
        }
        let staging = Table::describe(session, &name)?;
        refusals::staging(plan, &staging, old)?;
        let settings = plan.writing_settings(session);
        writing::apply(session, &settings)?;
        Ok(staging)
    }

    /// Brings a surviving table's comments up to date, or says what became of a replaced one.
    fn follow_up(&self, session: &mut Session, new: &Table, old: &Table) -> Result<()> {
        let Self { run, progress, .. } = self;
        if !method::survives(old, new) {
            let Table { name, location, .. } = old;
            progress.note(&format!(
                "{name} is a new table: give again any grants that were not by name"
            ));
            if decide::old_files(run, old) == Files::None {
                progress
                    .note(&format!("the old table was external, so its files stay in {location}"));
            }
            return Ok(());
        }
        for (new, before) in new.columns.iter().zip(&old.columns) {
            if !new.comment.is_empty() && new.comment != before.comment {
                let (name, column) =
                    (sql::identifier(&new.name), layout::define(slice::from_ref(new))?);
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

    fn recover(&self, hive: &mut Hive<'_>, lock: &Lock) -> Result<()> {
        let recovered = lock.dead.iter().try_for_each(|run| self.swap(hive, run).recover());
        recovered.map_err(|failure| failure.during("cannot clean up after an earlier run"))
    }
}

/// Writes the journals. From here on, any later run finishes these swaps.
pub fn commit_all<'a>(
    hive: &mut Hive<'_>,
    runs: impl IntoIterator<Item = (&'a Copy<'a>, &'a Staged)>,
) -> Result<()> {
    // What is left takes moments, and finishing is the safest way to stop.
    hive.session.set_interruptible(false);
    drive::write_journals(hive, runs.into_iter().map(|(copy, it)| (copy.run.lock(), &it.journal)))
}
