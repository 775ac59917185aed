//! *Finding* personal data: where in a text each kind stands, and which kind a whole value is. It
//! rests on [`crate::shape`] and [`crate::prose`], and changes nothing.
//!
//! A text is screened, its escapes are read, and the result is narrowed into a copy. Emails and
//! numbers are taken from the copy, and the other kinds are looked for in what is left.

mod classifier;
mod email;
mod escape;
mod finder;
mod found;
mod labelled;
mod labels;
mod loose;
mod mentions;
mod narrow;
mod number;
mod number_labels;
mod patterns;
mod pieces;
pub(crate) mod screen;
mod sweep;
mod unescaped;

pub use classifier::Classifier;
pub(crate) use email::is_file_type;
pub use finder::Finder;
pub use found::{Finds, Found};
pub(crate) use number_labels::is_quantity;
