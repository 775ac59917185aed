//! The commands that work through HiveServer2.

mod copy;
mod hive;
mod id;
mod install;
mod interrupt;
mod output;
mod policy;
mod preview;
mod progress;
mod scan;
mod serve;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Put the jar, the functions and a key on the cluster, and check that they work
    Install(Box<install::Args>),
    /// Make a key
    Keygen(Box<install::keygen::Args>),
    /// Find the columns that hold personal data, suggest rules, or audit a masked copy
    Scan(Box<scan::Args>),
    /// Publish a masked copy of a table
    Copy(Box<copy::Args>),
    /// Show the first rows of a table
    Preview(Box<preview::Args>),
    /// Offer copy and preview over HTTP
    Serve(Box<serve::Args>),
}

pub fn run(command: Command) -> Result<()> {
    // The service lets its jobs finish.
    if !matches!(command, Command::Serve(_)) {
        interrupt::listen()?;
    }
    match command {
        Command::Install(args) => install::run(&args),
        Command::Keygen(args) => install::keygen::run(&args),
        Command::Scan(args) => scan::run(&args),
        Command::Copy(args) => copy::run(*args),
        Command::Preview(args) => preview::run(&args),
        Command::Serve(args) => serve::run(*args),
    }
}
