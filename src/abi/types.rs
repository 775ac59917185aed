//! The header's structs and constants.

#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_void};

pub const HM_OK: i32 = 0;
/// A function, an option or a rule is written wrongly.
pub const HM_ERROR_CALL: i32 = 1;
/// A key or a database is missing, unreadable or damaged.
pub const HM_ERROR_SETUP: i32 = 2;
/// A pointer is null, or a batch is malformed or past a limit.
pub const HM_ERROR_INPUT: i32 = 3;
/// A fault in the library.
pub const HM_ERROR_INTERNAL: i32 = 4;
/// From a callback: there is no such path.
pub const HM_NOT_FOUND: i32 = 5;

/// Bytes, with offsets.
pub const HM_TEXT: i32 = 0;
/// Input only: an `int64_t` a row.
pub const HM_INT64: i32 = 1;
/// Input only: an `int32_t` a row, counting days since 1970-01-01.
pub const HM_DATE32: i32 = 2;
/// Output only: like text, each value being one byte, 0 or 1.
pub const HM_BOOLEAN: i32 = 3;

/// One column, laid out as Arrow does.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct hm_column {
    /// `HM_TEXT`, `HM_INT64`, `HM_DATE32` or `HM_BOOLEAN`.
    pub kind: i32,
    pub rows: usize,
    pub data: *const c_void,
    /// The size of `data` in bytes.
    pub data_size: usize,
    /// `rows + 1` ascending positions in `data`. Not read for numbers and dates.
    pub offsets: *const i32,
    /// A bit a row, from the lowest bit up, 0 for NULL. Null if no row is NULL.
    pub validity: *const u8,
}

#[repr(C)]
pub struct hm_result {
    pub column_count: usize,
    pub columns: *const hm_column,
    pub column_names: *const *const c_char,
    /// For a table function, input `i` gave the rows from `row_offsets[i]` up to
    /// `row_offsets[i + 1]`. Otherwise null, and each input gave one row.
    pub row_offsets: *const i32,
    /// How many inputs a table function could not read.
    pub skipped: usize,
}

#[repr(C)]
pub struct hm_file {
    pub uri: *const c_char,
    pub size: u64,
    /// The time of the last change, in any unit.
    pub modified: i64,
}

/// Where `hm_bind` finds keys and IP databases. Any member may be null.
///
/// A callback returns `HM_OK`, `HM_NOT_FOUND`, or anything else for a failure. What it points to
/// must stay valid until the next callback, or until `hm_bind` returns.
#[repr(C)]
pub struct hm_site {
    /// The folder that holds `keys/` and `ip/`. The default is `/apps/hivemask`.
    pub home: *const c_char,
    /// The local path of `share/ip2region.xdb`, used when the home has no `ip/`.
    pub built_in_database: *const c_char,
    /// Handed to the callbacks. Give both of them, or neither to read local files.
    pub context: *mut c_void,
    /// Describes a file, or the files directly in a folder.
    pub list: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            path: *const c_char,
            files: *mut *const hm_file,
            count: *mut usize,
        ) -> i32,
    >,
    /// Gives a file's bytes, of which at most `limit` are used.
    pub read: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            path: *const c_char,
            limit: u64,
            bytes: *mut *const u8,
            size: *mut usize,
        ) -> i32,
    >,
}
