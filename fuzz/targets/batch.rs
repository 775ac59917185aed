//! Any function on any batch, through the C ABI. Each buffer is an allocation of its exact size,
//! so the sanitizer sees any read past one. A batch must give what its rows give one at a time,
//! and so must the way in that Java takes for a row.

#![no_main]

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};
use std::slice;

use arbitrary::Arbitrary;
use hivemask::engine::{Function, Returns};
use hivemask_abi as _;

const DATABASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/data/ip2region.xdb");

// As in include/hivemask.h.
const HM_OK: i32 = 0;
const HM_ERROR_INPUT: i32 = 3;

#[repr(C)]
#[derive(Clone, Copy)]
struct Column {
    kind: i32,
    rows: usize,
    data: *const c_void,
    data_size: usize,
    offsets: *const i32,
    validity: *const u8,
}

#[repr(C)]
struct Outcome {
    column_count: usize,
    columns: *const Column,
    column_names: *const *const c_char,
    row_offsets: *const i32,
    skipped: usize,
}

type Read =
    unsafe extern "C" fn(*mut c_void, *const c_char, u64, *mut *const u8, *mut usize) -> i32;

#[repr(C)]
struct Site {
    home: *const c_char,
    built_in_database: *const c_char,
    context: *mut c_void,
    list: extern "C" fn() -> i32,
    read: Read,
}

unsafe extern "C" {
    fn hm_bind(
        name: *const c_char,
        options: *const *const c_char,
        count: usize,
        site: *const Site,
        call: *mut *mut c_void,
    ) -> i32;
    fn hm_evaluate_columns(
        call: *mut c_void,
        inputs: *const Column,
        count: usize,
        result: *mut Outcome,
    ) -> i32;
    fn hm_free(call: *mut c_void);
}

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    function: u8,
    example: u8,
    kind: u8,
    validity: Option<u64>,
    /// Which offset is overwritten, and with what.
    bad_offset: Option<(u8, i32)>,
    /// Each value, after that much of the function's example.
    values: Vec<(u8, &'a [u8])>,
}

extern "C" fn list_nothing() -> i32 {
    5
}

unsafe extern "C" fn read_key(
    _: *mut c_void,
    path: *const c_char,
    _: u64,
    bytes: *mut *const u8,
    size: *mut usize,
) -> i32 {
    // SAFETY: the library passes a C string, and two places to write to.
    unsafe {
        let file = hivemask_fuzz::key_file(&std::ffi::CStr::from_ptr(path).to_string_lossy());
        (*bytes, *size) = (file.as_ptr(), file.len());
    }
    HM_OK
}

fn bind(function: &Function, options: &[&str]) -> *mut c_void {
    let database = CString::new(DATABASE).unwrap();
    let site = Site {
        home: null(),
        built_in_database: database.as_ptr(),
        context: null_mut(),
        list: list_nothing,
        read: read_key,
    };
    let name = CString::new(function.name).unwrap();
    let options: Vec<_> = options.iter().map(|&option| CString::new(option).unwrap()).collect();
    let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
    let mut call = null_mut();
    // SAFETY: every pointer outlives the call.
    let status =
        unsafe { hm_bind(name.as_ptr(), pointers.as_ptr(), pointers.len(), &site, &mut call) };
    assert_eq!(status, HM_OK);
    call
}

/// Every cell of the result, row by row, with this column for each of the function's inputs. `None`
/// if the batch is refused.
fn evaluate((call, function): (*mut c_void, &Function), input: &Column) -> Option<Vec<Option<Vec<u8>>>> {
    let inputs = vec![*input; function.inputs.len().max(1)];
    // SAFETY: the input's buffers are as long as it says, and the result is read as the header says.
    unsafe {
        let mut result: Outcome = std::mem::zeroed();
        match hm_evaluate_columns(call, inputs.as_ptr(), inputs.len(), &mut result) {
            HM_ERROR_INPUT => return None,
            status => assert_eq!(status, HM_OK),
        }
        let columns = slice::from_raw_parts(result.columns, result.column_count);
        let cell = |column: &Column, row: usize| {
            let is_null =
                !column.validity.is_null() && *column.validity.add(row / 8) >> (row % 8) & 1 == 0;
            let data = slice::from_raw_parts(column.data.cast::<u8>(), column.data_size);
            let span = *column.offsets.add(row) as usize..*column.offsets.add(row + 1) as usize;
            (!is_null).then(|| data[span].to_vec())
        };
        let rows = 0..columns[0].rows;
        Some(rows.flat_map(|row| columns.iter().map(move |column| cell(column, row))).collect())
    }
}

