//! What one escape spells, in the ways of URLs, JSON, C, HTML and syslog.

use crate::shape::Kind;
use crate::shape::number::MAX_DIGITS;

/// As long as `\U0001F600` and `&#1114111;`.
pub const LONGEST: usize = 10;

#[derive(Clone, Copy)]
pub enum Spelt {
    /// Perhaps one of several that make a character.
    Byte(u8),
    /// A character, or half of a surrogate pair.
    Code(u32),
}

#[inline(always)]
pub fn is_opener(byte: u8) -> bool {
    matches!(byte, b'\\' | b'%' | b'&' | b'#')
}

/// What the escape that `text` starts with spells, and how long it is.
#[inline(always)]
pub fn read(text: &[u8]) -> Option<(Spelt, usize)> {
    let byte = |from: usize, end: usize, radix| {
        Some((Spelt::Byte(number(text.get(from..end)?, radix)? as u8), end))
    };
    let code =
        |from: usize, end: usize| Some((Spelt::Code(number(text.get(from..end)?, 16)?), end));
    let enclosed = |from: usize, closer: u8, radix| {
        let end = text.iter().take(LONGEST).position(|&byte| byte == closer)?;
        Some((Spelt::Code(number(text.get(from..end)?, radix)?), end + 1))
    };
    match *text {
        [b'\\', b'u', b'{', ..] => enclosed(3, b'}', 16),
        [b'\\' | b'%', b'u', ..] => code(2, 6),
        [b'%', ..] => byte(1, 3, 16),
        [b'\\', b'U', ..] => code(2, 10),
        [b'\\', b'x', ..] => byte(2, 4, 16),
        // No writer spells printable ASCII in octal.
        [b'\\', b'0' | b'2' | b'3', ..] => byte(1, 4, 8),
        [b'\\', same @ (b'\\' | b'"' | b'\'' | b'/'), ..] => Some((Spelt::Byte(same), 2)),
        [b'\\', letter, ..] => {
            let index = b"btnfr".iter().position(|&known| known == letter)?;
            Some((Spelt::Byte(b"\x08\t\n\x0C\r"[index]), 2))
        }
        // Syslog's separators. The rest of its range is also how area codes start.
        [b'#', b'0', b'0', b'0' | b'1', ..] | [b'#', b'0', b'1', b'1' | b'2' | b'5', ..] => {
            byte(1, 4, 8)
        }
        [b'&', b'#', b'x' | b'X', ..] => enclosed(3, b';', 16),
        [b'&', b'#', ..] => enclosed(2, b';', 10),
        [b'&', ..] => {
            let end = text.iter().take(LONGEST).position(|&byte| byte == b';')?;
            Some((Spelt::Code(entity(&text[1..end])?.into()), end + 1))
        }
        _ => None,
    }
}

#[inline(always)]
fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let add = |sum: u32, &digit: &u8| Some(sum * radix + char::from(digit).to_digit(radix)?);
    digits.iter().try_fold(0, add).filter(|&code| !digits.is_empty() && code <= char::MAX.into())
}

/// The named entities that can stand in or beside a find.
fn entity(name: &[u8]) -> Option<char> {
    Some(match name {
        b"amp" => '&',
        b"apos" => '\'',
        b"colon" => ':',
        b"commat" => '@',
        b"emsp" | b"ensp" | b"nbsp" | b"thinsp" => ' ',
        b"equals" => '=',
        b"gt" => '>',
        b"hyphen" | b"mdash" | b"minus" | b"ndash" => '-',
        b"lt" => '<',
        b"middot" => '·',
        b"period" => '.',
        b"plus" => '+',
        b"quot" => '"',
        b"shy" | b"zwj" | b"zwnj" => '\u{200B}',
        b"times" => '×',
        _ => return None,
    })
}

/// Whether what reads as the escape of `byte` is rather a sign and the start of a number or a word,
/// as in `LIKE '%13428282152%'`.
pub fn is_sign(spelling: &[u8], byte: u8, after: &[u8]) -> bool {
    let (digits, next) = (&spelling[1..], after.first().copied().unwrap_or(0));
    if !(next.is_ascii_digit() && digits.iter().all(u8::is_ascii_digit)) {
        // No character is one such byte.
        return spelling[0] == b'%' && !byte.is_ascii() && next.is_ascii_alphabetic();
    }
    // Encoders leave letters and digits alone, and no text holds these controls.
    if spelling[0] == b'%' && (byte.is_ascii_alphanumeric() || (0x10..=0x19).contains(&byte)) {
        return true;
    }
    let mut length = after.iter().take(MAX_DIGITS + 1).take_while(|b| b.is_ascii_digit()).count();
    length +=
        usize::from(digits.len() + length == 17 && matches!(after.get(length), Some(b'X' | b'x')));
    let mut whole = [0; 2 * MAX_DIGITS];
    whole[..digits.len()].copy_from_slice(digits);
    whole[digits.len()..][..length].copy_from_slice(&after[..length]);
    let is_number = |digits: &[u8]| Kind::of_bare_number(digits).is_some();
    is_number(&whole[..digits.len() + length]) && !(byte.is_ascii() && is_number(&after[..length]))
}
