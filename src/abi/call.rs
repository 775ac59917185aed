//! A bound call, and the C view of its last result.

use std::ffi::{CString, c_char};
use std::ptr;

use super::types::{HM_BOOLEAN, HM_TEXT, hm_column, hm_result};
use hivemask::Result;
use hivemask::engine::{Batch, Bound, Function, Returns, Site};

/// A function with its constants, keys and databases in place.
#[allow(non_camel_case_types)]
pub struct hm_call {
    bound: Bound,
    kind: i32,
    /// Owns what `name_pointers` points to.
    _names: Vec<CString>,
    name_pointers: Vec<*const c_char>,
    bitmaps: Vec<Vec<u8>>,
    columns: Vec<hm_column>,
}

impl hm_call {
    pub(super) fn bind(function: &Function, options: &[String], site: &Site<'_>) -> Result<Self> {
        // The options were C strings, so no name made from them holds a NUL.
        let names = function.columns(options)?.into_iter().map(CString::new);
        let names: Vec<_> = names.map(std::result::Result::unwrap_or_default).collect();
        Ok(Self {
            bound: function.bound(options, site)?,
            kind: if matches!(function.returns, Returns::Boolean) { HM_BOOLEAN } else { HM_TEXT },
            name_pointers: names.iter().map(|name| name.as_ptr()).collect(),
            bitmaps: vec![Vec::new(); names.len()],
            columns: Vec::new(),
            _names: names,
        })
    }

    pub(super) fn evaluate(&mut self, columns: &[Batch<'_>]) -> Result<hm_result> {
        let is_table = self.bound.is_table();
        let output = self.bound.evaluate(columns)?;
        self.columns.clear();
        for (column, bitmap) in output.columns.iter().zip(&mut self.bitmaps) {
            let validity = column.validity(bitmap).map_or(ptr::null(), <[u8]>::as_ptr);
            let values = column.values();
            self.columns.push(hm_column {
                kind: self.kind,
                rows: values.len(),
                data: values.data().as_ptr().cast(),
                data_size: values.data().len(),
                offsets: values.offsets().as_ptr().cast(),
                validity,
            });
        }
        Ok(hm_result {
            column_count: self.columns.len(),
            columns: self.columns.as_ptr(),
            column_names: self.name_pointers.as_ptr(),
            row_offsets: if is_table { output.row_offsets.as_ptr().cast() } else { ptr::null() },
            skipped: output.skipped as usize,
        })
    }
}
