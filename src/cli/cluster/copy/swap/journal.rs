//! What a run writes into its lock table before it touches the target: all that another run needs
//! to finish the swap or take it back. It is a stored format, which the aliases belong to.

use serde::{Deserialize, Serialize};

use crate::cluster::copy::record::{self, Properties};
use crate::cluster::copy::run;
use crate::cluster::hive::{Session, Table, TableName};
use crate::failure::{Exit, Failure, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Journal {
    pub stage: Stage,
    pub method: Method,
    /// What the target must count after the swap, under `filter`.
    pub rows: u64,
    /// The `WHERE` clause of the refreshed partitions. Empty for the whole table.
    pub filter: String,
    /// The target's folder before the swap, if there was a target.
    pub old_location: Option<String>,
    pub new_location: String,
    /// The folders to delete once the new data has been counted in place.
    pub garbage: Vec<String>,
    #[serde(default)]
    pub changes_key: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Both the old and the new files must be kept.
    Swapping,
    /// The new data is in place and counted. There is no way back.
    Verified,
    /// The swap failed. There is no way forward.
    Undoing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The staging table takes the target's name, which changes all partitions at once.
    #[serde(alias = "rename_and_back")]
    Rename {
        /// If set, the former target, which carries the grants, is then pointed at the new files
        /// and takes its name back. True if it owned its files, as it then will again.
        #[serde(default, alias = "purge")]
        hand_back: Option<bool>,
    },
    /// The target is pointed at the new files: the whole of it, or under a filter its partitions.
    #[serde(alias = "repoint", alias = "partitions")]
    Point {
        previous: Properties,
        #[serde(default)]
        moves: Vec<Move>,
    },
    /// For a user who may name no location: Hive writes the staged rows into the target, and the
    /// `stale` partitions go. Once the target has the new record, there is only the way forward.
    Overwrite { stale: Vec<String> },
}

/// Where a partition's files are before and after a refresh. `None` where it does not exist.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    pub partition: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// Whether a table of the database is on its way to another key. Its record then runs ahead of its
/// rows, or it has another name.
pub fn is_changing_keys(session: &mut Session, database: &str) -> Result<bool> {
    for name in Table::names(session, database)?.iter().filter(|it| run::is_bookkeeping(it)) {
        let journal = match Table::describe(session, &TableName::new(database, name)) {
            // Its run has just ended.
            Err(failure) if failure.exit == Exit::Failed => None,
            lock => Journal::read(&lock?)?,
        };
        if journal.is_some_and(|it| it.changes_key && it.stage != Stage::Verified) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Journal {
    pub fn read(lock: &Table) -> Result<Option<Self>> {
        let is_known = record::get(lock, "format").is_none_or(|format| format == record::FORMAT);
        let journal = record::from_pieces(lock, "journal").map(|text| serde_json::from_str(&text));
        journal.transpose().ok().filter(|_| is_known).ok_or_else(|| {
            let problem = format!("{} was left by a later release of hivemask; upgrade", lock.name);
            Failure::new(Exit::Refused, problem)
        })
    }

    pub fn properties(&self) -> Properties {
        record::in_pieces("journal", &serde_json::json!(self).to_string())
    }

    pub fn moves(&self) -> &[Move] {
        match &self.method {
            Method::Point { moves, .. } => moves,
            _ => &[],
        }
    }
}
