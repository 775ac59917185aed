//! Settles the columns from the first lines, before anything is written.

use hivemask::functions::resolve::{Resolved, match_fields};
use hivemask::lines::{Format, Misfit};

use super::input::{Input, Reading};
use super::sample::Sample;
use super::workers::Tally;
use super::{Args, Fields, header, hints};
use crate::failure::{Exit, Failure};

pub struct Opening {
    /// The index of each rule's field.
    pub places: Vec<usize>,
    /// The output's header line, or nothing.
    pub header: Vec<u8>,
    pub tally: Tally,
}

/// Reads the header if there is one, and sets how many fields a line must have.
pub fn read(
    args: &Args,
    rules: &[Resolved],
    reading: &mut Reading,
    input: &mut Input,
) -> Result<Opening, Failure> {
    let places = if args.header { (0..rules.len()).collect() } else { indexes(rules)? };
    let mut opening = Opening { places, header: Vec::new(), tally: Tally::default() };
    while opening.tally.lines < args.skip_lines && !input.peek()?.is_empty() {
        opening.tally.lines += input.skip_through(0);
    }
    let seen = if args.header {
        opening.read_header(args, rules, reading, input)?
    } else if args.format == Format::Delimited && args.fields.is_none() {
        opening.usual_fields(reading, input)?
    } else {
        None
    };
    reading.layout.fields = match args.fields {
        None => seen,
        Some(Fields::Any) => None,
        Some(Fields::Exactly(count)) => Some(count.get() as usize),
    };
    Ok(opening)
}

fn indexes(rules: &[Resolved]) -> Result<Vec<usize>, Failure> {
    let has_names = rules.iter().any(|rule| rule.rule.index().is_none());
    let hint = if has_names { "; if the first line names the columns, pass --header" } else { "" };
    match_fields(rules, None).map_err(|error| Failure::new(Exit::Usage, format!("{error}{hint}")))
}

impl Opening {
    /// Returns how many columns the header has. `None` if the input is empty.
    fn read_header(
        &mut self,
        args: &Args,
        rules: &[Resolved],
        reading: &Reading,
        input: &mut Input,
    ) -> Result<Option<usize>, Failure> {
        let layout = &reading.layout;
        loop {
            let whole = input.peek()?.len();
            let (chunk, held) = (&input.held()[..whole], input.held());
            let Some(line) = reading.lines(chunk).next() else {
                let Some(last) = chunk.len().checked_sub(1) else { return Ok(None) };
                self.tally.lines += input.skip_through(last);
                continue;
            };
            let (text, number) = (&chunk[line.range()], self.tally.number(chunk, &line));
            let refuse =
                |misfit| Failure::new(Exit::Input, hints::explain(number, misfit, text, layout));
            line.misfit.map_or(Ok(()), |misfit| Err(refuse(misfit)))?;
            let names = header::names(layout, text).ok_or_else(|| refuse(Misfit::BrokenQuote))?;
            let sample = args.fields.is_none().then(|| Sample::new(reading, held, names.len()));
            sample.iter().try_for_each(Sample::check_values)?;
            self.places = header::places(&names, rules)
                .ok_or_else(|| header::explain(rules, reading, chunk, &self.tally))?;
            if !header::is_named(&names, rules) {
                sample.iter().try_for_each(Sample::check_separator)?;
            }
            self.header = layout.join(self.places.iter().map(|&place| names[place].as_str()));
            self.header.push(b'\n');
            self.tally.lines += input.skip_through(line.range().end);
            return Ok(Some(names.len()));
        }
    }

    /// How many fields most of the first lines have, among those with enough for the rules.
    fn usual_fields(
        &mut self,
        reading: &Reading,
        input: &mut Input,
    ) -> Result<Option<usize>, Failure> {
        let needed = self.places.iter().max().map_or(1, |last| last + 1);
        loop {
            let chunk = input.peek()?;
            let Some(last) = chunk.len().checked_sub(1) else { return Ok(None) };
            let sample = Sample::new(reading, chunk, needed);
            if sample.usual_fields > 0 {
                sample.check_separator()?;
                sample.check_values()?;
                return Ok(Some(sample.usual_fields));
            }
            for line in reading.lines(chunk) {
                let too_few = |fields: Vec<_>| Misfit::TooFewFields {
                    found: fields.len() as u32,
                    needed: needed as u32,
                };
                let misfit =
                    line.misfit.or_else(|| reading.layout.split(&chunk[line.range()]).map(too_few));
                self.tally.refuse(chunk, &line, misfit.unwrap_or(Misfit::BrokenQuote), reading)?;
            }
            self.tally.lines += input.skip_through(last);
        }
    }
}
