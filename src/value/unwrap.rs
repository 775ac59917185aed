//! Takes off what spreadsheets, exports and chat programs put around a value, or hide in it.
//!
//! This is a second try, only for a value that would get no token as it stands, so no stored token
//! depends on skipping it. The lists are part of the stored format.

use super::clean::{Digits, clean};

/// An opening and its closing. The first that fits is taken off.
const WRAPPINGS: [(&str, &str); 13] = [
    ("=\"", "\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
    ("＇", "＇"),
    ("'", ""),
    ("`", ""),
    ("‘", ""),
    ("’", ""),
    ("＇", ""),
    ("｀", ""),
];
/// A formula that was quoted for CSV, `"=""…"""`, has three.
const MOST_WRAPPINGS: usize = 4;

/// Rules out at a glance the usual values that get no token, such as `无` and `N/A`.
#[inline(always)]
pub fn may_be_wrapped(cleaned: &[u8]) -> bool {
    matches!(cleaned.first(), Some(b'=' | b'"' | b'\'' | b'`'))
        || cleaned.iter().any(|byte| matches!(byte, 0xC2..=0xE3 | 0xEF..))
}

/// Offers `accept` the value without its unprinted characters, and then with one wrapping less
/// each time, until it returns true. Each offer is cleaned, and none is blank.
#[cold]
pub fn try_unwrapped(value: &[u8], mut accept: impl FnMut(&[u8]) -> bool) -> bool {
    let mut rest = Vec::with_capacity(value.len());
    for chunk in value.utf8_chunks() {
        chunk.valid().split(is_unprinted).for_each(|part| rest.extend_from_slice(part.as_bytes()));
        rest.extend_from_slice(chunk.invalid());
    }
    for _ in 0..=MOST_WRAPPINGS {
        let mut digits = Digits::default();
        let cleaned = clean(&rest, &mut digits);
        if !cleaned.is_empty() && accept(cleaned) {
            return true;
        }
        let Some(inner) = inside_wrapping(cleaned) else { break };
        rest = inner.to_vec();
    }
    false
}

pub fn inside_wrapping(value: &[u8]) -> Option<&[u8]> {
    WRAPPINGS.iter().find_map(|(opening, closing)| {
        value.strip_prefix(opening.as_bytes())?.strip_suffix(closing.as_bytes())
    })
}

/// Unicode's `Default_Ignorable_Code_Point`, and the keycap that makes a digit an emoji.
fn is_unprinted(character: char) -> bool {
    matches!(
        u32::from(character),
        0xAD | 0x34F
            | 0x61C
            | 0x115F..=0x1160
            | 0x17B4..=0x17B5
            | 0x180B..=0x180F
            | 0x200B..=0x200F
            | 0x202A..=0x202E
            | 0x2060..=0x206F
            | 0x20E3
            | 0x3164
            | 0xFE00..=0xFE0F
            | 0xFEFF
            | 0xFFA0
            | 0xFFF0..=0xFFF8
            | 0x1BCA0..=0x1BCA3
            | 0x1D173..=0x1D17A
            | 0xE0000..=0xE0FFF
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offers(value: &str) -> Vec<String> {
        let mut offers = Vec::new();
        try_unwrapped(value.as_bytes(), |offer| {
            offers.push(String::from_utf8(offer.to_vec()).unwrap());
            false
        });
        offers
    }

    #[test]
    fn wrappings_come_off_one_at_a_time() {
        assert_eq!(offers("\u{2066}=\"\t'1\u{AD}2\"\u{2069}"), ["=\"\t'12\"", "'12", "12"]);
        assert_eq!(offers("'1.38E10"), ["'1.38E10", "13800000000"]);
        assert_eq!(offers("=\"\""), ["=\"\""]);
        assert_eq!(offers(&"'".repeat(1000)).len(), 1 + MOST_WRAPPINGS);
    }

    #[test]
    fn the_glance_misses_nothing_that_would_come_off() {
        for (opening, closing) in WRAPPINGS {
            assert!(may_be_wrapped(format!("{opening}1{closing}").as_bytes()));
        }
        for character in ('\0'..=char::MAX).filter(|&character| is_unprinted(character)) {
            assert!(may_be_wrapped(format!("1{character}2").as_bytes()));
        }
    }
}
