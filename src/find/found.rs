//! What a search gives.

use std::ops::Range;

use super::pieces::Pieces;
use crate::shape::Kind;

/// Stands, in the searched copy of a text, for what has been found, so that it is not found again.
/// Masks write the same, so a masked text holds nothing to find.
pub const TAKEN: u8 = b'*';

/// One find, by its bytes in the text that the escapes spell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub kind: Kind,
    pub place: Range<usize>,
    /// The stretch that tells one person from another. A number's may hold separators.
    pub personal: Range<usize>,
}

impl Found {
    /// One that is personal from end to end.
    pub(super) fn whole(kind: Kind, place: Range<usize>) -> Self {
        Self { kind, personal: place.clone(), place }
    }
}

/// All that was found in a text.
#[derive(Clone, Copy)]
pub struct Finds<'a> {
    /// In the order of the personal parts. They overlap where a stretch can be read in two ways.
    pub all: &'a [Found],
    /// The text that the escapes spell.
    pub spelt: &'a [u8],
    /// Whether it is sure that nothing more would be found once these are masked.
    pub is_final: bool,
    pub(super) escapes: &'a Pieces,
}

impl Finds<'_> {
    #[inline(always)]
    pub fn has_escapes(&self) -> bool {
        !self.escapes.is_empty()
    }

    /// Where whole characters of the spelt text stand in the text as typed.
    #[inline]
    pub fn as_typed(&self, stretch: &Range<usize>) -> Range<usize> {
        self.escapes.as_typed(stretch)
    }
}
