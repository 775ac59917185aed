//! Drops what cannot be seen from a value's ends, and reads `1.3428282152E10` as its digits.
//! Otherwise a mask would star the padding and leave the number in clear.

use std::ops::{Range, RangeInclusive};

const WHOLE_NUMBER_DIGITS: RangeInclusive<usize> = 11..=15;

/// Room for the digits of a number that was spelt with an exponent.
pub type Digits = [u8; *WHOLE_NUMBER_DIGITS.end()];

/// The cleaned value. It is empty if the value is blank.
#[inline(always)]
pub fn clean<'a>(value: &'a [u8], digits: &'a mut Digits) -> &'a [u8] {
    if is_plainly_clean(value) { value } else { clean_slowly(value, digits) }
}

/// [`clean`], for text.
#[inline(always)]
pub fn clean_text<'a>(value: &'a str, digits: &'a mut Digits) -> &'a str {
    if is_plainly_clean(value.as_bytes()) { value } else { clean_text_slowly(value, digits) }
}

/// Tells from a few bytes that there is nothing to do, as for nearly every value.
#[inline(always)]
pub fn is_plainly_clean(value: &[u8]) -> bool {
    // Printable ASCII, or the first byte of U+4000 to U+EFFF, where Chinese lies.
    let is_visible = |byte: u8| matches!(byte, b'!'..=b'~' | 0xE4..=0xEE);
    let &[first, second, .., last] = value else {
        return !value.is_empty() && value.iter().all(u8::is_ascii_graphic);
    };
    let ends_visibly =
        last.is_ascii_graphic() || (last >= 0x80 && matches!(value[value.len() - 3], 0xE4..=0xEE));
    let may_be_spelt_number = first.is_ascii_digit()
        && match last {
            b'0' => second == b'.' || value.iter().skip(11).take(5).any(|&byte| byte == b'.'),
            _ => second == b'.' && value[value.len() - 2] == b'1',
        };
    is_visible(first) && ends_visibly && !may_be_spelt_number
}

#[inline(never)]
fn clean_slowly<'a>(value: &'a [u8], digits: &'a mut Digits) -> &'a [u8] {
    let visible = &value[visible_range(value)];
    whole_number(visible, digits).unwrap_or(visible)
}

#[inline(never)]
fn clean_text_slowly<'a>(value: &'a str, digits: &'a mut Digits) -> &'a str {
    let visible = value.trim_matches(is_invisible);
    let number = whole_number(visible.as_bytes(), digits);
    number.and_then(|digits| str::from_utf8(digits).ok()).unwrap_or(visible)
}

/// The value without what cannot be seen at its ends, and otherwise as it is.
#[inline(always)]
pub fn trim(value: &[u8]) -> &[u8] {
    if is_plainly_clean(value) { value } else { &value[visible_range(value)] }
}

/// Bytes that are not UTF-8 count as visible.
fn visible_range(value: &[u8]) -> Range<usize> {
    let head = value.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let start = head.len() - head.trim_start_matches(is_invisible).len();
    let last = value[start..].utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty());
    let tail = last.map_or("", |chunk| chunk.valid());
    start..value.len() - (tail.len() - tail.trim_end_matches(is_invisible).len())
}

fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}')
}

/// The digits of a whole number in a DECIMAL's spelling (`13428282152.00`) or a DOUBLE's.
fn whole_number<'a>(value: &'a [u8], digits: &'a mut Digits) -> Option<&'a [u8]> {
    let (whole, rest) = split_digits(value);
    let (fraction, exponent) = split_digits(rest.strip_prefix(b".")?);
    if *whole.first()? == b'0' || fraction.is_empty() {
        return None;
    }
    let are_zeros = |digits: &[u8]| digits.iter().all(|&digit| digit == b'0');
    let (places, is_java_spelling) = match exponent {
        [] => {
            let fits = WHOLE_NUMBER_DIGITS.contains(&whole.len()) && are_zeros(fraction);
            return fits.then_some(whole);
        }
        [b'E', b'1', units @ b'0'..=b'4'] => (10 + usize::from(units - b'0'), true),
        [b'e', b'1', units @ b'0'..=b'4'] | [b'E' | b'e', b'+', b'1', units @ b'0'..=b'4'] => {
            (10 + usize::from(units - b'0'), false)
        }
        _ => return None,
    };
    let (kept, beyond) = fraction.split_at(places.min(fraction.len()));
    // Java leaves out only zeros. A spreadsheet's `1.34283E+10` has lost digits, and padding it
    // would make strangers join.
    if whole.len() != 1 || !are_zeros(beyond) || (kept.len() < places && !is_java_spelling) {
        return None;
    }
    digits.fill(b'0');
    digits[0] = whole[0];
    digits[1..=kept.len()].copy_from_slice(kept);
    Some(&digits[..=places])
}

fn split_digits(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cleaned(value: &str) -> String {
        clean_text(value, &mut Digits::default()).to_owned()
    }

    #[test]
    fn drops_what_cannot_be_seen_from_the_ends_only() {
        assert_eq!(cleaned("\u{FEFF}\u{3000} 张 三\u{200B}\r\n\0\u{85}\u{A0}"), "张 三");
        assert_eq!(cleaned(" \t\u{2060}"), "");
        assert_eq!(clean(b" \xFF a \xC2 ", &mut Digits::default()), b"\xFF a \xC2");
    }

    #[test]
    fn reads_whole_numbers_of_11_to_15_digits() {
        for (spelt, digits) in [
            ("1.3428282152E10", "13428282152"),
            ("1.38E10", "13800000000"),
            ("1.3428282152e+10", "13428282152"),
            (" 13428282152.00 ", "13428282152"),
            ("1.30503670401001E14", "130503670401001"),
            ("130503670401001.0", "130503670401001"),
        ] {
            assert_eq!(cleaned(spelt), digits);
        }
        for other in [
            "1.34283E+10",
            "5.30502E17",
            "1.342828215E9",
            "1.34282821525E10",
            "13428282152.50",
            "13428282152.",
            "1342828215.0",
            "1305036704010011.0",
            "03428282152.0",
        ] {
            assert_eq!(cleaned(other), other);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(4000))]

        #[test]
        fn the_shortcut_changes_nothing(
            value in "[ a1.0张\u{3000}\u{FEFF}\u{85}\u{200B}é😀]{0,5}|[1-9]\\.[0-9]{1,15}[Ee]\\+?1[0-9]|[0-9]{9,17}\\.0{1,3}"
        ) {
            let expected = clean_text_slowly(&value, &mut Digits::default()).to_owned();
            prop_assert_eq!(&cleaned(&value), &expected);
            prop_assert_eq!(clean(value.as_bytes(), &mut Digits::default()).to_vec(), expected.as_bytes());
        }
    }
}
