//! `hivemask filter`: masks a file or a pipe, with no JVM. See `docs/filter.md`.

mod args;
mod header;
mod hints;
mod input;
mod opening;
mod preamble;
mod reading;
mod sample;
mod tally;
mod unmatched;
mod workers;

use std::fs;
use std::num::NonZero;

use hivemask::Error;
use hivemask::engine::{LocalFiles, Site};
use hivemask::json::Watch;
use hivemask::lines::LineCodec;

use crate::failure::Failure;
use crate::installation;
pub use args::Args;
use input::Input;

pub fn run(args: Args) -> Result<(), Failure> {
    let rules = args.format.rules(args.rules_text()?.as_deref(), args.kinds)?;
    // Finds a wrong command line without waiting for input.
    args.reading(None)?;
    let mut input = Input::open(args.file.as_deref(), args.encoding)?;
    let Some((reading, opening)) = opening::read(&args, &rules, &mut input)? else { return Ok(()) };

    let site = Site::new(&args.home, &LocalFiles, &built_in_database);
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut watches = Vec::new();
    watches.resize_with(
        args.threads.map_or_else(cores, |threads| threads.get().into()),
        Watch::default,
    );
    let codec = |watch| LineCodec::new(&opening.projection, reading.layout.clone(), &site, watch);
    let codecs = watches.iter_mut().map(codec).collect::<Result<_, _>>()?;
    if workers::run(codecs, reading, input, opening)? {
        Watch::unmatched(&watches).iter().for_each(|unmatched| eprintln!("hivemask: {unmatched}"));
    }
    Ok(())
}

fn built_in_database() -> hivemask::Result<Vec<u8>> {
    let path = installation::file("share/ip2region.xdb").ok_or_else(|| {
        Error::setup(
            "this copy of hivemask came without share/ip2region.xdb; use the program in the \
             release tarball, or put a database in ip/ under --home",
        )
    })?;
    fs::read(&path)
        .map_err(|error| Error::setup(format!("cannot read {}: {error}", path.display())))
}
