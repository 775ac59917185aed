//! Explodes JSON documents into rows, and masks values inside them. Neither builds a tree: both
//! make one pass with the scanner and follow their paths in a `PathTree`.

mod explode;
mod found;
mod guess;
mod mask;
mod names;
mod parts;
mod paths;
mod prune;
#[cfg(test)]
mod samples;
mod scanner;
mod selectors;
mod splice;
mod strings;
#[cfg(test)]
mod tests;
mod token;
mod unmatched;
mod walk;
mod watch;

pub use explode::{Exploder, column_names};
pub use mask::{DocumentCodec, bind};
pub use names::fold_case;
pub use parts::{Part, for_each_part, is_document, spell_step};
pub use paths::{Step, is_path, steps};
pub use scanner::MAX_DEPTH;
pub use unmatched::{Unmatched, member_rules, slips, unmatched_in, unmatched_rules};
pub use watch::Watch;
