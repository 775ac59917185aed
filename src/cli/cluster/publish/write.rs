//! Carries out one table's change, by the stages of `copy`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hivemask::engine::Function;
use hivemask::rules::canonical;
use indicatif::HumanCount;

use super::decide::{Change, Scope, Wanted};
use super::ledger::{self, Ledger, Unit};
use crate::cluster::copy::Job;
use crate::cluster::copy::observe::{Observed, has_rows};
use crate::cluster::copy::partition::{self, Selection};
use crate::cluster::copy::plan::{Filter, Plan};
use crate::cluster::copy::record::{self, Lost};
use crate::cluster::copy::refusals::refuse;
use crate::cluster::copy::run::Run;
use crate::cluster::copy::stages::{Copy, Filled, Staged};
use crate::cluster::copy::swap::hive::{Hive, set_properties};
use crate::cluster::copy::swap::lock::Lock;
use crate::cluster::hive::{Callable, Kind, Session, Table};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

/// A longer list of partitions in one statement is too much for some metastores.
const UNITS_AT_ONCE: usize = 200;
/// Up to this many bytes, in a few files, reading the rows is quicker than a job that counts them.
const SMALL: (u64, u64) = (256 << 10, 16);

pub struct Work<'a> {
    pub job: Job,
    pub wanted: &'a Wanted<'a>,
    /// As the change was decided on it.
    pub target: Option<&'a Table>,
    pub change: Change,
    /// Whether a published partition may go because its source is there and empty.
    pub may_empty: bool,
}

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

/// The units that one swap replaces, and the partitions that it drops.
pub struct Batch<'a> {
    units: Vec<&'a Unit>,
    drop: Vec<&'a str>,
}

