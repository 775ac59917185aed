//! Turns plain logic into kernels, so that the loop, cleaning and blanks are written once.

use crate::Result;
use crate::engine::{Column, Kernel, Output, ROW_ROOM, Row, Shortcut, Values};
use crate::value::{Digits, clean_text};

/// What a registry entry's `bind` returns.
pub type Binding = Result<Box<dyn Kernel>>;

/// For logic that works across a batch, and pushes a row for each value.
pub fn batch(evaluate: impl FnMut(Values<'_>, &mut Column) + Send + 'static) -> Binding {
    batch_or_row(
        evaluate,
        |evaluate, values, column| evaluate(values, column),
        |_, _, _| Shortcut::Declined,
    )
}

struct Closures<T, F, G>(T, F, G);

impl<T: Send, F, G> Kernel for Closures<T, F, G>
where
    F: Fn(&mut T, Values<'_>, &mut Column) + Send,
    G: Fn(&mut T, Row<'_>, &mut [u8; ROW_ROOM]) -> Shortcut + Send,
{
    fn evaluate(&mut self, values: Values<'_>, output: &mut Output) -> Result<()> {
        (self.1)(&mut self.0, values, &mut output.columns[0]);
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
    Ok(Box::new(Closures(logic, batch, row)))
}

/// For logic that reads each value cleaned. It appends the result, or returns false for NULL.
pub fn each_cleaned(mut write: impl FnMut(&str, &mut Vec<u8>) -> bool + Send + 'static) -> Binding {
    batch(move |values, column| {
        values.for_each_text(|value| {
            column.push_with(|out| write(clean_text(value, &mut Digits::default()), out));
        });
    })
}

/// For a function that takes no value.
pub fn constant(result: String) -> Binding {
    batch(move |values, column| values.iter().for_each(|_| column.push(result.as_bytes())))
}
