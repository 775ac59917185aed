//! Days counted from 1970-01-01, and the dates that they are.

use time::Date;

const JULIAN_DAY_OF_1970: i64 = 2_440_588;
/// The calendar repeats after 400 years.
const DAYS_IN_400_YEARS: i64 = 146_097;

#[inline(always)]
pub fn day_of(date: Date) -> i64 {
    i64::from(date.to_julian_day()) - JULIAN_DAY_OF_1970
}

/// `None` outside the years -9999 to 9999.
#[inline(always)]
pub fn date_of(day: i64) -> Option<Date> {
    Date::from_julian_day((day + JULIAN_DAY_OF_1970).try_into().ok()?).ok()
}

/// For any day: a date with its month and its day, and how many years later the day is.
#[inline(always)]
pub fn date_like(day: i64) -> (Date, i64) {
    let date = date_of(day.rem_euclid(DAYS_IN_400_YEARS));
    let date = date.expect("the 400 years from 1970 are within the crate's range");
    (date, 400 * day.div_euclid(DAYS_IN_400_YEARS))
}
