//! The entry points that take and give arrays through Arrow's C data interface.

#![allow(non_camel_case_types)]

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi::{self, FFI_ArrowArray, FFI_ArrowSchema};
use arrow_array::{Array, ArrayRef, make_array};
use arrow_schema::{ArrowError, DataType, Field, Fields};
use hivemask::arrow::{ArrayCall, Floats, source_fields};
use hivemask::rules::projection::{Expr, project};
use hivemask::rules::schema::Schema;
use hivemask::rules::sql::spark_select_item;
use hivemask::{Error, Result, functions};

use super::rules::{Allowed, CheckedRules};
use super::status::status;
use super::types::hm_site;
use super::{borrow, site};

/// A flag: doubles are as data frames have them. NaN is NULL, and a whole number below 10^15 means
/// that number. A function that makes tokens or hashes refuses a larger one, which has lost digits.
pub const HM_FRAME_FLOATS: u32 = 1;
/// A flag: go on although a rule for JSON matches nothing in the first rows, and a member has a
/// near name.
pub const HM_ALLOW_UNMATCHED: u32 = 2;
/// A flag: go on although a rule turns more than 20 different values into NULL.
pub const HM_ALLOW_LOST_VALUES: u32 = 4;

/// A function or rules, bound to the type of the arrays that they will get.
pub struct hm_arrow_call {
    input: DataType,
    work: Work,
}

enum Work {
    Function(Box<ArrayCall>),
    Rules(CheckedRules),
}

/// Like `hm_bind`. `schema` is that of the function's column, or of a struct of its columns.
/// `flags` is 0 or `HM_FRAME_FLOATS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_arrow_bind(
    name: *const c_char,
    options: *const *const c_char,
    option_count: usize,
    schema: *const FFI_ArrowSchema,
    flags: u32,
    site: *const hm_site,
    call: *mut *mut hm_arrow_call,
) -> i32 {
    // SAFETY: the header asks for pointers that are null or valid during the call, and each is
    // checked for null before it is used.
    status(|| unsafe {
        borrow::hand_over(call, || {
            let function = functions::find(borrow::text(name, "name")?)?;
            let (options, input) = (borrow::options(options, option_count)?, type_of(schema)?);
            let types = match &input {
                DataType::Struct(fields) => fields.iter().map(|it| it.data_type()).collect(),
                one => vec![one],
            };
            let bound = site::with_site(site.as_ref(), |site| {
                ArrayCall::new(function, &options, &types, floats(flags)?, site)
            })?;
            let work = Work::Function(bound.into());
            Ok(hm_arrow_call { input, work })
        })
    })
}

/// The same for a rule list, over a struct of a table's columns. Its result is such a struct too.
/// It also takes the flags `HM_ALLOW_UNMATCHED` and `HM_ALLOW_LOST_VALUES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_arrow_bind_rules(
    rules: *const c_char,
    schema: *const FFI_ArrowSchema,
    flags: u32,
    site: *const hm_site,
    call: *mut *mut hm_arrow_call,
) -> i32 {
    // SAFETY: as in `hm_arrow_bind`.
    status(|| unsafe {
        borrow::hand_over(call, || {
            let (rules, columns) =
                (functions::parse_rules(borrow::text(rules, "rules")?)?, columns_of(schema)?);
            let allowed = Allowed {
                unmatched: flags & HM_ALLOW_UNMATCHED != 0,
                lost_values: flags & HM_ALLOW_LOST_VALUES != 0,
            };
            let floats = floats(flags & !(HM_ALLOW_UNMATCHED | HM_ALLOW_LOST_VALUES))?;
            let masker = site::with_site(site.as_ref(), |site| {
                CheckedRules::new(&columns, &rules, floats, allowed, site)
            })?;
            let (input, work) = (DataType::Struct(columns), Work::Rules(masker));
            Ok(hm_arrow_call { input, work })
        })
    })
}

