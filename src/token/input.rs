//! What a keyed function is given of each value.

use crate::engine::{Column, Values};
use crate::value::{Digits, clean, fold, may_be_wrapped, trim, try_unwrapped};

/// Adds a row for each value. `write` gets it cleaned and folded, or else unwrapped too. It
/// returns false, having done nothing, for one that it does not take. That gives NULL. A blank
/// value comes back unchanged.
#[inline(always)]
pub fn for_each_key_input(
    values: Values<'_>,
    column: &mut Column,
    spare: &mut Vec<u8>,
    mut write: impl FnMut(&[u8], &mut Vec<u8>) -> bool,
) {
    let is_ascii = values.bytes().is_ascii();
    for value in values.iter() {
        match clean(value, &mut Digits::default()) {
            [] => column.push(value),
            cleaned => {
                column.push_with(
                    #[inline(always)]
                    |out| {
                        write(if is_ascii { cleaned } else { fold(cleaned, spare) }, out)
                            || (may_be_wrapped(cleaned)
                                && try_unwrapped(cleaned, |bare| write(fold(bare, spare), out)))
                    },
                );
            }
        }
    }
}

/// The same for tokens that are to be reversed. They are only trimmed: `98765432101.00` is another
/// value's token than `98765432101`.
#[inline(always)]
pub fn for_each_token(
    tokens: Values<'_>,
    column: &mut Column,
    mut write: impl FnMut(&[u8], &mut Vec<u8>) -> bool,
) {
    for token in tokens.iter() {
        match trim(token) {
            [] => column.push(token),
            trimmed => column.push_with(|out| write(trimmed, out)),
        }
    }
}
