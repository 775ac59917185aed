//! IP regions.

use crate::engine::Function;

pub const FUNCTIONS: &[Function] = &[];
