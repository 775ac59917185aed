//! Phone numbers.

use std::ops::{Range, RangeInclusive};

use super::chars::{are_digits, narrowed};
use super::number::{LAST_DIGITS, Number};

/// How many digits a phone number has, its country code included.
pub const DIGITS: RangeInclusive<usize> = 7..=15;
pub const MOBILE_DIGITS: usize = 11;

/// The number, if the value has as many digits as a phone's, and only separators and a `+` besides.
#[inline]
pub fn read(value: &[u8]) -> Option<Number> {
    Number::read(value).filter(|number| !number.has_x && DIGITS.contains(&number.digits().len()))
}

/// A mainland mobile number and nothing else: `1`, one of `3` to `9`, and nine more ASCII digits.
#[inline(always)]
pub fn is_mobile(value: &[u8]) -> bool {
    value.len() == MOBILE_DIGITS && (value[0] == b'1') & (value[1] >= b'3') & are_digits(value)
}

/// How many digits stand before a mobile number, if these are one: China's code, the `0` of a trunk
/// call, or none.
#[inline(always)]
pub fn before_mobile(digits: &[u8]) -> Option<usize> {
    let (prefix, mobile) = digits.split_last_chunk::<MOBILE_DIGITS>()?;
    (matches!(prefix, b"" | b"0" | b"86" | b"0086") && is_mobile(mobile)).then_some(prefix.len())
}

/// The Chinese numerals that numbers are spelt out in: the everyday ones, those of cheques, and two
/// that are spoken.
#[rustfmt::skip]
pub const NUMERALS: [char; 22] = [
    '〇', '一', '二', '三', '四', '五', '六', '七', '八', '九',
    '零', '壹', '贰', '叁', '肆', '伍', '陆', '柒', '捌', '玖',
    '幺', '两',
];

/// The ASCII digit for one of [`NUMERALS`].
pub fn numeral(character: char) -> Option<char> {
    let index = NUMERALS.iter().position(|&numeral| numeral == character)?;
    Some(char::from(b"0123456789012345678912"[index]))
}

/// How many of a number's first digits are China's country code, `86` or `0086`. They are only
/// that if a whole number follows.
#[inline]
pub fn country_code(digits: &[u8]) -> usize {
    match digits {
        [b'8', b'6', rest @ ..] | [b'0', b'0', b'8', b'6', rest @ ..]
            if rest.len() >= *DIGITS.start() =>
        {
            digits.len() - rest.len()
        }
        _ => 0,
    }
}

/// Which of `count` digits tell one subscriber from another, if the first `code` are the country's.
#[inline(always)]
pub fn personal_digits(code: usize, count: usize) -> Range<usize> {
    const FEWEST: usize = 4;
    let others = count - code - FEWEST;
    code + others.saturating_sub(LAST_DIGITS).min(3)..count - others.min(LAST_DIGITS)
}

/// An area code that is set apart, and 7 or 8 digits. Without the gap it could be any number.
pub fn is_landline(value: &[u8]) -> bool {
    let mut layout = [0; 16];
    let mut bytes = narrowed(value).map(|(byte, _)| byte);
    let length = layout.iter_mut().zip(&mut bytes).map(|(slot, byte)| *slot = byte).count();
    let layout = &layout[..length];
    let after_code = match layout.strip_prefix(b"(").unwrap_or(layout) {
        [b'0', b'1', b'0', rest @ ..]
        | [b'0', b'2', b'0'..=b'9', rest @ ..]
        | [b'0', b'3'..=b'9', b'0'..=b'9', b'0'..=b'9', rest @ ..] => rest,
        _ => return false,
    };
    let ([b')', b' ', local @ ..] | [b'-' | b' ' | b')', local @ ..]) = after_code else {
        return false;
    };
    matches!(local.len(), 7 | 8) && local[0] >= b'2' && local.iter().all(u8::is_ascii_digit)
}

/// Appends the form in which a phone number gets its pseudonym, or returns false and appends
/// nothing if the value is none. This is a stored format.
///
/// A phone number is 7 to 15 digits, any [separators](super::chars::is_separator), and at most one `+`,
/// which stands before the first digit. Its form is its digits. If those are `86`, `0086` or `0`
/// and then a [mobile number](is_mobile), it is the mobile number alone.
#[inline]
pub fn write_form(value: &[u8], out: &mut Vec<u8>) -> bool {
    if is_mobile(value) {
        out.extend_from_slice(value);
        return true;
    }
    let Some(number) = read(value) else { return false };
    let digits = number.digits();
    let national = digits.get(country_code(digits).max(usize::from(digits[0] == b'0'))..);
    out.extend_from_slice(national.filter(|rest| is_mobile(rest)).unwrap_or(digits));
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(value: &str) -> Option<String> {
        crate::testing::written(write_form, value)
    }

    #[test]
    fn one_mobile_number_has_one_form() {
        for spelling in [
            "13428282152",
            "+86 134-2828-2152",
            "(+86)134.2828.2152",
            "0086 [134] 2828 2152",
            "8613428282152",
            "013428282152",
            "134\u{A0}2828\u{2011}21\u{3000}52",
        ] {
            assert_eq!(form(spelling).unwrap(), "13428282152", "{spelling}");
        }
    }

    #[test]
    fn other_numbers_keep_all_their_digits() {
        assert_eq!(form("021-62345678").unwrap(), "02162345678");
        assert_eq!(form("+86 21 6234 5678").unwrap(), "862162345678");
        assert_eq!(form("8612428282152").unwrap(), "8612428282152");
        assert_eq!(form("86013428282152").unwrap(), "86013428282152");
    }

    #[test]
    fn anything_else_has_none() {
        for other in
            ["123456", "1234567890123456", "134****2152", "86+1342828", "++1342828", "1342828x"]
        {
            assert_eq!(form(other), None, "{other}");
        }
    }
}
