//! Tells whether the digits at one place in a text are a mobile number, an ID or a bank card.

use std::ops::Range;

use super::found::{Found, TAKEN};
use super::number_labels::is_quantity;
use crate::shape::chars::{is_separator, narrowed, non_digits};
use crate::shape::idcard::{self, is_real_date};
use crate::shape::number::MAX_DIGITS;
use crate::shape::{Kind, card, phone};

/// The most separators between two groups of digits, as in `134 - 2828`.
pub const WIDEST_GAP: usize = 3;
/// How far to each side of a number the word around it is read.
pub const WORD_REACH: usize = 64;

/// What may stand between two groups. In a URL a space is a `+`.
#[inline(always)]
pub fn is_gap(byte: u8) -> bool {
    is_separator(byte) || matches!(byte, b'+' | b'_')
}

/// Each group is copied with what follows it, in one copy of this size.
const LONG_COPY: usize = MAX_DIGITS.next_multiple_of(8);

/// Where a number is cut into groups: bit `n` is set if a gap follows its first `n` digits.
/// `134 2828 2152` has bits 3 and 7.
type Cuts = u32;

const fn cuts<const N: usize>(places: [u32; N]) -> Cuts {
    let (mut cuts, mut index) = (0, 0);
    while index < N {
        cuts |= 1 << places[index];
        index += 1;
    }
    cuts
}

const FOURS: Cuts = cuts([4, 8, 12, 16]);

pub struct Match {
    pub found: Found,
    /// Whether it is grouped as most people would.
    pub is_usual: bool,
}

/// The digits read so far from one place.
struct Groups {
    digits: [u8; MAX_DIGITS + LONG_COPY],
    count: usize,
    cuts: Cuts,
    /// Whether a gap held a dot or a bracket.
    has_odd_gap: bool,
}

/// The match at `start`, the first digit of a run, that ends by `limit`: the longest usual one, or
/// else the longest. `text` ends in at least [`LONG_COPY`] zeros.
#[inline(always)]
pub fn match_at(text: &[u8], start: usize, limit: usize) -> Option<Match> {
    let mut groups = Groups { digits: [0; _], count: 0, cuts: 0, has_odd_gap: false };
    let (mut best, mut first_run, mut at) = (None::<Match>, None, start);
    loop {
        let is_x = |at: usize| text[at].eq_ignore_ascii_case(&b'X');
        let run = at..if is_x(at) { at + 1 } else { at + count_digits(&text[at..]) };
        if run.end > limit || groups.count + run.len() > MAX_DIGITS {
            return best;
        }
        groups.digits[groups.count..][..LONG_COPY].copy_from_slice(&text[at..][..LONG_COPY]);
        (groups.count, at) = (groups.count + run.len(), run.end);
        let first_run = first_run.get_or_insert(run.clone());
        if groups.count >= phone::MOBILE_DIGITS
            && let Some(found) = groups.classify(text, start..at)
            && (found.is_usual || !best.as_ref().is_some_and(|best| best.is_usual))
            && !is_in_hex_word(text, first_run.clone())
            && (run.start == start || !is_in_hex_word(text, run.clone()))
            && !is_in_uuid(text, start..at)
            && !is_fraction(&text[..start])
            && (groups.cuts != 0 || !is_quantity(&text[..start], &text[at..]))
        {
            best = Some(found);
        }
        while at - run.end < WIDEST_GAP && is_gap(text[at]) {
            groups.has_odd_gap |= !matches!(text[at], b' ' | b'-' | b'+' | b'_');
            at += 1;
        }
        let goes_on = text[at].is_ascii_digit() || (groups.count == 17 && is_x(at));
        if !goes_on || is_x(run.start) {
            return best;
        }
        groups.cuts |= u32::from(at > run.end) << groups.count;
    }
}

/// The length of a run of digits, or [`LONG_COPY`] if it is longer.
#[inline(always)]
fn count_digits(text: &[u8]) -> usize {
    let mut count = 0;
    for word in text[..LONG_COPY].as_chunks().0 {
        let others = non_digits(word);
        if others != 0 {
            return count + others.trailing_zeros() as usize / 8;
        }
        count += word.len();
    }
    count
}

/// What a value is if it is one match and nothing else, but for a mobile number's country code.
pub fn whole_number(value: &[u8]) -> Option<Kind> {
    let mut text = [0; MAX_DIGITS * (1 + WIDEST_GAP) + LONG_COPY];
    let (mut length, room) = (0, text.len() - LONG_COPY);
    for (byte, _) in narrowed(value) {
        *text[..room].get_mut(length).filter(|_| byte.is_ascii())? = byte;
        length += 1;
    }
    let next_digit = |from: usize| {
        let is_mark = |&&byte: &&u8| is_separator(byte) || (byte == b'+' && from == 0);
        from + text[from..].iter().take_while(is_mark).count()
    };
    let whole_from = |start: usize| {
        text[start].is_ascii_digit().then_some(())?;
        let found = match_at(&text, start, length)?.found;
        (found.place.end == length && (start == 0 || found.kind == Kind::Phone))
            .then_some(found.kind)
    };
    let start = next_digit(0);
    whole_from(start).or_else(|| {
        let code = phone::country_code(&text[start..length]);
        whole_from(next_digit(start + code))
    })
}

