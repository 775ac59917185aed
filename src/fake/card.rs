//! `fake_bankcard`.

use super::permuted::{Layout, Numbering};
use crate::shape::card;
use crate::shape::chars::are_digits;

const ISSUER: usize = 6;

pub struct Card;

impl Numbering for Card {
    #[inline(always)]
    fn lay_out(value: &[u8], out: &mut Vec<u8>) -> Option<Layout> {
        let number;
        let digits = if card::DIGITS.contains(&value.len()) && are_digits(value) {
            value
        } else {
            number = card::read(value)?;
            number.digits()
        };
        // A mistyped number would share its result with a stranger's card.
        card::passes_luhn(digits).then(|| {
            out.extend_from_slice(digits);
            Layout { tweak: ISSUER, digits: digits.len() - ISSUER - 1 }
        })
    }

    #[inline(always)]
    fn complete(result: &mut [u8]) {
        if let [digits @ .., check] = result {
            *check = card::check_digit(digits);
        }
    }
}
