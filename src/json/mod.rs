//! Explodes JSON documents into rows, and masks values inside them. Neither builds a tree: both
//! make one pass with the scanner and follow their paths in a `PathTree`.

mod explode;
mod guess;
mod mask;
mod names;
mod paths;
#[cfg(test)]
mod samples;
mod scanner;
mod strings;

pub use explode::{Exploder, column_names};
pub use mask::{Call, Masker, Selectors};
pub use scanner::MAX_DEPTH;
