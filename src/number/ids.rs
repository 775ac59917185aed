//! Whole numbers to others, one to one, each within its band. It is a stored format (see
//! `docs/keys.md`).

use super::numeral::MOST_DIGITS;
use crate::date::person;
use crate::engine::{Column, Scalar, Type, Values};
use crate::ff1::{Direction, Ff1};
use crate::key::Subkey;
use crate::value::{Digits, clean, may_be_wrapped, try_unwrapped};
use crate::{Error, Result};

/// From here on, a DOUBLE or a spreadsheet loses digits.
const SIXTEEN_DIGITS: u64 = 10u64.pow(15);

/// The sizes from `least` up to but not including `end`, of one sign.
struct Band {
    sign: i8,
    least: u64,
    end: u64,
    /// Of the strings that FF1 is given.
    radix: u8,
    length: usize,
}

const BANDS: [Band; 6] = [
    Band { sign: 1, least: 1, end: 1 << 31, radix: 2, length: 31 },
    Band { sign: 1, least: 1 << 31, end: SIXTEEN_DIGITS, radix: 10, length: 15 },
    Band { sign: 1, least: SIXTEEN_DIGITS, end: 1 << 63, radix: 2, length: 63 },
    Band { sign: -1, least: 1, end: (1 << 31) + 1, radix: 2, length: 31 },
    Band { sign: -1, least: (1 << 31) + 1, end: SIXTEEN_DIGITS, radix: 10, length: 15 },
    Band { sign: -1, least: SIXTEEN_DIGITS, end: (1 << 63) + 1, radix: 2, length: 63 },
];

/// The type that holds the pseudonym of any id of this one.
pub fn id_type(kind: Type) -> Result<Type> {
    Ok(match kind {
        Type::TinyInt | Type::SmallInt => Type::Int,
        Type::Decimal { precision, scale } => {
            let whole = precision.saturating_sub(scale);
            let whole = match whole {
                ..10 => 10,
                10..16 => 15,
                _ => whole.max(19),
            };
            let scale = scale.min(MOST_DIGITS - whole);
            Type::Decimal { precision: whole + scale, scale }
        }
        Type::Binary | Type::Boolean | Type::Date | Type::Timestamp => {
            return Err(Error::call(format!("v must be a number or text, not {kind}")));
        }
        _ => kind,
    })
}

pub struct IdPseudonyms {
    given: Type,
    result: Type,
    binary: Ff1,
    decimal: Ff1,
    /// A batch's ids, and then their pseudonyms.
    ids: Vec<Option<i64>>,
    /// For each band, its rows and their places in it.
    members: [(Vec<u32>, Vec<u64>); BANDS.len()],
    form: Vec<u8>,
}

impl IdPseudonyms {
    /// Going back, a value has its pseudonym's type.
    pub fn new(direction: Direction, key: &Subkey, given: Type) -> Result<Self> {
        let result = id_type(given)?;
        let result = if direction == Direction::Forward { result } else { given };
        Ok(Self {
            given,
            result: result.as_it_crosses(),
            binary: Ff1::going(direction, key, 2),
            decimal: Ff1::going(direction, key, 10),
            ids: Vec::new(),
            members: Default::default(),
            form: Vec::new(),
        })
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        let (given, form) = (self.given, &mut self.form);
        self.ids.clear();
        self.ids.extend(values.iter().map(|value| whole_number(Scalar::read(given, value), form)));
        self.replace_ids();
        for (value, id) in values.iter().zip(&self.ids) {
            match id {
                Some(id) => column.push_with(|out| write_as(self.result, *id, out).is_some()),
                None if given == Type::Text && clean(value, &mut Digits::default()).is_empty() => {
                    column.push(value)
                }
                None => column.push_null(),
            }
        }
    }

    /// Zero has no sign and so no band, and stays.
    fn replace_ids(&mut self) {
        for (rows, places) in &mut self.members {
            rows.clear();
            places.clear();
        }
        for (row, id) in (0..).zip(&self.ids) {
            let Some(id) = id.filter(|&id| id != 0) else { continue };
            let (first, size) = (if id < 0 { 3 } else { 0 }, id.unsigned_abs());
            let band =
                first + usize::from(size >= BANDS[first].end) + usize::from(size >= SIXTEEN_DIGITS);
            self.members[band].0.push(row);
            self.members[band].1.push(size - BANDS[band].least);
        }
        for (band, (rows, places)) in BANDS.iter().zip(&mut self.members) {
            if rows.is_empty() {
                continue;
            }
            let ff1 = if band.radix == 2 { &mut self.binary } else { &mut self.decimal };
            let tweak = if band.sign < 0 { b"-" } else { b"+" };
            ff1.replace_numbers(places, band.end - band.least, band.length, tweak);
            for (&row, place) in rows.iter().zip(places) {
                let size = (band.least + *place) as i64;
                self.ids[row as usize] = Some(size.wrapping_mul(band.sign.into()));
            }
        }
    }
}

