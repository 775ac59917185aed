//! Hashes without a key.

use crate::engine::Function;

pub const FUNCTIONS: &[Function] = &[];
