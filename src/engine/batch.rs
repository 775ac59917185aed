//! What a host hands in: one typed column, perhaps with NULLs.

use super::bound::{MAX_BATCH_BYTES, over_limit};
use super::{Column, Values};
use crate::{Error, Result};

const JULIAN_DAY_OF_1970: i32 = 2_440_588;

#[derive(Clone, Copy, Debug)]
pub enum Cells<'a> {
    Text(Values<'a>),
    /// Text that lies anywhere in `data`: a start and a length for each row.
    Spans {
        data: &'a [u8],
        spans: &'a [[u32; 2]],
    },
    Integers(&'a [i64]),
    /// Days since 1970-01-01.
    Dates(&'a [i32]),
}

#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub cells: Cells<'a>,
    /// Arrow's bitmap: a row is NULL if its bit, counted from the lowest, is 0.
    pub validity: Option<&'a [u8]>,
}

impl Batch<'_> {
    pub(super) fn rows(&self) -> usize {
        match self.cells {
            Cells::Text(values) => values.len(),
            Cells::Spans { spans, .. } => spans.len(),
            Cells::Integers(numbers) => numbers.len(),
            Cells::Dates(days) => days.len(),
        }
    }

    /// Lists the rows that are not NULL.
    pub(super) fn find_present(&self, rows: &mut Vec<u32>) -> Result<()> {
        let all = 0..self.rows() as u32;
        match self.validity {
            None => rows.extend(all),
            Some(bits) if bits.len() < all.len().div_ceil(8) => {
                return Err(Error::input("a batch's validity bitmap is shorter than its rows"));
            }
            Some(bits) => {
                rows.extend(all.filter(|row| bits[*row as usize / 8] >> (row % 8) & 1 == 1))
            }
        }
        Ok(())
    }

    /// Writes those rows as `CAST(x AS STRING)` spells them.
    pub(super) fn spell(&self, rows: &[u32], text: &mut Column) -> Result<()> {
        let rows = rows.iter().map(|&row| row as usize);
        match self.cells {
            Cells::Text(values) => {
                let ends = values.offsets();
                gather(
                    values.data(),
                    rows.map(|row| [ends[row], ends[row + 1] - ends[row]]),
                    text,
                )?;
            }
            Cells::Spans { data, spans } => gather(data, rows.map(|row| spans[row]), text)?,
            Cells::Integers(numbers) => {
                let mut digits = itoa::Buffer::new();
                rows.for_each(|row| text.push(digits.format(numbers[row]).as_bytes()));
            }
            Cells::Dates(days) => rows.for_each(|row| spell_date(days[row], text)),
        }
        Ok(())
    }
}

/// Lays values end to end in an empty column.
#[inline(always)]
fn gather(
    data: &[u8],
    spans: impl Iterator<Item = [u32; 2]> + Clone,
    text: &mut Column,
) -> Result<()> {
    /// A copy of a fixed size is a few instructions, where one of any size is a call.
    const SHORT: usize = 64;
    let (size, end) = spans.clone().fold((0, 0), |(size, end), [start, length]| {
        (size + length as usize, end.max(start as usize + length as usize))
    });
    if end > data.len() {
        return Err(Error::input("a batch's values must lie within its data"));
    }
    if size > MAX_BATCH_BYTES {
        return Err(over_limit("batch", MAX_BATCH_BYTES));
    }
    let (out, ends, _) = text.parts_mut();
    out.resize(size + SHORT, 0);
    let (room, mut written) = (out.as_mut_slice(), 0);
    ends.extend(spans.map(|[start, length]| {
        let (value, length) = (&data[start as usize..], length as usize);
        match value.first_chunk::<SHORT>() {
            Some(short) if length <= SHORT => room[written..][..SHORT].copy_from_slice(short),
            _ => room[written..][..length].copy_from_slice(&value[..length]),
        }
        written += length;
        written as u32
    }));
    out.truncate(size);
    Ok(())
}

#[inline]
fn spell_date(days: i32, text: &mut Column) {
    let date = time::Date::from_julian_day(days.saturating_add(JULIAN_DAY_OF_1970));
    let Ok((year @ 0..=9999, month, day)) = date.map(time::Date::to_calendar_date) else {
        // Hive defines no spelling outside these years, and bad data must not fail a query.
        return text.push(b"????-??-??");
    };
    let pair = |number: u8| [b'0' + number / 10, b'0' + number % 10];
    let [century, year, month, day] =
        [(year / 100) as u8, (year % 100) as u8, month as u8, day].map(pair);
    text.push(&[
        century[0], century[1], year[0], year[1], b'-', month[0], month[1], b'-', day[0], day[1],
    ]);
}
