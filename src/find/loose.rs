//! Numbers that their digits alone do not give away: landlines, those after a `+` or a label, and
//! those that are run together.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::found::Found;
use super::number::{WIDEST_GAP, is_gap, is_in_uuid};
use super::number_labels::{Label, label_before, label_of_list};
use crate::shape::number::MAX_DIGITS;
use crate::shape::phone::{self, MOBILE_DIGITS};
use crate::shape::{Kind, Kinds, card, idcard};

/// No area code ends in 00, as a time zone does.
static LANDLINE: LazyLock<Regex> = LazyLock::new(|| {
    let area = "010|02[0-9]|0[3-9][1-9][0-9]|0701";
    Regex::new(&format!("^(?:{area})[ )_+-]{{0,3}}[2-9][0-9]{{2,3}}[ +-]?[0-9]{{4}}")).unwrap()
});

/// The number at `start`, the first digit of a run. `text` ends in a vector's worth of zeros.
#[inline]
pub fn match_at(text: &[u8], start: usize) -> Option<Found> {
    let label = label_before(&text[..start]).or_else(|| label_of_list(&text[..start]));
    let phone_end = match text[start..] {
        [b'0', b'0', b'8', b'6' | b'5' | b'8', ..] => {
            foreign_end(text, start + 2).filter(|&end| is_set_apart(text, start..end))
        }
        [b'0', ..] => landline_end(text, start),
        _ if follows_plus(&text[..start]) => foreign_end(text, start),
        _ => None,
    };
    let (kind, end) = match (label, phone_end) {
        (Some(Label::Of(Kind::IdCard)), None) => (Kind::IdCard, id_end(text, start)?),
        (Some(Label::Of(Kind::BankCard)), None) => {
            (Kind::BankCard, end(text, start, card::DIGITS)?)
        }
        (Some(Label::Of(_)), None) => (Kind::Phone, end(text, start, phone::DIGITS)?),
        (_, end) => (Kind::Phone, end?),
    };
    let (mut digits, mut places, mut count) = ([0; MAX_DIGITS], [0; MAX_DIGITS], 0);
    for at in (start..end).filter(|&at| text[at].is_ascii_alphanumeric()) {
        (digits[count], places[count], count) = (text[at], at, count + 1);
    }
    let personal = match kind {
        Kind::IdCard => idcard::personal_digits(count),
        Kind::BankCard => card::personal_digits(count),
        _ => phone::personal_digits(phone::country_code(&digits[..count]), count),
    };
    let personal = places[personal.start]..places[personal.end - 1] + 1;
    Some(Found { kind, place: start..end, personal })
}

/// In a URL, the `+` after a word is a space.
fn follows_plus(before: &[u8]) -> bool {
    let Some(earlier) = before.strip_suffix(b"+") else { return false };
    !earlier.last().is_some_and(u8::is_ascii_alphanumeric) || label_before(earlier).is_some()
}

fn landline_end(text: &[u8], start: usize) -> Option<usize> {
    let end = start + LANDLINE.find(&text[start..])?.end();
    (!text[end].is_ascii_hexdigit()
        && is_set_apart(text, start..end)
        && !is_in_uuid(text, start..end))
    .then_some(end)
}

/// Whether digits have a gap, or stand in a Chinese sentence. Elsewhere they could be any code.
fn is_set_apart(text: &[u8], place: Range<usize>) -> bool {
    let is_chinese = |byte: Option<&u8>| byte.is_some_and(|byte| !byte.is_ascii());
    let is_mark = |byte: &&u8| matches!(byte, b' ' | b':');
    !text[place.clone()].iter().all(u8::is_ascii_digit)
        || is_chinese(text[..place.start].iter().rev().take(WIDEST_GAP).find(|byte| !is_mark(byte)))
        || is_chinese(text.get(place.end))
}

/// The end of a number that starts with its country's code.
fn foreign_end(text: &[u8], start: usize) -> Option<usize> {
    let digits = match text[start..] {
        [b'1' | b'7', ..] | [b'8', b'5', b'2' | b'3', ..] => 11..=11,
        [b'8', b'6', ..] => 11..=14,
        _ => 10..=13,
    };
    let end = groups(text, start).filter(|(count, _)| digits.contains(count)).last()?.1.end;
    let is_amount = matches!(text[start..end].iter().position(|byte| !byte.is_ascii_digit()),
        Some(point) if text[start + point] == b'.' && end - start - point <= 3);
    (!is_amount).then_some(end)
}

fn id_end(text: &[u8], start: usize) -> Option<usize> {
    let ends = groups(text, start).filter_map(|(count, group)| match count {
        17 if text[group.end].eq_ignore_ascii_case(&b'X') => Some(group.end + 1),
        15 | 18 => Some(group.end),
        _ => None,
    });
    ends.last()
}

/// The end of the most groups that have so many digits. A group that has enough by itself ends it.
fn end(text: &[u8], start: usize, digits: RangeInclusive<usize>) -> Option<usize> {
    let mut end = None;
    for (_, group) in groups(text, start).filter(|(count, _)| digits.contains(count)) {
        end = Some(group.end);
        if digits.contains(&group.len()) {
            break;
        }
    }
    end
}

/// Each run of digits from `start` on that a gap leads to, and how many digits there are so far.
fn groups(text: &[u8], mut start: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let mut count = 0;
    std::iter::from_fn(move || {
        let length = text[start..].iter().take(MAX_DIGITS + 1).take_while(|b| b.is_ascii_digit());
        let group = start..start + length.count();
        let gap = text[group.end..].iter().take(WIDEST_GAP).take_while(|&&byte| is_gap(byte));
        (count, start) = (count + group.len(), group.end + gap.count());
        (!group.is_empty() && count <= MAX_DIGITS).then_some((count, group))
    })
}

/// Adds the mobile numbers and IDs that the run of digits at `start` is made of, if it is nothing
/// else, and says whether it is.
#[cold]
pub fn split_run(text: &[u8], start: usize, kinds: Kinds, finds: &mut Vec<Found>) -> bool {
    let (known, mut at) = (finds.len(), start);
    // An ID's X ends a run.
    while text[at].is_ascii_digit() && (at == start || text[at - 1].is_ascii_digit()) {
        let (kind, length, personal) = if idcard::is_plausible(&text[at..][..18]) {
            (Kind::IdCard, 18, idcard::personal_digits(18))
        } else if phone::is_mobile(&text[at..][..MOBILE_DIGITS]) {
            (Kind::Phone, MOBILE_DIGITS, phone::personal_digits(0, MOBILE_DIGITS))
        } else {
            finds.truncate(known);
            return false;
        };
        let personal = at + personal.start..at + personal.end;
        finds.extend(kinds.has(kind).then_some(Found { kind, place: at..at + length, personal }));
        at += length;
    }
    true
}
