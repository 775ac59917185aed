//! What a caller asks of a run.

use crate::cluster::copy::{self, Job, Waivers};
use crate::cluster::hive::{Connection, FunctionDatabases, TableName};
use crate::cluster::policy::Policy;

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// Say what would change, and why, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// End with a failure if a table, a column or a field has no rule
    #[arg(long)]
    pub strict: bool,
    /// Accept a changed key: write every table that uses it, and only then swap them
    #[arg(long)]
    pub rekey: bool,
    /// Publish this many tables side by side, each in a session of its own [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    pub jobs: Option<u8>,
    /// Replace tables that hivemask did not make, or made from another source
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    pub waivers: Waivers,
    /// The one table to publish.
    #[arg(skip)]
    pub only: Option<String>,
}

#[derive(clap::Args)]
#[command(mut_arg("prune", |prune| prune.help(
    "Delete the tables that have left the policy, and the history that cannot follow a change"
)))]
pub struct Request {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub functions: FunctionDatabases,
    #[command(flatten)]
    pub connection: Connection,
}

impl Request {
    /// For the stages of `copy`, which take the rules from a plan.
    pub fn job(&self, policy: &Policy, table: &str) -> Job {
        let Options { replace, waivers, .. } = self.options;
        Job {
            source: TableName::new(&policy.source, table),
            target: TableName::new(&policy.target, table),
            rules: Vec::new(),
            options: copy::Options { replace, waivers, ..copy::Options::default() },
            functions: self.functions.clone(),
            connection: self.connection.clone(),
        }
    }
}