impl Groups {
    #[inline(always)]
    fn classify(&self, text: &[u8], place: Range<usize>) -> Option<Match> {
        let before = &text[..place.start];
        let digits = &self.digits[..self.count];
        let (kind, personal, is_usual) = if let Some(prefix) = phone::before_mobile(digits) {
            (
                Kind::Phone,
                phone::personal_digits(phone::country_code(digits), self.count),
                self.mobile_grouping(prefix, before)?,
            )
        } else if self.has_odd_gap {
            return None;
        } else if let Some(is_usual) = self.id_grouping().filter(|_| idcard::is_plausible(digits)) {
            (Kind::IdCard, idcard::personal_digits(self.count), is_usual)
        } else if card::is_issued(digits)
            || (self.cuts == cuts([4, 8, 12]) && card::starts_like_a_year(digits))
        {
            (Kind::BankCard, card::personal_digits(self.count), self.card_grouping()?)
        } else {
            return None;
        };
        let place_of = |rank: usize| {
            let mut digits = place.clone().filter(|&at| text[at].is_ascii_digit());
            if self.cuts == 0 { Some(place.start + rank) } else { digits.nth(rank) }
        };
        let personal = place_of(personal.start)?..place_of(personal.end)?;
        Some(Match { found: Found { kind, place, personal }, is_usual })
    }

    // Each of the next three gives `None` for a grouping that is rather a date, an address or a
    // list of small numbers, and otherwise whether it is the usual one.

    #[inline(always)]
    fn mobile_grouping(&self, code: usize, before: &[u8]) -> Option<bool> {
        let national = self.cuts >> code;
        if self.cuts == 0 || self.cuts == cuts([3, 7]) << code {
            return Some(true);
        }
        // Two edges one or two apart enclose a small group: `134 28 282152` has edges 0, 3, 5, 11.
        let edges = national | cuts([0, 11]);
        let has_small_group = national & 1 != 0 || edges & (edges << 1 | edges << 2) != 0;
        // As in `web-138-20240522`.
        let is_dated_name = self.cuts == cuts([3])
            && matches!(before.last(), Some(b'-' | b'_'))
            && self.digits[3..].first_chunk().is_some_and(is_real_date);
        (!self.has_odd_gap && !has_small_group && !is_dated_name).then_some(false)
    }

    #[inline(always)]
    fn id_grouping(&self) -> Option<bool> {
        match self.count {
            // A date with its century is rare enough by chance in any grouping.
            18 => Some([0, cuts([6, 14]), cuts([6, 10, 14]), FOURS].contains(&self.cuts)),
            15 if [0, cuts([6, 12]), cuts([4, 8, 12])].contains(&self.cuts) => Some(true),
            15 if self.cuts & !cuts([3, 6, 8, 9, 10, 12]) == 0 => Some(false),
            _ => None,
        }
    }

    #[inline(always)]
    fn card_grouping(&self) -> Option<bool> {
        let fours = FOURS & ((1 << self.count) - 1);
        if [0, fours, cuts([4, 10])].contains(&self.cuts) {
            return Some(true);
        }
        // Only the last group may be short. Four digits and then all the rest are two numbers.
        let edges = self.cuts | 1;
        let has_small_group = edges & (edges << 1 | edges << 2 | edges << 3) != 0;
        (!has_small_group && self.cuts != cuts([4])).then_some(false)
    }
}

/// Whether the text before some digits makes them the fraction of `0.…`.
#[inline(always)]
fn is_fraction(before: &[u8]) -> bool {
    before.strip_suffix(b"0.").is_some_and(|earlier| {
        !earlier.last().is_some_and(|&byte| byte.is_ascii_alphanumeric() || b".*".contains(&byte))
    })
}

/// Whether a run of digits is a stretch of a digest or a trace ID: a word of 16 or more hex digits
/// that has two or more letters, and too much else to be a number with a short label.
#[inline(always)]
fn is_in_hex_word(text: &[u8], run: Range<usize>) -> bool {
    let (before, after) = (&text[..run.start], &text[run.end..]);
    if !before.last().is_some_and(u8::is_ascii_alphabetic) && !after[0].is_ascii_alphabetic() {
        return false;
    }
    // What is taken counts as letters, so that a mask cannot cut a hex word out of a longer one.
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == TAKEN;
    let left = before.iter().rev().take(WORD_REACH).take_while(is_in_word).count();
    let right = after.iter().take(WORD_REACH).take_while(is_in_word).count();
    let word = &text[run.start - left..run.end + right];
    let word = word.strip_prefix(b"0x").unwrap_or(word);
    word.len() >= 16.max(run.len() + 5)
        && word.iter().all(u8::is_ascii_hexdigit)
        && word.iter().filter(|byte| byte.is_ascii_alphabetic()).count() >= 2
}

#[inline(always)]
pub fn is_in_uuid(text: &[u8], found: Range<usize>) -> bool {
    const LAYOUT: &[u8; 36] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let fits = |(&byte, &expected): (&u8, &u8)| match expected {
        b'-' => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    let could_go_on = |&byte: &u8| byte == b'-' || byte.is_ascii_hexdigit();
    (text[..found.start].last().is_some_and(could_go_on) || could_go_on(&text[found.end]))
        && (found.end.saturating_sub(LAYOUT.len())..=found.start).any(|start| {
            let word = text.get(start..start + LAYOUT.len());
            word.is_some_and(|word| word[8] == b'-' && word.iter().zip(LAYOUT).all(fits))
        })
}
