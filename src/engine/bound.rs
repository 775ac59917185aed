//! The executor: a kernel with its constants, its buffers, and the rules common to all functions.

use super::batch::{Batch, Cells};
use super::column::{Column, PADDING, Padded};
use super::limits::{
    MAX_BATCH_BYTES, MAX_RESULT_BYTES, MAX_VALUE_BYTES, over_limit, result_budget,
};
use super::losses::Losses;
use super::output::Output;
use super::row::{ROW_ROOM, Row, Shortcut};
use super::scalar::Scalar;
use super::types::Type;
use super::values::Values;
use crate::{Error, Result};

/// A function's logic, with its constants, keys and databases already in place.
pub trait Kernel: Send {
    /// Gets a run of values for each of the function's inputs, all as many, and none NULL. Adds a
    /// row to each of the output's columns for every row of them, or for a table function any
    /// number of rows and one entry in `row_offsets`. Bad data is never an error.
    fn evaluate(&mut self, inputs: &[Values<'_>], output: &mut Output) -> Result<()>;

    /// For a function of one input: writes what [`Self::evaluate`] would give, or declines.
    fn shortcut(&mut self, _row: Row<'_>, _out: &mut [u8; ROW_ROOM]) -> Shortcut {
        Shortcut::Declined
    }
}

/// The types of one input.
#[derive(Clone, Copy, Debug)]
pub struct InputTypes {
    /// As the host has it.
    pub given: Type,
    /// As the kernel reads it: the same, or text.
    pub wanted: Type,
}

/// A call that is ready for batches. One thread uses it at a time.
pub struct Bound {
    kernel: Box<dyn Kernel>,
    is_table: bool,
    types: Vec<InputTypes>,
    output: Output,
    /// The rows at which no input is NULL.
    present: Vec<u32>,
    gathered: Vec<Column>,
    /// A lone value that had to be spelt.
    row_text: Vec<u8>,
    losses: Option<Box<Losses>>,
}

impl Bound {
    /// For a kernel that gives one row of `width` columns for each value of text.
    pub fn scalar(kernel: Box<dyn Kernel>, width: usize) -> Self {
        Self {
            kernel,
            is_table: false,
            types: vec![InputTypes { given: Type::Text, wanted: Type::Text }],
            output: Output::new(width),
            present: Vec::new(),
            gathered: vec![Column::default()],
            row_text: Vec::new(),
            losses: None,
        }
    }

    pub fn table(kernel: Box<dyn Kernel>, width: usize) -> Self {
        Self { is_table: true, ..Self::scalar(kernel, width) }
    }

    /// For a kernel of other inputs than one of text.
    pub(super) fn taking(self, types: Vec<InputTypes>) -> Self {
        Self { gathered: vec![Column::default(); types.len()], types, ..self }
    }

    /// For a function that gives a value for each row of a batch.
    pub fn counting(self, losses: Option<Losses>) -> Self {
        Self { losses: losses.map(Box::new), ..self }
    }

    pub fn is_table(&self) -> bool {
        self.is_table
    }

    #[inline]
    pub fn types(&self) -> &[InputTypes] {
        &self.types
    }

    /// The result of the last evaluation.
    #[inline]
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Evaluates a column for each input. A row is NULL if any of them is. Where the kernel reads
    /// text, a column may have any type.
    #[inline]
    pub fn evaluate(&mut self, columns: &[Batch<'_>]) -> Result<&Output> {
        match (columns, &self.types[..]) {
            ([column @ Batch { cells: Cells::Values(values), validity: None, .. }], [types])
                if column.is(types.wanted) =>
            {
                run(self.kernel.as_mut(), &[*values], &mut self.output)?
            }
            _ => self.gather_and_run(columns)?,
        }
        if let Some(losses) = &self.losses {
            losses.count(&columns[0], self.output.column());
        }
        Ok(&self.output)
    }

    /// Evaluates one column of text that has no NULLs.
    #[inline]
    pub fn evaluate_values(&mut self, values: Values<'_>) -> Result<&Output> {
        // As one member of a JSON document is, where a host calls row by row.
        if let ([types], &[start, end]) = (&self.types[..], values.offsets())
            && types.wanted.is_bytes()
            && (end - start) as usize <= ROW_ROOM
        {
            let row = Row { value: values.get(0), padded: &values.data()[start as usize..] };
            let mut room = [0; ROW_ROOM];
            self.output.restart(MAX_RESULT_BYTES);
            match self.kernel.shortcut(row, &mut room) {
                Shortcut::Wrote(length) => self.output.columns[0].push(&room[..length]),
                Shortcut::Null if self.losses.is_none() => self.output.columns[0].push_null(),
                _ => return self.evaluate(&[Batch::text(values, None)]),
            }
            return Ok(&self.output);
        }
        self.evaluate(&[Batch::text(values, None)])
    }

    /// Evaluates the first `length` bytes of `data`, for a function of one input. Gives the result's
    /// length, or `None` for NULL, and writes it to `out` if it fits.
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
            let InputTypes { given, wanted } = self.types[0];
            let row = match given.is_bytes() || wanted != Type::Text {
                true => Row { value, padded: data },
                false => spelt(Scalar::read(given, value), &mut self.row_text),
            };
            match self.kernel.shortcut(row, room) {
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
        let offsets = [0, length];
        let (kind, cells) = (self.types[0].given, Cells::Values(Values::new(data, &offsets)?));
        Ok(self.evaluate(&[Batch { kind, cells, validity: None }])?.copy_first(out))
    }

    #[inline(never)]
    fn gather_and_run(&mut self, columns: &[Batch<'_>]) -> Result<()> {
        let rows = columns.first().map_or(0, Batch::rows);
        if columns.len() != self.types.len() || columns.iter().any(|other| other.rows() != rows) {
            let count = self.types.len();
            return Err(Error::input(format!(
                "a batch needs {count} columns, of as many rows each"
            )));
        }
        self.present.clear();
        self.present.extend(0..rows as u32);
        columns.iter().try_for_each(|column| column.drop_nulls(&mut self.present))?;
        for ((column, types), gathered) in columns.iter().zip(&self.types).zip(&mut self.gathered) {
            gathered.clear();
            column.gather(&self.present, types.wanted, gathered)?;
        }
        let (kernel, output) = (self.kernel.as_mut(), &mut self.output);
        match &mut self.gathered[..] {
            // A row by itself would feel the two lists.
            [only] => run(kernel, &[only.padded().values()], output)?,
            all => {
                let padded = Vec::from_iter(all.iter_mut().map(Column::padded));
                run(kernel, &Vec::from_iter(padded.iter().map(Padded::values)), output)?;
            }
        }
        if self.present.len() < rows {
            self.output.spread(self.is_table, &self.present, rows);
        }
        Ok(())
    }
}

#[inline(never)]
fn spelt<'a>(value: Scalar<'_>, text: &'a mut Vec<u8>) -> Row<'a> {
    text.clear();
    value.spell(text);
    let length = text.len();
    text.extend_from_slice(&[0; PADDING]);
    Row { value: &text[..length], padded: text }
}

#[inline(always)]
fn run(kernel: &mut dyn Kernel, inputs: &[Values<'_>], output: &mut Output) -> Result<()> {
    let bytes = inputs.iter().map(|values| values.bytes().len()).sum();
    output.restart(result_budget(inputs[0].len(), bytes));
    if bytes > MAX_VALUE_BYTES {
        inputs.iter().try_for_each(check_large)?;
    }
    kernel
        .evaluate(inputs, output)
        .and_then(|()| output.columns.iter().try_for_each(Column::check))
        .inspect_err(|_| output.restart(0))
}

#[cold]
fn check_large(values: &Values<'_>) -> Result<()> {
    if values.iter().any(|value| value.len() > MAX_VALUE_BYTES) {
        return Err(over_limit("value", MAX_VALUE_BYTES));
    }
    if values.bytes().len() > MAX_BATCH_BYTES {
        return Err(over_limit("batch", MAX_BATCH_BYTES));
    }
    Ok(())
}
