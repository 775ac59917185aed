//! The characters that shapes are made of, in either width.

use crate::value::full_width_twin;

/// Zero if all eight bytes are ASCII digits. Otherwise its lowest bit lies in the first that is not.
///
/// ```text
///                 '7'  ':'  'a'
/// ^ 0x30          07   0A   51    a digit gives its worth
/// + 0x76          7D   80   C7    10 and over reach the top bit
/// ```
#[inline(always)]
pub fn non_digits(word: &[u8; 8]) -> u64 {
    const EACH: u64 = u64::MAX / 0xFF;
    // Only a byte that is no digit can carry into the next.
    let values = u64::from_le_bytes(*word) ^ (EACH * 0x30);
    (values | values.wrapping_add(EACH * 0x76)) & (EACH * 0x80)
}

/// Whether every byte is an ASCII digit.
#[inline(always)]
pub fn are_digits(bytes: &[u8]) -> bool {
    let Some(last) = bytes.last_chunk() else { return bytes.iter().all(u8::is_ascii_digit) };
    bytes.as_chunks().0.iter().fold(non_digits(last), |all, word| all | non_digits(word)) == 0
}

/// The ASCII twin of the character that `bytes` start with, and that character's length, if it is
/// a full-width form, a space (U+00A0, U+3000) or a hyphen (U+2010, U+2011) outside ASCII.
#[inline(always)]
pub fn twin(bytes: &[u8]) -> Option<(u8, usize)> {
    match *bytes {
        [0xE3, 0x80, 0x80, ..] => Some((b' ', 3)),
        [0xC2, 0xA0, ..] => Some((b' ', 2)),
        [0xE2, 0x80, 0x90 | 0x91, ..] => Some((b'-', 3)),
        _ => full_width_twin(bytes).map(|twin| (twin, 3)),
    }
}

/// Each byte of a value, or the [`twin`] of a character that has one, with its bytes as typed.
#[inline]
pub fn narrowed(mut rest: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let (narrow, width) = match *rest.first()? {
            ascii @ ..0x80 => (ascii, 1),
            other => twin(rest).unwrap_or((other, 1)),
        };
        Some((narrow, rest.split_off(..width)?))
    })
}

/// What may stand between the digits of a number: a space, `-`, `.` or one of `()[]`. Ask it of
/// [`narrowed`] bytes, so that the spaces and hyphens outside ASCII count too. This is part of the
/// stored format of pseudonyms.
#[inline(always)]
pub fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'-' | b'.' | b'(' | b')' | b'[' | b']')
}

/// How far after U+4000 the character that `bytes` start with is, if it is Chinese, to U+9FFF.
#[inline(always)]
pub const fn han(bytes: &[u8]) -> Option<usize> {
    let [first @ 0xE4..=0xE9, second @ 0x80..=0xBF, third @ 0x80..=0xBF, ..] = *bytes else {
        return None;
    };
    Some((first as usize - 0xE4) << 12 | (second as usize & 0x3F) << 6 | third as usize & 0x3F)
}

/// The first `count` characters, or all there are, and the rest.
#[inline]
pub fn split_first(text: &str, count: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(count).map_or(text.len(), |(at, _)| at))
}

/// The rest, and the last `count` characters or all there are.
#[inline]
pub fn split_last(text: &str, count: usize) -> (&str, &str) {
    text.split_at(text.char_indices().rev().take(count).last().map_or(text.len(), |(at, _)| at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::fold_char;

    #[test]
    fn any_byte_but_a_digit_is_noticed_anywhere() {
        for length in 1..=20 {
            for (at, byte) in (0..length).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
                let mut bytes = vec![b'9'; length];
                bytes[at] = byte;
                assert_eq!(are_digits(&bytes), byte.is_ascii_digit());
            }
        }
    }

    #[test]
    fn twins_are_the_folded_forms_and_four_separators() {
        for character in '\u{80}'..='\u{FFFF}' {
            let expected = match character {
                '\u{A0}' | '\u{3000}' => ' ',
                '\u{2010}' | '\u{2011}' => '-',
                other => fold_char(other),
            };
            assert_eq!(
                twin(character.to_string().as_bytes()),
                expected.is_ascii().then(|| (expected as u8, character.len_utf8()))
            );
        }
    }
}
