//! A date as people write it, year first, so that another can be written in the same way.

use std::ops::RangeInclusive;

use time::{Date, Month};

use crate::engine::write_padded;

/// What follows the year, the month and the day, and whether `7` is `07` where the text does not
/// show it.
const STYLES: [([&str; 3], bool); 5] = [
    (["-", "-", ""], true),
    (["/", "/", ""], false),
    ([".", ".", ""], true),
    (["年", "月", "日"], false),
    (["", "", ""], true),
];

/// What becomes of a time of day.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    AsItWas,
    OnTheHour,
    Midnight,
}

pub struct Written<'a> {
    pub date: Date,
    pub signs: [&'static str; 3],
    pub is_padded: bool,
    /// The time of day as it stood, or nothing.
    pub time: &'a [u8],
}

impl<'a> Written<'a> {
    pub fn read(text: &'a [u8]) -> Option<Self> {
        let mut rest = Rest(text);
        let year = rest.digits(4..=4)?;
        let (signs, usually_padded) = STYLES.into_iter().find(|(signs, _)| rest.skip(signs[0]))?;
        let is_compact = signs[0].is_empty();
        let mut part = |sign| {
            let digits = rest.digits(if is_compact { 2..=2 } else { 1..=2 })?;
            rest.skip(sign).then_some(digits)
        };
        let parts = [part(signs[1])?, part(signs[2])?];
        let is_padded = parts.iter().any(|part| part[0] == b'0')
            || (usually_padded && parts.iter().all(|part| part.len() == 2));
        let month = Month::try_from(number(parts[0]) as u8).ok()?;
        let date = Date::from_calendar_date(number(year), month, number(parts[1]) as u8).ok()?;
        let time = rest.0;
        // Anything else may be a second date, or a name.
        (time.is_empty() || rest.time_of_day(signs).is_some()).then_some(Self {
            date,
            signs,
            is_padded,
            time,
        })
    }

    pub fn write(&self, clock: Clock, out: &mut Vec<u8>) {
        let (year, month, day) = self.date.to_calendar_date();
        let width = 1 + usize::from(self.is_padded);
        let parts = [(year, 4), (u8::from(month).into(), width), (day.into(), width)];
        for ((part, width), sign) in parts.into_iter().zip(self.signs) {
            write_padded(part, width, out);
            out.extend_from_slice(sign.as_bytes());
        }
        match self.time.iter().position(u8::is_ascii_digit) {
            Some(hour) if clock != Clock::AsItWas => {
                out.extend_from_slice(&self.time[..hour]);
                self.write_rounded(&self.time[hour..], clock, out);
            }
            _ => out.extend_from_slice(self.time),
        }
    }

    /// Takes a time of day from its hour on. A zone stays as it is.
    fn write_rounded(&self, time: &[u8], clock: Clock, out: &mut Vec<u8>) {
        let (hour, rest) = time.split_at(1 + usize::from(time[1].is_ascii_digit()));
        let (smaller, ending) =
            rest.split_at(rest.iter().take_while(|it| !b"+-ZUAP".contains(it)).count());
        let (hour, ending): (&[u8], &[u8]) = match (clock, ending) {
            (Clock::OnTheHour, _) => (hour, ending),
            (_, b"AM" | b"PM") => (b"12", b"AM"),
            // The hour's own width would show whether it was before ten.
            _ => (if self.is_padded { b"00" } else { b"0" }, ending),
        };
        out.extend_from_slice(hour);
        out.extend(smaller.iter().map(|&it| if it.is_ascii_digit() { b'0' } else { it }));
        out.extend_from_slice(ending);
    }
}

fn number(digits: &[u8]) -> i32 {
    digits.iter().fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0'))
}

