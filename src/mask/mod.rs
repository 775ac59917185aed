//! Masks: stars in place of what identifies a person.

pub mod shape;
