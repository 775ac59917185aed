//! Arrow's moments as wall-clock times in their column's zone, and back.

use arrow_array::timezone::Tz;
use arrow_schema::TimeUnit;
use chrono::{DateTime, Offset, TimeZone};

use crate::engine::{SECONDS_A_DAY, Scalar};
use crate::{Error, Result};

const NANOSECONDS: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Clock {
    ticks_a_second: i64,
    zone: Option<Tz>,
}

impl Clock {
    pub fn new(unit: TimeUnit, zone: Option<&str>) -> Result<Self> {
        let ticks_a_second = match unit {
            TimeUnit::Second => 1,
            TimeUnit::Millisecond => 1_000,
            TimeUnit::Microsecond => 1_000_000,
            TimeUnit::Nanosecond => NANOSECONDS,
        };
        let read = |name: &str| {
            name.parse().map_err(|_| Error::call(format!("there is no time zone {name:?}")))
        };
        Ok(Self { ticks_a_second, zone: zone.map(read).transpose()? })
    }

    pub fn shown(self, ticks: i64) -> Scalar<'static> {
        let (seconds, rest) =
            (ticks.div_euclid(self.ticks_a_second), ticks.rem_euclid(self.ticks_a_second));
        let nanoseconds = (rest * (NANOSECONDS / self.ticks_a_second)) as u32;
        Scalar::Timestamp { seconds: seconds.saturating_add(self.offset_at(seconds)), nanoseconds }
    }

    /// As in Java, a time that is shown twice is the earlier, and one that summer time skips comes
    /// out later. `None` if the unit cannot count so far.
    pub fn ticks(self, shown: i64, nanoseconds: u32) -> Option<i64> {
        let offsets =
            [-SECONDS_A_DAY, SECONDS_A_DAY].map(|day| self.offset_at(shown.saturating_add(day)));
        let fits = |offset: &i64| self.offset_at(shown.saturating_sub(*offset)) == *offset;
        let seconds = shown.checked_sub(offsets.into_iter().find(fits).unwrap_or(offsets[0]))?;
        let rest = i64::from(nanoseconds) / (NANOSECONDS / self.ticks_a_second);
        seconds.checked_mul(self.ticks_a_second)?.checked_add(rest)
    }

    fn offset_at(self, seconds: i64) -> i64 {
        let at = |zone: Tz| {
            Some(zone.offset_from_utc_datetime(&DateTime::from_timestamp(seconds, 0)?.naive_utc()))
        };
        self.zone.and_then(at).map_or(0, |offset| offset.fix().local_minus_utc().into())
    }
}
