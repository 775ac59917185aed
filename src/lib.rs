//! Masks personal data for Hive, Spark and Flume. See `docs/architecture.md` for the layers.
//!
//! [`functions::bind`] turns a name and its constants into an [`engine::Bound`], which evaluates
//! batches. Every host comes in that way.

#[cfg(feature = "arrow")]
pub mod arrow;
pub mod date;
pub mod engine;
mod error;
pub mod fake;
pub mod ff1;
mod ffi;
pub mod find;
pub mod functions;
pub mod geo;
pub mod hash;
pub mod json;
pub mod key;
pub mod lines;
pub mod mask;
mod nearest;
pub mod number;
pub mod prose;
pub mod records;
pub mod rules;
pub mod shape;
pub mod simd;
pub mod siv;
pub mod succession;
#[cfg(test)]
mod testing;
pub mod token;
pub mod traits;
pub mod value;

pub use error::{Error, ErrorKind, Result};
pub use ffi::guard::{self, hide_panic_messages};

/// The release that this build belongs to.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
