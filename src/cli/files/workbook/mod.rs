//! Excel's workbooks.

mod cell;
mod read;
mod write;

pub use cell::Cell;
pub use read::{Row, each_row};
pub use write::Sheet;
