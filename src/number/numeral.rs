//! A number that is written in decimal digits, read exactly.

/// SQL's longest DECIMAL.
pub const MOST_DIGITS: u8 = 38;

/// `size / 10^scale`, with its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeral {
    pub is_negative: bool,
    pub size: u128,
    pub scale: u32,
}

impl Numeral {
    /// Reads `-12.50`, `+.5` or `1.25E-3`, with no more places than it needs. `None` if it is no
    /// such number, or has more than [`MOST_DIGITS`].
    pub fn read(text: &[u8]) -> Option<Self> {
        let is_negative = text.first() == Some(&b'-');
        let text = text.strip_prefix(if is_negative { b"-" } else { b"+" }).unwrap_or(text);
        let (digits, power) = match text.iter().position(|byte| matches!(byte, b'e' | b'E')) {
            Some(at) => (&text[..at], str::from_utf8(&text[at + 1..]).ok()?.parse::<i16>().ok()?),
            None => (text, 0),
        };
        let mut parts = digits.splitn(2, |&byte| byte == b'.');
        let (whole, mut fraction) = (parts.next()?, parts.next().unwrap_or_default());
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        while let [rest @ .., b'0'] = fraction {
            fraction = rest;
        }
        let limit = 10u128.pow(MOST_DIGITS.into());
        let size = whole.iter().chain(fraction).try_fold(0, |size: u128, digit| {
            (digit.is_ascii_digit() && size < limit / 10)
                .then(|| size * 10 + u128::from(digit - b'0'))
        })?;
        let scale = i32::try_from(fraction.len()).ok()? - i32::from(power);
        let size = size.checked_mul(10u128.checked_pow(scale.min(0).unsigned_abs())?)?;
        (size < limit).then_some(Self { is_negative, size, scale: scale.max(0) as u32 })
    }

    /// Its digits without the point.
    pub fn digits(self) -> i128 {
        if self.is_negative { -(self.size as i128) } else { self.size as i128 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_numbers_are_read() {
        let read = |text: &str| Numeral::read(text.as_bytes()).map(|it| (it.digits(), it.scale));
        let numbers = ["-12.50", "+.5", "007.", "1.25E-3", "1.0e+3"];
        assert_eq!(
            numbers.map(|it| read(it).unwrap()),
            [(-125, 1), (5, 1), (7, 0), (125, 5), (1000, 0)]
        );
        assert!(read(&"9".repeat(38)).is_some());
        for other in [
            "",
            ".",
            "-",
            "+-1",
            "-+1",
            "1,000",
            "1.2.3",
            "1e",
            "e1",
            "1e38",
            "NaN",
            &"9".repeat(39),
        ] {
            assert_eq!(read(other), None, "{other}");
        }
    }
}
