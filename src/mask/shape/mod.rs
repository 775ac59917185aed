//! What counts as a phone number, a bank card or an email address, each said once. Masks, finding
//! and pseudonyms all rest on these; an ID's shape is in [`crate::idcard`].

pub mod card;
pub mod email;
pub mod phone;

/// The most digits that any of the shapes has.
pub const MAX_DIGITS: usize = 19;

/// Zero if all eight bytes are ASCII digits. Otherwise its lowest bit lies in the first that is not.
#[inline(always)]
pub fn non_digits(word: &[u8; 8]) -> u64 {
    const EACH: u64 = u64::MAX / 0xFF;
    // A byte is a digit if, with `0` taken out, it is under 10. Only a byte that is none can carry.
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
        [0xEF, 0xBC, last @ 0x81..=0xBF, ..] => Some((last - 0x60, 3)),
        [0xEF, 0xBD, last @ 0x80..=0x9E, ..] => Some((last - 0x20, 3)),
        [0xE3, 0x80, 0x80, ..] => Some((b' ', 3)),
        [0xC2, 0xA0, ..] => Some((b' ', 2)),
        [0xE2, 0x80, 0x90 | 0x91, ..] => Some((b'-', 3)),
        _ => None,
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

/// The digits of a value that holds nothing but digits and separators, perhaps with one `+`
/// before its first digit or one `X` after its last.
#[derive(Clone, Copy, Default)]
pub struct Number {
    digits: [u8; MAX_DIGITS],
    count: usize,
    has_plus: bool,
    has_x: bool,
}

impl Number {
    #[inline]
    pub fn read(value: &[u8]) -> Option<Self> {
        let mut number = Self::default();
        for (byte, _) in narrowed(value) {
            match byte {
                b'0'..=b'9' | b'X' | b'x' if !number.has_x => {
                    *number.digits.get_mut(number.count)? = byte;
                    number.count += 1;
                    number.has_x = byte > b'9';
                }
                b'+' if number.count == 0 && !number.has_plus => number.has_plus = true,
                _ if is_separator(byte) => {}
                _ => return None,
            }
        }
        Some(number)
    }

    /// In ASCII, with the `X` if there is one.
    #[inline]
    pub fn digits(&self) -> &[u8] {
        &self.digits[..self.count]
    }

    #[inline]
    pub fn is_phone(&self) -> bool {
        !self.has_x && phone::DIGITS.contains(&self.count)
    }

    #[inline]
    pub fn is_card(&self) -> bool {
        !self.has_x && !self.has_plus && card::DIGITS.contains(&self.count)
    }

    #[inline]
    pub fn is_id(&self) -> bool {
        !self.has_plus && crate::idcard::has_shape(self.digits())
    }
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
