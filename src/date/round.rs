//! The start of a date's year, quarter, month, day or hour.

use std::str::FromStr;

use time::Date;

use super::day;
use super::written::Clock;
use crate::engine::Scalar;
use crate::engine::calendar::date_like;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Year,
    Quarter,
    Month,
    Day,
    Hour,
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match &*name.to_ascii_lowercase() {
            "year" => Self::Year,
            "quarter" => Self::Quarter,
            "month" => Self::Month,
            "day" => Self::Day,
            "hour" => Self::Hour,
            _ => return Err(Error::call("unit must be year, quarter, month, day or hour")),
        })
    }
}

impl Unit {
    /// Appends the start of the value's unit, or returns false if it is no date.
    #[inline(always)]
    pub fn write_start(self, value: Scalar<'_>, out: &mut Vec<u8>) -> bool {
        let clock = if self == Self::Hour { Clock::OnTheHour } else { Clock::Midnight };
        day::write_changed(value, |day| day - self.days_since_start(day), clock, out).is_some()
    }

    #[inline(always)]
    fn days_since_start(self, day: i64) -> i64 {
        let date = || date_like(day).0;
        match self {
            Self::Day | Self::Hour => 0,
            Self::Month => i64::from(date().day()) - 1,
            Self::Year => i64::from(date().ordinal()) - 1,
            Self::Quarter => days_since_quarter(date()),
        }
    }
}

#[inline(always)]
fn days_since_quarter(date: Date) -> i64 {
    let (year, month, day) = date.to_calendar_date();
    let earlier_months = (1..=(u8::from(month) - 1) % 3).map(|back| month.nth_prev(back));
    i64::from(earlier_months.map(|month| month.length(year)).sum::<u8>() + day - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Type;

    const UNITS: [Unit; 5] = [Unit::Year, Unit::Quarter, Unit::Month, Unit::Day, Unit::Hour];

    fn start(unit: Unit, kind: Type, value: Scalar<'_>) -> String {
        let (mut bytes, mut text) = (Vec::new(), Vec::new());
        assert!(unit.write_start(value, &mut bytes));
        Scalar::read(kind, &bytes).spell(&mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn every_day_of_four_centuries_and_beyond_goes_to_its_start() {
        for day in (-80_000..80_000).chain([i32::MAX.into(), -719_162]) {
            let [year, quarter, month, own, hour] =
                UNITS.map(|unit| start(unit, Type::Date, Scalar::Date(day)));
            let (in_year, rest) = own.split_at(own.len() - 6);
            let in_month: u8 = rest[1..3].parse().unwrap();
            assert_eq!(year, format!("{in_year}-01-01"));
            assert_eq!(quarter, format!("{in_year}-{:02}-01", (in_month - 1) / 3 * 3 + 1));
            assert_eq!(month, format!("{in_year}-{in_month:02}-01"));
            assert_eq!(hour, own);
        }
    }

    #[test]
    fn a_time_before_1970_goes_back_too() {
        let moment = Scalar::Timestamp { seconds: -1, nanoseconds: 5 };
        let starts = UNITS.map(|unit| start(unit, Type::Timestamp, moment));
        assert_eq!(starts[1], "1969-10-01 00:00:00");
        assert_eq!(starts[3..], ["1969-12-31 00:00:00", "1969-12-31 23:00:00"]);
    }

    #[test]
    fn a_time_of_day_keeps_its_spelling() {
        for (text, month, hour) in [
            ("1983/7/15 18:30", "1983/7/1 0:00", "1983/7/15 18:00"),
            ("1983/7/15 8:30:59 PM", "1983/7/1 12:00:00 AM", "1983/7/15 8:00:00 PM"),
            ("1983-07-15 8:30", "1983-07-01 00:00", "1983-07-15 8:00"),
            (
                "1983-07-15T18:30:01.25+05:30",
                "1983-07-01T00:00:00.00+05:30",
                "1983-07-15T18:00:00.00+05:30",
            ),
            ("1983年7月15日8时30分", "1983年7月1日0时00分", "1983年7月15日8时00分"),
            ("19830715183001123", "19830701000000000", "19830715180000000"),
        ] {
            let rounded = |unit| start(unit, Type::Text, Scalar::Bytes(text.as_bytes()));
            assert_eq!([Unit::Month, Unit::Hour].map(rounded), [month, hour]);
        }
        assert_eq!(
            start(Unit::Year, Type::BigInt, Scalar::Integer(19830715183001)),
            "19830101000000"
        );
    }
}
