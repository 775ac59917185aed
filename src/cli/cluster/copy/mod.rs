//! `hivemask copy`. `docs/table-job.md` describes the steps and what each failure leaves.

pub mod census;
mod dry_run;
mod job;
pub mod layout;
pub mod observe;
pub mod partition;
pub mod plan;
pub mod record;
pub mod refusals;
mod request;
pub mod run;
pub mod stages;
pub mod swap;
mod writing;

use std::time::Instant;

use hivemask::functions::parse_rules;
use indicatif::HumanCount;

use super::hive::{Connection, FunctionDatabases, TableName};
use super::output::print;
use super::progress::Progress;
use crate::failure::Result;
use crate::text_file;
pub use job::copy;
pub use request::{Job, Options, Waivers};
pub use run::MARK;

#[derive(clap::Args)]
pub struct Args {
    /// The table or view to read, as database.table
    source: TableName,
    /// The masked table to make or replace, as database.table
    target: TableName,
    /// Which column gets what, such as id=keep,phone=mask_phone; or @FILE
    #[arg(long)]
    rules: String,
    /// Print the SQL, the columns left out and a few masked rows, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    functions: FunctionDatabases,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> Result<()> {
    let started = Instant::now();
    let Args { source, target, rules, dry_run, options, functions, connection } = args;
    let rules = parse_rules(&text_file::rules(&rules)?)?;
    let job = Job { source, target, rules, options, functions, connection };
    if dry_run {
        let report = dry_run::report(&job, &Progress::terminal())?;
        return print(report);
    }
    let rows = copy(&job, &Progress::terminal())?;
    let (unit, seconds) = (if rows == 1 { "row" } else { "rows" }, started.elapsed().as_secs_f64());
    print(format_args!("Copied {} {unit} to {} in {seconds:.1} s", HumanCount(rows), job.target))
}
