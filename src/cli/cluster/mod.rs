//! The commands that work through HiveServer2.

mod copy;
mod hive;
mod install;
mod interrupt;
mod preview;
mod progress;
mod scan;
mod serve;
mod text_file;

use std::fmt::Display;
use std::io::{self, Write};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::failure::{Exit, Failure, Result};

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

/// Writes a line to standard output. A reader that has left is no failure.
fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(Exit::Failed, format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// 16 hex digits that no other run has, and that sort by time.
fn unique_id() -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let random = getrandom::u32().unwrap_or_else(|_| now.subsec_nanos());
    format!("{:08x}{random:08x}", now.as_secs() as u32)
}
