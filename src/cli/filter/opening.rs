//! Settles the columns from the first lines, before anything is written.

use std::collections::HashMap;

use hivemask::functions::resolve::{Resolved, match_fields};
use hivemask::lines::{Format, Layout, Misfit};

use super::hints::{self, TITLE_LINES};
use super::input::{Input, Reading, count_line_breaks};
use super::workers::Tally;
use super::{Args, Fields};
use crate::failure::{Exit, Failure};

/// How many lines are asked how many fields there are.
const SAMPLE_LINES: usize = 200;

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
        opening.read_header(rules, reading, input)?
    } else if args.format == Format::Delimited && args.fields.is_none() {
        opening.usual_fields(args, reading, input)?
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
        rules: &[Resolved],
        reading: &Reading,
        input: &mut Input,
    ) -> Result<Option<usize>, Failure> {
        let layout = &reading.layout;
        loop {
            let chunk = input.peek()?;
            let Some(line) = reading.lines(chunk).next() else {
                let Some(last) = chunk.len().checked_sub(1) else { return Ok(None) };
                self.tally.lines += input.skip_through(last);
                continue;
            };
            let (text, number) = (&chunk[line.range()], self.tally.number(chunk, &line));
            let misfit =
                |misfit| Failure::new(Exit::Input, hints::explain(number, misfit, text, layout));
            line.misfit.map_or(Ok(()), |found| Err(misfit(found)))?;
            let names = names(layout, text).ok_or_else(|| misfit(Misfit::BrokenQuote))?;
            self.places = match match_fields(rules, Some(&names)) {
                Ok(places) if is_header(&names, rules) => places,
                outcome => return Err(self.explain_header(outcome.err(), rules, reading, chunk)),
            };
            self.header = layout.join(self.places.iter().map(|&place| names[place].as_str()));
            self.header.push(b'\n');
            self.tally.lines += input.skip_through(line.range().end);
            return Ok(Some(names.len()));
        }
    }

    /// Why the chunk's first line is not the header that the rules need.
    fn explain_header(
        &self,
        error: Option<hivemask::Error>,
        rules: &[Resolved],
        reading: &Reading,
        chunk: &[u8],
    ) -> Failure {
        let fits = |layout: &Layout, text: &[u8]| {
            let names = names(layout, text).unwrap_or_default();
            is_header(&names, rules) && match_fields(rules, Some(&names)).is_ok()
        };
        let mut lines = (reading.lines(chunk).take(TITLE_LINES as usize))
            .map(|line| (self.tally.number(chunk, &line), &chunk[line.range()]));
        let (number, first) = lines.next().unwrap_or_default();
        let names = names(&reading.layout, first).unwrap_or_default();
        let other = hints::other_layouts(&reading.layout).find(|other| fits(other, first));
        let cause = match (other, lines.find(|(_, text)| fits(&reading.layout, text)), error) {
            (Some(other), ..) => hints::pass_separator(&other),
            (_, Some((header, _)), _) => format!(
                "it seems to be a title, above a header on line {header}: pass --skip-lines {}",
                header - 1
            ),
            // This error quotes the nearest name, which must not turn out to be someone's data.
            (.., Some(error)) if rules.iter().any(|rule| is_near(&names, rule)) => {
                return error.into();
            }
            (.., Some(_)) => format!(
                "it has {} fields and no column {:?}; check the rules, the separator, and that \
                 the file has a header",
                names.len(),
                rules
                    .iter()
                    .map(|rule| &rule.rule)
                    .find(|rule| rule.index().is_none_or(|at| at >= names.len()))
                    .map_or("", |rule| &rule.column),
            ),
            (.., None) => "it looks like data, which would be written out in clear; leave out \
                           --header, or name a column in the rules"
                .into(),
        };
        Failure::new(Exit::Input, format!("line {number} does not fit as the header: {cause}"))
    }

    /// How many fields most of the first lines have, among those with enough for the rules.
    fn usual_fields(
        &mut self,
        args: &Args,
        reading: &Reading,
        input: &mut Input,
    ) -> Result<Option<usize>, Failure> {
        let layout = &reading.layout;
        let needed = self.places.iter().max().map_or(1, |last| last + 1);
        loop {
            let chunk = input.peek()?;
            let Some(last) = chunk.len().checked_sub(1) else { return Ok(None) };
            let lines = reading.lines(chunk).filter(|line| line.misfit.is_none());
            let sample: Vec<_> = (lines.map(|line| &chunk[line.range()]))
                .filter_map(|text| Some((text, layout.split(text)?)))
                .filter(|(_, fields)| fields.len() >= needed)
                .take(SAMPLE_LINES)
                .collect();
            let mut votes = HashMap::<usize, usize>::new();
            sample.iter().for_each(|(_, fields)| *votes.entry(fields.len()).or_default() += 1);
            // Of equal counts the earliest line's wins.
            let counts = sample.iter().rev().map(|(_, fields)| fields.len());
            if let Some(usual) = counts.max_by_key(|count| votes[count]) {
                return check_sample(args, layout, &sample, usual).map(|()| Some(usual));
            }
            for line in reading.lines(chunk) {
                let text = &chunk[line.range()];
                let too_few = |fields: Vec<_>| Misfit::TooFewFields {
                    found: fields.len() as u32,
                    needed: needed as u32,
                };
                let misfit = line.misfit.or_else(|| layout.split(text).map(too_few));
                self.tally.refuse(chunk, &line, misfit.unwrap_or(Misfit::BrokenQuote), reading)?;
            }
            self.tally.lines += count_line_breaks(chunk);
            input.skip_through(last);
        }
    }
}