#[inline(always)]
fn whole_number(value: Scalar<'_>, form: &mut Vec<u8>) -> Option<i64> {
    match value {
        Scalar::Integer(number) => Some(number),
        Scalar::Double(number) => (number.abs() < SIXTEEN_DIGITS as f64
            && number == number as i64 as f64)
            .then_some(number as i64),
        Scalar::Decimal { digits, scale: 0 } => digits.try_into().ok(),
        Scalar::Decimal { digits, scale } => {
            let one = 10i128.checked_pow(scale.into())?;
            (digits % one == 0).then(|| (digits / one).try_into().ok())?
        }
        Scalar::Bytes(text) => plain_integer(text).or_else(|| spelt_integer(text, form)),
        _ => None,
    }
}

/// Digits with no zero before them, and perhaps a minus.
#[inline(always)]
fn plain_integer(text: &[u8]) -> Option<i64> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    if !matches!(digits, [b'1'..=b'9', ..] | [b'0']) || digits.len() > 19 {
        return None;
    }
    let size = digits.iter().try_fold(0u64, |size, digit| {
        digit.is_ascii_digit().then(|| size * 10 + u64::from(digit - b'0'))
    })?;
    if digits.len() < text.len() { 0i64.checked_sub_unsigned(size) } else { size.try_into().ok() }
}

/// Such as ` 123`, `１２３`, `123.0` or `'123`.
#[inline(never)]
fn spelt_integer(text: &[u8], form: &mut Vec<u8>) -> Option<i64> {
    let mut found = None;
    let mut accept = |text: &[u8]| {
        form.clear();
        person::write_form(text, form);
        found = plain_integer(form);
        found.is_some()
    };
    let mut digits = Digits::default();
    let cleaned = clean(text, &mut digits);
    if !accept(cleaned) && may_be_wrapped(cleaned) {
        try_unwrapped(cleaned, accept);
    }
    found
}

