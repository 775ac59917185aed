//! Hashes a batch of values side by side in SIMD lanes.
//!
//! One short value cannot be hashed faster than the chain of its rounds, but sixteen can share
//! that chain. The RustCrypto crates take the values that would leave most lanes idle, but
//! for MD5, and are the oracle in the tests.

mod algorithm;
mod driver;
mod hasher;
pub(crate) mod lanes;
mod md5;
mod sha256;
mod sm3;
#[cfg(test)]
mod tests;

pub use self::algorithm::Algorithm;
pub use self::hasher::Hasher;
pub use self::{md5::Md5, sha256::Sha256, sm3::Sm3};
