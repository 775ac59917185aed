//! The masks that take the end off any text, and hide the numbers and emails in it.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::email::hidden_in_plain_address;
use super::numbers::Phone;
use super::paths::Mask;
use super::stars::STAR;
use super::text::write_stars;
use super::window::{PlainText, Room, Window};
use crate::find::{Finder, is_file_type, is_quantity, screen};
use crate::shape::chars::{narrowed, split_last};
use crate::shape::number::MAX_DIGITS;
use crate::shape::phone::{self, MOBILE_DIGITS, is_mobile};
use crate::shape::{Kind, Kinds};
use crate::simd::bits::{below, count, from_last, highest, lowest, pick, span};
use crate::simd::lanes::{WIDEST, WideLanes};

/// How many characters [`Replace`] and [`Cut`] take from the end of a long value.
const TAIL: usize = 4;

/// All that it finds has an `@`, or as many digits as a mobile number. The quick paths rest on that.
fn finder() -> Finder {
    Finder::of(Kinds::BASIC).of_phones_only_mobiles()
}

/// `replace_sensitive`.
pub struct Replace(Finder);

impl Default for Replace {
    fn default() -> Self {
        Self(finder())
    }
}

impl Mask for Replace {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        match value {
            "男" => out.push(b'M'),
            "女" => out.push(b'F'),
            _ if is_bare_mobile(value) => Phone.general(value, out)?,
            _ => {
                let hidden = write_head(&mut self.0, value, out);
                out.resize(out.len() + hidden, STAR);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        if value.length == MOBILE_DIGITS && is_mobile(&value.bytes[..MOBILE_DIGITS]) {
            out.append_starred(
                value.lanes::<u8x16<S>>()?,
                span(phone::personal_digits(0, MOBILE_DIGITS)),
            );
            return Some(());
        }
        if value.length == "男".len() {
            let is = |word: &str| value.bytes.starts_with(word.as_bytes());
            // Arithmetic, because a column of these is as hard to predict as a coin.
            let letter = u8::from(is("男")) * b'M' + u8::from(is("女")) * b'F';
            if letter != 0 {
                out.append(&[letter], 1);
                return Some(());
            }
        }
        let hidden = append_head(value, out)?;
        out.append(&[STAR; TAIL], hidden);
        Some(())
    }
}

/// `cut_sensitive`.
pub struct Cut(Finder);

impl Default for Cut {
    fn default() -> Self {
        Self(finder())
    }
}

impl Mask for Cut {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        if is_bare_mobile(value) {
            out.extend_from_slice(split_last(value, TAIL).0.as_bytes());
        } else {
            write_head(&mut self.0, value, out);
        }
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        if value.length == MOBILE_DIGITS && is_mobile(&value.bytes[..MOBILE_DIGITS]) {
            out.append(&value.bytes[..16], MOBILE_DIGITS - TAIL);
            return Some(());
        }
        append_head(value, out).map(drop)
    }
}

/// A mobile number's eleven digits in any width, and nothing else.
fn is_bare_mobile(value: &str) -> bool {
    phone::read(value.as_bytes()).is_some_and(|number| is_mobile(number.digits()))
        && narrowed(value.as_bytes()).count() == MOBILE_DIGITS
}

/// Masks what is found in the whole value, and appends that without its end. Returns how many
/// characters were left off.
fn write_head(finder: &mut Finder, value: &str, out: &mut Vec<u8>) -> usize {
    // No character has more than four bytes.
    let hidden =
        if value.len() > 4 * TAIL { TAIL } else { value.chars().count().min(TAIL + 1) - 1 };
    write_stars(finder, value.as_bytes(), out);
    let starts = out.iter().enumerate().rev().filter(|&(_, byte)| byte & 0xC0 != 0x80);
    out.truncate(starts.take(hidden).last().map_or(out.len(), |(at, _)| at));
    hidden
}

