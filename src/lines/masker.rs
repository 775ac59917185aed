//! Lines to columns, through the rules' functions, and back to lines.

use std::ops::Range;

use memchr::memmem::Finder;

use super::blocks::append;
use super::fields::Fields;
use super::{Format, Layout, Misfit, csv};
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
    pub(super) row: u32,
}

impl Line {
    /// The line at `range` of a batch's bytes, less a BOM, which files bring along when joined.
    #[inline(always)]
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

pub struct Masker {
    fields: Fields,
    steps: Vec<Step>,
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
        let needed = places.iter().max().map_or(0, |last| last + 1);
        let keeps_first = needed == 1 && steps.iter().any(|step| matches!(step, Step::Keep(_)));
        Ok(Self { fields: Fields::new(layout, needed, keeps_first), steps })
    }

    /// Masks the lines, which lie in `data` in their order, and marks those that do not fit.
    pub fn mask<'a>(&'a mut self, data: &'a [u8], lines: &mut [Line]) -> Result<Masked<'a>> {
        self.fields.split(data, lines);
        let Fields { layout, separator, .. } = &self.fields;
        for step in &mut self.steps {
            let Step::Call(call) = step else { continue };
            let has_nulls = call.gather(data, &self.fields);
            call.bound.evaluate_values(call.input.values())?;
            if layout.format == Format::Json {
                call.mark_nulls(lines, layout);
            }
            call.spell(has_nulls, layout, separator);
        }
        let pieces = self.steps.iter().map(|step| match step {
            Step::Keep(fields) => Piece::Fields(fields.clone()),
            Step::Call(call) => {
                Piece::Results(call.spelt.as_ref().unwrap_or(call.bound.output().column()).values())
            }
        });
        Ok(Masked { fields: &self.fields, data, pieces: pieces.collect() })
    }
}

impl Call {
    /// Returns whether any of the values is NULL.
    fn gather(&mut self, data: &[u8], fields: &Fields) -> bool {
        self.input.clear();
        let (bytes, offsets, _) = self.input.parts_mut();
        let (null, are_quoted) = (fields.layout.null.as_bytes(), fields.are_quoted());
        let mut has_nulls = false;
        offsets.extend((0..fields.rows).map(|row| {
            let (span, start) = (fields.span(row, self.field..self.field + 1), bytes.len());
            if are_quoted {
                csv::unquote(data, span, bytes)
            } else {
                append(bytes, data, span)
            }
            has_nulls |= bytes[start..] == *null;
            bytes.len() as u32
        }));
        // Kernels read whole vectors, and have to copy a value that is too near the end.
        bytes.extend_from_slice(&[0; 128]);
        has_nulls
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
    fn spell(&mut self, has_null_inputs: bool, layout: &Layout, separator: &Finder<'_>) {
        let (inputs, results) = (self.input.values(), self.bound.output().column());
        let null = layout.null.as_bytes();
        let all = results.values().bytes();
        let holds_separator = layout.format == Format::Delimited
            && if layout.csv {
                csv::needs_quotes(all, 0..all.len(), separator)
            } else {
                separator.find(all).is_some()
            };
        let has_nulls = has_null_inputs || !results.nulls().is_empty();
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

enum Piece<'a> {
    Fields(Range<usize>),
    Results(Values<'a>),
}

/// A masked batch, ready to be written.
pub struct Masked<'a> {
    fields: &'a Fields,
    data: &'a [u8],
    pieces: Vec<Piece<'a>>,
}

impl Masked<'_> {
    /// Appends the masked form of one of the batch's lines, or says why it has none.
    #[inline(always)]
    pub fn write(&self, line: &Line, out: &mut Vec<u8>) -> std::result::Result<(), Misfit> {
        if let Some(misfit) = line.misfit {
            return Err(misfit);
        }
        let Fields { layout, separator, .. } = self.fields;
        let (row, start) = (line.row as usize, out.len());
        for piece in &self.pieces {
            match piece {
                Piece::Results(values) => {
                    let offsets = &values.offsets()[row..row + 2];
                    append(out, values.data(), offsets[0] as usize..offsets[1] as usize);
                }
                Piece::Fields(run) if self.fields.are_quoted() => self.requote(row, run, out),
                Piece::Fields(run) => append(out, self.data, self.fields.span(row, run.clone())),
            }
            match separator.needle() {
                &[byte] => out.push(byte),
                bytes => out.extend_from_slice(bytes),
            }
        }
        out.truncate(out.len().saturating_sub(layout.separator.len()).max(start));
        // Readers of CSV skip an empty line.
        if layout.csv && out.len() == start {
            out.extend_from_slice(b"\"\"");
        }
        Ok(())
    }

    fn requote(&self, row: usize, run: &Range<usize>, out: &mut Vec<u8>) {
        let separator = &self.fields.separator;
        for field in run.clone() {
            if field > run.start {
                out.extend(separator.needle().iter().copied());
            }
            csv::requote(self.data, self.fields.span(row, field..field + 1), separator, out);
        }
    }
}
