//! How a value of each type lies in a column, in the machine's byte order.
//!
//! | Type | Bytes |
//! |---|---|
//! | TEXT, BINARY | Its own |
//! | BOOLEAN, the integers | A signed number of 1, 2, 4 or 8 bytes |
//! | DATE | Such a number of days since 1970-01-01, in the Gregorian calendar throughout |
//! | DECIMAL | Its digits without the point: such a number, or 8 low bytes and then 8 high ones |
//! | DOUBLE | 8 bytes |
//! | TIMESTAMP | 8 bytes of seconds since 1970-01-01 00:00:00, then 8 of nanoseconds |

use super::types::{LOOSE_SCALE, Type};

pub const SECONDS_A_DAY: i64 = 86_400;

/// One value that is not NULL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    Bytes(&'a [u8]),
    Boolean(bool),
    Integer(i64),
    Double(f64),
    Decimal { digits: i128, scale: u8 },
    Date(i64),
    Timestamp { seconds: i64, nanoseconds: u32 },
}

impl<'a> Scalar<'a> {
    #[inline(always)]
    pub fn read(kind: Type, bytes: &'a [u8]) -> Self {
        let (first, second) = bytes.split_at(bytes.len().min(8));
        let first = signed(first);
        let wide = || {
            let high = if second.is_empty() { first >> 63 } else { signed(second) };
            i128::from(high) << 64 | i128::from(first as u64)
        };
        match kind {
            Type::Text | Type::Binary => Self::Bytes(bytes),
            Type::Boolean => Self::Boolean(first != 0),
            Type::TinyInt | Type::SmallInt | Type::Int | Type::BigInt => Self::Integer(first),
            Type::Double => Self::Double(f64::from_bits(first as u64)),
            Type::Decimal { scale, .. } => Self::Decimal { digits: wide(), scale },
            Type::LooseDecimal => {
                let (mut digits, mut scale) = (wide(), LOOSE_SCALE);
                while scale > 0 && digits % 10 == 0 {
                    (digits, scale) = (digits / 10, scale - 1);
                }
                Self::Decimal { digits, scale }
            }
            Type::Date => Self::Date(first),
            Type::Timestamp => {
                Self::Timestamp { seconds: first, nanoseconds: signed(second) as u32 }
            }
        }
    }

    /// Appends its bytes: one for a BOOLEAN, and otherwise the most that its type may have.
    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>) {
        let mut word = |word: i64| out.extend_from_slice(&word.to_ne_bytes());
        match self {
            Self::Integer(number) | Self::Date(number) => word(number),
            Self::Double(number) => word(number.to_bits() as i64),
            Self::Decimal { digits, .. } => {
                [digits as i64, (digits >> 64) as i64].into_iter().for_each(word)
            }
            Self::Timestamp { seconds, nanoseconds } => {
                [seconds, nanoseconds.into()].into_iter().for_each(word)
            }
            Self::Bytes(bytes) => out.extend_from_slice(bytes),
            Self::Boolean(truth) => out.push(truth.into()),
        }
    }
}

#[inline(always)]
fn signed(bytes: &[u8]) -> i64 {
    match *bytes {
        [a, b, c, d, e, f, g, h] => i64::from_ne_bytes([a, b, c, d, e, f, g, h]),
        [a, b, c, d] => i32::from_ne_bytes([a, b, c, d]).into(),
        [a, b] => i16::from_ne_bytes([a, b]).into(),
        [a] => (a as i8).into(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let decimal = Type::Decimal { precision: 38, scale: 2 };
        for (kind, value) in [
            (Type::Text, Scalar::Bytes(b"more than eight bytes")),
            (Type::Boolean, Scalar::Boolean(true)),
            (Type::BigInt, Scalar::Integer(i64::MIN)),
            (Type::Double, Scalar::Double(-0.1)),
            (decimal, Scalar::Decimal { digits: 1 - 10i128.pow(38), scale: 2 }),
            (decimal, Scalar::Decimal { digits: u64::MAX.into(), scale: 2 }),
            (Type::Date, Scalar::Date(-1)),
            (Type::Timestamp, Scalar::Timestamp { seconds: -1, nanoseconds: 999_999_999 }),
        ] {
            let mut bytes = Vec::new();
            value.write(&mut bytes);
            assert_eq!(Scalar::read(kind, &bytes), value);
            assert_eq!(kind.to_string().to_lowercase().parse(), Ok(kind));
        }
        let narrow = Scalar::Decimal { digits: -5, scale: 2 };
        assert_eq!(Scalar::read(decimal, &(-5i32).to_ne_bytes()), narrow);
    }
}
