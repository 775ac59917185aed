//! Goes through a text for numbers, and marks their personal digits as taken.
//!
//! Nearly every text takes one sweep. Where numbers stand side by side, groups of one can be read
//! together with groups of the next, so the likeliest readings are taken first.

use fearless_simd::Simd;

use super::found::{Found, TAKEN};
use super::loose;
use super::number::{Match, WIDEST_GAP, WORD_REACH, is_gap, match_at};
use super::screen::{STRIDE, first_groups};
use crate::shape::chars::are_digits;
use crate::shape::number::MAX_DIGITS;
use crate::shape::{Kinds, phone};
use crate::simd::bits::{below, lowest, runs};
use crate::simd::lanes::WideLanes;

/// How far from a match its taken digits can change what is found.
const REACH: usize = MAX_DIGITS * (1 + WIDEST_GAP) + WORD_REACH;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sweep {
    UsualGroupings,
    AnyGrouping,
    /// Also what the digits that are left make together with their neighbours.
    Leftovers,
}

/// Takes the numbers that end by `limit` until none is left, and adds them to `finds`.
/// `text` ends in a vector's worth of zeros. The second set says which are wanted in loose forms too.
#[inline(always)]
pub fn take_numbers<S: Simd>(
    simd: S,
    text: &mut [u8],
    limit: usize,
    [kinds, loose_kinds]: [Kinds; 2],
    finds: &mut Vec<Found>,
) {
    for sweep in [Sweep::UsualGroupings, Sweep::AnyGrouping, Sweep::Leftovers] {
        let (mut block, mut matched_to, mut may_be_more) = (0, 0, false);
        let earlier = finds.len();
        while block + phone::DIGITS.start() <= limit {
            let mut starts = likely_starts(simd, text, block);
            let mut next_block = block + STRIDE;
            while starts != 0 {
                let start = block + lowest(starts);
                starts &= starts - 1;
                let matched = match_at(text, start, limit).or_else(|| {
                    let found = (start >= matched_to).then(|| loose::match_at(text, start))??;
                    loose_kinds.has(found.kind).then_some(Match { found, is_usual: true })
                });
                let Some(Match { found, is_usual }) = matched.filter(|it| kinds.has(it.found.kind))
                else {
                    if sweep == Sweep::UsualGroupings
                        && are_digits(&text[start..][..MAX_DIGITS + 1])
                    {
                        may_be_more |= loose::split_run(text, start, kinds, finds);
                    }
                    continue;
                };
                if sweep == Sweep::UsualGroupings && !is_usual {
                    may_be_more = true;
                    continue;
                }
                matched_to = found.place.end;
                let behind = last_digit_in_reach(text[..start].iter().rev());
                if sweep == Sweep::Leftovers {
                    take(&mut text[found.personal.clone()]);
                    finds.push(found);
                    // Each step back is short, and is paid for with digits: the time stays linear.
                    next_block = start - behind;
                    break;
                }
                may_be_more |=
                    behind > 0 || last_digit_in_reach(text[found.place.end..].iter()) > 0;
                finds.push(found);
            }
            block = next_block;
        }
        // Only now, so that a reading that is right by chance cannot spoil a real one it overlaps.
        finds[earlier..].iter().for_each(|found| take(&mut text[found.personal.clone()]));
        if !may_be_more {
            break;
        }
    }
}

/// The places where a run of digits starts that may be a number's first group.
///
/// ```text
///                            a134 282
/// digits                     .111.111
/// & !(digits << 1)           .1...1..   the first of each run
/// & first_groups(digits)     .1......
/// ```
#[inline(always)]
fn likely_starts<S: Simd>(simd: S, text: &[u8], block: usize) -> u64 {
    let lanes = WideLanes::full(simd, &text[block..]);
    let (digits, before) = (lanes.digits(), text[..block].last().copied().unwrap_or(0));
    let possible = lanes.within(b' '..=b'9') | lanes.within(b'['..=b'_');
    let pluses = lanes.equal(b'+') << 1 | u64::from(before == b'+');
    // With dots, a number has a group of four, and an IP address has none.
    let fours = runs(digits, 4);
    let octets = lanes.equal(b'.') >> 3 & !(fours >> 4 | fours >> 5 | fours >> 6 | fours >> 8);
    !(digits << 1 | u64::from(before.is_ascii_digit()))
        & (first_groups(digits) & !octets | digits & pluses)
        & runs(possible, *phone::DIGITS.start())
        & below(STRIDE)
}

#[inline(always)]
fn take(stretch: &mut [u8]) {
    stretch.iter_mut().for_each(|byte| *byte = if byte.is_ascii_digit() { TAKEN } else { *byte });
}

/// How far these bytes lead, through separators and hex, to their last digit; 0 if to none.
#[inline(always)]
fn last_digit_in_reach<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    let leads_on = |&&byte: &&u8| byte.is_ascii_hexdigit() || is_gap(byte) || byte | 0x20 == b'x';
    let reached = (1..=REACH).zip(bytes.take_while(leads_on));
    reached.filter(|(_, byte)| byte.is_ascii_digit()).last().map_or(0, |(distance, _)| distance)
}
