//! Which column gets which function. See `docs/rules.md`.
//!
//! [`read`] turns text into a [`tree`], and [`projection`] applies that to a [`schema`]. Nothing
//! here knows the registry: its functions are passed in.

mod numbered;
pub mod projection;
pub mod read;
pub mod schema;
pub mod sql;
#[cfg(test)]
mod tests;
pub mod tree;
mod words;

pub use tree::canonical;
