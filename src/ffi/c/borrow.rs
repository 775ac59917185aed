//! Checks what can be checked of a C caller's pointers, and borrows what they point to.

use std::ffi::{CStr, c_char};

use super::types::{HM_DATE32, HM_INT64, HM_TEXT, hm_column};
use crate::engine::{Batch, Cells, Values};
use crate::{Error, Result};

/// # Safety
/// Unless null, `start` points to `count` values that stay unchanged for `'a`.
pub unsafe fn slice<'a, T>(start: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if start.is_null() || !start.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::input(format!("{what} is null, misaligned or impossibly long")));
    }
    // SAFETY: not null, aligned and of a possible size as just checked; the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// # Safety
/// Unless null, `text` ends in a NUL and stays unchanged for `'a`.
pub unsafe fn optional_text<'a>(text: *const c_char, what: &str) -> Result<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map(Some).map_err(|_| Error::input(format!("{what} is not UTF-8")))
}

/// # Safety
/// As for [`optional_text`].
pub unsafe fn text<'a>(text: *const c_char, what: &str) -> Result<&'a str> {
    // SAFETY: the same contract.
    unsafe { optional_text(text, what) }?.ok_or_else(|| null(what))
}

pub fn null(what: &str) -> Error {
    Error::input(format!("{what} is null"))
}

/// # Safety
/// The column's pointers are null or as the header describes them, for `'a`.
pub unsafe fn batch<'a>(column: &hm_column) -> Result<Batch<'a>> {
    let hm_column { kind, rows, data, data_size, offsets, validity } = *column;
    if rows >= i32::MAX as usize {
        return Err(Error::input("a batch must have fewer than 2^31 - 1 rows"));
    }
    let holds = |width: usize| rows <= data_size / width;
    // SAFETY: each length is the one that the header tells the caller to provide. A negative
    // offset reads as one far past the data, which `Values::new` or the size limit refuses.
    unsafe {
        let cells = match kind {
            HM_TEXT => Cells::Text(Values::new(
                slice(data.cast(), data_size, "data")?,
                slice(offsets.cast(), rows + 1, "offsets")?,
            )?),
            HM_INT64 if holds(8) => Cells::Integers(slice(data.cast(), rows, "data")?),
            HM_DATE32 if holds(4) => Cells::Dates(slice(data.cast(), rows, "data")?),
            HM_INT64 | HM_DATE32 => return Err(Error::input("data is shorter than its rows")),
            _ => return Err(Error::input("an input must be HM_TEXT, HM_INT64 or HM_DATE32")),
        };
        let validity = (!validity.is_null()).then(|| slice(validity, rows.div_ceil(8), "validity"));
        Ok(Batch { cells, validity: validity.transpose()? })
    }
}
