//! Gathers batches of results into one array.

use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BooleanArray, LargeBinaryArray, LargeStringArray,
    PrimitiveArray, StringArray, StringViewArray,
};
use arrow_buffer::{NullBuffer, NullBufferBuilder, OffsetBuffer};
use arrow_schema::{DataType, TimeUnit};

use super::clock::Clock;
use crate::engine::{Column, Scalar, Type};
use crate::{Error, Result};

/// The values as the engine lays them out, end to end.
pub struct Writer {
    data: Vec<u8>,
    ends: Vec<i64>,
    nulls: NullBufferBuilder,
}

impl Writer {
    pub fn new(rows: usize) -> Self {
        let mut ends = Vec::with_capacity(rows + 1);
        ends.push(0);
        Self { data: Vec::new(), ends, nulls: NullBufferBuilder::new(rows) }
    }

    pub fn append(&mut self, column: &Column) {
        let (values, before) = (column.values(), self.data.len() as i64);
        if before == 0 {
            // The rest are likely to be as long.
            let each = values.bytes().len().div_ceil(values.len().max(1)).min(256);
            self.data.reserve(each * self.ends.capacity());
        }
        self.data.extend_from_slice(values.bytes());
        self.ends.extend(values.offsets()[1..].iter().map(|&end| before + i64::from(end)));
        let mut done = 0;
        for &row in column.nulls() {
            self.nulls.append_n_non_nulls(row as usize - done);
            self.nulls.append_null();
            done = row as usize + 1;
        }
        self.nulls.append_n_non_nulls(column.len() - done);
    }

    pub fn rows(&self) -> usize {
        self.ends.len() - 1
    }

    /// Where Arrow has several types for results of this kind, the input's decides.
    pub fn finish(mut self, kind: Type, input: &DataType) -> Result<ArrayRef> {
        let bytes = LargeBinaryArray::new(
            OffsetBuffer::new(self.ends.into()),
            self.data.into(),
            self.nulls.finish(),
        );
        let scalars = || bytes.iter().map(|value| value.map(|value| Scalar::read(kind, value)));
        Ok(match (kind, input) {
            (Type::Text, _) => text(bytes, input)?,
            (Type::Boolean, _) => {
                Arc::new(BooleanArray::from_iter(bytes.iter().map(|it| it.map(|it| it != [0]))))
            }
            (Type::TinyInt, _) => Arc::new(numbers::<Int8Type>(scalars(), |it| it as i8)),
            (Type::SmallInt, _) => Arc::new(numbers::<Int16Type>(scalars(), |it| it as i16)),
            (Type::Int, _) => Arc::new(numbers::<Int32Type>(scalars(), |it| it as i32)),
            (Type::BigInt, _) => Arc::new(numbers::<Int64Type>(scalars(), |it| it as i64)),
            (Type::Date, _) => Arc::new(numbers::<Date32Type>(scalars(), |it| it as i32)),
            (Type::Double, _) => {
                Arc::new(numbers::<Float64Type>(scalars(), |it| f64::from_bits(it as u64)))
            }
            (Type::Decimal { precision, scale }, _) => {
                let digits = numbers::<Decimal128Type>(scalars(), |it| it);
                Arc::new(digits.with_data_type(DataType::Decimal128(precision, scale as i8)))
            }
            (Type::Timestamp, DataType::Timestamp(unit, zone)) => moments(scalars(), *unit, zone)?,
            _ => Arc::new(bytes),
        })
    }
}

fn text(bytes: LargeBinaryArray, input: &DataType) -> Result<ArrayRef> {
    let text = LargeStringArray::try_from_binary(bytes.clone()).unwrap_or_else(|_| {
        // Bytes that a function left as they were.
        let mut repaired = LargeStringBuilder::new();
        repaired.extend(bytes.iter().map(|value| value.map(String::from_utf8_lossy)));
        repaired.finish()
    });
    Ok(match input {
        DataType::LargeUtf8 | DataType::LargeBinary => Arc::new(text),
        DataType::Utf8View | DataType::BinaryView => Arc::new(StringViewArray::from(&text)),
        _ => Arc::new(narrowed(text.into_parts())?),
    })
}

fn narrowed(
    (ends, data, nulls): (OffsetBuffer<i64>, arrow_buffer::Buffer, Option<NullBuffer>),
) -> Result<StringArray> {
    if data.len() > i32::MAX as usize {
        return Err(Error::input("a result of over 2 GiB needs large strings, or shorter arrays"));
    }
    Ok(StringArray::new(
        OffsetBuffer::new(ends.iter().map(|&end| end as i32).collect()),
        data,
        nulls,
    ))
}

/// `narrow` gets a number, a count of days, a DECIMAL's digits or a DOUBLE's bits.
fn numbers<'a, T: ArrowPrimitiveType>(
    scalars: impl Iterator<Item = Option<Scalar<'a>>>,
    narrow: impl Fn(i128) -> T::Native,
) -> PrimitiveArray<T> {
    let number = |scalar| match scalar {
        Scalar::Integer(number) | Scalar::Date(number) => Some(narrow(number.into())),
        Scalar::Decimal { digits, .. } => Some(narrow(digits)),
        Scalar::Double(number) => Some(narrow(number.to_bits().into())),
        _ => None,
    };
    scalars.map(|scalar| scalar.and_then(number)).collect()
}

fn moments<'a>(
    scalars: impl Iterator<Item = Option<Scalar<'a>>>,
    unit: TimeUnit,
    zone: &Option<Arc<str>>,
) -> Result<ArrayRef> {
    let clock = Clock::new(unit, zone.as_deref())?;
    let ticks = PrimitiveArray::<Int64Type>::from_iter(scalars.map(|scalar| match scalar? {
        Scalar::Timestamp { seconds, nanoseconds } => clock.ticks(seconds, nanoseconds),
        _ => None,
    }));
    let data = ticks.into_data().into_builder().data_type(DataType::Timestamp(unit, zone.clone()));
    Ok(arrow_array::make_array(data.build().expect("a timestamp is laid out as its ticks are")))
}
