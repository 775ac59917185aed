//! The rows of a file of lines or a workbook as `filter` reads them, for `scan`.

use std::path::Path;

use hivemask::lines::{Format, Layout, Misfit};

use super::args::{Args, ReadOptions};
use super::hints::TITLE_LINES;
use super::input::Input;
use super::reading::count_line_breaks;
use super::route::{self, Route};
use super::sample::Sample;
use super::tally::Tally;
use super::{header, preamble};
use crate::failure::{Exit, Failure, Result};
use crate::files::workbook;

/// Gives a row's values. Most rows are never asked for them.
pub type Values<'a> = &'a dyn Fn() -> Vec<Option<String>>;

/// Visits each row below the header, until `visit` returns false. Gives the header, which is empty
/// if the first row looks like data.
pub fn each(
    file: &Path,
    read: &ReadOptions,
    mut visit: impl FnMut(Values<'_>) -> bool,
) -> Result<Vec<String>> {
    let mut args = Args {
        file: Some(file.into()),
        read: read.clone(),
        null: Layout::NULL.into(),
        ..Args::default()
    };
    let route = route::settle(&mut args, None)?;
    let (mut names, mut rows, mut first) = (Vec::new(), 0, 0);
    let mut take = |number: u64, values: Values<'_>| {
        rows += 1;
        if rows == 1 && args.format == Format::Delimited {
            (names, first) = (cells(values), number);
            if !header::looks_like_data(&names) {
                return Ok(true);
            }
            names.clear();
        }
        if rows <= TITLE_LINES && !names.is_empty() && is_below_title(&names, &cells(values)) {
            let problem = format!(
                "row {first} seems to be a title, above a header: pass --skip-lines {}",
                number - 1
            );
            return Err(Failure::new(Exit::Input, problem));
        }
        Ok(visit(values))
    };
    if route == Route::Lines {
        each_line(&args, &mut take)?;
    } else {
        workbook::each_row(file, read.sheet.as_deref(), |row| {
            let values =
                || (0..row.width()).map(|at| row.cell(at).text().map(String::from)).collect();
            if row.number > read.skip_lines { take(row.number, &values) } else { Ok(true) }
        })?;
    }
    Ok(names)
}

fn cells(values: Values<'_>) -> Vec<String> {
    values().into_iter().map(|it| it.unwrap_or_default().trim().to_owned()).collect()
}

/// A title fills one cell, and a note such as `Exported by,Li` two.
fn is_below_title(first: &[String], later: &[String]) -> bool {
    let filled = |row: &[String]| row.iter().filter(|it| !it.is_empty()).count();
    filled(first) <= 2 && filled(later) > filled(first) && !header::looks_like_data(later)
}

fn each_line(args: &Args, take: &mut dyn FnMut(u64, Values<'_>) -> Result<bool>) -> Result<()> {
    let (mut input, mut tally) = (Input::open(args.input(), args.read.encoding)?, Tally::default());
    input.check_start()?;
    let reading = args.reading(preamble::skip(args, &mut input, &mut tally)?.as_deref())?;
    let (layout, mut buffer, mut numbered) = (&reading.layout, Vec::new(), 0);
    input.read_as(layout.clone());
    if layout.format == Format::Delimited {
        Sample::new(&reading, input.first_lines(&reading, |_| false)?, 1).check_separator()?;
    }
    while let chunk @ [_, ..] = input.take(&mut buffer)? {
        for line in reading.lines(chunk) {
            let text = &chunk[line.range()];
            let fields = || match layout.format {
                Format::Delimited => layout.split(text),
                _ => Some(vec![String::from_utf8_lossy(text).into_owned()]),
            };
            let is_broken = layout.csv && text.contains(&b'"') && fields().is_none();
            let misfit = line.misfit.or(is_broken.then_some(Misfit::BrokenQuote));
            if let Some(misfit) = misfit.or(layout.is_utf16(text).then_some(Misfit::NulBytes)) {
                tally.refuse(chunk, &line, misfit, &reading)?;
            }
            let values = || {
                fields().into_iter().flatten().map(|it| (it != layout.null).then_some(it)).collect()
            };
            // Only the first few are ever named, and counting costs a pass over the chunk.
            numbered += 1;
            if !take(if numbered <= TITLE_LINES { tally.number(chunk, &line) } else { 0 }, &values)?
            {
                return Ok(());
            }
        }
        tally.lines += count_line_breaks(chunk);
    }
    Ok(())
}
