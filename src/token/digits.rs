//! A number's digits encrypted to as many digits, between the same separators.

use std::ops::RangeInclusive;

use super::input::{for_each_key_input, for_each_token};
use crate::engine::{Column, Values};
use crate::ff1::{Direction, Ff1};
use crate::key::Subkey;
use crate::shape::chars::{is_separator, narrowed};

/// FF1 is not safe for fewer, and a half of more would not fit in 64 bits.
const LENGTHS: RangeInclusive<usize> = 6..=36;

pub struct DigitPseudonyms {
    direction: Direction,
    ff1: Ff1,
    /// The digits of the whole batch, without their separators.
    digits: Vec<u8>,
    spare: Vec<u8>,
}

impl DigitPseudonyms {
    pub fn new(direction: Direction, key: &Subkey) -> Self {
        let ff1 = Ff1::going(direction, key, 10);
        Self { direction, ff1, digits: Vec::new(), spare: Vec::new() }
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        self.ff1.clear();
        self.digits.clear();
        let Self { direction, ff1, digits, spare } = self;
        match direction {
            Direction::Forward => for_each_key_input(
                values,
                column,
                spare,
                #[inline(always)]
                |value, out| add(ff1, digits, value, out),
            ),
            Direction::Back => for_each_token(values, column, |it, out| add(ff1, digits, it, out)),
        }
        self.ff1.finish(&mut self.digits);
        // Blank values hold no digits, so the column's digits are exactly the ones gathered.
        let text = column.bytes_mut();
        if text.len() == self.digits.len() {
            text.copy_from_slice(&self.digits);
        } else {
            let places = text.iter_mut().filter(|byte| byte.is_ascii_digit());
            places.zip(&self.digits).for_each(|(place, &digit)| *place = digit);
        }
    }
}

/// Lays the value out and queues its digits, if it is a number.
#[inline(always)]
fn add(ff1: &mut Ff1, digits: &mut Vec<u8>, value: &[u8], out: &mut Vec<u8>) -> bool {
    let count = value.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_allowed = |(byte, _): (u8, _)| byte.is_ascii_digit() || is_separator(byte);
    if !LENGTHS.contains(&count) || !(count == value.len() || narrowed(value).all(is_allowed)) {
        return false;
    }
    let place = digits.len();
    if count == value.len() {
        digits.extend_from_slice(value);
    } else {
        digits.extend(value.iter().filter(|byte| byte.is_ascii_digit()));
    }
    ff1.add(digits, place, count, &[]);
    out.extend_from_slice(value);
    true
}
