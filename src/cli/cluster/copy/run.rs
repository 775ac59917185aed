//! The tables that one run makes beside its target. Their names hold the run's id, so no two runs
//! ever share a table or a folder.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::cluster::hive::TableName;
use crate::cluster::id::unique_id;

pub const MARK: &str = "__hivemask_";
const SEEN: &str = "seen_";
const ID_DIGITS: usize = 16;
/// Leaves room for the rest within Hive's 128 characters.
const LONGEST_STEM: usize = 90;

#[derive(Clone, PartialEq, Eq)]
pub struct Run {
    pub target: TableName,
    pub id: String,
}

impl Run {
    pub fn new(target: &TableName) -> Self {
        Self { target: target.clone(), id: unique_id() }
    }

    /// The runs on this one's target that have a table among `tables`, oldest first.
    pub fn others(&self, tables: &[String]) -> Vec<Self> {
        let prefix = self.prefix();
        let ids = tables.iter().filter_map(|table| table.strip_prefix(&prefix)?.get(..ID_DIGITS));
        let ids =
            ids.filter(|id| *id != self.id && id.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let run = |id: &str| Self { target: self.target.clone(), id: id.to_owned() };
        BTreeSet::from_iter(ids).into_iter().map(run).collect()
    }

    /// Holds the new data.
    pub fn staging(&self) -> TableName {
        self.table("")
    }

    /// The former target, while the new one is being counted.
    pub fn old(&self) -> TableName {
        self.table("_old")
    }

    /// Says that the run is alive, and holds its journal.
    pub fn lock(&self) -> TableName {
        self.table("_lock")
    }

    /// The lock, once a later run has taken over.
    pub fn dead(&self) -> TableName {
        self.table("_dead")
    }

    /// Is pointed at old files, and dropped with them.
    pub fn bin(&self) -> TableName {
        self.table("_bin")
    }

    /// Holds what `publish` saw of the source, if that is too much for the target's properties.
    /// It outlives the run.
    pub fn seen(&self) -> TableName {
        TableName::new(&self.target.database, &format!("{}{SEEN}{}", self.prefix(), self.id))
    }

    /// Whether a table is [`Self::seen`] of any run on this one's target.
    pub fn is_seen(&self, table: &str) -> bool {
        table.strip_prefix(&self.prefix()).is_some_and(|rest| rest.starts_with(SEEN))
    }

    /// Whether a path is in a folder that a run on this target made.
    pub fn made(&self, path: &str) -> bool {
        let prefix = self.prefix();
        path.split('/').any(|name| name.starts_with(&prefix))
            && !path.split('/').any(|name| name == "..")
    }

    fn table(&self, suffix: &str) -> TableName {
        TableName::new(&self.target.database, &format!("{}{}{suffix}", self.prefix(), self.id))
    }

    /// What the names of all runs on its target start with.
    pub fn prefix(&self) -> String {
        let name = &self.target.table;
        let plain = name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
        // Hadoop hides a folder whose name starts with an underscore.
        let stem: String =
            plain.skip_while(|letter| *letter == '_').take(LONGEST_STEM - 16).collect();
        if stem == *name {
            return format!("{name}{MARK}");
        }
        format!("{stem}{}{MARK}", hex::encode(&Sha256::digest(name)[..8]))
    }
}

/// Whether a table holds only some run's notes, and no rows.
pub fn is_bookkeeping(table: &str) -> bool {
    table.split_once(MARK).is_some_and(|(_, rest)| {
        rest.starts_with(SEEN) || ["_lock", "_dead", "_bin"].iter().any(|end| rest.ends_with(end))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_found_by_target() {
        let long = "t".repeat(128);
        let targets = ["t", "t_", "_t", "t/", &long, &long[1..]];
        let runs = targets.map(|table| Run::new(&TableName::new("d", table)));
        let tables = runs.iter().flat_map(|run| [run.lock().table, run.staging().table]);
        let tables = Vec::from_iter(tables);
        assert!(tables.iter().all(|table| table.len() <= 128));
        for run in &runs {
            assert!(Run::new(&run.target).others(&tables) == [run.clone()]);
        }
    }
}
