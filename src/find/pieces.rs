//! Leads from a place in a rewritten copy of a text back to the text.

use std::ops::Range;

/// Where each rewritten piece ends, in the copy and as typed. Between pieces the two are the same.
#[derive(Default)]
pub struct Pieces(Vec<Piece>);

#[derive(Clone, Copy)]
struct Piece {
    end: u32,
    typed_end: u32,
}

impl Pieces {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, end: usize, typed_end: usize) {
        self.0.push(Piece { end: end as u32, typed_end: typed_end as u32 });
    }

    /// Forgets the pieces after a place, which are about to become one.
    #[inline]
    pub fn truncate(&mut self, at: usize) {
        while self.0.pop_if(|last| last.end as usize > at).is_some() {}
    }

    /// Whether a piece ends at this place, which is at most one escape from the copy's end.
    pub fn has_end(&self, at: usize) -> bool {
        self.0.iter().rev().map(|piece| piece.end as usize).find(|&end| end <= at) == Some(at)
    }

    #[inline]
    pub fn as_typed(&self, stretch: &Range<usize>) -> Range<usize> {
        let typed = |at: usize| {
            let earlier = &self.0[..self.0.partition_point(|piece| piece.end as usize <= at)];
            earlier.last().map_or(at, |last| last.typed_end as usize + (at - last.end as usize))
        };
        typed(stretch.start)..typed(stretch.end)
    }
}

/// How a stretch of the searched text was typed.
pub type AsTyped<'a> = &'a dyn Fn(Range<usize>) -> &'a [u8];

/// How many times a character that is typed so was URL-encoded.
pub fn url_depth(typed: &[u8]) -> usize {
    let [b'%', inner @ .., _, _] = typed else { return 0 };
    1 + inner.chunks(2).take_while(|digits| digits == b"25").count()
}
