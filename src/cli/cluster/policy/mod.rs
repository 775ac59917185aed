//! The policy file, which `docs/policy.md` describes. Nothing here speaks to Hive.
//!
//! [`Policy::read`] takes the file apart, and [`Policy::check`] holds it against what was found in
//! the cluster. Faults are gathered on the way, and reported together.

mod check;
mod columns;
mod conflicts;
mod document;
mod draft;
mod entry;
mod faults;
mod keep;
mod keyed;
mod read;
mod rows;
#[cfg(test)]
mod tests;
mod trial;

pub use check::{Checked, Found, TablePolicy};
pub use draft::draft;
pub use keyed::{fill as fill_key, place_of_key};
pub use read::{Form, History, Policy};
pub use rows::RowFilter;
