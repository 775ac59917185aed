//! Masks: stars in place of what identifies a person.
//!
//! Each [`Mask`] has a general path, which is its definition, and a quick one for the usual
//! spellings, which works on a few SIMD comparisons. Property tests hold the two together.

mod address;
mod by_position;
mod divisions;
mod email;
mod find;
mod ip;
mod kind;
mod numbers;
mod plate;
pub mod shape;
#[cfg(test)]
mod tests;
mod window;

use fearless_simd::Simd;

pub use address::Address;
pub use by_position::{Cut, Keep, Name, Replace};
pub use email::Email;
pub use find::Finder;
pub use ip::Ip;
pub use kind::{Classifier, Kind};
pub use numbers::{BankCard, IdCard, Phone};
pub use plate::Plate;
use window::Window;

use crate::value::{Digits, clean_text};

const STAR: u8 = b'*';

pub trait Mask: Send + 'static {
    /// Appends the mask of a cleaned value that is not empty. Gives `None`, with nothing appended,
    /// for a value of another kind, which is then starred whole.
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()>;

    /// Appends what [`write_generally`] would, or gives `None` with nothing appended. The value is
    /// as it came, so this must see for itself that it is UTF-8 and needs no cleaning.
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Vec<u8>) -> Option<()>;
}

/// Appends the mask of the first `length` bytes of `ahead`. What follows them may be anything:
/// it only lets whole vectors be read.
#[inline(always)]
pub fn write<S: Simd>(
    simd: S,
    mask: &mut impl Mask,
    ahead: &[u8],
    length: usize,
    out: &mut Vec<u8>,
) {
    let padded;
    let bytes = match ahead.first_chunk() {
        Some(bytes) => bytes,
        None => {
            padded = window::pad(ahead);
            &padded
        }
    };
    if mask.quick(Window::new(simd, bytes, length), out).is_none() {
        write_generally(mask, &ahead[..length], out);
    }
}

#[cold]
#[inline(never)]
fn write_generally(mask: &mut impl Mask, value: &[u8], out: &mut Vec<u8>) {
    let text = simdutf8::basic::from_utf8(value)
        .map_or_else(|_| String::from_utf8_lossy(value), Into::into);
    match clean_text(&text, &mut Digits::default()) {
        "" => out.extend_from_slice(value),
        cleaned => mask.general(cleaned, out).unwrap_or_else(|| star(cleaned, out)),
    }
}

/// Appends a star for each character.
fn star(text: &str, out: &mut Vec<u8>) {
    out.resize(out.len() + text.chars().count(), STAR);
}

/// The first `count` characters, or all there are, and the rest.
fn split_first(text: &str, count: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(count).map_or(text.len(), |(at, _)| at))
}

/// The rest, and the last `count` characters or all there are.
fn split_last(text: &str, count: usize) -> (&str, &str) {
    text.split_at(text.char_indices().rev().take(count).last().map_or(text.len(), |(at, _)| at))
}