/// Does what [`write_head`] would, if the value plainly holds nothing to find, or is one such thing.
#[inline(always)]
fn append_head<S: Simd>(value: Window<'_, S>, out: &mut Room<'_>) -> Option<usize> {
    if value.length >= WIDEST {
        let ([first, second], middle) = value.halves()?;
        let digits = count(first.lanes.digits()) + count(second.lanes.digits());
        let signs = first.at | second.at | escapes(first.lanes) | escapes(second.lanes);
        if signs != 0 || digits >= MOBILE_DIGITS {
            return None;
        }
        out.append(value.bytes, middle + from_last(value.simd, second.starts, TAIL - 1));
        return Some(TAIL);
    }
    let PlainText { lanes, starts, at, .. } = value.plain_text()?;
    // Where the second character starts, or else the value ends: `张a` and `张` both give 3.
    let first = lowest((starts | !lanes.all) ^ 1);
    let head = from_last(lanes.simd, starts, TAIL - 1).max(first);
    if at | escapes(lanes) != 0 {
        out.append(lanes.with(STAR, hidden_in_email(value, lanes)?).as_slice(), head);
    } else if count(lanes.digits()) >= MOBILE_DIGITS {
        out.append(lanes.with(STAR, hidden_in_number(value, lanes)?).as_slice(), head);
    } else {
        value.append(0..head, out);
    }
    Some(count(starts >> head))
}

/// Where an escape may start that spells more than a control.
#[inline(always)]
fn escapes<S: Simd>(lanes: WideLanes<S>) -> u64 {
    lanes.within(b'%'..=b'&') | lanes.equal(b'\\')
}

/// The bytes to star in a value that is one bare number, or has one plain mobile number, or none
/// long enough to matter.
#[inline(always)]
fn hidden_in_number<S: Simd>(value: Window<'_, S>, lanes: WideLanes<S>) -> Option<u64> {
    let (number, digits) = (value.bytes.get(..value.length)?, lanes.digits());
    // The last byte may be an ID's X.
    if digits & lanes.all >> 1 != lanes.all >> 1 {
        return if screen::numbers(lanes) != 0 { hidden_in_mobile(value, lanes) } else { Some(0) };
    }
    match Kind::of_bare_number(number) {
        Some((_, personal)) => Some(span(personal)),
        None => (digits == lanes.all && value.length <= MAX_DIGITS).then_some(0),
    }
}

/// The bytes to star, if the value's only digits, but for a leading `+86 `, are a mobile number in
/// one run or in its usual groups, and no letter touches it.
///
/// ```text
///                            a:134 2828 2152!
/// digits                     ..111.1111.1111.   GROUPED, from its start on
/// digits << 1 | digits >> 1  .111111111111111   what may not be a letter
/// ```
#[inline(always)]
fn hidden_in_mobile<S: Simd>(value: Window<'_, S>, lanes: WideLanes<S>) -> Option<u64> {
    const GROUPED: u64 = 0b1_1110_1111_0111;
    let code = u64::from(value.bytes.starts_with(b"+86 ")) * span(1..3);
    let digits = lanes.digits() ^ code;
    let start = lowest(digits) % WIDEST;
    let gaps = (lanes.equal(b' ') | lanes.equal(b'-')) >> start;
    let is_grouped = (digits >> start == GROUPED) & ((gaps | GROUPED) & below(13) == below(13));
    let is_found = (is_grouped | (digits >> start == below(MOBILE_DIGITS)))
        & (value.bytes[start] == b'1')
        & (value.bytes[start + 1] >= b'3')
        & ((digits << 1 | digits >> 1) & lanes.letters() == 0);
    let is_quantity = || !is_grouped && is_quantity(&value.bytes[..start], &[]);
    (is_found && !is_quantity()).then_some(pick(
        lanes.simd,
        digits,
        phone::personal_digits(0, MOBILE_DIGITS),
    ))
}

/// The bytes to star in a value that is one plain address, or whose `@` has no dot after it.
#[inline(always)]
fn hidden_in_email<S: Simd>(value: Window<'_, S>, lanes: WideLanes<S>) -> Option<u64> {
    let (at, dots, digits) = (lanes.equal(b'@'), lanes.equal(b'.'), lanes.digits());
    let Some(hidden) = hidden_in_plain_address(lanes) else {
        // Negating sets every bit above the lowest: `..1..` gives `..111`.
        let has_no_domain = dots & at.wrapping_neg() == 0;
        return (has_no_domain && count(digits) < MOBILE_DIGITS && escapes(lanes) == 0)
            .then_some(0);
    };
    // In text an address starts with a letter or a digit, and ends in no single letter or file type.
    let last = value.bytes.get(highest(dots) + 1..value.length)?;
    let is_found = value.bytes[0].is_ascii_alphanumeric() && last.len() > 1 && !is_file_type(last);
    (is_found && count(digits & !hidden) < MOBILE_DIGITS).then_some(hidden)
}
