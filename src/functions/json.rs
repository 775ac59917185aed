//! Functions over JSON.

use crate::engine::Function;

pub const FUNCTIONS: &[Function] = &[];
