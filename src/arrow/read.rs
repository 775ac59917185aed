//! Takes a short array as one column of a batch. Text stays where it lies if its layout allows.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrowPrimitiveType, GenericByteArray};
use arrow_buffer::{ArrowNativeType, Buffer};
use arrow_schema::{DataType, TimeUnit};

use super::clock::Clock;
use crate::engine::{
    Batch, Cells, Column, Function, MAX_BATCH_BYTES, SECONDS_A_DAY, Scalar, Takes, Type, Values,
    over_limit,
};
use crate::{Error, Result};

/// What a double means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Floats {
    AsInHive,
    /// pandas makes doubles of whole numbers to fit a NaN among them, and spreadsheets have no
    /// others. So NaN is NULL, and a whole number is its digits.
    AsInFrames,
}

/// From here on, a double has lost digits.
const SIXTEEN_DIGITS: f64 = 1e15;

pub struct Reader {
    /// Of the batches that it gives.
    pub kind: Type,
    floats: Floats,
    /// The function, if it makes what people join on.
    joining: Option<&'static str>,
    copied: Column,
    offsets: Vec<u32>,
    /// Of an array that is read where it lies, and of one that is copied.
    validity: Option<Buffer>,
    bitmap: Vec<u8>,
}

impl Reader {
    /// For values of that type. `uses` has each function that they go through, with its input.
    pub fn new(kind: Type, floats: Floats, uses: &[(&'static Function, usize)]) -> Self {
        let takes =
            |&(function, input): &(&Function, usize)| function.inputs.get(input).map(|it| it.takes);
        let is_spelt =
            uses.iter().any(|it| matches!(takes(it), Some(Takes::Text | Takes::ExactText)));
        Self {
            kind: if (kind, floats, is_spelt) == (Type::Double, Floats::AsInFrames, true) {
                Type::Text
            } else {
                kind
            },
            floats,
            joining: uses
                .iter()
                .find(|(function, _)| function.makes_joins())
                .map(|(function, _)| function.name),
            copied: Column::default(),
            offsets: Vec::new(),
            validity: None,
            bitmap: Vec::new(),
        }
    }

    /// The array is no dictionary.
    pub fn read<'a>(&'a mut self, array: &'a dyn Array) -> Result<Batch<'a>> {
        self.validity =
            array.nulls().filter(|it| it.null_count() > 0).map(|it| it.inner().sliced());
        let (kind, copied) = (self.kind, &mut self.copied);
        copied.clear();
        let values = match array.data_type() {
            DataType::Utf8 => narrow(array.as_string())?,
            DataType::Binary => narrow(array.as_binary())?,
            DataType::LargeUtf8 => wide(array.as_string(), &mut self.offsets)?,
            DataType::LargeBinary => wide(array.as_binary(), &mut self.offsets)?,
            other => {
                if *other == DataType::Float64 && self.floats == Floats::AsInFrames {
                    copy_frame_floats(array, kind == Type::Text, self.joining, copied)?;
                } else {
                    copy(array, copied)?;
                }
                copied.check()?;
                let validity = copied.validity(&mut self.bitmap);
                return Ok(Batch { kind, cells: Cells::Values(copied.values()), validity });
            }
        };
        Ok(Batch { kind, cells: Cells::Values(values), validity: self.validity.as_deref() })
    }
}

fn narrow<T: ByteArrayType<Offset = i32>>(array: &GenericByteArray<T>) -> Result<Values<'_>> {
    Values::new(array.value_data(), bytemuck::cast_slice(array.value_offsets()))
}

fn wide<'a, T: ByteArrayType<Offset = i64>>(
    array: &'a GenericByteArray<T>,
    offsets: &'a mut Vec<u32>,
) -> Result<Values<'a>> {
    let ends = array.value_offsets();
    if (ends[array.len()] - ends[0]).as_usize() > MAX_BATCH_BYTES {
        return Err(over_limit("batch", MAX_BATCH_BYTES));
    }
    offsets.clear();
    offsets.extend(ends.iter().map(|end| end.wrapping_sub(ends[0]) as u32));
    Values::new(&array.value_data()[ends[0].as_usize()..], offsets)
}

