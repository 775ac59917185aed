//! Carries out one table's change, by the stages of `copy`.

use std::sync::Arc;

use hivemask::rules::canonical;

use super::ledger::{self, Ledger, Unit};
use super::losses;
use super::work::{Batch, Work};
use crate::cluster::copy::Job;
use crate::cluster::copy::observe::Observed;
use crate::cluster::copy::record::{self, Lost};
use crate::cluster::copy::run::Run;
use crate::cluster::copy::stages::{Copy, Staged};
use crate::cluster::copy::swap::hive::{Hive, set_properties};
use crate::cluster::copy::swap::lock::Lock;
use crate::cluster::hive::{Callable, Kind, Session, Table};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

/// What has been swapped in so far.
#[derive(Default)]
pub struct Written {
    pub rows: u64,
    pub lost: Lost,
    /// The partitions that no longer have a row.
    pub emptied: Vec<String>,
}

/// A run that waits for its commit.
pub struct Ready {
    pub staged: Staged,
    pub written: Written,
    ledger: Ledger,
    is_small: bool,
}

impl Work<'_> {
    /// Each batch is a swap of its own, so a run that is cut short keeps what it has done.
    pub fn run(
        &self,
        hive: &mut Hive<'_>,
        callable: &Arc<Callable>,
        progress: &Progress,
        written: &mut Written,
    ) -> Result<()> {
        let (mut ledger, mut last_run) = (self.change.ledger.clone(), self.last_run());
        for batch in self.batches() {
            let copy = Copy::new(&self.job, progress);
            hive.session.set_interruptible(true);
            let ready = copy.begin(hive, |hive| {
                self.stage(hive, &copy, callable, &batch, (&ledger, &last_run))
            });
            let swapped = ready.and_then(|(lock, ready)| {
                let lock = copy.commit(hive, lock, &ready.staged)?;
                self.finish(hive, &copy, lock, ready, written)
            });
            ledger = swapped.inspect_err(|failure| copy.after(hive.session, failure))?;
            last_run = Some(copy.run.id);
        }
        Ok(())
    }

    /// Writes all of the table, and leaves the commit to the caller.
    pub fn stage_whole(
        &self,
        hive: &mut Hive<'_>,
        copy: &Copy<'_>,
        callable: &Arc<Callable>,
    ) -> Result<(Lock, Ready)> {
        let before = (&self.change.ledger, &self.last_run());
        copy.begin(hive, |hive| self.stage(hive, copy, callable, &self.batches()[0], before))
    }

    /// Returns the table's ledger.
    pub fn finish(
        &self,
        hive: &mut Hive<'_>,
        copy: &Copy<'_>,
        lock: Lock,
        ready: Ready,
        written: &mut Written,
    ) -> Result<Ledger> {
        let Ready { staged, written: more, ledger, is_small } = ready;
        hive.is_small = is_small;
        let swapped = copy.conclude(hive, staged)?;
        if ledger.needs_table() || self.target.is_some_and(ledger::has_table) {
            ledger::tidy(hive, &self.job.target)?;
        }
        lock.release(hive).and(swapped)?;
        written.rows += more.rows;
        written.emptied.extend(more.emptied);
        record::add_lost(&mut written.lost, more.lost);
        Ok(ledger)
    }

    /// Brings the properties up to date, of a table whose rows are.
    pub fn relabel(&self, hive: &mut Hive<'_>, progress: &Progress) -> Result<()> {
        let (layout, copy) = (&self.wanted.layout, Copy::new(&self.job, progress));
        let (lock, ()) = copy.begin(hive, |hive| {
            let target = self.target_as_decided(hive.session, &self.last_run())?;
            let mut properties = record::Properties::from([
                record::entry("source", &self.job.source.to_string()),
                record::entry("rules", &canonical(&layout.rules)),
                record::entry("left_out", &serde_json::json!(layout.left_out).to_string()),
            ]);
            if !target.as_ref().is_some_and(Ledger::exists) {
                let last = Run { id: self.last_run().unwrap_or_default(), ..copy.run.clone() };
                properties.extend([record::entry(
                    "published",
                    &Ledger::default().write(hive.session, &last)?,
                )]);
            }
            hive.session.execute(&set_properties(&self.job.target, properties))
        })?;
        lock.release(hive)
    }

    fn last_run(&self) -> Option<String> {
        record::get(self.target?, "run")
    }

    fn target_as_decided(
        &self,
        session: &mut Session,
        last_run: &Option<String>,
    ) -> Result<Option<Table>> {
        let target = Table::find(session, &self.job.target)?;
        if target.as_ref().and_then(|table| record::get(table, "run")) != *last_run {
            let problem =
                format!("another run has changed {} since this one looked", self.job.target);
            return Err(Failure::new(Exit::Busy, problem));
        }
        Ok(target)
    }

    fn stage(
        &self,
        hive: &mut Hive<'_>,
        copy: &Copy<'_>,
        callable: &Arc<Callable>,
        batch: &Batch<'_>,
        (ledger, last_run): (&Ledger, &Option<String>),
    ) -> Result<Ready> {
        let target = self.target_as_decided(hive.session, last_run)?;
        let plan = self.plan(hive.session, callable, batch)?;
        let reads = self.reads(hive.session, &plan, batch)?;
        let observed =
            Observed::of(hive.session, &self.job, &plan, self.wanted.keys().clone(), target)?;
        hive.is_small = self.is_small(batch);
        let filled = copy.fill(hive, &plan, &reads, &observed)?;
        losses::check_retokened(self, &filled)?;
        let emptied = losses::emptied(hive.session, self, (&plan, batch), &observed, &filled)?;

        let (mut ledger, staged) = (ledger.clone(), self.by_unit(&filled.partitions));
        for (unit, seed) in batch.units.iter().zip(self.wanted.seed.iter().cycle()) {
            let key = self.wanted.unit_of(unit.parts.first().map_or("", |part| &part.name));
            let published = staged.get(&key).into_iter().flatten().map(|name| name.to_string());
            ledger.add(&Unit { parts: unit.parts.clone(), published: published.collect() }, seed);
        }
        let written = Written { rows: filled.rows, lost: filled.lost.clone(), emptied };
        let published = ledger.write(hive.session, &copy.run)?;
        let staged = copy.seal(hive, &plan, observed, filled, published)?;
        Ok(Ready { staged, written, ledger, is_small: hive.is_small })
    }
}

/// Drops a table that has left the policy.
pub fn remove(hive: &mut Hive<'_>, job: &Job, progress: &Progress) -> Result<()> {
    let copy = Copy::new(job, progress);
    let (lock, ()) = copy.begin(hive, |hive| {
        match Table::find(hive.session, &job.target)?.filter(Ledger::exists) {
            Some(view) if view.kind == Kind::View => {
                hive.session.execute(&format!("DROP VIEW {}", view.name.sql()))?
            }
            Some(table) => copy.swap(hive, &copy.run).drop_target(&table)?,
            None => {}
        }
        ledger::tidy(hive, &job.target)
    })?;
    lock.release(hive)
}