impl Work<'_> {
    pub fn functions(&self) -> Vec<&'static Function> {
        let carried = self.change.carry.iter().flat_map(|carry| carry.layout.functions());
        self.wanted
            .layout
            .functions()
            .chain(self.wanted.filter.functions())
            .chain(carried)
            .collect()
    }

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

    fn batches(&self) -> Vec<Batch<'_>> {
        let Change { write, drop, scope, .. } = &self.change;
        if *scope == Scope::Whole {
            return vec![Batch {
                units: write.iter().collect(),
                drop: drop.iter().map(String::as_str).collect(),
            }];
        }
        let written = write
            .chunks(UNITS_AT_ONCE)
            .map(|units| Batch { units: units.iter().collect(), drop: Vec::new() });
        let dropped =
            self.in_batches(drop).into_iter().map(|drop| Batch { units: Vec::new(), drop });
        written.chain(dropped).collect()
    }

    /// The partitions of one unit stay together.
    fn in_batches<'a>(&self, partitions: &'a [String]) -> Vec<Vec<&'a str>> {
        let units = Vec::from_iter(self.by_unit(partitions).into_values());
        units.chunks(UNITS_AT_ONCE).map(<[_]>::concat).collect()
    }

    fn by_unit<'a>(&self, partitions: &'a [String]) -> BTreeMap<Vec<String>, Vec<&'a str>> {
        let mut units = BTreeMap::<_, Vec<_>>::new();
        partitions
            .iter()
            .for_each(|name| units.entry(self.wanted.unit_of(name)).or_default().push(&**name));
        units
    }

    fn like<'a>(&self, partitions: impl IntoIterator<Item = &'a str>) -> Selection {
        Selection::like(partitions, &self.wanted.layout.kept_partition_columns())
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
        let (plan, carried) =
            (self.plan(hive.session, callable, batch)?, self.carried(hive.session, callable)?);
        let observed =
            Observed::of(hive.session, &self.job, &plan, self.wanted.keys().clone(), target)?;
        let mut files = batch.units.iter().flat_map(|unit| &unit.parts).map(|part| part.files);
        let size = files
            .try_fold((0, 0), |(bytes, count), it| Some((bytes + it?.bytes, count + it?.count)));
        hive.is_small = size.is_some_and(|(bytes, count)| bytes <= SMALL.0 && count <= SMALL.1)
            && carried.is_empty();

        let filled = copy.fill(hive, &plan, &carried, &observed)?;
        self.check_retokened(&filled)?;
        let emptied = self.emptied(hive.session, &plan, batch, &observed, &filled)?;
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

    fn plan(
        &self,
        session: &mut Session,
        callable: &Arc<Callable>,
        batch: &Batch<'_>,
    ) -> Result<Plan> {
        let Wanted { source, filter, layout, .. } = self.wanted;
        let parts = || batch.units.iter().flat_map(|unit| &unit.parts);
        let selection = match self.change.scope {
            Scope::Whole => Selection::default(),
            _ => self.like(parts().map(|part| &*part.name).chain(batch.drop.iter().copied())),
        };
        let mut plan =
            Plan::new(session, (*source).clone(), layout.clone(), selection, callable.clone())?;
        plan.source_partitions
            .extend(parts().map(|part| part.name.clone()).filter(|name| !name.is_empty()));
        plan.source_folders = match parts().map(|part| part.folder.clone()).collect() {
            None => source.folders(session, &plan.source_partitions, &plan.selection.filter())?,
            known => known,
        };
        plan.filter = Filter {
            sql: filter.sql(callable),
            condition: filter.condition().cloned(),
            sample: filter.sample(),
            sample_key: filter.key().map(|key| key.map(str::to_owned)),
        };
        plan.hides_order = true;
        Ok(plan)
    }

    /// The plans that read the history.
    fn carried(&self, session: &mut Session, callable: &Arc<Callable>) -> Result<Vec<Plan>> {
        let Some(carry) = &self.change.carry else { return Ok(Vec::new()) };
        let plan = |partitions: Vec<&str>| {
            let (source, layout) = (carry.source.clone(), carry.layout.clone());
            let mut plan =
                Plan::new(session, source, layout, self.like(partitions), callable.clone())?;
            (plan.from, plan.hides_order) = (carry.from.clone(), true);
            Ok(plan)
        };
        self.in_batches(&self.change.history).into_iter().map(plan).collect()
    }

    fn check_retokened(&self, filled: &Filled) -> Result<()> {
        let mut moved = self.change.carry.iter().flat_map(|carry| &carry.retokened);
        match moved.find_map(|path| filled.lost_of_carried.get_key_value(path)) {
            Some((path, (lost, _))) if !self.job.options.waivers.allow_lost_values => {
                refuse(format!(
                    "{} values of {path:?} cannot move to the new key, in partitions that the source no \
                 longer has; --allow-lost-values makes them NULL",
                    HumanCount(*lost)
                ))
            }
            _ => Ok(()),
        }
    }

    /// The published partitions that would go though nobody decided so. That is right only where
    /// the table's own filter has emptied them.
    fn emptied(
        &self,
        session: &mut Session,
        plan: &Plan,
        batch: &Batch<'_>,
        observed: &Observed,
        filled: &Filled,
    ) -> Result<Vec<String>> {
        let Some(target) = observed.target() else { return Ok(Vec::new()) };
        let (dropped, source) = (BTreeSet::from_iter(batch.drop.iter().copied()), &self.job.source);
        let chosen = observed
            .partitions()
            .iter()
            .filter(|name| plan.selection.covers(name) && !dropped.contains(name.as_str()));
        let is_by_name = self.change.is_partitioned_alike && target.is_partitioned();
        let emptied = match is_by_name {
            true => partition::missing(
                chosen,
                &filled.partitions,
                &Vec::from_iter(&target.partition_columns),
            ),
            false => Vec::new(),
        };
        let history = BTreeSet::from_iter(&self.change.history);
        if let Some(lost) = emptied.iter().find(|name| history.contains(**name))
            && has_rows(session, target, &self.like([lost.as_str()]))?
        {
            return refuse(format!("Hive did not carry the partition {lost:?} over"));
        }
        if self.may_empty {
            return Ok(emptied.into_iter().cloned().collect());
        }
        // A masked partition cannot be traced to the source.
        let is_traced = plan.layout.partition_columns.iter().all(|column| column.is_kept());
        let mut is_filtered = |selection: Selection| {
            Ok::<_, Failure>(
                plan.filter.sql.is_some() && has_rows(session, &plan.source, &selection)?,
            )
        };
        let mut hollow = Vec::new();
        for &name in &emptied {
            if !(is_traced && is_filtered(self.like([name.as_str()]))?) {
                hollow.push(name);
            }
        }
        if !hollow.is_empty() {
            let names = partition::named(&hollow);
            return refuse(format!(
                "{source} gives no rows for {names}, which may be their only copy; --prune deletes them"
            ));
        }
        if !is_by_name
            && filled.rows == 0
            && !is_filtered(Selection::default())?
            && observed.has_rows(session, plan)?
        {
            return refuse(format!(
                "{source} gave no rows, and {} has some; --allow-empty replaces them with none",
                target.name
            ));
        }
        Ok(emptied.into_iter().cloned().collect())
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
