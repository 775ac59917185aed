//! From what was seen of a table, what must be written, carried over and dropped. It is pure.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::functions;
use hivemask::rules::schema::Place;
use hivemask::rules::tree::{self, canonical};

use super::definition::Definition;
use super::history::{Carry, Successors};
use super::ledger::{Ledger, Unit};
use super::source::Part;
use crate::cluster::copy::layout::{Fingerprints, Layout};
use crate::cluster::copy::record::{self, Keys};
use crate::cluster::copy::refusals::refuse;
use crate::cluster::copy::{partition, plan};
use crate::cluster::hive::{Condition, Table, TableName};
use crate::cluster::policy::{History, RowFilter, TablePolicy};
use crate::failure::Result;

/// What the policy makes of one table.
pub struct Wanted<'a> {
    pub source: &'a Table,
    pub filter: &'a RowFilter,
    pub layout: Layout,
    pub definition: Definition,
    /// What its rows depend on, beside its definition and the source's files. `None` if that
    /// cannot be told.
    pub seed: Option<String>,
}

pub struct Facts<'a> {
    pub wanted: &'a Wanted<'a>,
    pub parts: Vec<Part>,
    /// The target if hivemask made it, with its partitions and its ledger.
    pub target: Option<&'a Table>,
    pub published: Vec<String>,
    pub ledger: Ledger,
    pub fingerprints: &'a Fingerprints,
    pub successors: &'a Successors,
    pub history: History,
    pub prune: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Nothing,
    /// Only what the properties say, such as the columns that are left out.
    Record,
    Partitions,
    Whole,
}

pub struct Change {
    pub scope: Scope,
    /// How the definition differs from the published one.
    pub reasons: Vec<String>,
    pub write: Vec<Unit>,
    /// The stamps of the units that stay as they are, and how many of the target's partitions.
    pub ledger: Ledger,
    pub unchanged: usize,
    /// The target's partitions whose source is gone: those that stay, and those that go.
    pub history: Vec<String>,
    pub drop: Vec<String>,
    /// How the history is written, if all of the table is.
    pub carry: Option<Carry>,
    /// Whether new partitions can be compared with the published ones by name.
    pub is_partitioned_alike: bool,
    pub has_hollow_parts: bool,
}

impl<'a> Wanted<'a> {
    /// `release` is that of the functions that will run.
    pub fn new(
        source: &'a Table,
        target: &TableName,
        policy: &'a TablePolicy,
        known: &Fingerprints,
        release: &str,
    ) -> Result<Self> {
        let filter = &policy.filter;
        let layout =
            Layout { rules: policy.declared.clone(), ..Layout::new(source, &policy.rules)? };
        let keys =
            plan::keys(&layout, filter.key().map(|key| key.map(str::to_owned)).as_ref(), known);
        let rows = [filter.condition().map(Condition::recorded), filter.sample(), None];
        let definition =
            Definition::new(layout.table(target, ""), &layout.rules, keys, rows, known);

        let called = tree::all_links(&layout.rules).into_iter().map(|link| link.function);
        let revisions = called.map(|it| (it.name, functions::revision(it, release)));
        // In a text file, a column is known only by its place.
        let read = layout.all_columns().flat_map(|it| it.output.expr.all()).map(|it| it.origin());
        let places =
            read.map(Place::column).filter_map(|at| Some((at, &source.columns.get(at)?.name)));
        let seed = serde_json::json!([BTreeMap::from_iter(revisions), BTreeSet::from_iter(places)]);
        let is_steady =
            filter.condition().is_none_or(Condition::is_steady) && !filter.reads_other_tables();
        Ok(Self { source, filter, seed: is_steady.then(|| seed.to_string()), layout, definition })
    }

    pub fn keys(&self) -> &Keys {
        &self.definition.keys
    }

    /// Tells which unit a partition of the source or the target belongs to.
    pub fn unit_of(&self, partition: &str) -> Vec<String> {
        partition::key(partition, &self.layout.kept_partition_columns()).unwrap_or_default()
    }

    /// Whether partitions can be written one by one.
    pub fn has_units(&self) -> bool {
        !self.layout.kept_partition_columns().is_empty()
    }
}

/// Fails if history would be lost.
pub fn decide(facts: Facts<'_>) -> Result<Change> {
    let Facts { wanted, target, published, ledger, .. } = &facts;
    let mut units = units(wanted, &facts.parts);
    let mut change = Change {
        scope: Scope::Whole,
        reasons: Vec::new(),
        write: Vec::new(),
        ledger: Ledger::default(),
        unchanged: 0,
        history: Vec::new(),
        drop: Vec::new(),
        carry: None,
        is_partitioned_alike: false,
        has_hollow_parts: facts.parts.iter().any(Part::is_hollow),
    };
    let Some(target) = target else {
        return Ok(Change {
            reasons: vec!["+ a new table".into()],
            write: units.into_values().collect(),
            ..change
        });
    };
    let (old, new) = (Definition::of(target, facts.fingerprints), &wanted.definition);
    change.reasons = new.changes_from(&old);
    change.is_partitioned_alike = new.is_partitioned_as(&old);
    if change.is_partitioned_alike {
        for name in published {
            let unit = units.get_mut(&wanted.unit_of(name));
            unit.map_or(&mut change.history, |unit| &mut unit.published).push(name.clone());
        }
    } else {
        let live = facts.parts.iter().filter(|part| !part.is_hollow());
        let live = Vec::from_iter(live.map(|part| part.name.clone()));
        let columns = Vec::from_iter(&target.partition_columns);
        change.history.extend(partition::missing(published, &live, &columns).into_iter().cloned());
    }
    if facts.history == History::Mirror {
        change.drop = std::mem::take(&mut change.history);
    }

    if !change.reasons.is_empty() {
        change.write = units.into_values().collect();
        match (!change.history.is_empty())
            .then(|| Carry::new(&old, new, facts.successors))
            .transpose()
        {
            Ok(carry) => change.carry = carry,
            Err(_) if facts.prune => change.drop = std::mem::take(&mut change.history),
            Err(why) => {
                return refuse(format!(
                    "{why}; the source no longer has {}, so undo the change, or delete these with --prune",
                    partition::named(&change.history)
                ));
            }
        }
        return Ok(change);
    }
    let live = units.len();
    for unit in units.into_values() {
        match wanted.seed.as_ref().filter(|seed| ledger.has(&unit, seed)) {
            None => change.write.push(unit),
            Some(seed) => {
                change.ledger.add(&unit, seed);
                change.unchanged += unit.published.len();
            }
        }
    }
    let is_recorded = Ledger::exists(target)
        && record::get(target, "rules") == Some(canonical(&wanted.layout.rules))
        && record::left_out(target).as_ref() == Some(&wanted.layout.left_out);
    change.scope = match (change.write.len(), change.drop.len()) {
        (0, 0) if is_recorded => Scope::Nothing,
        (0, 0) => Scope::Record,
        (count, _) if count == live && change.history.is_empty() => Scope::Whole,
        _ => Scope::Partitions,
    };
    Ok(change)
}

/// Those that are not gone.
fn units(wanted: &Wanted<'_>, parts: &[Part]) -> BTreeMap<Vec<String>, Unit> {
    let new = || Unit { parts: Vec::new(), published: Vec::new() };
    let mut units = BTreeMap::from_iter((!wanted.has_units()).then(|| (Vec::new(), new())));
    for part in parts {
        units.entry(wanted.unit_of(&part.name)).or_insert_with(new).parts.push(part.clone());
    }
    units.retain(|_, unit| !(wanted.has_units() && unit.parts.iter().all(Part::is_hollow)));
    units
}
