//! Made-up values that pass validators. Users keep them for years, so every result here, and each
//! list behind one, is a stored format, described in `docs/keys.md`.
//!
//! Numbers are [`Permuted`], one to one. Texts are [`Drawn`], by a keyed hash of the value.

mod address;
mod card;
mod dice;
mod drawn;
mod email;
mod idcard;
mod lists;
mod name;
mod permuted;
mod phone;
#[cfg(test)]
mod tests;

pub use self::drawn::{Drawn, Text};
pub use self::permuted::{Numbering, Permuted};
pub use self::{address::Address, card::Card, email::Email};
pub use self::{idcard::IdCard, name::Name, phone::Phone};
