//! The resident identity card's number (GB 11643): its shape, and what it says about its holder.
//!
//! Everything here takes a value that is already cleaned and width-folded.

mod provinces;

use std::ops::RangeInclusive;

use crate::mask::shape::are_digits;

/// Outside these years, eight digits are no one's birthday.
const YEARS: RangeInclusive<u16> = 1800..=2099;
const WEIGHTS: [u8; 17] = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2];

/// 15 digits, or 17 and then a digit, `X` or `x`. Neither the date nor the check digit is
/// examined. This is part of the stored format of tokens.
#[inline]
pub fn has_shape(value: &[u8]) -> bool {
    match value.len() {
        15 => are_digits(value),
        18 => are_digits(&value[..17]) & matches!(value[17], b'0'..=b'9' | b'X' | b'x'),
        _ => false,
    }
}

/// Whether a value that is no ID may be another document's number, such as a passport's: nothing
/// but ASCII letters, digits, `-` and `()[]`, with at least five digits among them. This is part
/// of the stored format of tokens.
#[inline]
pub fn is_other_document(value: &[u8]) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"-()[]".contains(byte);
    value.iter().all(is_allowed) && value.iter().filter(|byte| byte.is_ascii_digit()).count() >= 5
}

/// Appends the form in which an ID gets its pseudonym, or returns false and appends nothing if
/// the value fails [`has_shape`]. This is a stored format.
///
/// 18 characters stay as they are, but for a last `x`, which becomes `X`. 15 digits get `19`
/// after the sixth and the check digit at the end.
#[inline]
pub fn write_form(value: &[u8], out: &mut Vec<u8>) -> bool {
    Id::read(value).map(|id| out.extend_from_slice(id.as_bytes())).is_some()
}

/// The check digit, `0` to `9` or `X`, that follows these ASCII digits.
#[inline]
pub fn check_digit(digits: &[u8; 17]) -> u8 {
    let terms = digits.iter().zip(WEIGHTS).map(|(digit, weight)| u16::from(digit % 16 * weight));
    b"10X98765432"[usize::from(terms.sum::<u16>() % 11)]
}

/// Whether eight ASCII digits, `yyyymmdd`, are a day of the calendar from 1800 to 2099.
#[inline]
pub fn is_real_date(digits: &[u8; 8]) -> bool {
    let pair = |at: usize| digits[at] % 16 * 10 + digits[at + 1] % 16;
    let year = u16::from(pair(0)) * 100 + u16::from(pair(2));
    let last_day = time::Month::try_from(pair(4)).map_or(0, |month| month.length(year.into()));
    YEARS.contains(&year) && (1..=last_day).contains(&pair(6))
}

/// A value with an ID's shape, as 18 characters in upper case.
#[derive(Clone, Copy)]
pub struct Id([u8; 18]);

impl Id {
    #[inline]
    pub fn read(value: &[u8]) -> Option<Self> {
        if !has_shape(value) {
            return None;
        }
        let mut id = [0; 18];
        if value.len() == 18 {
            id.copy_from_slice(value);
            id[17].make_ascii_uppercase();
        } else {
            id[..6].copy_from_slice(&value[..6]);
            id[6..8].copy_from_slice(b"19");
            id[8..17].copy_from_slice(&value[6..]);
            id[17] = check_digit(id.first_chunk()?);
        }
        Some(Self(id))
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8; 18] {
        &self.0
    }

    /// The province that issued it. A foreigner's card has that code after its leading 9.
    #[inline]
    pub fn province(&self) -> Option<&'static str> {
        let code = &self.0[usize::from(self.0[0] == b'9')..];
        provinces::name(code[0] % 16 * 10 + code[1] % 16)
    }

    /// `yyyymmdd`, if that is a real date.
    #[inline]
    pub fn birthday(&self) -> Option<&[u8; 8]> {
        self.0[6..].first_chunk().filter(|digits| is_real_date(digits))
    }

    #[inline]
    pub fn is_male(&self) -> bool {
        self.0[16] % 2 == 1
    }

    /// Whether it has a province, a real date and the right check digit.
    #[inline]
    pub fn is_valid(&self) -> bool {
        let [digits @ .., check] = &self.0;
        self.province().is_some() && self.birthday().is_some() && check_digit(digits) == *check
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(value: &str) -> Option<String> {
        let mut out = Vec::new();
        write_form(value.as_bytes(), &mut out).then(|| String::from_utf8(out).unwrap())
    }

    #[test]
    fn one_person_has_one_form() {
        assert_eq!(form("130503670401001").unwrap(), "130503196704010016");
        assert_eq!(form("110105491231002").unwrap(), "11010519491231002X");
        assert_eq!(form("11010519491231002x").unwrap(), "11010519491231002X");
        assert_eq!(form("000000000000000000").unwrap(), "000000000000000000");
        for other in ["", "13050367040100X", "1101051949123100X2", "530***********1215"] {
            assert_eq!(form(other), None);
        }
    }

    #[test]
    fn other_documents_need_five_digits() {
        for number in ["E12345678", "A123456(7)", "12345", "h-12[345]"] {
            assert!(is_other_document(number.as_bytes()), "{number}");
        }
        for other in ["无", "N/A", "E1234", "5.30502E+17", "E123 45678", "E12345***"] {
            assert!(!is_other_document(other.as_bytes()), "{other}");
        }
    }

    #[test]
    fn dates_follow_the_calendar() {
        for date in [b"20000229", b"19960229", b"18991231", b"20991231"] {
            assert!(is_real_date(date));
        }
        for other in [b"19000229", b"19900431", b"19901301", b"19900100", b"00000101"] {
            assert!(!is_real_date(other));
        }
    }
}
