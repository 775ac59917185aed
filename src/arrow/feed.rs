//! Hands arrays of any length to the engine, in batches of the size that it is fastest on.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{ArrowError, DataType};
use arrow_select::take::take;

use super::read::Reader;
use crate::engine::Batch;
use crate::{Error, Result};

const BATCH_ROWS: usize = 2048;
/// A batch of long values has fewer rows.
const BATCH_BYTES: usize = 16 << 20;

/// Gives `evaluate` each batch of the arrays, which are all as long.
pub fn feed(
    arrays: &[ArrayRef],
    readers: &mut [Reader],
    mut evaluate: impl FnMut(&[Batch<'_>]) -> Result<()>,
) -> Result<()> {
    let (rows, mut first) = (arrays[0].len(), 0);
    let arrays = arrays.iter().map(looked_up).collect::<Result<Vec<_>>>()?;
    while first < rows {
        let mut count = BATCH_ROWS.min(rows - first);
        while count > 1 && arrays.iter().any(|array| size(&array.slice(first, count)) > BATCH_BYTES)
        {
            count /= 2;
        }
        let parts = Vec::from_iter(arrays.iter().map(|array| array.slice(first, count)));
        let batches = readers.iter_mut().zip(&parts).map(|(reader, part)| reader.read(part));
        evaluate(&batches.collect::<Result<Vec<_>>>()?)?;
        first += count;
    }
    Ok(())
}

/// Gives what `evaluate` makes of the arrays. Of a lone dictionary, it sees each value once.
pub fn once_each(
    arrays: &[ArrayRef],
    evaluate: impl FnOnce(&[ArrayRef]) -> Result<ArrayRef>,
) -> Result<ArrayRef> {
    match (arrays.len(), arrays[0].as_any_dictionary_opt()) {
        (1, Some(coded)) if coded.values().len() <= coded.len() => {
            take(&evaluate(std::slice::from_ref(coded.values()))?, coded.keys(), None)
                .map_err(too_long)
        }
        _ => evaluate(arrays),
    }
}

/// The type of the values themselves.
pub fn plain_type(of: &DataType) -> &DataType {
    if let DataType::Dictionary(_, values) = of { plain_type(values) } else { of }
}

/// Arrow's own message might quote a value.
pub fn too_long(_: ArrowError) -> Error {
    Error::input("a column has grown past what its type can hold; give fewer rows at a time")
}

fn looked_up(array: &ArrayRef) -> Result<ArrayRef> {
    match array.as_any_dictionary_opt() {
        Some(coded) => looked_up(&take(coded.values(), coded.keys(), None).map_err(too_long)?),
        None => Ok(array.clone()),
    }
}

/// Of the values' bytes, for the types whose values can be long.
fn size(array: &dyn Array) -> usize {
    fn spanned<T: arrow_buffer::ArrowNativeType>(ends: &[T]) -> usize {
        ends[ends.len() - 1].as_usize().saturating_sub(ends[0].as_usize())
    }
    let viewed = |views: &[u128]| views.iter().map(|&view| view as u32 as usize).sum();
    match array.data_type() {
        DataType::Utf8 => spanned(array.as_string::<i32>().value_offsets()),
        DataType::LargeUtf8 => spanned(array.as_string::<i64>().value_offsets()),
        DataType::Binary => spanned(array.as_binary::<i32>().value_offsets()),
        DataType::LargeBinary => spanned(array.as_binary::<i64>().value_offsets()),
        DataType::Utf8View => viewed(array.as_string_view().views()),
        DataType::BinaryView => viewed(array.as_binary_view().views()),
        DataType::FixedSizeBinary(width) => *width as usize * array.len(),
        _ => 0,
    }
}
