//! The nearest multiple of a step, in exact decimal arithmetic.

use std::io::Write;

use num_integer::Integer;

use super::numeral::{MOST_DIGITS, Numeral};
use crate::engine::{Scalar, Type};
use crate::value::{Digits, clean, fold};
use crate::{Error, Result};

/// A step has at most this many digits, and as many places.
const STEP_DIGITS: u32 = 18;

/// The type that numbers of this one have once they are rounded.
pub fn rounded_type(kind: Type) -> Result<Type> {
    match kind {
        Type::Binary | Type::Boolean | Type::Date | Type::Timestamp => {
            Err(Error::call(format!("v must be a number or text, not {kind}")))
        }
        _ => Ok(kind),
    }
}

pub struct Rounding {
    kind: Type,
    step: Numeral,
    /// For the values of an integer type or a DECIMAL, which all have one scale.
    grid: Grid,
    /// The greatest digits that such a type holds.
    most: u128,
    /// The step's digits and its power of ten, which a DOUBLE holds exactly if the step is short.
    float_step: [f64; 2],
}

impl Rounding {
    pub fn new(kind: Type, step: &str) -> Result<Self> {
        let is_usable = |step: &Numeral| {
            step.digits() > 0 && step.size < 10u128.pow(STEP_DIGITS) && step.scale <= STEP_DIGITS
        };
        let step = Numeral::read(step.trim().as_bytes()).filter(is_usable).ok_or_else(|| {
            Error::call(format!("step must be a number above 0, of at most {STEP_DIGITS} digits"))
        })?;
        let kind = kind.as_it_crosses();
        let (precision, scale) = match kind {
            Type::Decimal { precision, scale } => (precision, scale),
            _ => (MOST_DIGITS, 0),
        };
        let most = match kind {
            Type::TinyInt => i8::MAX as u128,
            Type::SmallInt => i16::MAX as u128,
            Type::Int => i32::MAX as u128,
            Type::BigInt => i64::MAX as u128,
            _ => 10u128.pow(precision.into()) - 1,
        };
        let float_step = [step.size as f64, 10u64.pow(step.scale) as f64];
        Ok(Self { kind, step, grid: Grid::new(step, scale.into()), most, float_step })
    }

    /// Appends a value of its type, rounded, or returns false if it is no number.
    #[inline(always)]
    pub fn write(&self, value: &[u8], out: &mut Vec<u8>) -> bool {
        let signed = |digits: i128, most| {
            digits.signum() * self.grid.nearest(digits.unsigned_abs(), most) as i128
        };
        let rounded = match Scalar::read(self.kind, value) {
            // An integer type has one more number below zero than above.
            Scalar::Integer(number) => {
                Scalar::Integer(signed(number.into(), self.most + u128::from(number < 0)) as i64)
            }
            Scalar::Decimal { digits, scale } => {
                Scalar::Decimal { digits: signed(digits, self.most), scale }
            }
            Scalar::Double(number) if number.is_finite() => Scalar::Double(self.double(number)),
            Scalar::Bytes(text) => return self.write_text(text, out),
            _ => return false,
        };
        rounded.write(out);
        true
    }

    fn write_text(&self, text: &[u8], out: &mut Vec<u8>) -> bool {
        let (mut digits, mut spare) = (Digits::default(), Vec::new());
        match fold(clean(text, &mut digits), &mut spare) {
            [] => out.extend_from_slice(text),
            cleaned => match Numeral::read(cleaned).and_then(|number| self.numeral(number)) {
                Some(rounded) => rounded.spell(out),
                None => return false,
            },
        }
        true
    }

    /// With the step's places. `None` if that takes more digits than a DECIMAL has.
    fn numeral(&self, number: Numeral) -> Option<Scalar<'static>> {
        let (step, scale) = (self.step, number.scale.max(self.step.scale));
        let size = number.size.checked_mul(10u128.pow(scale - number.scale))?;
        let rounded =
            Grid::new(step, scale).nearest((size <= self.most).then_some(size)?, self.most);
        let size = rounded / 10u128.saturating_pow(scale - step.scale);
        Some(Scalar::Decimal {
            digits: Numeral { size, ..number }.digits(),
            scale: step.scale as u8,
        })
    }

    /// A DOUBLE means the shortest decimal that gives it: 2.675, not 2.67499999….
    #[inline(always)]
    fn double(&self, number: f64) -> f64 {
        let [size, power] = self.float_step;
        let steps = number * power / size;
        let nearest = steps.round_ties_even();
        // Far from a half, the error of two operations cannot matter, and the result is exact.
        let is_plain = (steps - nearest).abs() < 0.499 && (nearest.abs() + 1.0) * size < 1e12;
        // Adding zero makes -0.0, which would show a sign, into 0.0.
        if is_plain { nearest * size / power + 0.0 } else { self.double_exactly(number) }
    }

    #[cold]
    fn double_exactly(&self, number: f64) -> f64 {
        let mut text = Vec::new();
        // Writing to a vector cannot fail.
        let _ = write!(text, "{number:e}");
        // What is too long for that is so large that a step is less than its last digit.
        let Some(rounded) = Numeral::read(&text).and_then(|it| self.numeral(it)) else {
            return number;
        };
        text.clear();
        rounded.spell(&mut text);
        str::from_utf8(&text).ok().and_then(|text| text.parse().ok()).unwrap_or(number)
    }
}