/// The text that is still to be read.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn skip(&mut self, sign: &str) -> bool {
        self.0.strip_prefix(sign.as_bytes()).map(|rest| self.0 = rest).is_some()
    }

    fn skip_any(&mut self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.skip(sign))
    }

    fn digits(&mut self, count: RangeInclusive<usize>) -> Option<&'a [u8]> {
        let found = self.0.iter().take(*count.end()).take_while(|it| it.is_ascii_digit()).count();
        count.contains(&found).then(|| self.0.split_off(..found))?
    }

    fn at_most(&mut self, count: RangeInclusive<usize>, most: i32) -> Option<()> {
        (number(self.digits(count)?) <= most).then_some(())
    }

    /// Such as ` 8:30`, `T08:30:00.5+08:00`, `8时30分`, or after a compact date `083000`.
    fn time_of_day(mut self, [after_year, _, after_day]: [&str; 3]) -> Option<()> {
        let is_apart = self.skip_any(&[" ", "T"]) || !after_day.is_empty();
        let run = self.0.iter().take_while(|it| it.is_ascii_digit()).count();
        match run {
            1 | 2 if is_apart => {
                self.at_most(1..=2, 24)?;
                self.skip_any(&[":", "时", "点"]).then_some(())?;
                for sign in ["分", "秒"] {
                    if self.0.first().is_some_and(u8::is_ascii_digit) {
                        self.at_most(1..=2, 60)?;
                        self.skip_any(&[":", sign]);
                    }
                }
            }
            // The hour, and perhaps its minutes, seconds and milliseconds.
            2 | 4 | 6 | 9 if after_year.is_empty() => {
                [24, 59, 60]
                    .into_iter()
                    .take(run / 2)
                    .try_for_each(|most| self.at_most(2..=2, most))?;
                self.digits(3..=3);
            }
            _ => return None,
        }
        if self.skip_any(&[".", ","]) {
            self.digits(1..=9)?;
        }
        self.skip(" ");
        if self.skip_any(&["+", "-"]) {
            self.at_most(2..=2, 14)?;
            self.skip(":");
            self.digits(2..=2);
        } else {
            self.skip_any(&["Z", "UTC", "AM", "PM"]);
        }
        self.0.is_empty().then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_2_august(text: &str) -> Option<String> {
        let (date, mut out) = (Date::from_calendar_date(1984, Month::August, 2).unwrap(), vec![]);
        Written { date, ..Written::read(text.as_bytes())? }.write(Clock::AsItWas, &mut out);
        String::from_utf8(out).ok()
    }

    #[test]
    fn another_date_is_written_in_the_same_way() {
        for (text, other) in [
            ("1983-07-15", "1984-08-02"),
            ("1983-7-15", "1984-8-2"),
            ("1983-11-15", "1984-08-02"),
            ("1983/7/15 8:30", "1984/8/2 8:30"),
            ("1983/11/05", "1984/08/02"),
            ("1983/11/15", "1984/8/2"),
            ("1983.07.15 23:59:59.999", "1984.08.02 23:59:59.999"),
            ("1983-07-15T08:30:00+08:00", "1984-08-02T08:30:00+08:00"),
            ("1983年7月15日8时30分", "1984年8月2日8时30分"),
            ("1983年07月15日 08:30:00", "1984年08月02日 08:30:00"),
            ("19830715", "19840802"),
            ("19830715083000", "19840802083000"),
            ("19830715083000123", "19840802083000123"),
            ("19830715 08:30:00", "19840802 08:30:00"),
        ] {
            assert_eq!(on_2_august(text).as_deref(), Some(other));
        }
    }

    #[test]
    fn nothing_else_is_a_date() {
        for text in [
            "15/07/1983",
            "07-15-1983",
            "1983-02-29",
            "0000-00-00",
            "1983-07",
            "1983-07/15",
            "1983715",
            "198307151",
            "1983-07-15 张三",
            "1983-07-15 1983-07-16",
            "1983-07-1508:30",
            "19830715 20001010",
            "1983-07-15 08:30 13428282152",
            "1983-07-15 25:00",
        ] {
            assert_eq!(on_2_august(text), None, "{text}");
        }
    }
}
