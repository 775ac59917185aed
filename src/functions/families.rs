//! The families that call no other function. Those that take rules find their functions here.

use super::{
    ciphers, dates, fakes, geo, hashes, idcards, keyed, masks, numbers, reversal, spelling, text,
};
use crate::engine::Function;

/// A heading of the reference page, and the functions under it.
pub type Family = (&'static str, &'static [Function]);

pub const OF_VALUES: &[Family] = &[
    ("Masks", masks::FUNCTIONS),
    ("Free text", text::FUNCTIONS),
    ("Tokens and pseudonyms", keyed::FUNCTIONS),
    ("Made-up values", fakes::FUNCTIONS),
    ("Encryption", ciphers::FUNCTIONS),
    ("Replacing a key", reversal::FUNCTIONS),
    ("Numbers", numbers::FUNCTIONS),
    ("Dates", dates::FUNCTIONS),
    ("Hashes without a key", hashes::FUNCTIONS),
    ("ID card fields", idcards::FUNCTIONS),
    ("IP regions", geo::FUNCTIONS),
    ("Numbers as text", spelling::FUNCTIONS),
];

pub fn of_values() -> impl Iterator<Item = &'static Function> {
    OF_VALUES.iter().flat_map(|(_, functions)| *functions)
}