/// The multiples of a step that numbers of one scale can be: those of `unit`, which is `steps` of
/// them. That is more than one only where the step has more places than the numbers.
struct Grid {
    unit: u128,
    steps: u128,
}

impl Grid {
    fn new(step: Numeral, scale: u32) -> Self {
        match scale.checked_sub(step.scale) {
            Some(more) => {
                Self { unit: step.size.saturating_mul(10u128.saturating_pow(more)), steps: 1 }
            }
            None => {
                let finer = 10u128.pow(step.scale - scale);
                let common = step.size.gcd(&finer);
                Self { unit: step.size / common, steps: finer / common }
            }
        }
    }

    /// The nearest multiple, halves to even. If that is off the grid or above `most`, the one below.
    #[inline(always)]
    fn nearest(&self, size: u128, most: u128) -> u128 {
        let (units, rest) = match (u64::try_from(size), u64::try_from(self.unit)) {
            (Ok(size), Ok(unit)) => ((size / unit).into(), (size % unit).into()),
            _ => size.div_rem(&self.unit),
        };
        let (below, gap) = (size - rest, self.unit - rest);
        let is_odd_above = (units + 1) & self.steps & 1;
        let goes_up = gap.saturating_mul(2 * self.steps) <= self.unit - is_odd_above;
        if goes_up && gap <= most.saturating_sub(size) { size + gap } else { below }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rounded(kind: Type, value: Scalar<'_>, step: &str) -> Option<String> {
        let (mut bytes, mut out, mut text) = (Vec::new(), Vec::new(), Vec::new());
        value.write(&mut bytes);
        Rounding::new(kind, step).unwrap().write(&bytes, &mut out).then_some(())?;
        Scalar::read(kind, &out).spell(&mut text);
        String::from_utf8(text).ok()
    }

    fn text(value: &str, step: &str) -> Option<String> {
        rounded(Type::Text, Scalar::Bytes(value.as_bytes()), step)
    }

    #[test]
    fn what_a_type_cannot_hold_goes_towards_zero() {
        let integer = |kind, number, step| rounded(kind, Scalar::Integer(number), step).unwrap();
        assert_eq!(integer(Type::TinyInt, 127, "16"), "112");
        assert_eq!(integer(Type::TinyInt, -127, "16"), "-128");
        assert_eq!(integer(Type::Int, i32::MAX.into(), "1000"), "2147483000");
        assert_eq!(integer(Type::BigInt, i64::MIN, "10"), "-9223372036854775800");
        assert_eq!([3, 4, 7].map(|it| integer(Type::Int, it, "2.5")), ["0", "5", "5"]);
        let decimal = |precision, scale, digits, step| {
            rounded(Type::Decimal { precision, scale }, Scalar::Decimal { digits, scale }, step)
                .unwrap()
        };
        assert_eq!(decimal(5, 2, 99_999, "10"), "990.00");
        assert_eq!(decimal(5, 2, -103, "0.001"), "-1.03");
        assert_eq!(decimal(38, 38, 10i128.pow(38) - 1, "1000"), format!("0.{}", "0".repeat(38)));
        assert_eq!(decimal(38, 0, 10i128.pow(38) - 1, "1e-18"), "9".repeat(38));
        let loose = Scalar::Decimal { digits: 1_250_000_000_000_000_000, scale: 18 };
        assert_eq!(rounded(Type::LooseDecimal, loose, "0.1").unwrap(), "1.2");
    }

    #[test]
    fn a_double_is_its_shortest_decimal() {
        let double = |number, step| rounded(Type::Double, Scalar::Double(number), step);
        for (number, step, result) in [
            (2.675, "0.01", "2.68"),
            (2.665, "0.01", "2.66"),
            (31.230416, "0.01", "31.23"),
            (-0.4, "1", "0.0"),
            (-0.5, "1", "0.0"),
            (1e-300, "1e-18", "0.0"),
            (1.234e300, "1000", "1.234E300"),
            (123456789012345.6, "1000", "1.23456789012E14"),
        ] {
            assert_eq!(double(number, step).unwrap(), result);
        }
        assert_eq!([f64::NAN, f64::INFINITY].map(|it| double(it, "1")), [None, None]);
    }

    #[test]
    fn a_step_is_a_short_number_above_zero() {
        for step in ["0", "-1", "", "ten", "1e18", "1e-19"] {
            assert!(Rounding::new(Type::Int, step).is_err(), "{step}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn every_type_gives_the_nearest_multiple(digits in -200_000i64..200_000, size in 1i64..60, places in 0u32..4) {
            // In thousandths. Of two that are as near, the even one.
            let unit = size * 10i64.pow(3 - places);
            let around = [digits.div_euclid(unit), digits.div_euclid(unit) + 1];
            let steps = around.into_iter().min_by_key(|it| ((it * unit - digits).abs(), it & 1));
            let expected = Some((steps.unwrap() * unit) as f64 / 1000.0);
            let (step, number) = (format!("{size}e-{places}"), digits as f64 / 1000.0);
            let decimal = Scalar::Decimal { digits: digits.into(), scale: 3 };
            for result in [
                rounded(Type::Decimal { precision: 9, scale: 3 }, decimal, &step),
                rounded(Type::Double, Scalar::Double(number), &step),
                text(&number.to_string(), &step),
            ] {
                prop_assert_eq!(result.and_then(|it| it.parse().ok()), expected);
            }
        }
    }
}
