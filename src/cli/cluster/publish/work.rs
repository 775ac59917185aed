//! One table's change, cut into swaps, and the plans that fill each.

use std::collections::BTreeMap;
use std::sync::Arc;

use hivemask::engine::Function;

use super::decide::{Change, Scope, Wanted};
use super::ledger::Unit;
use super::source::Part;
use crate::cluster::copy::Job;
use crate::cluster::copy::partition::Selection;
use crate::cluster::copy::plan::{Filter, Plan};
use crate::cluster::hive::{Callable, Session, Table};
use crate::failure::Result;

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
    pub is_mirror: bool,
}

/// The units that one swap replaces, and the partitions that it drops.
pub struct Batch<'a> {
    pub units: Vec<&'a Unit>,
    pub drop: Vec<&'a str>,
}

impl Batch<'_> {
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.units.iter().flat_map(|unit| &unit.parts)
    }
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

    pub fn batches(&self) -> Vec<Batch<'_>> {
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

    pub fn by_unit<'a>(&self, partitions: &'a [String]) -> BTreeMap<Vec<String>, Vec<&'a str>> {
        let mut units = BTreeMap::<_, Vec<_>>::new();
        partitions
            .iter()
            .for_each(|name| units.entry(self.wanted.unit_of(name)).or_default().push(&**name));
        units
    }

    pub fn like<'a>(&self, partitions: impl IntoIterator<Item = &'a str>) -> Selection {
        Selection::like(partitions, &self.wanted.layout.kept_partition_columns())
    }

    pub fn is_small(&self, batch: &Batch<'_>) -> bool {
        let mut files = batch.parts().map(|part| part.files);
        let size = files
            .try_fold((0, 0), |(bytes, count), it| Some((bytes + it?.bytes, count + it?.count)));
        self.change.carry.is_none()
            && size.is_some_and(|(bytes, count)| bytes <= SMALL.0 && count <= SMALL.1)
    }

    /// Of all that the swap replaces.
    pub fn plan(
        &self,
        session: &mut Session,
        callable: &Arc<Callable>,
        batch: &Batch<'_>,
    ) -> Result<Plan> {
        let Wanted { source, filter, layout, .. } = self.wanted;
        let selection = match self.change.scope {
            Scope::Whole => Selection::default(),
            _ => self.like(batch.parts().map(|part| &*part.name).chain(batch.drop.iter().copied())),
        };
        let mut plan =
            Plan::new(session, (*source).clone(), layout.clone(), selection, callable.clone())?;
        plan.source_partitions
            .extend(batch.parts().map(|part| part.name.clone()).filter(|name| !name.is_empty()));
        plan.source_folders = match batch.parts().map(|part| part.folder.clone()).collect() {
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

    /// Those that fill the staging table, from the source and from the history.
    pub fn reads(
        &self,
        session: &mut Session,
        plan: &Plan,
        batch: &Batch<'_>,
    ) -> Result<Vec<Plan>> {
        let mut reads = self.carried(session, &plan.callable)?;
        if !self.change.skips_parts {
            reads.insert(0, plan.clone());
            return Ok(reads);
        }
        // Tez fails on a partition whose folder was deleted, so the others are named.
        let columns = Vec::from_iter(&plan.source.partition_columns);
        for units in batch.units.chunks(UNITS_AT_ONCE) {
            let parts = units.iter().flat_map(|unit| &unit.parts).filter(|part| !part.is_hollow());
            let mut read = plan.clone();
            read.selection = Selection::like(parts.map(|part| &*part.name), &columns);
            reads.extend((!read.selection.is_whole_table()).then_some(read));
        }
        Ok(reads)
    }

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
}
