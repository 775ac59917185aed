//! Tokens and pseudonyms.

use crate::engine::Function;

pub const FUNCTIONS: &[Function] = &[];
