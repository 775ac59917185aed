//! Moves all of a person's dates by one keyed amount. It is a stored format (see `docs/keys.md`).

use super::written::Clock;
use super::{day, person};
use crate::engine::{Column, Scalar, Type, Values};
use crate::hash::{Hasher, Sha256};
use crate::key::Subkey;
use crate::simd;

/// A century, so that a shifted year still has four digits.
pub const MOST_DAYS: usize = 36_500;

/// 1900-01-01 and 9000-01-01, counted from 1970-01-01.
const LAST_EARLY_STAND_IN: i64 = -25_567;
const FIRST_LATE_STAND_IN: i64 = 2_567_655;

pub struct Shifts {
    kind: Type,
    days: u64,
    hasher: Hasher<Sha256>,
    people: Column,
    hashes: Column,
}

impl Shifts {
    /// For dates of that type, moved by 1 to `days` days.
    pub fn new(key: &Subkey, kind: Type, days: u64) -> Self {
        let hasher = Hasher::keyed(simd::level(), key);
        Self { kind, days, hasher, people: Column::default(), hashes: Column::default() }
    }

    pub fn write(&mut self, dates: Values<'_>, people: Values<'_>, column: &mut Column) {
        self.people.clear();
        self.hashes.clear();
        people.iter().for_each(|id| self.people.push_with(|out| person::write_form(id, out)));
        self.hashes.push_fixed(people.len(), self.hasher.width(), |hex, places| {
            self.hasher.write_hex(self.people.padded().values(), hex, places);
        });
        let rows = dates.iter().zip(self.people.values().iter()).zip(self.hashes.values().iter());
        for ((date, person), hash) in rows {
            let shift = |day| if is_stand_in(day) { day } else { day + amount(hash, self.days) };
            column.push_with(|out| {
                !person.is_empty()
                    && day::write_changed(Scalar::read(self.kind, date), shift, Clock::AsItWas, out)
                        .is_some()
            });
        }
    }
}

/// What systems write for "no date". Moved, it would give the amount away.
#[inline(always)]
fn is_stand_in(day: i64) -> bool {
    day <= LAST_EARLY_STAND_IN || day == 0 || day >= FIRST_LATE_STAND_IN
}

/// From `-days` to `days`, but never 0.
#[inline(always)]
fn amount(hex: &[u8], days: u64) -> i64 {
    // A hex letter has bit 6 set, and its low four bits are 9 short of its worth.
    let worth = |digit: &u8| u64::from((digit & 15) + 9 * (digit >> 6));
    let drawn = hex[..16].iter().fold(0, |sum, digit| sum << 4 | worth(digit)) % (2 * days);
    drawn as i64 - days as i64 + i64::from(drawn >= days)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn shifted(days: &[i64], people: &[String], most: u64) -> Vec<i64> {
        let days = Vec::from_iter(days.iter().map(|day| day.to_ne_bytes()));
        let dates = Column::from_iter(days.iter().map(|day| &day[..]));
        let people = Column::from_iter(people.iter().map(String::as_bytes));
        let mut out = Column::default();
        Shifts::new(&[7; 32].into(), Type::Date, most).write(
            dates.values(),
            people.values(),
            &mut out,
        );
        out.values().iter().map(|day| i64::from_ne_bytes(day.try_into().unwrap())).collect()
    }

    #[test]
    fn every_amount_occurs_but_none() {
        let people = Vec::from_iter((0..500).map(|id| id.to_string()));
        let amounts =
            BTreeSet::from_iter(shifted(&[100; 500], &people, 3).iter().map(|it| it - 100));
        assert_eq!(amounts, BTreeSet::from([-3, -2, -1, 1, 2, 3]));
    }

    #[test]
    fn only_stand_ins_stay() {
        let day = |year| {
            let first = |year| time::Date::from_ordinal_date(year, 1).unwrap();
            (first(year) - first(1970)).whole_days()
        };
        let days = [day(1), day(1900), day(1900) + 1, -1, 0, 1, day(9000) - 1, day(9000)];
        let moved = shifted(&days, &vec!["a".to_owned(); 8], 30);
        let amounts = Vec::from_iter(moved.iter().zip(days).map(|(moved, day)| moved - day));
        let by = amounts[2];
        assert!(by != 0 && amounts == [0, 0, by, by, 0, by, by, 0], "{amounts:?}");
    }
}
