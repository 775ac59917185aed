//! Columns, kernels and the executor. Nothing here knows a function by name.
//!
//! The executor ([`Bound`]) owns NULLs, input types and limits, so a [`Kernel`] only ever sees
//! a run of byte strings.

mod batch;
mod bound;
mod column;
mod function;
mod row;
mod site;
mod values;

pub use batch::{Batch, Cells};
pub use bound::{Bound, Kernel, MAX_BATCH_BYTES, MAX_VALUE_BYTES};
pub use column::{Column, Output};
pub use function::{Example, Function, Options, Parameter, ParameterKind, Presence, Returns};
pub use row::{ROW_ROOM, Row, Shortcut};
pub use site::{BuiltInDatabase, DEFAULT_HOME, FileInfo, Files, LocalFiles, Site};
pub use values::Values;
