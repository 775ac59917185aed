//! Turns plain logic into kernels, so that the loop, cleaning and blanks are written once.

use crate::Result;
use crate::engine::{Column, Kernel, Output, ROW_ROOM, Row, Shortcut, Type, Values};
use crate::ff1::Direction;
use crate::key::Key;

/// What a registry entry's `bind` returns.
pub type Binding = Result<Box<dyn Kernel>>;

/// A one-to-one function of one value and a key. Its way back is no entry of the registry, so
/// nothing that finds functions by name can reach it.
pub struct Reversible {
    pub name: &'static str,
    /// Given the type of its input. Going back, it gives NULL for what it cannot have written.
    pub kernel: fn(Direction, &Key, Type) -> Binding,
}

/// For logic that gets a run of values for each input, and pushes a result for each row.
pub fn columns(evaluate: impl FnMut(&[Values<'_>], &mut Column) + Send + 'static) -> Binding {
    Ok(Box::new(Columns(evaluate)))
}

/// The same for a function of one input.
pub fn batch(mut evaluate: impl FnMut(Values<'_>, &mut Column) + Send + 'static) -> Binding {
    columns(move |inputs, column| evaluate(inputs[0], column))
}

struct Columns<F>(F);

impl<F: FnMut(&[Values<'_>], &mut Column) + Send> Kernel for Columns<F> {
    fn evaluate(&mut self, inputs: &[Values<'_>], output: &mut Output) -> Result<()> {
        (self.0)(inputs, &mut output.columns[0]);
        Ok(())
    }
}

struct BatchOrRow<T, F, G>(T, F, G);

impl<T: Send, F, G> Kernel for BatchOrRow<T, F, G>
where
    F: Fn(&mut T, Values<'_>, &mut Column) + Send,
    G: Fn(&mut T, Row<'_>, &mut [u8; ROW_ROOM]) -> Shortcut + Send,
{
    fn evaluate(&mut self, inputs: &[Values<'_>], output: &mut Output) -> Result<()> {
        (self.1)(&mut self.0, inputs[0], &mut output.columns[0]);
        Ok(())
    }

    fn shortcut(&mut self, row: Row<'_>, out: &mut [u8; ROW_ROOM]) -> Shortcut {
        (self.2)(&mut self.0, row, out)
    }
}

/// Like [`batch`], for logic so cheap that a lone row should skip the batch's upkeep.
pub fn batch_or_row<T: Send + 'static>(
    logic: T,
    batch: impl Fn(&mut T, Values<'_>, &mut Column) + Send + 'static,
    row: impl Fn(&mut T, Row<'_>, &mut [u8; ROW_ROOM]) -> Shortcut + Send + 'static,
) -> Binding {
    Ok(Box::new(BatchOrRow(logic, batch, row)))
}

/// For logic that takes one value at a time. It appends the result, or returns false for NULL.
pub fn each(write: impl Fn(&[u8], &mut Vec<u8>) -> bool + Send + 'static) -> Binding {
    batch_or_row(
        (write, Vec::new()),
        |(write, _), values, column| {
            values.iter().for_each(|value| column.push_with(|out| write(value, out)));
        },
        |(write, result), row, out| {
            result.clear();
            if row.value.len() > ROW_ROOM {
                return Shortcut::Declined;
            }
            Shortcut::copy(write(row.value, result).then_some(result), out)
        },
    )
}

/// For a function that takes no value.
pub fn constant(result: String) -> Binding {
    batch(move |values, column| values.iter().for_each(|_| column.push(result.as_bytes())))
}