fn copy(array: &dyn Array, to: &mut Column) -> Result<()> {
    let decimal = |digits: i128| Scalar::Decimal { digits, scale: 0 };
    match array.data_type() {
        DataType::Utf8View => {
            push_all(array.as_string_view(), |text| Scalar::Bytes(text.as_bytes()), to)
        }
        DataType::BinaryView => push_all(array.as_binary_view(), Scalar::Bytes, to),
        DataType::FixedSizeBinary(_) => push_all(array.as_fixed_size_binary(), Scalar::Bytes, to),
        DataType::Boolean => push_all(array.as_boolean(), Scalar::Boolean, to),
        DataType::Int8 => integers::<Int8Type>(array, to),
        DataType::Int16 => integers::<Int16Type>(array, to),
        DataType::Int32 => integers::<Int32Type>(array, to),
        DataType::Int64 => integers::<Int64Type>(array, to),
        DataType::UInt8 => integers::<UInt8Type>(array, to),
        DataType::UInt16 => integers::<UInt16Type>(array, to),
        DataType::UInt32 => integers::<UInt32Type>(array, to),
        DataType::Date32 => integers::<Date32Type>(array, to),
        // A DECIMAL's scale, like what a number counts, is in its column's type.
        DataType::Decimal32(..) => integers::<Decimal32Type>(array, to),
        DataType::Decimal64(..) => integers::<Decimal64Type>(array, to),
        DataType::Decimal128(..) => push_all(array.as_primitive::<Decimal128Type>(), decimal, to),
        DataType::UInt64 => {
            push_all(array.as_primitive::<UInt64Type>(), |it| decimal(it.into()), to)
        }
        DataType::Float64 => push_all(array.as_primitive::<Float64Type>(), Scalar::Double, to),
        DataType::Date64 => {
            let day =
                |milliseconds: i64| Scalar::Date(milliseconds.div_euclid(1000 * SECONDS_A_DAY));
            push_all(array.as_primitive::<Date64Type>(), day, to)
        }
        DataType::Timestamp(unit, zone) => {
            let clock = Clock::new(*unit, zone.as_deref())?;
            let ticks = match unit {
                TimeUnit::Second => {
                    array.as_primitive::<TimestampSecondType>().reinterpret_cast::<Int64Type>()
                }
                TimeUnit::Millisecond => {
                    array.as_primitive::<TimestampMillisecondType>().reinterpret_cast()
                }
                TimeUnit::Microsecond => {
                    array.as_primitive::<TimestampMicrosecondType>().reinterpret_cast()
                }
                TimeUnit::Nanosecond => {
                    array.as_primitive::<TimestampNanosecondType>().reinterpret_cast()
                }
            };
            push_all(&ticks, |ticks| clock.shown(ticks), to)
        }
        DataType::Null => (0..array.len()).for_each(|_| to.push_null()),
        other => return Err(Error::input(format!("no function takes {other}"))),
    }
    Ok(())
}

fn integers<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array, to: &mut Column) {
    push_all(array.as_primitive::<T>(), |number| Scalar::Integer(number.into()), to)
}

#[inline(always)]
fn push_all<'a, T>(
    values: impl IntoIterator<Item = Option<T>>,
    scalar: impl Fn(T) -> Scalar<'a>,
    to: &mut Column,
) {
    for value in values {
        to.push_with(|out| value.map(|value| scalar(value).write(out)).is_some());
    }
}

fn copy_frame_floats(
    array: &dyn Array,
    as_text: bool,
    joining: Option<&str>,
    to: &mut Column,
) -> Result<()> {
    let numbers = array.as_primitive::<Float64Type>();
    if let Some(name) = joining
        && numbers.iter().flatten().any(|number| number.abs() >= SIXTEEN_DIGITS)
    {
        return Err(Error::input(format!(
            "{name} was given a float of 10^15 or more, which has lost digits, so strangers would \
             join. Read the column from its source as text"
        )));
    }
    for number in numbers.iter().map(|number| number.filter(|it| !it.is_nan())) {
        let write = |number: f64, out: &mut Vec<u8>| match as_text {
            true if number.fract() == 0.0 && number.abs() < SIXTEEN_DIGITS => {
                Scalar::Integer(number as i64).spell(out)
            }
            true => Scalar::Double(number).spell(out),
            false => Scalar::Double(number).write(out),
        };
        to.push_with(|out| number.map(|number| write(number, out)).is_some());
    }
    Ok(())
}
