//! What a host hands in: a typed column, perhaps with NULLs.

use super::column::Column;
use super::limits::{MAX_BATCH_BYTES, over_limit};
use super::scalar::Scalar;
use super::types::Type;
use super::values::Values;
use crate::{Error, Result};

/// Where each row's bytes are.
#[derive(Clone, Copy, Debug)]
pub enum Cells<'a> {
    /// End to end.
    Values(Values<'a>),
    /// Anywhere in `data`: a start and a length for each row.
    Spans { data: &'a [u8], spans: &'a [[u32; 2]] },
    /// End to end, and all of one width, which is not 0.
    Fixed { data: &'a [u8], width: usize },
}

/// One column of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub kind: Type,
    pub cells: Cells<'a>,
    /// Arrow's bitmap: a row is NULL if its bit, counted from the lowest, is 0.
    pub validity: Option<&'a [u8]>,
}

impl<'a> Batch<'a> {
    pub fn text(values: Values<'a>, validity: Option<&'a [u8]>) -> Self {
        Self { kind: Type::Text, cells: Cells::Values(values), validity }
    }

    #[inline]
    pub(crate) fn rows(&self) -> usize {
        match self.cells {
            Cells::Values(values) => values.len(),
            Cells::Spans { spans, .. } => spans.len(),
            Cells::Fixed { data, width } => data.len() / width,
        }
    }

    /// For a batch that has been evaluated, and so checked.
    pub(super) fn get(&self, row: usize) -> Option<&'a [u8]> {
        let is_valid = self.validity.is_none_or(|bits| bits[row / 8] >> (row % 8) & 1 == 1);
        is_valid.then(|| match self.cells {
            Cells::Values(values) => values.get(row),
            Cells::Spans { data, spans } => {
                &data[spans[row][0] as usize..][..spans[row][1] as usize]
            }
            Cells::Fixed { data, width } => &data[row * width..][..width],
        })
    }

    /// Takes the rows that are NULL out of a list.
    pub(crate) fn drop_nulls(&self, rows: &mut Vec<u32>) -> Result<()> {
        match self.validity {
            Some(bits) if bits.len() < self.rows().div_ceil(8) => {
                return Err(Error::input("a batch's validity bitmap is shorter than its rows"));
            }
            Some(bits) => rows.retain(|row| bits[*row as usize / 8] >> (row % 8) & 1 == 1),
            None => {}
        }
        Ok(())
    }

    /// Adds those rows to a column, as a kernel that takes the type `wanted` reads them.
    pub(crate) fn gather(&self, rows: &[u32], wanted: Type, to: &mut Column) -> Result<()> {
        let spelt_from = (!self.is(wanted)).then_some(self.kind);
        if spelt_from.is_some() && wanted != Type::Text {
            return Err(Error::input(format!("a column must be {wanted}, not {}", self.kind)));
        }
        let rows = rows.iter().map(|&row| row as usize);
        match self.cells {
            Cells::Values(values) => {
                let ends = values.offsets();
                let span = |row: usize| (ends[row] as usize, (ends[row + 1] - ends[row]) as usize);
                gather(values.data(), rows.map(span), spelt_from, to)
            }
            Cells::Spans { data, spans } => {
                let span = |row: usize| (spans[row][0] as usize, spans[row][1] as usize);
                gather(data, rows.map(span), spelt_from, to)
            }
            Cells::Fixed { data, width } => {
                gather(data, rows.map(|row| (row * width, width)), spelt_from, to)
            }
        }
    }

    /// Whether its bytes are what a kernel of that type reads.
    #[inline]
    pub(super) fn is(&self, wanted: Type) -> bool {
        self.kind == wanted || (self.kind.is_bytes() && wanted.is_bytes())
    }
}

/// Lays values end to end, given each one's start and length.
#[inline(always)]
fn gather(
    data: &[u8],
    spans: impl ExactSizeIterator<Item = (usize, usize)> + Clone,
    spelt_from: Option<Type>,
    to: &mut Column,
) -> Result<()> {
    /// A copy of a fixed size is a few instructions, where one of any size is a call.
    const SHORT: usize = 64;
    let (size, end) = (spans.clone())
        .fold((0, 0), |(size, end), (start, length)| (size + length, end.max(start + length)));
    if end > data.len() {
        return Err(Error::input("a batch's values must lie within its data"));
    }
    if size > MAX_BATCH_BYTES {
        return Err(over_limit("batch", MAX_BATCH_BYTES));
    }
    if let Some(kind) = spelt_from {
        for (start, length) in spans {
            to.push_with(|out| {
                Scalar::read(kind, &data[start..start + length]).spell(out);
                true
            });
        }
        return to.check();
    }
    to.push_batch(spans.len(), size, |room, mut written, ends| {
        let room = room.as_mut_slice();
        for ((start, length), end) in spans.zip(ends) {
            let value = &data[start..];
            match value.first_chunk::<SHORT>() {
                Some(short) if length <= SHORT => room[written..][..SHORT].copy_from_slice(short),
                _ => room[written..][..length].copy_from_slice(&value[..length]),
            }
            written += length;
            *end = written as u32;
        }
    });
    to.check()
}
