//! The commands that work through HiveServer2.

mod copy;
mod hive;
mod id;
mod install;
mod interrupt;
mod keys;
mod output;
mod policy;
mod preview;
mod progress;
mod publish;
mod report;
mod scan;
mod serve;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Put the jar, the functions and a key on the cluster, and check that they work
    Install(Box<install::Args>),
    /// Make a key, or replace one
    Keygen(Box<keys::keygen::Args>),
    /// Get the values behind tokens, and leave a record of that
    Reveal(Box<keys::reveal::Args>),
    /// Find the columns that hold personal data, suggest rules, or audit a masked copy
    Scan(Box<scan::Args>),
    /// Publish a whole database from a policy, and keep it up to date
    Publish(Box<publish::Args>),
    /// Tell an auditor how a database was published, and what risk is left
    Report(Box<report::Args>),
    /// Publish a masked copy of a table
    Copy(Box<copy::Args>),
    /// Show the first rows of a table
    Preview(Box<preview::Args>),
    /// Offer copy and preview over HTTP
    Serve(Box<serve::Args>),
}

pub fn run(command: Command) -> Result<()> {
    // The service lets its jobs finish, and `reveal` may be waiting for a keyboard.
    if !matches!(command, Command::Serve(_) | Command::Reveal(_)) {
        interrupt::listen()?;
    }
    match command {
        Command::Install(args) => install::run(&args),
        Command::Keygen(args) => keys::keygen::run(&args),
        Command::Reveal(args) => keys::reveal::run(&args),
        Command::Scan(args) => scan::run(&args),
        Command::Publish(args) => publish::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Copy(args) => copy::run(*args),
        Command::Preview(args) => preview::run(&args),
        Command::Serve(args) => serve::run(*args),
    }
}
