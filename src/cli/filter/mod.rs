//! `hivemask filter`: masks a file or a pipe, with no JVM. See `docs/filter.md`.

mod args;
mod excel;
mod header;
mod hints;
mod input;
mod losses;
mod opening;
mod parquet;
mod preamble;
mod reading;
pub mod records;
mod route;
mod sample;
mod tally;
mod unmatched;
mod workbook;
mod workers;

use std::fs;
use std::num::NonZero;

use hivemask::Error;
use hivemask::engine::{LocalFiles, Losses, Site};
use hivemask::json::Watch;
use hivemask::lines::LineCodec;
use hivemask::rules::tree::Rule;

use crate::failure::Failure;
use crate::files::named::Named;
use crate::files::output::{LineOutput, Output, unwritable};
use crate::installation;
pub use args::{Args, ReadOptions};
use input::Input;
use route::Route;
use workbook::Target;

pub fn run(mut args: Args) -> Result<(), Failure> {
    let text = args.rules_text()?;
    let route = route::settle(&mut args, text.as_deref())?;
    route::check_output(&args, route)?;
    let rules = args.format.rules(text.as_deref(), args.kinds)?;
    // Finds a wrong command line without waiting for input.
    let layout = args.reading(None)?.layout;
    let output = Output::create(args.output.as_deref(), args.input())?;
    let lines =
        LineOutput { file: output.writer()?, is_gzip: Named::of(args.output.as_deref()).is_gzip };

    let site = Site::new(&args.home, &LocalFiles, &built_in_database);
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = args.threads.map_or_else(cores, |threads| threads.get().into());
    let losses = Losses::default();
    let mut watches = Vec::from_iter((0..threads).map(|_| Watch::counting(&losses)));
    let mut is_all_read = true;
    match route {
        Route::Lines => is_all_read = mask_lines(&args, &rules, &site, &mut watches, lines)?,
        Route::Parquet => parquet::mask(&args, &rules, &site, &mut watches, lines.file)?,
        Route::Workbook | Route::WorkbookToLines => {
            let target = match route {
                Route::Workbook => Target::Workbook(lines.file),
                _ => Target::Lines(lines, if args.excel { excel::layout(&layout) } else { layout }),
            };
            watches.truncate(1);
            workbook::mask(&args, &rules, &site, &mut watches[0], target)?
        }
    }
    if is_all_read {
        Watch::unmatched(&watches).iter().for_each(|unmatched| eprintln!("hivemask: {unmatched}"));
    }
    losses::report(&losses, &args)?;
    output.finish()
}

/// Returns whether there were lines, and all of them were read.
fn mask_lines(
    args: &Args,
    rules: &[Rule],
    site: &Site<'_>,
    watches: &mut [Watch],
    output: LineOutput,
) -> Result<bool, Failure> {
    let mut input = Input::open(args.input(), args.read.encoding)?;
    let Some((reading, opening)) = opening::read(args, rules, &mut input)? else {
        return output.write(&output.packed(&[])).map(|()| false).map_err(unwritable);
    };
    let codec = |watch| LineCodec::new(&opening.projection, reading.layout.clone(), site, watch);
    let codecs = watches.iter_mut().map(codec).collect::<Result<_, _>>()?;
    let for_excel = args.excel.then(|| excel::layout(&reading.layout));
    workers::run(codecs, reading, input, opening, (output, for_excel))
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
