//! The commands that handle key files themselves, as their caller.

pub mod keygen;
mod new_key;
pub mod reveal;
mod store;
mod succeed;
mod tokens;

pub use new_key::{Readers, create};
pub use store::{Store, key_path};
