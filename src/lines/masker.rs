//! Lines to columns, through the rules' functions, and back to lines.

use std::ops::Range;

use memchr::memmem::Finder;

use super::{COMMON_SEPARATORS, Format, Layout, Misfit, csv};
use crate::Result;
use crate::engine::{Bound, Column, Returns, Site, Values};
use crate::functions::resolve::Resolved;

/// The longest line that is masked.
pub const MAX_LINE_BYTES: usize = 16 << 20;
const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// One line of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    start: u32,
    end: u32,
    /// Set by the caller to leave the line out, or by [`Masker::mask`].
    pub misfit: Option<Misfit>,
    /// How many fields [`Masker::mask`] found.
    pub fields: u32,
    /// Its place in the columns.
    row: u32,
}

impl Line {
    /// The line at `range` of a batch's bytes, less a BOM, which files bring along when joined.
    #[inline]
    pub fn new(data: &[u8], range: Range<usize>) -> Self {
        let start = range.start + if data[range.clone()].starts_with(BOM) { BOM.len() } else { 0 };
        let misfit = (range.len() > MAX_LINE_BYTES).then_some(Misfit::TooLong);
        Self { start: start as u32, end: range.end as u32, misfit, fields: 0, row: 0 }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One part of an output line.
enum Step {
    /// Neighbouring fields that are copied as one.
    Keep(Range<usize>),
    Call(Box<Call>),
}

struct Call {
    field: usize,
    bound: Bound,
    is_boolean: bool,
    input: Column,
    /// The results as they are written, if any of the batch's needs a change.
    spelt: Option<Column>,
}

/// Where the fields of the lines that fit start.
#[derive(Default)]
struct Starts {
    /// For each row, the start of every field up to the last one needed, and of the one after.
    starts: Vec<u32>,
    per_row: usize,
    separator_length: usize,
}

impl Starts {
    #[inline]
    fn span(&self, row: usize, fields: &Range<usize>) -> Range<usize> {
        let first = row * self.per_row;
        let next = self.starts[first + fields.end] as usize;
        self.starts[first + fields.start] as usize..next - self.separator_length
    }

    fn rows(&self) -> usize {
        self.starts.len() / self.per_row
    }
}

pub struct Masker {
    layout: Layout,
    separator: Finder<'static>,
    steps: Vec<Step>,
    starts: Starts,
    /// Whether the batch is CSV and has a quote in it.
    has_quotes: bool,
}

impl Masker {
    /// `places` holds the index of each rule's field.
    pub fn new(
        rules: &[Resolved],
        places: &[usize],
        layout: Layout,
        site: &Site<'_>,
    ) -> Result<Self> {
        let mut steps = Vec::new();
        for (rule, &field) in rules.iter().zip(places) {
            match (rule.bind(site)?, steps.last_mut()) {
                (None, Some(Step::Keep(run))) if run.end == field => run.end += 1,
                (None, _) => steps.push(Step::Keep(field..field + 1)),
                (Some(bound), _) => {
                    let is_boolean =
                        rule.function.is_some_and(|f| matches!(f.returns, Returns::Boolean));
                    let input = Column::default();
                    steps.push(Step::Call(Box::new(Call {
                        field,
                        bound,
                        is_boolean,
                        input,
                        spelt: None,
                    })));
                }
            }
        }
        let starts = Starts {
            starts: Vec::new(),
            per_row: places.iter().max().map_or(1, |last| last + 2),
            separator_length: layout.separator.len(),
        };
        let separator = Finder::new(&layout.separator).into_owned();
        Ok(Self { layout, separator, steps, starts, has_quotes: false })
    }

    /// Masks the lines, which lie in `data` in their order, and marks those that do not fit.
    pub fn mask<'a>(&'a mut self, data: &'a [u8], lines: &mut [Line]) -> Result<Masked<'a>> {
        let all =
            lines.first().zip(lines.last()).map_or(0..0, |(a, z)| a.range().start..z.range().end);
        self.has_quotes = self.layout.csv && memchr::memchr(csv::QUOTE, &data[all]).is_some();
        self.starts.starts.clear();
        let mut rows = 0;
        for line in lines.iter_mut().filter(|line| line.misfit.is_none()) {
            line.misfit = self.split(data, line).err();
            line.row = rows;
            rows += u32::from(line.misfit.is_none());
            self.starts.starts.truncate(rows as usize * self.starts.per_row);
        }
        for step in &mut self.steps {
            let Step::Call(call) = step else { continue };
            call.gather(data, &self.starts, self.has_quotes);
            call.bound.evaluate_values(call.input.values())?;
            if self.layout.format == Format::Json {
                call.mark_nulls(lines, &self.layout);
            }
            call.spell(&self.layout, &self.separator);
        }
        let pieces = self.steps.iter().map(|step| match step {
            Step::Keep(fields) => Piece::Fields(fields.clone()),
            Step::Call(call) => {
                Piece::Results(call.spelt.as_ref().unwrap_or(call.bound.output().column()).values())
            }
        });
        Ok(Masked { masker: self, data, pieces: pieces.collect() })
    }

    /// Adds the starts of all the line's fields, and says whether their number fits.
    #[inline]
    fn split(&mut self, data: &[u8], line: &mut Line) -> std::result::Result<(), Misfit> {
        let text = &data[line.range()];
        let starts = &mut self.starts.starts;
        let (first, past) = (starts.len(), line.start + self.starts.separator_length as u32);
        starts.push(line.start);
        let mut found = |at: usize| starts.push(past + at as u32);
        match (self.layout.format, self.separator.needle()) {
            (Format::Text, _) => {}
            // The end of a split line may be a bare number, which is JSON too.
            (Format::Json, _) => match text.trim_ascii_start() {
                [b'{' | b'[', ..] => {}
                other if other == self.layout.null.as_bytes() => {}
                _ => return Err(Misfit::NotJson),
            },
            _ if self.has_quotes => {
                if !csv::split(text, &self.separator, &mut found) {
                    return Err(Misfit::BrokenQuote);
                }
            }
            (_, &[byte]) => memchr::memchr_iter(byte, text).for_each(&mut found),
            _ => self.separator.find_iter(text).for_each(&mut found),
        }
        found(text.len());
        line.fields = (starts.len() - first - 1) as u32;
        self.check_fields(text, line.fields)
    }

    #[inline]
    fn check_fields(&self, text: &[u8], found: u32) -> std::result::Result<(), Misfit> {
        let stated = self.layout.fields.map(|fields| fields as u32);
        let needed = stated.unwrap_or(0).max(self.starts.per_row as u32 - 1);
        match stated {
            _ if found < needed => Err(Misfit::TooFewFields { found, needed }),
            Some(allowed) if found > allowed => Err(Misfit::TooManyFields { found, allowed }),
            None if found == 1
                && matches!(self.steps[..], [Step::Keep(_), ..])
                && String::from_utf8_lossy(text).contains(COMMON_SEPARATORS) =>
            {
                Err(Misfit::OtherSeparator)
            }
            None if matches!(self.separator.needle(), b"," | b";")
                && !self.layout.csv
                && csv::splits_a_quoted_field(text, self.separator.needle()[0]) =>
            {
                Err(Misfit::QuotedSeparator)
            }
            _ => Ok(()),
        }
    }
}

impl Call {
    fn gather(&mut self, data: &[u8], starts: &Starts, has_quotes: bool) {
        self.input.clear();
        let field = self.field..self.field + 1;
        for row in 0..starts.rows() {
            let span = starts.span(row, &field);
            self.input.push_with(|out| {
                if has_quotes {
                    csv::unquote(&data[span], out)
                } else {
                    append(out, data, span)
                }
                true
            });
        }
    }

    fn mark_nulls(&self, lines: &mut [Line], layout: &Layout) {
        let results = self.bound.output().column();
        for line in lines.iter_mut().filter(|line| line.misfit.is_none()) {
            let row = line.row as usize;
            if results.get(row).is_none() && self.input.values().get(row) != layout.null.as_bytes()
            {
                line.misfit = Some(Misfit::NotJson);
            }
        }
    }

    /// Spells NULLs and booleans, and sees to it that no result adds a field to its line.
    fn spell(&mut self, layout: &Layout, separator: &Finder<'_>) {
        let (inputs, results) = (self.input.values(), self.bound.output().column());
        let null = layout.null.as_bytes();
        let all = results.values().bytes();
        let holds_separator = layout.format == Format::Delimited
            && if layout.csv {
                csv::needs_quotes(all, separator)
            } else {
                separator.find(all).is_some()
            };
        let has_nulls = !results.nulls().is_empty() || inputs.iter().any(|input| input == null);
        if !(holds_separator || has_nulls || self.is_boolean) {
            self.spelt = None;
            return;
        }
        let spelt = self.spelt.get_or_insert_default();
        spelt.clear();
        for (input, result) in inputs.iter().zip(results.iter()) {
            match result.filter(|_| input != null) {
                None => spelt.push(null),
                Some(truth) if self.is_boolean => {
                    spelt.push(if truth == [0] { b"false" } else { b"true" })
                }
                Some(text) if !holds_separator => spelt.push(text),
                Some(text) => spelt.push_with(|out| {
                    if layout.csv {
                        csv::quote(text, separator, out)
                    } else {
                        blank_out(text, separator, out)
                    }
                    true
                }),
            }
        }
    }
}

/// Appends the text with a space for each separator, or `_` if the separator has spaces.
fn blank_out(text: &[u8], separator: &Finder<'_>, out: &mut Vec<u8>) {
    let stand_in = if separator.needle().contains(&b' ') { b'_' } else { b' ' };
    let mut start = 0;
    for at in separator.find_iter(text) {
        out.extend_from_slice(&text[start..at]);
        out.push(stand_in);
        start = at + separator.needle().len();
    }
    out.extend_from_slice(&text[start..]);
}

/// Most fields are short, and a copy of a fixed size needs no call and no branch on the length.
#[inline(always)]
fn append(out: &mut Vec<u8>, data: &[u8], span: Range<usize>) {
    let end = out.len() + span.len();
    match data[span.start..].first_chunk::<32>() {
        Some(block) if span.len() <= block.len() => {
            out.extend_from_slice(block);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&data[span]),
    }
}

enum Piece<'a> {
    Fields(Range<usize>),
    Results(Values<'a>),
}

/// A masked batch, ready to be written.
pub struct Masked<'a> {
    masker: &'a Masker,
    data: &'a [u8],
    pieces: Vec<Piece<'a>>,
}

impl Masked<'_> {
    /// Appends the masked form of one of the batch's lines, or says why it has none.
    #[inline]
    pub fn write(&self, line: &Line, out: &mut Vec<u8>) -> std::result::Result<(), Misfit> {
        if let Some(misfit) = line.misfit {
            return Err(misfit);
        }
        let Masker { separator, starts, has_quotes, layout, .. } = self.masker;
        let (row, start) = (line.row as usize, out.len());
        for piece in &self.pieces {
            match piece {
                Piece::Results(values) => {
                    let offsets = &values.offsets()[row..row + 2];
                    append(out, values.data(), offsets[0] as usize..offsets[1] as usize);
                }
                Piece::Fields(fields) if *has_quotes => self.requote(row, fields, out),
                Piece::Fields(fields) => append(out, self.data, starts.span(row, fields)),
            }
            match separator.needle() {
                &[byte] => out.push(byte),
                bytes => out.extend_from_slice(bytes),
            }
        }
        out.truncate(out.len().saturating_sub(starts.separator_length).max(start));
        // Readers of CSV skip an empty line.
        if layout.csv && out.len() == start {
            out.extend_from_slice(b"\"\"");
        }
        Ok(())
    }

    /// Appends kept fields with only the quotes that they need.
    fn requote(&self, row: usize, fields: &Range<usize>, out: &mut Vec<u8>) {
        let Masker { separator, starts, .. } = self.masker;
        for field in fields.clone() {
            if field > fields.start {
                out.extend_from_slice(separator.needle());
            }
            match &self.data[starts.span(row, &(field..field + 1))] {
                quoted @ [csv::QUOTE, inner @ .., csv::QUOTE] => {
                    out.extend_from_slice(if csv::needs_quotes(inner, separator) {
                        quoted
                    } else {
                        inner
                    });
                }
                bare => csv::quote(bare, separator, out),
            }
        }
    }
}