fn names(layout: &Layout, text: &[u8]) -> Option<Vec<String>> {
    Some(layout.split(text)?.iter().map(|name| name.trim().to_owned()).collect())
}

/// A rule that names one of its columns proves a header. With only indexes to go by, a line with
/// a number or an address in it is taken for data.
fn is_header(names: &[String], rules: &[Resolved]) -> bool {
    let is_data = |name: &String| {
        let digits = name.chars().filter(|sign| sign.is_numeric()).count();
        digits > 4 || name.contains('@') || (digits > 0 && !name.contains(char::is_alphabetic))
    };
    rules.iter().any(|rule| rule.rule.index().is_none()) || !names.iter().any(is_data)
}

/// Whether the rule's column is one of the names, but for a slip of the finger.
fn is_near(names: &[String], rule: &Resolved) -> bool {
    let column = rule.rule.column.to_lowercase();
    let slips = (column.chars().count() / 3).min(2);
    let mut alike = names.iter().filter(|name| name.len().abs_diff(column.len()) <= 8);
    rule.rule.index().is_none()
        && alike.any(|name| strsim::osa_distance(&name.to_lowercase(), &column) <= slips)
}

/// Refuses lines that would fit by their number of fields, but be misread.
fn check_sample(
    args: &Args,
    layout: &Layout,
    sample: &[(&[u8], Vec<String>)],
    usual: usize,
) -> Result<(), Failure> {
    let refuse = |problem: String| {
        let otherwise = format!("if it is to be read as it is, pass --fields {usual}");
        Err(Failure::new(Exit::Input, format!("the input {problem}; {otherwise}")))
    };
    let is_split_by = |other: &Layout| {
        let split = |(text, _): &&(&[u8], _)| {
            !text.starts_with(b"{") && other.split(text).is_some_and(|fields| fields.len() > 1)
        };
        sample.iter().filter(split).count() * 2 > sample.len()
    };
    if usual == 1
        && let Some(other) = hints::other_layouts(layout).find(is_split_by)
    {
        return refuse(format!("has one field a line, but {}", hints::pass_separator(&other)));
    }
    let mut fields = sample.iter().flat_map(|(_, fields)| fields);
    // Hive's tab-separated rows have no quoting, so a quote in one of their values means nothing.
    let is_quoted = if layout.separator == "\t" {
        fields.all(|field| field.len() > 1 && field.starts_with('"') && field.ends_with('"'))
    } else {
        matches!(&*layout.separator, "," | ";") && fields.any(|field| field.starts_with('"'))
    };
    if is_quoted && !args.csv { refuse("has values in quotes: pass --csv".into()) } else { Ok(()) }
}
