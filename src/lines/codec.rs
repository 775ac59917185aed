//! Lines as a codec of the record masker: their fields to columns, and the results back to lines.

use std::ops::Range;

use memchr::memmem::Finder;

use super::blocks::append;
use super::csv;
use super::fields::Fields;
use super::layout::{Format, Layout};
use super::line::Line;
use super::misfit::Misfit;
use crate::engine::{Site, Type};
use crate::json::{self, Watch};
use crate::records::{Masker, Results};
use crate::rules::projection::{Expr, Projection};
use crate::rules::tree::Link;
use crate::{ErrorKind, Result};

/// Lines are masked in parts of this size, and a longer one by itself. So whether its result is
/// too large does not depend on its neighbours.
const PART_BYTES: usize = 1 << 20;

/// How many fields a line needs for the projection.
pub fn fields_needed(projection: &Projection) -> usize {
    let all = projection.columns.iter().flat_map(|column| column.expr.all());
    all.map(|expr| expr.origin().column() + 1).max().unwrap_or(0)
}

/// One piece of an output line.
enum Piece<T> {
    /// Neighbouring fields that are copied as one.
    Fields(Range<usize>),
    Masked(T),
}

pub struct LineCodec {
    fields: Fields,
    masker: Masker,
    /// With the masker's outputs.
    pieces: Vec<Piece<usize>>,
}

impl LineCodec {
    pub fn new(
        projection: &Projection,
        layout: Layout,
        site: &Site<'_>,
        watch: &mut Watch,
    ) -> Result<Self> {
        let (mut masker, mut pieces) = (Masker::default(), Vec::new());
        for column in &projection.columns {
            watch.turn_to(&column.name);
            let mut bind = |link: &Link, types: &[Type]| json::bind(link, types, site, watch);
            let field = column.expr.origin().column();
            match (&column.expr, pieces.last_mut()) {
                (Expr::Source(_), Some(Piece::Fields(run))) if run.end == field => run.end += 1,
                (Expr::Source(_), _) => pieces.push(Piece::Fields(field..field + 1)),
                (expr, _) => {
                    let output = masker.add(expr, &mut bind).map_err(|error| match layout.format {
                        Format::Delimited => column.rules[0].explain(error),
                        _ => error,
                    });
                    pieces.push(Piece::Masked(output?));
                }
            }
        }
        let needed = fields_needed(projection);
        let keeps_first = needed == 1 && pieces.iter().any(|it| matches!(it, Piece::Fields(_)));
        Ok(Self { fields: Fields::new(layout, needed, keeps_first), masker, pieces })
    }

    /// Finds the fields of the lines, which lie in `data` in their order, and marks the lines that
    /// do not fit.
    pub fn split(&mut self, data: &[u8], lines: &mut [Line]) {
        self.fields.split(data, lines);
    }

    /// Masks some of the lines that were split last, from the first one on. Gives how many.
    pub fn mask<'a>(
        &'a mut self,
        data: &'a [u8],
        lines: &mut [Line],
    ) -> Result<(usize, Masked<'a>)> {
        let limit = lines.first().map_or(0, |first| first.range().start + PART_BYTES);
        let count = lines.partition_point(|line| line.range().end <= limit).max(1).min(lines.len());
        let lines = &mut lines[..count];
        let mut rows = lines.iter().filter(|line| line.misfit.is_none()).map(|it| it.row as usize);
        let first_row = rows.next();
        let rows = first_row.map_or(0..0, |first| first..rows.next_back().unwrap_or(first) + 1);
        self.gather(data, rows.clone());
        match self.masker.evaluate() {
            Err(error) if error.kind() == ErrorKind::Input => {
                lines.iter_mut().for_each(|line| _ = line.misfit.get_or_insert(Misfit::TooLarge));
            }
            outcome => outcome?,
        }
        let Self { fields, masker, pieces } = &*self;
        if fields.layout.format == Format::Json {
            for line in lines.iter_mut().filter(|line| line.misfit.is_none()) {
                let row = line.row as usize - rows.start;
                if masker.results(0).span(row).is_none() && masker.input(0).get(row).is_some() {
                    line.misfit = Some(Misfit::NotJson);
                }
            }
        }
        let pieces = pieces.iter().map(|piece| match piece {
            Piece::Fields(run) => Piece::Fields(run.clone()),
            &Piece::Masked(output) => {
                let results = masker.results(output);
                Piece::Masked((results, adds_fields(results.bytes(), fields)))
            }
        });
        Ok((count, Masked { fields, data, first_row: rows.start, pieces: pieces.collect() }))
    }

    fn gather(&mut self, data: &[u8], rows: Range<usize>) {
        let Self { fields, masker, .. } = self;
        let (null, are_quoted) = (fields.layout.null.as_bytes(), fields.are_quoted());
        masker.gather(
            rows,
            #[inline(always)]
            |field, row, out| {
                let (span, start) = (fields.span(row, field..field + 1), out.len());
                if are_quoted {
                    csv::unquote(data, span, out)
                } else {
                    append(out, data, span)
                }
                out[start..] != *null
            },
        );
    }
}

/// Whether any of the results, written as it is, might add a field to its line.
fn adds_fields(results: &[u8], Fields { layout, separator, .. }: &Fields) -> bool {
    match layout.format {
        Format::Delimited if layout.csv => csv::needs_quotes(results, 0..results.len(), separator),
        Format::Delimited => separator.find(results).is_some(),
        Format::Json | Format::Text => false,
    }
}

/// Masked lines, ready to be written.
pub struct Masked<'a> {
    fields: &'a Fields,
    data: &'a [u8],
    first_row: usize,
    /// With results, and whether they need a look for separators.
    pieces: Vec<Piece<(Results<'a>, bool)>>,
}

impl Masked<'_> {
    /// Appends the masked form of one of the lines, or says why it has none.
    #[inline(always)]
    pub fn write(&self, line: &Line, out: &mut Vec<u8>) -> std::result::Result<(), Misfit> {
        if let Some(misfit) = line.misfit {
            return Err(misfit);
        }
        let Fields { layout, separator, .. } = self.fields;
        let (row, start) = (line.row as usize, out.len());
        for piece in &self.pieces {
            match piece {
                Piece::Masked((results, adds_fields)) => match results.span(row - self.first_row) {
                    Some(span) if !adds_fields => append(out, results.bytes(), span),
                    Some(span) if layout.csv => csv::quote(&results.bytes()[span], separator, out),
                    Some(span) => blank_out(&results.bytes()[span], separator, out),
                    None => out.extend_from_slice(layout.null.as_bytes()),
                },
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
