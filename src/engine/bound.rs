//! The executor: a kernel with its constants, its buffers, and the rules common to all functions.

use super::column::spread_offsets;
use super::{Batch, Cells, Column, Output, ROW_ROOM, Row, Shortcut, Values};
use crate::{Error, Result};

/// The longest value that any function takes.
pub const MAX_VALUE_BYTES: usize = 128 << 20;
/// The most that the values of one batch may add up to.
pub const MAX_BATCH_BYTES: usize = 512 << 20;
/// Hosts count in signed 32-bit numbers.
const MAX_RESULT_BYTES: usize = i32::MAX as usize;

/// A function's logic, with its constants, keys and databases already in place.
pub trait Kernel: Send {
    /// Adds a row to each of the output's columns for every value, or for a table function any
    /// number of rows and one entry in `row_offsets`. Bad data is never an error.
    fn evaluate(&mut self, values: Values<'_>, output: &mut Output) -> Result<()>;

    /// Writes what [`Self::evaluate`] would give for the row, or declines.
    fn shortcut(&mut self, _row: Row<'_>, _out: &mut [u8; ROW_ROOM]) -> Shortcut {
        Shortcut::Declined
    }
}

/// A call that is ready for batches. One thread uses it at a time.
pub struct Bound {
    kernel: Box<dyn Kernel>,
    is_table: bool,
    output: Output,
    present: Vec<u32>,
    spelled: Column,
}

impl Bound {
    /// For a kernel that gives one row of `width` columns for each value.
    pub fn scalar(kernel: Box<dyn Kernel>, width: usize) -> Self {
        let output = Output::new(width);
        Self { kernel, is_table: false, output, present: Vec::new(), spelled: Column::default() }
    }

    pub fn table(kernel: Box<dyn Kernel>, width: usize) -> Self {
        Self { is_table: true, ..Self::scalar(kernel, width) }
    }

    pub fn is_table(&self) -> bool {
        self.is_table
    }

    /// The result of the last evaluation.
    #[inline]
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Evaluates text that has no NULLs.
    #[inline(always)]
    pub fn evaluate_values(&mut self, values: Values<'_>) -> Result<&Output> {
        run(self.kernel.as_mut(), values, &mut self.output)?;
        Ok(&self.output)
    }

    /// Evaluates the first `length` bytes of `data`. Gives the result's length, or `None` for NULL,
    /// and writes it to `out` if it fits.
    #[inline(always)]
    pub fn evaluate_row(
        &mut self,
        data: &[u8],
        length: u32,
        out: &mut [u8],
    ) -> Result<Option<usize>> {
        if let Some(value) = data.get(..length as usize)
            && value.len() <= MAX_VALUE_BYTES
            && let Some(room) = out.first_chunk_mut()
        {
            match self.kernel.shortcut(Row { value, padded: data }, room) {
                Shortcut::Wrote(length) => return Ok(Some(length)),
                Shortcut::Null => return Ok(None),
                Shortcut::Declined => {}
            }
        }
        self.evaluate_batch_of_one(data, length, out)
    }

    #[inline(never)]
    fn evaluate_batch_of_one(
        &mut self,
        data: &[u8],
        length: u32,
        out: &mut [u8],
    ) -> Result<Option<usize>> {
        let column = self.evaluate_values(Values::new(data, &[0, length])?)?.column();
        let result = column.values().data();
        if let Some(out) = out.get_mut(..result.len()) {
            out.copy_from_slice(result);
        }
        Ok(column.nulls().is_empty().then_some(result.len()))
    }

    pub fn evaluate(&mut self, batch: Batch<'_>) -> Result<&Output> {
        if let (Cells::Text(values), None) = (batch.cells, batch.validity) {
            return self.evaluate_values(values);
        }
        self.present.clear();
        self.spelled.clear();
        batch.find_present(&mut self.present)?;
        batch.spell(&self.present, &mut self.spelled)?;
        run(self.kernel.as_mut(), self.spelled.padded_values(), &mut self.output)?;
        let rows = batch.rows();
        if self.present.len() < rows {
            if self.is_table {
                spread_offsets(&mut self.output.row_offsets, &self.present, rows);
            } else {
                self.output
                    .columns
                    .iter_mut()
                    .for_each(|column| column.spread(&self.present, rows));
            }
        }
        Ok(&self.output)
    }
}

#[inline(always)]
fn run(kernel: &mut dyn Kernel, values: Values<'_>, output: &mut Output) -> Result<()> {
    output.clear();
    check_size(values)?;
    kernel.evaluate(values, output)?;
    if output.columns.iter().any(|column| column.values().data().len() > MAX_RESULT_BYTES) {
        output.clear();
        return Err(Error::input("the result of one batch is over the limit of 2 GiB"));
    }
    Ok(())
}

#[inline]
fn check_size(values: Values<'_>) -> Result<()> {
    if values.bytes().len() <= MAX_VALUE_BYTES { Ok(()) } else { check_large(values) }
}

#[cold]
fn check_large(values: Values<'_>) -> Result<()> {
    if values.iter().any(|value| value.len() > MAX_VALUE_BYTES) {
        return Err(over_limit("value", MAX_VALUE_BYTES));
    }
    if values.bytes().len() > MAX_BATCH_BYTES {
        return Err(over_limit("batch", MAX_BATCH_BYTES));
    }
    Ok(())
}

pub(super) fn over_limit(what: &str, limit: usize) -> Error {
    Error::input(format!("a {what} is over the limit of {} MiB", limit >> 20))
}
