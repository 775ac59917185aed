//! The masks of phone numbers, IDs and bank cards: some digits starred, and all else as typed.

use std::ops::Range;

use fearless_simd::{Simd, u8x32};

use super::bits::{pick, span};
use super::shape::{Number, card, narrowed, phone};
use super::window::{Lanes, Room, Window};
use super::{Mask, STAR};

/// How many digits each of these masks shows at the end.
const LAST_SHOWN: usize = 4;

/// `mask_phone`.
pub struct Phone;

impl Phone {
    /// Which of `count` digits are starred, if the first `code` are the country's.
    #[inline(always)]
    pub(super) fn hidden(code: usize, count: usize) -> Range<usize> {
        const FEWEST_HIDDEN: usize = 4;
        let shown = count - code - FEWEST_HIDDEN;
        code + shown.saturating_sub(LAST_SHOWN).min(3)..count - shown.min(LAST_SHOWN)
    }
}

impl Mask for Phone {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let number = Number::read(value.as_bytes()).filter(Number::is_phone)?;
        let digits = number.digits();
        star_digits(value, Self::hidden(phone::country_code(digits), digits.len()), out);
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        const MOBILE: usize = phone::MOBILE_DIGITS;
        let lanes = value.lanes::<u8x32<S>>()?;
        let digits = lanes.digits();
        if value.length == MOBILE && digits == lanes.all && value.bytes[0] == b'1' {
            lanes.append_starred(span(Self::hidden(0, MOBILE)), out);
            return Some(());
        }
        let plus = usize::from(value.bytes[0] == b'+');
        let count = digits.count_ones() as usize;
        let starts_with_two_digits = digits >> plus & 0b11 == 0b11;
        if !(is_grouped(lanes, digits | plus as u64)
            && starts_with_two_digits
            && phone::DIGITS.contains(&count))
        {
            return None;
        }
        let code = match value.bytes[plus..] {
            [b'8', b'6', ..] if phone::DIGITS.contains(&(count - 2)) => 2,
            [b'0', b'0', ..] => return None,
            _ => 0,
        };
        lanes.append_starred(pick(value.simd, digits, Self::hidden(code, count)), out);
        Some(())
    }
}

/// `mask_idcard`.
pub struct IdCard;

impl IdCard {
    #[inline(always)]
    pub(super) fn hidden(count: usize) -> Range<usize> {
        3..count - LAST_SHOWN
    }
}

impl Mask for IdCard {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let number = Number::read(value.as_bytes()).filter(Number::is_id)?;
        star_digits(value, Self::hidden(number.digits().len()), out);
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        let lanes = value.lanes::<u8x32<S>>()?;
        let x = u64::from(value.bytes[17].eq_ignore_ascii_case(&b'X')) << 17;
        if !(matches!(value.length, 15 | 18) & (lanes.all & !(lanes.digits() | x) == 0)) {
            return None;
        }
        lanes.append_starred(span(Self::hidden(value.length)), out);
        Some(())
    }
}

/// `mask_bankcard`.
pub struct BankCard;

impl BankCard {
    #[inline(always)]
    pub(super) fn hidden(count: usize) -> Range<usize> {
        6..count - LAST_SHOWN
    }
}

impl Mask for BankCard {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let number = Number::read(value.as_bytes()).filter(Number::is_card)?;
        star_digits(value, Self::hidden(number.digits().len()), out);
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        let lanes = value.lanes::<u8x32<S>>()?;
        let digits = lanes.digits();
        let count = digits.count_ones() as usize;
        if !(card::DIGITS.contains(&count) && (digits == lanes.all || is_grouped(lanes, digits))) {
            return None;
        }
        lanes.append_starred(pick(value.simd, digits, Self::hidden(count)), out);
        Some(())
    }
}

/// Whether the value starts and ends with one of `known`, with only spaces and hyphens between.
#[inline(always)]
fn is_grouped<S: Simd>(lanes: Lanes<S, u8x32<S>>, known: u64) -> bool {
    let inner = lanes.all >> 1 & !1;
    known | (lanes.equal(b' ') | lanes.equal(b'-')) & inner == lanes.all
}

fn star_digits(value: &str, hidden: Range<usize>, out: &mut Vec<u8>) {
    let mut rank = 0;
    for (byte, typed) in narrowed(value.as_bytes()) {
        match typed {
            _ if byte.is_ascii_digit() && hidden.contains(&rank) => out.push(STAR),
            [ascii] => out.push(*ascii),
            _ => out.extend_from_slice(typed),
        }
        rank += usize::from(byte.is_ascii_digit());
    }
}
