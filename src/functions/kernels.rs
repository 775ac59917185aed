//! Turns plain logic into kernels, so that the loop, cleaning and blanks are written once.

use crate::Result;
use crate::engine::{Column, Kernel, Output, Values};
use crate::value::{Digits, clean_text};

/// What a registry entry's `bind` returns.
pub type Binding = Result<Box<dyn Kernel>>;

struct WholeBatch<F>(F);

impl<F: FnMut(Values<'_>, &mut Column) + Send> Kernel for WholeBatch<F> {
    fn evaluate(&mut self, values: Values<'_>, output: &mut Output) -> Result<()> {
        (self.0)(values, &mut output.columns[0]);
        Ok(())
    }
}

/// For logic that works across a batch, and pushes a row for each value.
pub fn batch(evaluate: impl FnMut(Values<'_>, &mut Column) + Send + 'static) -> Binding {
    Ok(Box::new(WholeBatch(evaluate)))
}

/// For logic that reads each value as it is. It appends the result, or returns false for NULL.
pub fn each_text(mut write: impl FnMut(&str, &mut Vec<u8>) -> bool + Send + 'static) -> Binding {
    batch(move |values, column| {
        values.for_each_text(|value| column.push_with(|out| write(value, out)));
    })
}

/// Like [`each_text`], on the cleaned value.
pub fn each_cleaned(mut write: impl FnMut(&str, &mut Vec<u8>) -> bool + Send + 'static) -> Binding {
    each_text(move |value, out| write(clean_text(value, &mut Digits::default()), out))
}

/// For a function that takes no value.
pub fn constant(result: String) -> Binding {
    batch(move |values, column| values.iter().for_each(|_| column.push(result.as_bytes())))
}
