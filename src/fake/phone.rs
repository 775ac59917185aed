//! `fake_phone`.

use super::permuted::{Layout, Numbering};
use crate::shape::phone::{self, MOBILE_DIGITS};

/// The digits that name a mobile number's carrier.
const CARRIER: usize = 3;

pub struct Phone;

impl Numbering for Phone {
    #[inline(always)]
    fn lay_out(value: &[u8], out: &mut Vec<u8>) -> Option<Layout> {
        if phone::is_mobile(value) {
            return Some(lay_out_mobile(value, out));
        }
        let number = phone::read(value)?;
        let (code, digits) = number.digits().split_at(phone::country_code(number.digits()));
        // +1 342 828 2152 is no mainland number.
        if code.is_empty() && value.contains(&b'+') {
            return None;
        }
        let national = digits.strip_prefix(b"0").unwrap_or(digits);
        if phone::is_mobile(national) {
            return Some(lay_out_mobile(national, out));
        }
        let is_dialled = !code.is_empty() || national.len() < digits.len();
        is_dialled.then(|| lay_out_landline(national, out))?
    }

    /// No landline starts with 0 or 1 after its hyphen.
    #[inline(always)]
    fn allows(tweak: &[u8], digits: &[u8]) -> bool {
        !tweak.ends_with(b"-") || digits[0] >= b'2'
    }
}

#[inline(always)]
fn lay_out_mobile(digits: &[u8], out: &mut Vec<u8>) -> Layout {
    out.extend_from_slice(&digits[..MOBILE_DIGITS]);
    Layout { tweak: CARRIER, digits: MOBILE_DIGITS - CARRIER }
}

/// `national` lacks the area code's 0.
fn lay_out_landline(national: &[u8], out: &mut Vec<u8>) -> Option<Layout> {
    let (area, local) = national.split_at_checked(match national {
        [b'1', b'0', ..] | [b'2', ..] => 2,
        [b'3'..=b'9', ..] => 3,
        _ => return None,
    })?;
    if !matches!(local.len(), 7 | 8) {
        return None;
    }
    [b"0", area, b"-", local].into_iter().for_each(|part| out.extend_from_slice(part));
    // A sample such as 010-12345678 keeps its first digit, and so never meets a real number.
    let kept = usize::from(local[0] < b'2');
    Some(Layout { tweak: area.len() + 2 + kept, digits: local.len() - kept })
}
