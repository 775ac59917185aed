//! Looks at the tables, has the steps decided, and executes them. The caller holds the lock.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::decide::{self, Scene};
use super::door::{self, Door};
use super::journal::{Journal, Stage};
use super::method::{self, Facts};
use super::step::{Alter, Removal, Step};
use super::warehouse::{Statement, Warehouse};
use crate::cluster::copy::partition::Selection;
use crate::cluster::copy::run::Run;
use crate::cluster::hive::sql::NULL_PARTITION;
use crate::cluster::hive::{Table, TableName};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

pub struct Swap<'a> {
    pub warehouse: &'a mut dyn Warehouse,
    pub run: &'a Run,
    /// Its files are never deleted.
    pub source: &'a TableName,
    pub allow_unchecked: bool,
    pub progress: &'a Progress,
}

impl Swap<'_> {
    /// Chooses the way to swap. `staging` has its rows and its record.
    pub fn prepare(
        &mut self,
        selection: &Selection,
        (staging, staged): (&Table, &[String]),
        (target, published): (Option<&Table>, &[String]),
        rows: u64,
    ) -> Result<Journal> {
        let (mut may_locate, mut folders) = (false, BTreeMap::new());
        if let Some(target) = target.filter(|target| method::survives(target, staging)) {
            may_locate = self.warehouse.may_locate(staging)?;
            folders = chosen_folders(self.warehouse, selection, target, published)?;
        }
        let folders = &folders;
        let facts =
            Facts { selection, staging, staged, rows, target, published, folders, may_locate };
        Ok(method::choose(&facts))
    }

    pub fn write(&mut self, lock: &TableName, journal: &Journal) -> Result<()> {
        write_journals(self.warehouse, [(lock.clone(), journal)])
    }

    /// Drops the target, with the files that hivemask made for it.
    pub fn drop_target(&mut self, target: &Table) -> Result<()> {
        let (table, files) = (target.name.clone(), decide::old_files(self.run, target));
        self.execute(&[Step::Remove(Removal::Table { table, files })])
    }

    /// Drives a written journal to its end. The inner error says why the swap was taken back. After
    /// an outer error the journal is still needed.
    pub fn conclude(&mut self, lock: &TableName, journal: &mut Journal) -> Result<Result<()>> {
        let reason = match (self.advance(lock, journal), journal.stage) {
            (Ok(()), Stage::Undoing) => return Ok(Err(failed("its swap had failed".into()))),
            (Ok(()), _) => return Ok(Ok(())),
            (Err(failure), Stage::Swapping) if is_final(&failure) => failure,
            (Err(failure), _) => return Err(failure),
        };
        if !decide::can_take_back(self.run, journal, &self.observe(None)?) {
            return Err(reason);
        }
        journal.stage = Stage::Undoing;
        match self.write(lock, journal).and_then(|()| self.advance(lock, journal)) {
            Ok(()) => Ok(Err(reason)),
            Err(failure) => {
                Err(failure.during(format_args!("{reason}; and taking it back failed")))
            }
        }
    }

    /// Removes what a run without a journal has made.
    pub fn discard(&mut self) -> Result<()> {
        let scene = self.observe(None)?;
        if scene.target.is_some() && scene.old.is_some() {
            self.progress.note(&format!(
                "{} is left from an earlier run whose lock was dropped; drop it if you do not need it",
                self.run.old()
            ));
        }
        self.execute(&decide::without_journal(self.run, &scene))
    }

    /// Finishes what the run, which has died, left.
    pub fn recover(&mut self) -> Result<()> {
        let (lock, dead) = (self.run.lock(), self.run.dead());
        if self.warehouse.tables(&lock.database)?.contains(&lock.table) {
            // Should the run only have been asleep, it now cannot write its journal, and so stops.
            self.execute(&[Step::Alter(Alter::Rename { from: lock, to: dead.clone() })])?;
        }
        let Some(table) = self.warehouse.find(&dead)? else { return self.discard() };
        match Journal::read(&table)? {
            None => self.discard()?,
            Some(mut journal) => match self.conclude(&dead, &mut journal) {
                Ok(Ok(())) => self.progress.note("finished the swap of an earlier run"),
                Ok(Err(reason)) => {
                    self.progress.note(&format!("took back an earlier run: {reason}"))
                }
                // Old files that will not go are no reason to let the table grow stale.
                Err(failure)
                    if is_final(&failure)
                        && journal.stage == Stage::Verified
                        && self.observe(None)?.target.is_some() =>
                {
                    let note = format!("cannot clean up after an earlier run yet: {failure}");
                    self.progress.note(&note);
                    return Ok(());
                }
                Err(failure) => return Err(failure),
            },
        }
        door::release(self.warehouse, &dead)
    }

    fn advance(&mut self, lock: &TableName, journal: &mut Journal) -> Result<()> {
        let steps = decide::steps(self.run, journal, self.observe(Some(journal))?)?;
        for part in steps.split_inclusive(|step| matches!(step, Step::Journal(_))) {
            self.execute(part)?;
            if let Some(&Step::Journal(stage)) = part.last() {
                self.write(lock, &Journal { stage, ..journal.clone() })?;
                journal.stage = stage;
            }
        }
        Ok(())
    }

    fn observe(&mut self, journal: Option<&Journal>) -> Result<Scene> {
        let (run, warehouse) = (self.run, &mut *self.warehouse);
        let tables = warehouse.tables(&run.target.database)?;
        let mut find = |name: &TableName| {
            tables.contains(&name.table).then(|| warehouse.describe(name)).transpose()
        };
        let (target, staging, old) = (find(&run.target)?, find(&run.staging())?, find(&run.old())?);
        let moves = journal.filter(|journal| journal.stage != Stage::Verified).map(Journal::moves);
        let mut folders = BTreeMap::new();
        if let (Some(target), Some(moves @ [_, ..])) = (&target, moves) {
            let existing = BTreeSet::from_iter(warehouse.partitions(target)?);
            for name in moves.iter().filter_map(|step| existing.get(&step.partition)) {
                folders.insert(name.clone(), warehouse.partition_folder(target, name)?);
            }
        }
        Ok(Scene { target, staging, old, folders })
    }

    /// Neighbouring changes go to Hive together, so that a kill does not come between them.
    fn execute(&mut self, steps: &[Step]) -> Result<()> {
        let Self { run, source, allow_unchecked, progress, .. } = *self;
        let (door, warehouse) =
            (Door { run, source, allow_unchecked, progress }, &mut *self.warehouse);
        let mut batch = Vec::new();
        for step in steps {
            if !matches!(
                step,
                Step::Alter(_)
                    | Step::Remove(Removal::Partitions { .. } | Removal::Overwrite { .. })
            ) {
                warehouse.run(&mem::take(&mut batch))?;
            }
            progress.step(step.to_string());
            match step {
                Step::Alter(alter) => batch.push(Statement::Alter(alter.clone())),
                Step::Remove(removal) => batch.extend(door.admit(warehouse, removal)?),
                Step::Count { table, filter, rows } => match warehouse.count(table, filter)? {
                    found if found == *rows => {}
                    found => {
                        let problem =
                            format!("{table} had {found} rows after the swap, not {rows}");
                        return Err(failed(problem));
                    }
                },
                Step::Compare { table, with } => {
                    let mut partitions = |name| {
                        warehouse.describe(name).and_then(|table| warehouse.partitions(&table))
                    };
                    if partitions(table)? != partitions(with)? {
                        return Err(failed(format!("{table} did not take on every new partition")));
                    }
                }
                Step::Journal(_) => {}
            }
        }
        warehouse.run(&batch)
    }
}

