//! Checks what can be checked of a C caller's pointers, and borrows what they point to.

use std::ffi::{CStr, c_char};

use super::types::{HM_DATE32, HM_INT64, HM_TEXT, hm_column};
use hivemask::engine::{Batch, Cells, Type, Values};
use hivemask::guard::guarded;
use hivemask::{Error, Result, hide_panic_messages};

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

/// # Safety
/// As for [`slice`], and for [`optional_text`] of each.
pub unsafe fn options(options: *const *const c_char, count: usize) -> Result<Vec<String>> {
    // SAFETY: the same contracts.
    unsafe {
        let options = slice(options, count, "options")?.iter();
        options.map(|&option| text(option, "an option").map(str::to_owned)).collect()
    }
}

/// Gives the caller what `bind` makes, or null.
///
/// # Safety
/// Unless null, `call` may be written.
pub unsafe fn hand_over<T>(call: *mut *mut T, bind: impl FnOnce() -> Result<T>) -> Result<()> {
    hide_panic_messages();
    if call.is_null() {
        return Err(null("call"));
    }
    // SAFETY: not null, and the caller vouches for the rest.
    unsafe {
        call.write(std::ptr::null_mut());
        call.write(Box::into_raw(Box::new(bind()?)));
    }
    Ok(())
}

/// # Safety
/// Unless null, it came from [`hand_over`] and is not used again.
pub unsafe fn free<T>(call: *mut T) {
    if !call.is_null() {
        // SAFETY: see above.
        let call = unsafe { Box::from_raw(call) };
        // There is no one to tell of a panic.
        let _ = guarded(|| {
            drop(call);
            Ok(())
        });
    }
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
    // SAFETY: each length is the one that the header tells the caller to provide. A negative
    // offset reads as one far past the data, which `Values::new` or the size limit refuses.
    unsafe {
        let data = slice(data.cast(), data_size, "data")?;
        let fixed = |width| match data.get(..rows * width) {
            Some(data) => Ok(Cells::Fixed { data, width }),
            None => Err(Error::input("data is shorter than its rows")),
        };
        let (kind, cells) = match kind {
            HM_TEXT => {
                let offsets = slice(offsets.cast(), rows + 1, "offsets")?;
                (Type::Text, Cells::Values(Values::new(data, offsets)?))
            }
            HM_INT64 => (Type::BigInt, fixed(8)?),
            HM_DATE32 => (Type::Date, fixed(4)?),
            _ => return Err(Error::input("an input must be HM_TEXT, HM_INT64 or HM_DATE32")),
        };
        let validity = (!validity.is_null()).then(|| slice(validity, rows.div_ceil(8), "validity"));
        Ok(Batch { kind, cells, validity: validity.transpose()? })
    }
}
