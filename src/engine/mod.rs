//! Typed columns, kernels and the executor. Nothing here knows a function by name.
//!
//! The executor ([`Bound`]) owns NULLs, spelling and limits, so a [`Kernel`] only ever sees runs
//! of byte strings.

mod batch;
mod bound;
pub mod calendar;
mod column;
mod double;
mod function;
mod limits;
mod losses;
mod output;
mod row;
mod scalar;
mod signature;
mod site;
mod spell;
mod types;
mod values;

pub use batch::{Batch, Cells};
pub use bound::{Bound, InputTypes, Kernel};
pub use column::{Column, PADDING, Padded};
pub use function::{Example, Function, Needs};
pub use limits::{MAX_BATCH_BYTES, MAX_RESULT_BYTES, MAX_VALUE_BYTES, over_limit};
pub use losses::{Losses, Lost, MOST_LOST};
pub use output::Output;
pub use row::{ROW_ROOM, Row, Shortcut};
pub use scalar::{SECONDS_A_DAY, Scalar};
pub use signature::{Arguments, Input, Parameter, ParameterKind, Presence, Returns, Takes};
pub use site::{BuiltInDatabase, DEFAULT_HOME, FileInfo, Files, LocalFiles, Site};
pub use spell::write_padded;
pub use types::Type;
pub use values::Values;
