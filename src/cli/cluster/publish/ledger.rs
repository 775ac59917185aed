//! What `publish` remembers of a table's source: a stamp for each unit that is up to date. It is a
//! stored format, but one that may be lost: without its stamp, a unit is copied.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::source::Part;
use crate::cluster::copy::record;
use crate::cluster::copy::run::Run;
use crate::cluster::copy::swap::door;
use crate::cluster::copy::swap::hive::{Hive, create_notes};
use crate::cluster::copy::swap::warehouse::Warehouse;
use crate::cluster::hive::{Files, Session, Table, TableName};
use crate::failure::{Exit, Result};

const STAMP_BYTES: usize = 6;
/// Before Hive 4, a query's plan repeats the table's properties for each partition. So more stamps
/// than this go to a table of their own.
const MOST_IN_RECORD: usize = 200;

type Stamp = [u8; STAMP_BYTES];

#[derive(Clone, Debug, Default)]
pub struct Ledger(BTreeSet<Stamp>);

/// The property `hivemask.published`.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// Another in `hivemask.run` means that an earlier release has written the table since.
    run: String,
    /// In hex. Without them, they are in the table [`Run::seen`].
    stamps: Option<String>,
}

/// The least that can be written by itself: the source's partitions that agree in the partition
/// columns that are kept. Mostly that is one partition, or a table that has none.
#[derive(Clone, Debug)]
pub struct Unit {
    pub parts: Vec<Part>,
    /// The target's partitions that it gives. Its stamp covers them, in case someone drops one.
    pub published: Vec<String>,
}

impl Unit {
    /// `seed` is whatever else its rows depend on.
    fn stamp(&self, seed: &str) -> Option<Stamp> {
        let parts = self.parts.iter().map(|part| part.files.map(|_| state(part)));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        Some(stamp(json!([seed, parts, BTreeSet::from_iter(&self.published)])))
    }

    fn live_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| !part.is_hollow())
    }
}

fn state(Part { name, folder, files }: &Part) -> Value {
    json!([name, folder, files.map(|Files { count, bytes, newest }| [count, bytes, newest])])
}

fn stamp(of: Value) -> Stamp {
    let digest = Sha256::digest(of.to_string());
    std::array::from_fn(|at| digest[at])
}

impl Ledger {
    /// Whether `publish` was the last to write the table.
    pub fn exists(table: &Table) -> bool {
        stored(table).is_some()
    }

    pub fn read(session: &mut Session, table: &Table) -> Result<Self> {
        let text = match stored(table) {
            None => None,
            Some(Stored { stamps: Some(stamps), .. }) => Some(stamps),
            Some(Stored { run, stamps: None }) => {
                match Table::describe(session, &Run { target: table.name.clone(), id: run }.seen())
                {
                    Err(failure) if failure.exit == Exit::Failed => None,
                    seen => record::from_pieces(&seen?, "stamps"),
                }
            }
        };
        let bytes = hex::decode(text.unwrap_or_default()).unwrap_or_default();
        Ok(Self(bytes.as_chunks().0.iter().copied().collect()))
    }

    pub fn has(&self, unit: &Unit, seed: &str) -> bool {
        unit.stamp(seed).is_some_and(|stamp| self.0.contains(&stamp))
    }

    pub fn add(&mut self, unit: &Unit, seed: &str) {
        self.0.extend(unit.stamp(seed));
    }

    /// Notes which parts the unit is made from, and their files.
    pub fn add_parts(&mut self, key: &[String], unit: &Unit) {
        self.add_remnant(key, unit);
        self.0.extend(unit.live_parts().map(|part| stamp(json!(part.name))));
        self.0.insert(stamp(json!([key, unit.live_parts().count()])));
    }

    /// The same for a unit that has lost parts, and must still be seen to have.
    pub fn add_remnant(&mut self, key: &[String], unit: &Unit) {
        self.0.insert(stamp(json!(key)));
        self.0.extend(unit.live_parts().map(|part| stamp(state(part))));
    }

    pub fn has_lost_parts(&self, key: &[String], unit: &Unit) -> bool {
        let has = |of| self.0.contains(&stamp(of));
        let known = unit.live_parts().filter(|part| has(json!(part.name)));
        has(json!(key)) && !has(json!([key, known.count()]))
    }

    /// Whether the parts that the unit still has are as they were noted.
    pub fn has_files(&self, unit: &Unit) -> bool {
        unit.live_parts().all(|part| self.0.contains(&stamp(state(part))))
    }

    pub fn needs_table(&self) -> bool {
        self.0.len() > MOST_IN_RECORD
    }

    /// Returns the value of `hivemask.published`, by which it takes effect with the run's swap.
    pub fn write(&self, session: &mut Session, run: &Run) -> Result<String> {
        let mut stamps = Some(hex::encode(Vec::from_iter(self.0.iter().flatten().copied())));
        if let Some(stamps) = stamps.take_if(|_| self.needs_table()) {
            session.execute(&create_notes(&run.seen(), record::in_pieces("stamps", &stamps)))?;
        }
        Ok(json!(Stored { run: run.id.clone(), stamps }).to_string())
    }
}

/// Whether the target's stamps are in a table of their own.
pub fn has_table(target: &Table) -> bool {
    stored(target).is_some_and(|stored| stored.stamps.is_none())
}

/// Drops the tables of stamps that the target does not name. The caller holds its lock.
pub fn tidy(hive: &mut Hive<'_>, target: &TableName) -> Result<()> {
    let (mut tables, any) = (hive.tables(&target.database)?, Run::new(target));
    tables.retain(|table| any.is_seen(table));
    if !tables.is_empty()
        && let Some(Stored { run, .. }) = hive.find(target)?.as_ref().and_then(stored)
    {
        let named = Run { id: run, ..any }.seen();
        tables.retain(|table| *table != named.table);
    }
    tables
        .iter()
        .try_for_each(|table| door::release(hive, &TableName::new(&target.database, table)))
}

fn stored(table: &Table) -> Option<Stored> {
    let stored: Stored = serde_json::from_str(&record::get(table, "published")?).ok()?;
    (record::is_own(table) && record::get(table, "run")? == stored.run).then_some(stored)
}
