//! Reads text 64 bytes at a time, as masks of one bit a byte. Fields are too short for a call to
//! `memchr` each, and the vectors that every processor has are wide enough.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub struct Block {
    bytes: [u8; BLOCK],
    /// Where it starts in the data.
    pub start: usize,
    /// The bits of the bytes that were asked for.
    pub wanted: u64,
}

impl Block {
    /// Where any of these bytes stand.
    #[inline(always)]
    pub fn find<const N: usize>(&self, bytes: [u8; N]) -> u64 {
        dispatch!(Level::baseline(), simd => {
            let block = u8x64::from_slice(simd, &self.bytes);
            let mut found = block.simd_eq(bytes[0]);
            for &byte in &bytes[1..] {
                found |= block.simd_eq(byte);
            }
            found.to_bitmask() & self.wanted
        })
    }

    /// Visits the place in the data of each bit.
    #[inline(always)]
    pub fn each(&self, mut bits: u64, mut visit: impl FnMut(usize)) {
        while bits != 0 {
            visit(self.start + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// The blocks of a span. It is quickest where the data goes on for a block after the span.
#[inline(always)]
pub fn blocks(data: &[u8], span: Range<usize>) -> impl Iterator<Item = Block> {
    let mut next = span.start;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let start = next;
            let length = span.end.checked_sub(start).filter(|&left| left > 0)?.min(BLOCK);
            next += BLOCK;
            let bytes = match data[start..].first_chunk() {
                Some(bytes) => *bytes,
                None => padded(&data[start..]),
            };
            Some(Block { bytes, start, wanted: u64::MAX >> (BLOCK - length) })
        },
    )
}

#[cold]
fn padded(rest: &[u8]) -> [u8; BLOCK] {
    let mut bytes = [0; BLOCK];
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}

#[inline(always)]
pub fn holds_any<const N: usize>(data: &[u8], span: Range<usize>, bytes: [u8; N]) -> bool {
    blocks(data, span).any(|block| block.find(bytes) != 0)
}

/// Appends a span. A copy of a fixed size needs no call, and no branch on a short span's length.
#[inline(always)]
pub fn append(out: &mut Vec<u8>, data: &[u8], span: Range<usize>) {
    let end = out.len() + span.len();
    match data[span.start..].first_chunk::<BLOCK>() {
        Some(block) if span.len() <= BLOCK => {
            out.extend_from_slice(block);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&data[span]),
    }
}