/// Commits runs to their swaps, with no kill between them. Fails once another run has taken over,
/// since that renames the lock.
pub fn write_journals<'a>(
    warehouse: &mut dyn Warehouse,
    journals: impl IntoIterator<Item = (TableName, &'a Journal)>,
) -> Result<()> {
    let write = |(table, journal): (TableName, &Journal)| {
        Statement::Alter(Alter::SetProperties { table, properties: journal.properties() })
    };
    warehouse.run(&Vec::from_iter(journals.into_iter().map(write)))
}

/// Where those of the target's partitions are that a refresh would move.
pub fn chosen_folders(
    warehouse: &mut dyn Warehouse,
    selection: &Selection,
    target: &Table,
    published: &[String],
) -> Result<BTreeMap<String, String>> {
    let is_moved = |name: &&String| {
        !selection.is_whole_table() && selection.covers(name) && !name.contains(NULL_PARTITION)
    };
    let with_folder = |name: &String| Ok((name.clone(), warehouse.partition_folder(target, name)?));
    published.iter().filter(is_moved).map(with_folder).collect()
}

/// False for a lost session, after which nothing more can be done.
fn is_final(failure: &Failure) -> bool {
    matches!(failure.exit, Exit::Failed | Exit::Refused)
}

fn failed(problem: String) -> Failure {
    Failure::new(Exit::Failed, problem)
}
