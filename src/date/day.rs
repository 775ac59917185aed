//! Changes the day of a value of any type that can hold one.

use super::written::{Clock, Written};
use crate::engine::calendar::{date_of, day_of};
use crate::engine::{SECONDS_A_DAY, Scalar, Type};
use crate::value::{Digits, clean, fold};

pub const DATE_TYPES: &[Type] = &[Type::Date, Type::Timestamp, Type::Text, Type::Int, Type::BigInt];

/// Appends the value on the day that `change` gives for its own, both counted from 1970-01-01.
/// Gives `None` if it is no date.
#[inline(always)]
pub fn write_changed(
    value: Scalar<'_>,
    change: impl FnOnce(i64) -> i64,
    clock: Clock,
    out: &mut Vec<u8>,
) -> Option<()> {
    match value {
        Scalar::Date(day) => Scalar::Date(change(day)).write(out),
        Scalar::Timestamp { seconds, nanoseconds } => {
            let (day, time) =
                (seconds.div_euclid(SECONDS_A_DAY), seconds.rem_euclid(SECONDS_A_DAY));
            let (time, nanoseconds) = match clock {
                Clock::AsItWas => (time, nanoseconds),
                Clock::OnTheHour => (time - time % 3600, 0),
                Clock::Midnight => (0, 0),
            };
            Scalar::Timestamp { seconds: change(day) * SECONDS_A_DAY + time, nanoseconds }
                .write(out)
        }
        Scalar::Bytes(text) => match clean(text, &mut Digits::default()) {
            [] => out.extend_from_slice(text),
            cleaned => write_changed_text(fold(cleaned, &mut Vec::new()), change, clock, out)?,
        },
        Scalar::Integer(number) => {
            let start = out.len();
            write_changed_text(itoa::Buffer::new().format(number).as_bytes(), change, clock, out)?;
            let number = str::from_utf8(&out[start..]).ok()?.parse().ok()?;
            out.truncate(start);
            Scalar::Integer(number).write(out);
        }
        _ => return None,
    }
    Some(())
}

fn write_changed_text(
    text: &[u8],
    change: impl FnOnce(i64) -> i64,
    clock: Clock,
    out: &mut Vec<u8>,
) -> Option<()> {
    let written = Written::read(text)?;
    let date = date_of(change(day_of(written.date)))?;
    Written { date, ..written }.write(clock, out);
    Some(())
}