/// Evaluates an array of any length, which has the type that the call was bound to. It takes over
/// `input`, even if it fails. The result is yours to release, and outlives the call. A table
/// function gives a list of structs for each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_arrow_evaluate(
    call: *mut hm_arrow_call,
    input: *mut FFI_ArrowArray,
    result_schema: *mut FFI_ArrowSchema,
    result: *mut FFI_ArrowArray,
) -> i32 {
    // SAFETY: as in `hm_arrow_bind`. The header also gives the call to one thread at a time, and
    // asks that the array be laid out as its type is. The results are written, never read.
    status(|| unsafe {
        let input = input.as_mut().map(|input| FFI_ArrowArray::from_raw(input));
        let input = input.filter(|it| !it.is_released()).ok_or_else(|| borrow::null("input"))?;
        let call = call.as_mut().ok_or_else(|| borrow::null("call"))?;
        if result_schema.is_null() || result.is_null() {
            return Err(borrow::null("result"));
        }
        let mut data = ffi::from_ffi_and_data_type(input, call.input.clone()).map_err(malformed)?;
        data.align_buffers();
        data.validate().map_err(malformed)?;
        let made = call.evaluate(make_array(data))?.to_data();
        let field = Field::new("", made.data_type().clone(), true);
        result_schema.write(FFI_ArrowSchema::try_from(field).map_err(malformed)?);
        result.write(FFI_ArrowArray::new(&made));
        Ok(())
    })
}

/// Frees a call. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_arrow_free(call: *mut hm_arrow_call) {
    // SAFETY: it came from one of the binds above, and the header ends its life here.
    unsafe { borrow::free(call) }
}

/// Says what rules make of a struct of a table's columns, and reads no key. `json` gets an array,
/// valid until this thread next calls this. For each column of the result it has the `name`, the
/// index of the source's column if it is `kept` as it is, and its expression in `spark_sql`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hm_arrow_project(
    rules: *const c_char,
    schema: *const FFI_ArrowSchema,
    json: *mut *const c_char,
) -> i32 {
    thread_local!(static LAST: RefCell<CString> = Default::default());
    // SAFETY: as in `hm_arrow_bind`.
    status(|| unsafe {
        let json = json.as_mut().ok_or_else(|| borrow::null("json"))?;
        *json = ptr::null();
        hivemask::hide_panic_messages();
        let (rules, columns) =
            (functions::parse_rules(borrow::text(rules, "rules")?)?, columns_of(schema)?);
        let projection = project(Schema::Table(&source_fields(&columns)), &rules)?;
        let described = projection.columns.iter().map(|column| {
            let kept = match &column.expr {
                Expr::Source(place) if place.steps.len() == 1 => Some(place.column()),
                _ => None,
            };
            serde_json::json!({"name": column.name, "kept": kept, "spark_sql": spark_select_item(column)})
        });
        // JSON spells a NUL out.
        let text =
            CString::new(serde_json::Value::from_iter(described).to_string()).unwrap_or_default();
        *json = text.as_ptr();
        LAST.set(text);
        Ok(())
    })
}

impl hm_arrow_call {
    fn evaluate(&mut self, input: ArrayRef) -> Result<ArrayRef> {
        let columns = match input.as_struct_opt() {
            Some(row) if row.null_count() > 0 => {
                return Err(Error::input("a struct of columns has no NULL rows"));
            }
            Some(row) => row.columns(),
            None => std::slice::from_ref(&input),
        };
        match &mut self.work {
            Work::Function(call) => call.evaluate(columns),
            Work::Rules(masker) => Ok(Arc::new(masker.evaluate(columns)?)),
        }
    }
}

fn floats(flags: u32) -> Result<Floats> {
    match flags {
        0 => Ok(Floats::AsInHive),
        HM_FRAME_FLOATS => Ok(Floats::AsInFrames),
        _ => Err(Error::input("there is no such flag")),
    }
}

/// # Safety
/// Unless null, it is a schema of Arrow's C data interface.
unsafe fn type_of(schema: *const FFI_ArrowSchema) -> Result<DataType> {
    // SAFETY: the caller vouches for it.
    let schema = unsafe { schema.as_ref() }.ok_or_else(|| borrow::null("schema"))?;
    DataType::try_from(schema)
        .map_err(|error| Error::input(format!("cannot read the schema: {error}")))
}

/// # Safety
/// As for [`type_of`].
unsafe fn columns_of(schema: *const FFI_ArrowSchema) -> Result<Fields> {
    // SAFETY: the same contract.
    match unsafe { type_of(schema) }? {
        DataType::Struct(columns) => Ok(columns),
        _ => Err(Error::input("rules need a struct of a table's columns")),
    }
}

/// Arrow's own message might quote a value.
fn malformed(_: ArrowError) -> Error {
    Error::input("the array is not laid out as the type that the call was bound to")
}
