//! Masks lines of text by rules, for Flume and `hivemask filter`.
//!
//! A batch of lines is turned into columns, so that each function sees many values at once, and
//! the results are joined into lines again. A line that does not fit gets a [`Misfit`] instead.

mod blocks;
mod csv;
mod fields;
pub mod flume;
mod layout;
mod masker;
mod misfit;

pub use layout::{COMMON_SEPARATORS, Format, Layout, decode_separator};
pub use masker::{Line, MAX_LINE_BYTES, Masked, Masker};
pub use misfit::Misfit;
