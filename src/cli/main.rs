//! The `hivemask` program.

mod cluster;
mod failure;
mod files;
mod filter;
mod installation;
mod judge;
mod text_file;

use std::process::ExitCode;

use clap::Parser;

/// Masks personal data in Hive tables and in files.
#[derive(Parser)]
#[command(version)]
enum Command {
    #[command(flatten)]
    Cluster(cluster::Command),
    Filter(Box<filter::Args>),
}

fn main() -> ExitCode {
    hivemask::hide_panic_messages();
    let outcome = match Command::parse() {
        Command::Cluster(command) => cluster::run(command),
        Command::Filter(args) => filter::run(*args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("hivemask: {failure}");
            ExitCode::from(failure.exit as u8)
        }
    }
}
