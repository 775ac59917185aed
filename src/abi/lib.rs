//! The C ABI. Its rules stand at the top of `include/hivemask.h`, which is made from this crate.
//!
//! It is a library apart from the jar's, which must not carry Arrow.

// Each function's contract is in the header, where its callers read it.
#![allow(clippy::missing_safety_doc, unsafe_code)]

mod arrow;
mod borrow;
mod call;
mod rules;
mod site;
mod status;
mod types;

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::LazyLock;

use hivemask::guard::{guarded, inject_fault, inject_fault_in};
use hivemask::{Result, functions};

use self::call::hm_call;
use self::status::status;
use self::types::{hm_column, hm_result, hm_site};

/// The release, such as `1.2.3`.
#[unsafe(no_mangle)]
pub extern "C" fn hm_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Every function with its parameters, description and examples, as a JSON array.
#[unsafe(no_mangle)]
pub extern "C" fn hm_describe() -> *const c_char {
    static JSON: LazyLock<CString> =
        LazyLock::new(|| CString::new(functions::describe()).unwrap_or_default());
    guarded(|| Ok(JSON.as_ptr())).unwrap_or(ptr::null())
}

/// Makes a call ready for batches, reading its keys and databases now. `options` are the
/// constants that follow the columns in SQL, numbers in decimal. `site` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_bind(
    name: *const c_char,
    options: *const *const c_char,
    option_count: usize,
    site: *const hm_site,
    call: *mut *mut hm_call,
) -> i32 {
    // SAFETY: the header asks for pointers that are null or valid during the call, and each is
    // checked for null before it is used.
    status(|| unsafe {
        borrow::hand_over(call, || {
            let function = functions::find(borrow::text(name, "name")?)?;
            let options = borrow::options(options, option_count)?;
            options.iter().for_each(|option| inject_fault("bind", option.as_bytes()));
            site::with_site(site.as_ref(), |site| hm_call::bind(function, &options, site))
        })
    })
}

/// Evaluates a batch. A function that takes no value gives its result for each row of `input`.
/// `input` must not point into a result of the same call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_evaluate(
    call: *mut hm_call,
    input: *const hm_column,
    result: *mut hm_result,
) -> i32 {
    // SAFETY: the same contract, for one column.
    unsafe { hm_evaluate_columns(call, input, 1, result) }
}

/// The same for a function of several columns, such as `shift_date`. All have as many rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_evaluate_columns(
    call: *mut hm_call,
    inputs: *const hm_column,
    input_count: usize,
    result: *mut hm_result,
) -> i32 {
    // SAFETY: as in `hm_bind`; the header also gives the call to one thread at a time.
    status(|| unsafe {
        let call = call.as_mut().ok_or_else(|| borrow::null("call"))?;
        let inputs = borrow::slice(inputs, input_count, "input")?.iter();
        let columns = inputs.map(|input| borrow::batch(input)).collect::<Result<Vec<_>>>()?;
        if result.is_null() {
            return Err(borrow::null("result"));
        }
        columns.iter().copied().for_each(inject_fault_in);
        result.write(call.evaluate(&columns)?);
        Ok(())
    })
}

/// Frees a call and its result. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_free(call: *mut hm_call) {
    // SAFETY: it came from `hm_bind`, and the header ends its life here.
    unsafe { borrow::free(call) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_header_is_current() {
        let generated = include_str!(concat!(env!("OUT_DIR"), "/hivemask.h"));
        assert!(generated == include_str!("../../include/hivemask.h"), "run `make header`");
    }
}
