//! SIV (RFC 5297) with no associated data, over values padded to whole blocks.
//!
//! A value's blocks depend on each other, so each step of sealing runs across many values. Opening
//! is rare, and is left to the `aes-siv` crate, which the tests also hold sealing against.

mod base64;
mod cipher;
mod opener;
mod sealer;
mod sm4;

pub use self::base64::write_base64;
pub use self::sm4::Sm4;
pub use cipher::{Aes256, BLOCK, Cipher};
pub use opener::Opener;
pub use sealer::{Sealer, sealed_length};

#[cfg(test)]
mod tests;
