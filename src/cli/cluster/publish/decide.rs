//! From what was seen of a table, what must be written, carried over and dropped. It is pure.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::functions;
use hivemask::rules::projection::Expr;
use hivemask::rules::schema::{Place, Step};
use hivemask::rules::tree::{self, canonical};

use super::definition::Definition;
use super::history::{Carry, Successors};
use super::ledger::{Ledger, Unit};
use super::source::Part;
use crate::cluster::copy::layout::{Fingerprints, Layout};
use crate::cluster::copy::record::{self, Keys};
use crate::cluster::copy::refusals::refuse;
use crate::cluster::copy::{partition, plan};
use crate::cluster::hive::{Condition, HiveType, Table, TableName};
use crate::cluster::policy::{History, RowFilter, TablePolicy};
use crate::failure::Result;

/// By the values of the partition columns that are kept.
type Units = BTreeMap<Vec<String>, Unit>;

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
    /// The history of the tables that it follows. `None` if that is not known.
    pub of_leaders: Option<Vec<String>>,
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
    /// Whether the source has partitions that must not be read.
    pub skips_parts: bool,
    /// Whether its sample may leave out rows only because those that they follow are history.
    pub may_be_orphaned: bool,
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
        let read = read_values(source, &layout, filter);
        let seed = serde_json::json!([BTreeMap::from_iter(revisions), read, source.storage()]);
        let is_steady =
            filter.condition().is_none_or(Condition::is_steady) && filter.leaders().is_empty();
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

    /// Whether a partition of the target may be made from several of the source.
    fn merges_parts(&self) -> bool {
        !self.layout.partition_columns.is_empty()
            && self.layout.kept_partition_columns().len() < self.source.partition_columns.len()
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
        skips_parts: facts.parts.iter().any(Part::is_hollow),
        may_be_orphaned: facts.of_leaders.as_ref().is_none_or(|history| !history.is_empty()),
    };
    let Some(target) = target else {
        note_parts(wanted, &units, &mut change.ledger);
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
    } else {
        spare_remnants(&facts, &mut units, &mut change)?;
    }
    note_parts(wanted, &units, &mut change.ledger);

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
        && record::get(target, "source") == Some(wanted.source.name.to_string())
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

/// A unit is history too once the source has only some of what it was made from: a day that has
/// lost an hour, or one whose leader's day is gone. Written again, it would lose rows.
fn spare_remnants(facts: &Facts<'_>, units: &mut Units, change: &mut Change) -> Result<()> {
    let Facts { wanted, ledger, .. } = facts;
    let led = BTreeSet::from_iter(facts.of_leaders.iter().flatten().map(|it| wanted.unit_of(it)));
    let is_remnant = |key: &Vec<String>, unit: &Unit| {
        !unit.published.is_empty()
            && (wanted.merges_parts() && ledger.has_lost_parts(key, unit)
                || wanted.has_units() && led.contains(key))
    };
    let mut torn = Vec::new();
    units.retain(|key, unit| {
        let is_remnant = is_remnant(key, unit);
        let stays = is_remnant && wanted.has_units() && ledger.has_files(unit);
        if stays {
            change.ledger.add_remnant(key, unit);
            change.history.append(&mut unit.published);
            change.skips_parts = true;
        } else if is_remnant {
            torn.extend(unit.published.clone());
        }
        !stays
    });
    if torn.is_empty() || facts.prune {
        return Ok(());
    }
    refuse(format!(
        "{} must be written again, but the source has lost a partition that went into that; \
         --prune writes what is left",
        partition::named(&torn)
    ))
}

/// So that a later run can tell a remnant.
fn note_parts(wanted: &Wanted<'_>, units: &Units, ledger: &mut Ledger) {
    if wanted.merges_parts() || wanted.has_units() && !wanted.filter.leaders().is_empty() {
        units.iter().for_each(|(key, unit)| ledger.add_parts(key, unit));
    }
}

/// The name, place and type of each value that is read. A text file knows one only by its place,
/// and gives NULL for one that is not of its type.
fn read_values(source: &Table, layout: &Layout, filter: &RowFilter) -> BTreeSet<String> {
    let types = Vec::from_iter(source.all_columns().map(|it| HiveType::read(&it.data_type)));
    let all = layout.all_columns().flat_map(|it| it.output.expr.all());
    let masked = all.filter(|it| matches!(it, Expr::Source(_))).map(|it| it.origin().clone());
    let filtered = source.all_columns().enumerate().filter(|(_, it)| filter.reads(&it.name));
    let filtered = filtered
        .map(|(index, it)| Place::default().then(Step::Field { index, name: it.name.clone() }));
    let places = masked.chain(filtered);
    let leaves = places.flat_map(|it| types[it.column()].at(&it.steps[1..]).leaves(&it));
    let spelt = |(place, of): (Place, &str)| {
        let stored = place.steps.iter().filter(|_| place.column() < source.columns.len());
        let indexes = stored.filter_map(|step| match step {
            Step::Field { index, .. } => Some(index),
            Step::Each | Step::Key => None,
        });
        serde_json::json!([place.to_string(), Vec::from_iter(indexes), of]).to_string()
    };
    leaves.map(spelt).collect()
}

/// Those that are not gone.
fn units(wanted: &Wanted<'_>, parts: &[Part]) -> Units {
    let new = || Unit { parts: Vec::new(), published: Vec::new() };
    let mut units = BTreeMap::from_iter((!wanted.has_units()).then(|| (Vec::new(), new())));
    for part in parts {
        units.entry(wanted.unit_of(&part.name)).or_insert_with(new).parts.push(part.clone());
    }
    units.retain(|_, unit| !(wanted.has_units() && unit.parts.iter().all(Part::is_hollow)));
    units
}
