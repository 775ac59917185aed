//! Goes through a text for numbers, and stars them where they stand.
//!
//! Nearly every text takes one sweep. Where numbers stand side by side, groups of one can be read
//! together with groups of the next, so the likeliest readings are masked first.

use std::ops::Range;

use fearless_simd::{Simd, u8x64};

use super::number::{FIRST_GROUP, WIDEST_GAP, WORD_REACH, match_at};
use crate::mask::STAR;
use crate::mask::bits::{below, lowest};
use crate::mask::shape::{MAX_DIGITS, is_separator, phone};
use crate::mask::window::{Lanes, WIDEST};

/// The places of a block at which a match is sure to have its shortest form within the block.
const STRIDE: usize = WIDEST - phone::MOBILE_DIGITS;
/// How far from a match its stars can change what is found.
const REACH: usize = MAX_DIGITS * (1 + WIDEST_GAP) + WORD_REACH;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sweep {
    UsualGroupings,
    AnyGrouping,
    /// Also what the digits that a mask shows make together with their neighbours.
    Leftovers,
}

/// Masks the numbers that end by `limit` until none is left, and says whether there was one.
/// `text` ends in a vector's worth of zeros. `pending` is an empty buffer.
#[inline(always)]
pub fn mask_numbers<S: Simd>(
    simd: S,
    text: &mut [u8],
    limit: usize,
    pending: &mut Vec<Range<usize>>,
) -> bool {
    let mut has_found = false;
    for sweep in [Sweep::UsualGroupings, Sweep::AnyGrouping, Sweep::Leftovers] {
        let (mut block, mut may_be_more) = (0, false);
        while block + phone::MOBILE_DIGITS <= limit {
            let mut starts = likely_starts(simd, text, block);
            let mut next_block = block + STRIDE;
            while starts != 0 {
                let start = block + lowest(starts);
                starts &= starts - 1;
                let Some(found) = match_at(text, start, limit) else { continue };
                if sweep == Sweep::UsualGroupings && !found.is_usual {
                    may_be_more = true;
                    continue;
                }
                has_found = true;
                let behind = last_digit_in_reach(text[..start].iter().rev());
                if sweep == Sweep::Leftovers {
                    star(&mut text[found.hidden]);
                    // Each step back is short, and is paid for with stars: the time stays linear.
                    next_block = start - behind;
                    break;
                }
                may_be_more |= behind > 0 || last_digit_in_reach(text[found.end..].iter()) > 0;
                pending.push(found.hidden);
            }
            block = next_block;
        }
        // Only now, so that a reading that is right by chance cannot spoil a real one it overlaps.
        pending.drain(..).for_each(|hidden| star(&mut text[hidden]));
        if !may_be_more {
            break;
        }
    }
    has_found
}

/// The places where a run of digits starts that is long enough, and has enough digits and
/// punctuation after it.
#[inline(always)]
fn likely_starts<S: Simd>(simd: S, text: &[u8], block: usize) -> u64 {
    let lanes = Lanes::<S, u8x64<S>>::full(simd, &text[block..]);
    let digits = lanes.digits();
    let digit_before = u64::from(text[..block].last().is_some_and(u8::is_ascii_digit));
    let possible = lanes.within(b' '..=b'9') | lanes.equal(b'[') | lanes.equal(b']');
    let runs = |bits: u64, length: usize| (1..length).fold(bits, |run, next| run & bits >> next);
    !(digits << 1 | digit_before)
        & runs(digits, FIRST_GROUP)
        & runs(possible, phone::MOBILE_DIGITS)
        & below(STRIDE)
}

#[inline(always)]
fn star(stretch: &mut [u8]) {
    stretch.iter_mut().for_each(|byte| *byte = if byte.is_ascii_digit() { STAR } else { *byte });
}

/// How far these bytes lead, through separators and hex, to their last digit; 0 if to none.
#[inline(always)]
fn last_digit_in_reach<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    let leads_on =
        |&&byte: &&u8| byte.is_ascii_hexdigit() || is_separator(byte) || byte | 0x20 == b'x';
    let reached = (1..=REACH).zip(bytes.take_while(leads_on));
    reached.filter(|(_, byte)| byte.is_ascii_digit()).last().map_or(0, |(distance, _)| distance)
}
