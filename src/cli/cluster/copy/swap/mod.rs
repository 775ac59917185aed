//! Puts a filled staging table in the place of its target, and finishes what dead runs left.
//!
//! [`method`] and [`decide`] are pure: they turn what was seen into a journal and its steps.
//! [`drive`] looks and executes, through a [`warehouse`], and only [`door`] deletes.

pub mod decide;
pub mod door;
pub mod drive;
pub mod hive;
mod holder;
pub mod journal;
pub mod lock;
pub mod method;
#[cfg(test)]
mod model;
pub mod step;
#[cfg(test)]
mod tests;
pub mod warehouse;