fn column(kind: i32, data: &[u8], offsets: &[i32], validity: Option<&[u8]>) -> Column {
    let (rows, validity) = (offsets.len() - 1, validity.map_or(null(), <[u8]>::as_ptr));
    Column {
        kind,
        rows,
        data: data.as_ptr().cast(),
        data_size: data.len(),
        offsets: offsets.as_ptr(),
        validity,
    }
}

fn by_row(function: &Function, options: &[&str], values: &[Vec<u8>]) -> Vec<Option<Vec<u8>>> {
    let database = || Ok(std::fs::read(DATABASE).unwrap());
    let site = hivemask::engine::Site::new("home", &hivemask_fuzz::OnlyKeys, &database);
    let options: Vec<String> = options.iter().map(|&option| option.into()).collect();
    let mut call = function.bound(&options, &site).unwrap();
    // As in Java's buffer, each value is followed by what is left of earlier ones.
    let longest = values.iter().map(Vec::len).max().unwrap_or(0);
    let (mut data, mut out) = (vec![0; longest + 128], vec![0; 64 * longest + 256]);
    let evaluate = |value: &Vec<u8>| {
        data[..value.len()].copy_from_slice(value);
        let length = call.evaluate_row(&data, value.len() as u32, &mut out).unwrap();
        length.map(|length| out[..length].to_vec())
    };
    values.iter().map(evaluate).collect()
}

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let functions: Vec<_> = hivemask::functions::all().collect();
    let function = functions[usize::from(input.function) % functions.len()];
    let example =
        function.examples.get(usize::from(input.example) % function.examples.len().max(1));
    let (start, options) =
        example.map_or((&[][..], &[][..]), |it| (it.value.as_bytes(), it.options));
    let value =
        |&(length, rest): &(u8, &[u8])| [&start[..start.len().min(length.into())], rest].concat();
    let values: Vec<_> = input.values.iter().take(64).map(value).collect();

    let data = values.concat().into_boxed_slice();
    let mut offsets = vec![0; values.len() + 1];
    for (row, value) in values.iter().enumerate() {
        offsets[row + 1] = offsets[row] + value.len() as i32;
    }
    if let Some((row, offset)) = input.bad_offset {
        offsets[usize::from(row) % (values.len() + 1)] = offset;
    }
    let validity =
        input.validity.map(|bits| bits.to_le_bytes()[..values.len().div_ceil(8)].to_vec());
    let kind = i32::from(input.kind.saturating_sub(250));

    let call = (bind(function, options), function);
    let whole = evaluate(call, &column(kind, &data, &offsets, validity.as_deref()));
    if kind == 0 && input.bad_offset.is_none() {
        let singly = values.iter().enumerate().flat_map(|(row, value)| {
            let validity = [input.validity.map_or(1, |bits| (bits >> row) as u8)];
            evaluate(call, &column(0, value, &[0, value.len() as i32], Some(&validity))).unwrap()
        });
        assert_eq!(whole, Some(singly.collect()));
        let has_rows = function.inputs.len() < 2 && !matches!(function.returns, Returns::Table(_));
        if input.validity.is_none() && has_rows {
            assert_eq!(whole, Some(by_row(function, options, &values)));
        }
    }
    // SAFETY: it came from `hm_bind`, and is not used again.
    unsafe { hm_free(call.0) };
});
