//! Finds Chinese personal names and street addresses in running text.
//!
//! Text is cut into `units` and words by the `lexicon`. A linear model over `features` tags the
//! `names`, and a grammar of doors finds the `addresses`. `training/` makes `model.bin`, with this
//! same code for units, features and tags.

mod addresses;
mod cues;
mod doors;
mod features;
mod lead;
mod lexicon;
mod names;
mod reader;
mod tags;
#[cfg(test)]
mod tests;
mod units;

pub use reader::{Mention, Reader, Subject};
