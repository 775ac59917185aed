//! What a caller asks of a copy.

use hivemask::rules::tree::Rule;

use super::partition;
use crate::cluster::hive::{Condition, Connection, FunctionDatabases, TableName};

#[derive(Default, clap::Args)]
pub struct Options {
    /// Refresh only this partition, or those from FIRST..LAST; repeat it for more values or columns
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = partition::choice)]
    pub partition: Vec<(String, String)>,
    /// Copy only the rows for which this SQL expression is true
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<Condition>,
    /// Copy at most this many rows, as a sample
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..1 << 31))]
    pub limit: Option<u32>,
    /// Replace a target that hivemask did not make
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    pub waivers: Waivers,
    /// Accept a changed key, though the new tokens will join with no old one
    #[arg(long, conflicts_with = "partition")]
    pub rekey: bool,
}

pub struct Job {
    pub source: TableName,
    pub target: TableName,
    pub rules: Vec<Rule>,
    pub options: Options,
    pub functions: FunctionDatabases,
    pub connection: Connection,
}

/// Each lifts one refusal. `serve` offers them too.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Waivers {
    /// Replace rows with none
    #[arg(long)]
    pub allow_empty: bool,
    /// Delete published partitions that the source no longer has
    #[arg(long)]
    pub prune: bool,
    /// Publish though a rule turned many different values into NULL
    #[arg(long)]
    pub allow_lost_values: bool,
    /// Publish though a mask_json rule matches nothing, while a member has a near name
    #[arg(long)]
    pub allow_unmatched: bool,
    /// Accept fewer rows than were counted, from a source that differs each time it is read
    #[arg(long)]
    pub allow_changing_source: bool,
    /// Take a table whose folders Hive will not show to read none of the target's files
    #[arg(long)]
    pub allow_unchecked: bool,
}
