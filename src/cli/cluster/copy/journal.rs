//! What a run writes into its lock table before it touches the target: all that another run needs
//! to finish the swap or take it back. A later release may have to read it.

use serde::{Deserialize, Serialize};

use super::lock::Ledger;
use super::partition::Move;
use super::record::{self, Properties};
use crate::cluster::hive::{Session, Table};
use crate::failure::{Exit, Failure, Result};

#[derive(Serialize, Deserialize)]
pub struct Journal {
    pub stage: Stage,
    pub method: Method,
    /// What the target must count after the swap, under `filter`.
    pub rows: u64,
    pub filter: String,
    /// The target's folder before the swap, if there was a target.
    pub old_location: Option<String>,
    pub new_location: String,
    /// The folders to delete once the new data has been counted in place.
    pub garbage: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Both the old and the new files must be kept.
    Swapping,
    /// The new data is in place and counted. There is no way back.
    Verified,
    /// The swap failed. There is no way forward.
    Undoing,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The staging table takes the target's name. `with_files` has the former target dropped with
    /// its files, though it is external.
    Rename { with_files: bool },
    /// The same, since no statement moves many partitions at once. The former target, which
    /// carries the grants, is then pointed at the new files and takes its name back.
    RenameAndBack { purge: bool },
    /// The target is pointed at the new folder.
    Repoint { previous: Properties },
    /// Some of the target's partitions are.
    Partitions { previous: Properties, moves: Vec<Move> },
    /// For a user who may name no location: Hive writes the staged rows into the target, and the
    /// `stale` partitions go. Once the target has the new record, there is only the way forward.
    Overwrite { stale: Vec<String> },
}

impl Journal {
    pub fn read(lock: &Table) -> Result<Option<Self>> {
        let is_known = record::get(lock, "format").is_none_or(|format| format == record::FORMAT);
        let journal = record::get(lock, "journal").map(|text| serde_json::from_str(&text));
        journal.transpose().ok().filter(|_| is_known).ok_or_else(|| {
            let problem = format!("{} was left by a later release of hivemask; upgrade", lock.name);
            Failure::new(Exit::Refused, problem)
        })
    }

    pub fn write(&self, session: &mut Session, ledger: &Ledger) -> Result<()> {
        ledger.write(session, "journal", &serde_json::json!(self).to_string())
    }
}
