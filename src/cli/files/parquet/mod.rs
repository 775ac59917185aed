//! Parquet files, as Arrow's arrays.

mod footer;
mod int96;
mod pages;
mod read;
mod schema;
mod write;

pub use read::Source;
pub use write::{Encoded, Encoder, Sink};
