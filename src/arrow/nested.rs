//! Finds the parts of nested arrays, and puts such arrays together again.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, LargeListArray, ListArray, MapArray, StructArray, UInt64Array};
use arrow_buffer::{ArrowNativeType, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field};
use arrow_select::take::take;

use super::feed::too_long;
use crate::rules::schema::{Place, Step};
use crate::{Error, Result};

/// The rows of a table, or the entries of a collection in it. Each place has a value for each.
pub enum Scope<'a> {
    Rows(&'a [ArrayRef]),
    Entries { outer: &'a Scope<'a>, of: &'a Place, entries: &'a Entries },
}

impl Scope<'_> {
    pub fn at(&self, steps: &[Step]) -> Result<ArrayRef> {
        let (whole, fields) = match (self, steps) {
            (Self::Rows(columns), [Step::Field { index, .. }, fields @ ..]) => {
                (&columns[*index], fields)
            }
            (Self::Rows(_), _) => unreachable!("a place starts with its column"),
            (Self::Entries { outer, of, entries }, _) => match steps.strip_prefix(&of.steps[..]) {
                Some([Step::Each, fields @ ..]) => (&entries.values, fields),
                Some([Step::Key, fields @ ..]) => {
                    (entries.keys.as_ref().expect("only a map has keys"), fields)
                }
                _ => return take(&outer.at(steps)?, entries.owners(), None).map_err(too_long),
            },
        };
        Ok(fields.iter().fold(whole.clone(), |outer, step| match step {
            // A NULL struct's fields may hold anything.
            Step::Field { index, .. } => outer.as_struct().flatten().1.swap_remove(*index),
            _ => unreachable!("a collection's entries are a scope of their own"),
        }))
    }
}

/// The entries of all the arrays or maps in a column, end to end.
pub struct Entries {
    /// A NULL has none.
    lengths: Vec<usize>,
    nulls: Option<NullBuffer>,
    is_large: bool,
    keys: Option<ArrayRef>,
    values: ArrayRef,
    owners: OnceCell<UInt64Array>,
}

impl Entries {
    pub fn of(column: &dyn Array) -> Result<Self> {
        fn widened<T: ArrowNativeType>(ends: &[T]) -> Vec<u64> {
            ends.iter().map(|end| end.as_usize() as u64).collect()
        }
        let (ends, keys, values) = match column.data_type() {
            DataType::List(_) => (
                widened(column.as_list::<i32>().value_offsets()),
                None,
                column.as_list::<i32>().values(),
            ),
            DataType::LargeList(_) => (
                widened(column.as_list::<i64>().value_offsets()),
                None,
                column.as_list::<i64>().values(),
            ),
            DataType::FixedSizeList(_, width) => {
                let ends = (0..=column.len() as u64).map(|row| row * *width as u64);
                (ends.collect(), None, column.as_fixed_size_list().values())
            }
            _ => (
                widened(column.as_map().value_offsets()),
                Some(column.as_map().keys()),
                column.as_map().values(),
            ),
        };
        let spans = || {
            (0..column.len())
                .map(|row| ends[row]..if column.is_valid(row) { ends[row + 1] } else { ends[row] })
        };
        let lengths = Vec::from_iter(spans().map(|span| (span.end - span.start) as usize));
        let (first, count) = (ends[0] as usize, lengths.iter().sum());
        // What lies under a NULL is left behind.
        let chosen = (ends[column.len()] as usize - first != count)
            .then(|| UInt64Array::from_iter_values(spans().flatten()));
        let live = |all: &ArrayRef| match &chosen {
            Some(chosen) => take(all, chosen, None).map_err(too_long),
            None => Ok(all.slice(first, count)),
        };
        Ok(Self {
            lengths,
            nulls: column.nulls().cloned(),
            is_large: matches!(column.data_type(), DataType::LargeList(_)),
            keys: keys.map(live).transpose()?,
            values: live(values)?,
            owners: OnceCell::new(),
        })
    }

    /// The row that each entry is in.
    fn owners(&self) -> &UInt64Array {
        let rows =
            (0..).zip(&self.lengths).flat_map(|(row, &length)| std::iter::repeat_n(row, length));
        self.owners.get_or_init(|| UInt64Array::from_iter_values(rows))
    }

    /// The same arrays, with other elements.
    pub fn into_list(self, elements: ArrayRef) -> ArrayRef {
        let each = Field::new("element", elements.data_type().clone(), true).into();
        if self.is_large {
            Arc::new(LargeListArray::new(
                each,
                OffsetBuffer::from_lengths(self.lengths),
                elements,
                self.nulls,
            ))
        } else {
            Arc::new(ListArray::new(
                each,
                OffsetBuffer::from_lengths(self.lengths),
                elements,
                self.nulls,
            ))
        }
    }

    /// The same maps, with other keys and values. `of` is where they are, if the keys were changed.
    pub fn into_map(
        self,
        keys: ArrayRef,
        values: ArrayRef,
        changed: Option<&Place>,
    ) -> Result<ArrayRef> {
        if let Some(of) = changed.filter(|_| !self.are_apart(&keys)) {
            return Err(Error::input(of.lost_entry()));
        }
        let fields = [
            Field::new("key", keys.data_type().clone(), false),
            Field::new("value", values.data_type().clone(), true),
        ];
        let entries = StructArray::new(Vec::from(fields).into(), vec![keys, values], None);
        let each = Field::new("key_value", entries.data_type().clone(), false).into();
        Ok(Arc::new(MapArray::new(
            each,
            OffsetBuffer::from_lengths(self.lengths),
            entries,
            self.nulls,
            false,
        )))
    }

    /// Whether a function's results are not NULL, and differ within each map.
    fn are_apart(&self, keys: &ArrayRef) -> bool {
        let numbers = keys.to_data();
        let bytes = |at: usize| match keys.data_type() {
            DataType::Utf8 => keys.as_string::<i32>().value(at).as_bytes(),
            DataType::LargeUtf8 => keys.as_string::<i64>().value(at).as_bytes(),
            DataType::Utf8View => keys.as_string_view().value(at).as_bytes(),
            DataType::Boolean => {
                if keys.as_boolean().value(at) {
                    &[1]
                } else {
                    &[0]
                }
            }
            other => {
                let width = other.primitive_width().unwrap_or_default();
                &numbers.buffers()[0][(numbers.offset() + at) * width..][..width]
            }
        };
        let mut seen = HashSet::new();
        keys.logical_null_count() == 0
            && (0..keys.len()).all(|at| seen.insert((self.owners().value(at), bytes(at))))
    }
}

/// Every field may be NULL, and none has any of the source's metadata.
pub fn structs<'a>(
    fields: impl IntoIterator<Item = (&'a str, ArrayRef)>,
    nulls: Option<NullBuffer>,
) -> StructArray {
    let field = |(name, of): (&str, ArrayRef)| (Field::new(name, of.data_type().clone(), true), of);
    let (fields, arrays): (Vec<_>, _) = fields.into_iter().map(field).unzip();
    StructArray::new(fields.into(), arrays, nulls)
}
