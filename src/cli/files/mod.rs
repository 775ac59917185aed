//! The files that `filter` and `scan` read and write, beside plain lines.

pub mod limits;
pub mod named;
pub mod output;
pub mod parquet;
pub mod workbook;
