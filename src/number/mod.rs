//! Numbers that stay numbers, of their own type.

mod ids;
mod numeral;
mod round;

pub use ids::{IdPseudonyms, id_type};
pub use round::{Rounding, rounded_type};
