//! What `publish` remembers of a table's source: a stamp for each unit that is up to date. It is a
//! stored format, but one that may be lost: without its stamp, a unit is copied.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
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
        let part = |Part { name, folder, files }: &Part| {
            let Files { count, bytes, newest } = (*files)?;
            Some(serde_json::json!([name, folder, count, bytes, newest]))
        };
        let parts = self.parts.iter().map(part).collect::<Option<Vec<_>>>()?;
        let all = serde_json::json!([seed, parts, BTreeSet::from_iter(&self.published)]);
        Sha256::digest(all.to_string()).first_chunk().copied()
    }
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

    pub fn needs_table(&self) -> bool {
        self.0.len() > MOST_IN_RECORD
    }

    /// Returns the value of `hivemask.published`, by which it takes effect with the run's swap.
    pub fn write(&self, session: &mut Session, run: &Run) -> Result<String> {
        let mut stamps = Some(hex::encode(Vec::from_iter(self.0.iter().flatten().copied())));
        if let Some(stamps) = stamps.take_if(|_| self.needs_table()) {
            session.execute(&create_notes(&run.seen(), record::in_pieces("stamps", &stamps)))?;
        }
        Ok(serde_json::json!(Stored { run: run.id.clone(), stamps }).to_string())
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
