//! Dates that stay dates: a DATE, a TIMESTAMP, or text or an integer in its own spelling.

mod day;
pub mod person;
mod round;
mod shift;
mod written;

pub use day::DATE_TYPES;
pub use round::Unit;
pub use shift::{MOST_DAYS, Shifts};
pub(crate) use written::Written;