/// Going back from what is no pseudonym, a DECIMAL may have no room.
#[inline(always)]
fn write_as(kind: Type, id: i64, out: &mut Vec<u8>) -> Option<()> {
    match kind {
        Type::Text => Scalar::Integer(id).spell(out),
        Type::Double => Scalar::Double(id as f64).write(out),
        Type::Decimal { scale, .. } => {
            Scalar::Decimal { digits: i128::from(id).checked_mul(10i128.pow(scale.into()))?, scale }
                .write(out)
        }
        _ => Scalar::Integer(id).write(out),
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use fpe::ff1::{FF1, FlexibleNumeralString};
    use proptest::prelude::*;

    use super::*;

    const KEY: [u8; 32] = [7; 32];
    const EDGES: [i128; 4] = [1, 1 << 31, 10i128.pow(15), 1 << 63];

    fn texts(direction: Direction, kind: Type, values: &[Scalar<'_>]) -> Vec<Option<String>> {
        let (mut input, mut output, result) =
            (Column::default(), Column::default(), id_type(kind).unwrap());
        for value in values {
            input.push_with(|out| {
                value.write(out);
                true
            });
        }
        IdPseudonyms::new(direction, &KEY.into(), kind).unwrap().write(input.values(), &mut output);
        let spelt = |bytes: &[u8]| {
            let mut text = Vec::new();
            Scalar::read(result, bytes).spell_trimmed(&mut text);
            String::from_utf8(text).unwrap()
        };
        output.iter().map(|value| value.map(spelt)).collect()
    }

    fn replaced(direction: Direction, ids: &[i64]) -> Vec<i64> {
        let ids = Vec::from_iter(ids.iter().map(|&id| Scalar::Integer(id)));
        texts(direction, Type::BigInt, &ids)
            .iter()
            .map(|it| it.as_ref().unwrap().parse().unwrap())
            .collect()
    }

    /// docs/keys.md, on another FF1.
    fn as_documented(id: i64) -> i64 {
        let (size, is_negative) = (u128::from(id.unsigned_abs()), u128::from(id < 0));
        let (least, end, radix, length) = match size {
            0 => return 0,
            _ if i32::try_from(id).is_ok() => (1, (1 << 31) + is_negative, 2u128, 31),
            1..1_000_000_000_000_000 => ((1 << 31) + is_negative, 10u128.pow(15), 10, 15),
            _ => (10u128.pow(15), (1 << 63) + is_negative, 2, 63),
        };
        let ff1 = FF1::<aes::Aes256>::new(&KEY, radix as u32).unwrap();
        let mut place = size - least;
        loop {
            let digits =
                Vec::from_iter((0..length).rev().map(|it| (place / radix.pow(it) % radix) as u16));
            let digits =
                ff1.encrypt(if id < 0 { b"-" } else { b"+" }, &FlexibleNumeralString::from(digits));
            place = Vec::from(digits.unwrap())
                .iter()
                .fold(0, |sum, &digit: &u16| sum * radix + u128::from(digit));
            if least + place < end {
                return (i128::from(id.signum()) * (least + place) as i128) as i64;
            }
        }
    }

    fn check(ids: &[i64]) {
        let pseudonyms = replaced(Direction::Forward, ids);
        assert_eq!(replaced(Direction::Back, &pseudonyms), ids);
        assert_eq!(pseudonyms, Vec::from_iter(ids.iter().map(|&id| as_documented(id))));
        let band = |id: &i64| {
            (id.signum(), i32::try_from(*id).is_ok(), id.unsigned_abs() < SIXTEEN_DIGITS)
        };
        assert!(ids.iter().map(band).eq(pseudonyms.iter().map(band)));
    }

    #[test]
    fn the_edges_of_each_band_stay_in_it_and_come_back() {
        let around = |edge: i128| (-20..20).flat_map(move |step| [edge + step, -edge + step]);
        check(&Vec::from_iter(
            EDGES.into_iter().flat_map(around).filter_map(|id| id.try_into().ok()),
        ));
    }

    #[test]
    fn a_number_that_falls_outside_its_band_goes_round_again() {
        // One in 9,000 does so in the widest band.
        let ids = Vec::from_iter((0..60_000).map(|step| i64::MAX - step));
        let pseudonyms = replaced(Direction::Forward, &ids);
        assert!(pseudonyms.iter().all(|&id| id >= SIXTEEN_DIGITS as i64));
        assert_eq!(HashSet::<&i64>::from_iter(&pseudonyms).len(), ids.len());
        let mut places = Vec::from_iter(ids.iter().map(|&id| id as u64 - SIXTEEN_DIGITS));
        Ff1::new(&KEY, 2).replace_numbers(&mut places, 1 << 63, 63, b"+");
        let is_outside = |(_, place): &(&i64, u64)| place + SIXTEEN_DIGITS >= 1 << 63;
        let walkers = Vec::from_iter(ids.iter().zip(places).filter(is_outside).map(|(id, _)| *id));
        assert!(!walkers.is_empty());
        check(&walkers);
    }

    #[test]
    fn a_decimal_widens_only_as_far_as_its_band_needs() {
        for ((precision, scale), widened) in [
            ((6, 3), "DECIMAL(13,3)"),
            ((10, 0), "DECIMAL(15,0)"),
            ((17, 2), "DECIMAL(17,2)"),
            ((16, 0), "DECIMAL(19,0)"),
            ((38, 0), "DECIMAL(38,0)"),
            ((38, 20), "DECIMAL(38,19)"),
            ((38, 38), "DECIMAL(38,28)"),
        ] {
            assert_eq!(id_type(Type::Decimal { precision, scale }).unwrap().to_string(), widened);
        }
    }

    #[test]
    fn what_is_no_exact_whole_number_gives_null() {
        let doubles = [1e15, -1e15, 0.5, f64::NAN, f64::INFINITY].map(Scalar::Double);
        assert_eq!(texts(Direction::Forward, Type::Double, &doubles), vec![None; 5]);
        let decimals = [15, 10 << 63].map(|digits| Scalar::Decimal { digits, scale: 1 });
        let kind = Type::Decimal { precision: 38, scale: 1 };
        assert_eq!(texts(Direction::Forward, kind, &decimals), [None, None]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(40))]

        #[test]
        fn any_id_comes_back(ids in prop::collection::vec((any::<i64>(), 0..64), 0..70)) {
            check(&Vec::from_iter(ids.into_iter().map(|(id, shift)| id >> shift)));
        }

        #[test]
        fn equal_numbers_give_equal_results(wide: i64, shift in 14..64u32) {
            let id = wide >> shift;
            let (plain, pointed) = (id.to_string(), format!(" {id}.0"));
            let mut as_double = Vec::new();
            Scalar::Double(id as f64).spell(&mut as_double);
            let scaled = |scale: u8| Scalar::Decimal { digits: i128::from(id) * 10i128.pow(scale.into()), scale };
            for (kind, value) in [
                (Type::Text, Scalar::Bytes(plain.as_bytes())),
                (Type::Text, Scalar::Bytes(pointed.as_bytes())),
                (Type::Text, Scalar::Bytes(&as_double)),
                (Type::Double, Scalar::Double(id as f64)),
                (Type::Decimal { precision: 18, scale: 3 }, scaled(3)),
                (Type::Decimal { precision: 38, scale: 22 }, scaled(22)),
                (Type::LooseDecimal, scaled(18)),
            ] {
                let result = texts(Direction::Forward, kind, &[value]).remove(0).unwrap();
                prop_assert_eq!(result.parse(), Ok(as_documented(id) as f64));
            }
        }
    }
}
