//! `fake_idcard`. The day of birth and the serial number are encrypted together:
//!
//! ```text
//! the ID      530502 1972 0713 121 5
//! laid out    530502 1972 1  194 121 _     the sex, then the day of the year, from 0
//!             └── tweak ──┘  └digits┘
//! ```

use time::{Date, Month};

use super::permuted::{Layout, Numbering};
use crate::shape::idcard::{self, Id};

pub struct IdCard;

impl Numbering for IdCard {
    #[inline(always)]
    fn lay_out(value: &[u8], out: &mut Vec<u8>) -> Option<Layout> {
        let spaced;
        let value = if idcard::has_shape(value) {
            value
        } else {
            spaced = idcard::read(value)?;
            spaced.digits()
        };
        // The province and the year stay, so no result could make up for a wrong one.
        let mut id = Id::read(value).filter(|_| idcard::is_plausible(value))?.widened();
        let month = Month::try_from(number(&id[10..12]) as u8).ok()?;
        let date = Date::from_calendar_date(year(&id), month, number(&id[12..14]) as u8).ok()?;
        id[10] = b'0' + id[16] % 2;
        write_number(date.ordinal() - 1, &mut id[11..14]);
        out.extend_from_slice(&id);
        Some(Layout { tweak: 11, digits: 6 })
    }

    #[inline(always)]
    fn allows(tweak: &[u8], digits: &[u8]) -> bool {
        (number(&digits[..3]) < time::util::days_in_year(year(tweak)))
            & (digits[5] % 2 == tweak[10] % 2)
    }

    #[inline(always)]
    fn complete(result: &mut [u8]) {
        let Some((id, [check])) = result.split_first_chunk_mut() else { return };
        let date = Date::from_ordinal_date(year(id), number(&id[11..14]) + 1);
        let (_, month, day) = date.expect("only a day of the year is allowed").to_calendar_date();
        write_number(month as u16 * 100 + u16::from(day), &mut id[10..14]);
        *check = idcard::check_digit(id);
    }
}

#[inline(always)]
fn year(id: &[u8]) -> i32 {
    number(&id[6..10]).into()
}

#[inline(always)]
fn number(digits: &[u8]) -> u16 {
    digits.iter().fold(0, |number, digit| number * 10 + u16::from(digit % 16))
}

#[inline(always)]
fn write_number(mut number: u16, digits: &mut [u8]) {
    for digit in digits.iter_mut().rev() {
        (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
    }
}
