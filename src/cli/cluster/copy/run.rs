//! The tables that one run makes beside its target. Their names hold the run's id, so no two runs
//! ever share a table or a folder.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::cluster::hive::{Session, Table, TableName, sql};
use crate::cluster::unique_id;
use crate::failure::Result;

pub const MARK: &str = "__hivemask_";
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

    /// The table, if it exists.
    pub fn find(session: &mut Session, name: &TableName) -> Result<Option<Table>> {
        let exists = Table::names(session, &name.database)?.contains(&name.table);
        exists.then(|| Table::describe(session, name)).transpose()
    }

    /// Which of the target, the staging table and the former target exist.
    pub fn present(&self, session: &mut Session) -> Result<[bool; 3]> {
        let tables = Table::names(session, &self.target.database)?;
        Ok([&self.target, &self.staging(), &self.old()].map(|name| tables.contains(&name.table)))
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

    fn prefix(&self) -> String {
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

pub fn rename(from: &TableName, to: &TableName) -> String {
    format!("ALTER TABLE {} RENAME TO {}", from.sql(), to.sql())
}

pub fn set_properties(
    table: &TableName,
    pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> String {
    format!("ALTER TABLE {} SET TBLPROPERTIES {}", table.sql(), sql::properties(pairs))
}

pub fn set_location(table: &TableName, location: &str) -> String {
    format!("ALTER TABLE {} SET LOCATION {}", table.sql(), sql::literal(location))
}

pub fn set_purge(table: &TableName, purge: bool) -> String {
    set_properties(table, [("external.table.purge", purge.to_string())])
}

/// Drops an external table that has `external.table.purge` set, and its files. Hive does the
/// deleting, since the user may have no access to the warehouse's folders.
pub fn drop_with_files(session: &mut Session, table: &TableName) -> Result<()> {
    if session.major_version() < 4 {
        // These ignore the property, but for vendors' builds, which refuse this instead.
        let _ = session.attempt(&set_properties(table, [("EXTERNAL", "FALSE")]))?;
    }
    session.execute(&format!("DROP TABLE IF EXISTS {}", table.sql()))
}

pub fn count(session: &mut Session, table: &TableName, filter: &str) -> Result<u64> {
    let answer = session.column(&format!("SELECT count(*) FROM {}{filter}", table.sql()))?;
    // Some versions give no row at all when no partition is read.
    Ok(answer.first().and_then(|count| count.parse().ok()).unwrap_or_default())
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
