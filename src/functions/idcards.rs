//! ID card fields.

use crate::engine::Function;

pub const FUNCTIONS: &[Function] = &[];
