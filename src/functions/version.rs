//! What this build is.

use crate::engine::Function;

pub const FUNCTIONS: &[Function] = &[];
