//! The numbers of devices.

use super::card::passes_luhn;

/// Whether these ASCII digits are an IMEI: 15 of them, from a body that allots them, with Luhn's
/// check digit.
#[inline]
pub fn is_imei(digits: &[u8]) -> bool {
    digits.len() == 15
        && matches!(&digits[..2], b"86" | b"35" | b"01" | b"99" | b"49")
        && passes_luhn(digits)
}
