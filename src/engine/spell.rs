//! A value's text, the same on every host. Tokens and hashes are made from it, so it is a stored
//! format (see `docs/keys.md`).

use super::calendar::date_like;
use super::double;
use super::scalar::{SECONDS_A_DAY, Scalar};

impl Scalar<'_> {
    /// Appends it as Hive 4 on Java 17 casts it to a STRING.
    #[inline(always)]
    pub fn spell(self, out: &mut Vec<u8>) {
        match self {
            Self::Bytes(bytes) => out.extend_from_slice(bytes),
            Self::Boolean(truth) => out.extend_from_slice(if truth { b"TRUE" } else { b"FALSE" }),
            Self::Integer(number) => {
                out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes())
            }
            Self::Double(number) => double::spell(number, double::java_8_digits, out),
            Self::Decimal { digits, scale } => decimal(digits, scale.into(), out),
            Self::Date(days) => date(days, out),
            Self::Timestamp { seconds, nanoseconds } => timestamp(seconds, nanoseconds, out),
        }
    }

    /// The same with no more digits than a number needs, as Spark spells a DECIMAL for a Hive
    /// function, and as Java spells a DOUBLE from 19 on.
    pub fn spell_trimmed(self, out: &mut Vec<u8>) {
        match self {
            Self::Double(number) => double::spell(number, double::shortest_digits, out),
            Self::Decimal { scale: 1.., .. } => {
                self.spell(out);
                trim_fraction(out);
            }
            _ => self.spell(out),
        }
    }
}

fn decimal(digits: i128, scale: usize, out: &mut Vec<u8>) {
    out.extend((digits < 0).then_some(b'-'));
    write_padded(digits.unsigned_abs(), scale + 1, out);
    if scale > 0 {
        out.insert(out.len() - scale, b'.');
    }
}

#[inline]
fn date(days: i64, out: &mut Vec<u8>) {
    let (like, years_later) = date_like(days);
    let (year, month, day) = like.to_calendar_date();
    let year = i64::from(year) + years_later;
    if let 0..=9999 = year {
        out.extend_from_slice([pair((year / 100) as u8), pair((year % 100) as u8)].as_flattened());
    } else {
        out.push(if year < 0 { b'-' } else { b'+' });
        write_padded(year.unsigned_abs(), 4, out);
    }
    let (month, day) = (pair(month.into()), pair(day));
    out.extend_from_slice(&[b'-', month[0], month[1], b'-', day[0], day[1]]);
}

fn timestamp(seconds: i64, nanoseconds: u32, out: &mut Vec<u8>) {
    date(seconds.div_euclid(SECONDS_A_DAY), out);
    let second = seconds.rem_euclid(SECONDS_A_DAY);
    for (sign, number) in [(b' ', second / 3600), (b':', second / 60 % 60), (b':', second % 60)] {
        out.push(sign);
        out.extend_from_slice(&pair(number as u8));
    }
    if nanoseconds > 0 {
        out.push(b'.');
        write_padded(nanoseconds, 9, out);
        trim_fraction(out);
    }
}

#[inline(always)]
fn pair(number: u8) -> [u8; 2] {
    [b'0' + number / 10, b'0' + number % 10]
}

/// Appends a number's digits, with zeros before them up to that width.
#[inline]
pub fn write_padded(number: impl itoa::Integer, width: usize, out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(number).as_bytes();
    out.resize(out.len() + width.saturating_sub(digits.len()), b'0');
    out.extend_from_slice(digits);
}

/// Drops the last zeros of text that ends in a fraction, and a point that this leaves bare.
fn trim_fraction(out: &mut Vec<u8>) {
    while out.pop_if(|last| *last == b'0').is_some() {}
    out.pop_if(|last| *last == b'.');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn both(value: Scalar<'_>) -> [String; 2] {
        [Scalar::spell, Scalar::spell_trimmed].map(|spell| {
            let mut out = b"0".to_vec();
            spell(value, &mut out);
            String::from_utf8(out.split_off(1)).unwrap()
        })
    }

    #[test]
    fn a_number_has_two_spellings() {
        let decimal = |digits, scale| both(Scalar::Decimal { digits, scale });
        assert_eq!(decimal(17779380, 2), ["177793.80", "177793.8"]);
        assert_eq!(decimal(-50, 3), ["-0.050", "-0.05"]);
        assert_eq!(decimal(0, 2), ["0.00", "0"]);
        assert_eq!(decimal(1000, 1), ["100.0", "100"]);
        assert_eq!(decimal(1000, 0), ["1000", "1000"]);
        assert_eq!(both(Scalar::Double(2e23)), ["1.9999999999999998E23", "2.0E23"]);
        assert_eq!(both(Scalar::Double(13428282152.0)), ["1.3428282152E10"; 2]);
    }

    #[test]
    fn every_date_has_a_spelling_of_its_own() {
        for (days, text) in [
            (-1, "1969-12-31"),
            (11016, "2000-02-29"),
            (-719162, "0001-01-01"),
            (-719529, "-0001-12-31"),
            (2932896, "9999-12-31"),
            (2932897, "+10000-01-01"),
            (i32::MAX.into(), "+5881580-07-11"),
        ] {
            assert_eq!(both(Scalar::Date(days)), [text; 2]);
        }
        let moment = |seconds, nanoseconds| both(Scalar::Timestamp { seconds, nanoseconds });
        assert_eq!(moment(-1, 120_000), ["1969-12-31 23:59:59.00012"; 2]);
        assert_eq!(moment(10, 0), ["1970-01-01 00:00:10"; 2]);
    }
}
