//! Judges columns from their labels, the counted traits of their values and the rules that made
//! them. It is pure, and knows no host. `docs/scan.md` says how it decides.
//!
//! A [`Sample`] goes in. [`findings`] audits it, and [`suggestions`] gives rules for it.

mod advice;
mod evidence;
mod finding;
mod origin;
mod profile;
mod sample;
mod subject;
mod suggest;
mod tally;
#[cfg(test)]
mod tests;

pub use evidence::Limits;
pub use finding::{Finding, Verdict, findings};
pub use origin::rules_of;
pub use profile::Profile;
pub use sample::{Column, Part, Sample, parts};
pub use suggest::{Suggestion, suggestions};
pub use tally::Counts;
