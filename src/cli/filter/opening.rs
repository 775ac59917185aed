//! Settles the columns from the first lines, before anything is written.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use hivemask::lines::{Format, Line, Misfit, fields_needed};
use hivemask::rules::projection::{Projection, project};
use hivemask::rules::schema::{Schema, index};
use hivemask::rules::tree::Rule;
use memchr::memrchr2;

use super::args::{Args, Fields};
use super::input::{FIRST_LINES, Input};
use super::reading::Reading;
use super::sample::Sample;
use super::tally::Tally;
use super::{header, hints, preamble, unmatched};
use crate::failure::{Exit, Failure};

pub struct Opening {
    pub projection: Projection,
    /// The output's header line without its end, or nothing.
    pub header: Vec<u8>,
    pub tally: Tally,
}

/// Reads the header if there is one, and sets how many fields a line must have. `None` if the
/// input ends before its header.
pub fn read(
    args: &Args,
    rules: &[Rule],
    input: &mut Input,
) -> Result<Option<(Reading, Opening)>, Failure> {
    let by_index = (!args.header).then(|| by_index(rules)).transpose()?;
    let mut tally = Tally::default();
    input.check_start()?;
    let mut reading = args.reading(preamble::skip(args, input, &mut tally)?.as_deref())?;
    input.read_as(reading.layout.clone());
    let _waiting = explain_a_long_wait();
    let (projection, header, seen) = match by_index {
        Some(projection) if args.format == Format::Delimited && args.fields.is_none() => {
            let seen = usual_fields(fields_needed(&projection), &reading, input, &mut tally)?;
            (projection, Vec::new(), seen)
        }
        Some(projection) => (projection, Vec::new(), None),
        None if skip_blank_lines(&reading, input, &mut tally)? => {
            let (projection, seen) = read_header(args, rules, &reading, input, &mut tally)?;
            let header = reading.layout.join(projection.columns.iter().map(|it| &*it.name));
            (projection, header, Some(seen))
        }
        None => return Ok(None),
    };
    reading.layout.fields = match args.fields {
        None => seen,
        Some(Fields::Any) => None,
        Some(Fields::Exactly(count)) => Some(count.get() as usize),
    };
    if !args.allow_unmatched {
        unmatched::check(&projection, &reading, input)?;
    }
    Ok(Some((reading, Opening { projection, header, tally })))
}

/// Tells someone at a terminal why a slow pipe gives nothing yet, unless this is dropped in time.
fn explain_a_long_wait() -> mpsc::Sender<()> {
    let (waiting, done) = mpsc::channel();
    if io::stderr().is_terminal() {
        thread::spawn(move || {
            if done.recv_timeout(Duration::from_secs(2)) == Err(RecvTimeoutError::Timeout) {
                eprintln!(
                    "hivemask: waiting to check the first {FIRST_LINES} lines; to get each line as \
                     it comes, pass --fields N, and with rules for JSON, --allow-unmatched"
                );
            }
        });
    }
    waiting
}

pub fn by_index(rules: &[Rule]) -> Result<Projection, Failure> {
    let has_names = rules.iter().flat_map(Rule::columns).any(|column| index(column).is_none());
    let hint = if has_names { "; if the first line names the columns, pass --header" } else { "" };
    project(Schema::Indexes, rules)
        .map_err(|error| Failure::new(Exit::Usage, format!("{error}{hint}")))
}

/// False if nothing else is left.
fn skip_blank_lines(
    reading: &Reading,
    input: &mut Input,
    tally: &mut Tally,
) -> Result<bool, Failure> {
    loop {
        let chunk = input.peek()?;
        let (first, all) = (reading.lines(chunk).next(), chunk.len());
        // A BOM stands before a line's range, and is left with its line.
        let above = |line: Line| memrchr2(b'\n', b'\r', &chunk[..line.range().start]);
        let blank = first.map_or(all, |line| above(line).map_or(0, |end| end + 1));
        tally.lines += input.skip(blank);
        if first.is_some() || all == 0 {
            return Ok(first.is_some());
        }
    }
}

/// Reads the next line as the header. Also returns how many columns it has.
fn read_header(
    args: &Args,
    rules: &[Rule],
    reading: &Reading,
    input: &mut Input,
    tally: &mut Tally,
) -> Result<(Projection, usize), Failure> {
    let layout = &reading.layout;
    let fits = |chunk: &[u8]| {
        let first = reading.lines(chunk).next();
        let names = first.and_then(|line| header::names(layout, &chunk[line.range()]));
        names.is_some_and(|names| header::projection(&names, rules).is_some())
    };
    let chunk = input.first_lines(reading, |chunk| args.fields.is_some() && fits(chunk))?;
    let line = reading.lines(chunk).next().expect("a line follows the blank ones");
    let (text, number) = (&chunk[line.range()], tally.number(chunk, &line));
    let refuse = |misfit| Failure::new(Exit::Input, hints::explain(number, misfit, text, layout));
    let misfit = line.misfit.or(layout.is_utf16(text).then_some(Misfit::NulBytes));
    misfit.map_or(Ok(()), |misfit| Err(refuse(misfit)))?;
    let names = header::names(layout, text).ok_or_else(|| refuse(Misfit::BrokenQuote))?;
    let sample = args.fields.is_none().then(|| Sample::new(reading, chunk, names.len()));
    sample.iter().try_for_each(Sample::check_values)?;
    let projection = header::projection(&names, rules)
        .ok_or_else(|| header::explain(rules, reading, chunk, tally))?;
    if !header::is_named(&names, rules) {
        sample.iter().try_for_each(Sample::check_separator)?;
    }
    tally.lines += input.skip_through(line.range().end);
    Ok((projection, names.len()))
}

/// How many fields most of the first lines have, among those with enough for the rules.
fn usual_fields(
    needed: usize,
    reading: &Reading,
    input: &mut Input,
    tally: &mut Tally,
) -> Result<Option<usize>, Failure> {
    while skip_blank_lines(reading, input, tally)? {
        let chunk = input.first_lines(reading, |_| false)?;
        let sample = Sample::new(reading, chunk, needed);
        if sample.usual_fields > 0 {
            sample.check_separator()?;
            sample.check_values()?;
            sample.check_agreement()?;
            return Ok(Some(sample.usual_fields));
        }
        for line in reading.lines(chunk) {
            let too_few = |fields: Vec<_>| Misfit::TooFewFields {
                found: fields.len() as u32,
                needed: needed as u32,
            };
            let misfit =
                line.misfit.or_else(|| reading.layout.split(&chunk[line.range()]).map(too_few));
            tally.refuse(chunk, &line, misfit.unwrap_or(Misfit::BrokenQuote), reading)?;
        }
        let length = chunk.len();
        tally.lines += input.skip(length);
    }
    Ok(None)
}
