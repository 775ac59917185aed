//! A short value seen whole in one vector. A question about its bytes is answered with a bit for
//! each, the first byte's lowest, and results are written in copies of a fixed size.

use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::STAR;

/// The widest vector.
pub const WIDEST: usize = 64;
/// Enough to read the widest vector from any place in a value that fits in one.
const READABLE: usize = 2 * WIDEST;

#[cold]
pub fn pad(ahead: &[u8]) -> [u8; READABLE] {
    let mut padded = [0; READABLE];
    padded[..ahead.len()].copy_from_slice(ahead);
    padded
}

/// The lowest `count` bits, for a count under 64.
#[inline(always)]
pub fn below(count: usize) -> u64 {
    (1 << (count % 64)) - 1
}

/// The place of the highest bit, or 0 if there is none.
#[inline(always)]
pub fn highest(bits: u64) -> usize {
    (bits | 1).ilog2() as usize
}

/// All but the lowest `count` of the bits that are set.
#[inline(always)]
pub fn skip_first(bits: u64, count: usize) -> u64 {
    (0..count).fold(bits, |bits, _| bits & bits.wrapping_sub(1))
}

/// All but the highest `count` of the bits that are set.
#[inline(always)]
pub fn skip_last(bits: u64, count: usize) -> u64 {
    (0..count).fold(bits, |bits, _| bits & !(1 << highest(bits)))
}

/// Of the bits that are set, counted from the lowest, those in `ranks`.
#[inline(always)]
pub fn pick(bits: u64, ranks: Range<usize>) -> u64 {
    if bits & bits.wrapping_add(1) == 0 {
        return below(ranks.end) & !below(ranks.start);
    }
    let from_start = skip_first(bits, ranks.start);
    from_start ^ skip_first(from_start, ranks.len())
}

/// Appends the first `count` bytes. Copying all and dropping the rest saves a call to `memcpy`.
#[inline(always)]
fn append<const N: usize>(bytes: &[u8; N], count: usize, out: &mut Vec<u8>) {
    let end = out.len() + count;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// Appends up to [`WIDEST`] stars.
#[inline(always)]
pub fn append_stars(count: usize, out: &mut Vec<u8>) {
    append(&[STAR; WIDEST], count, out);
}

/// A value's length, and its bytes with whatever follows them.
#[derive(Clone, Copy)]
pub struct Window<'a, S> {
    simd: S,
    pub bytes: &'a [u8; READABLE],
    pub length: usize,
}

impl<'a, S: Simd> Window<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, bytes: &'a [u8; READABLE], length: usize) -> Self {
        Self { simd, bytes, length }
    }

    /// The value in a vector of type `V`, unless it is empty or fills it.
    #[inline(always)]
    pub fn lanes<V: SimdInt<S, Element = u8>>(self) -> Option<Lanes<S, V>> {
        if !(1..V::LEN).contains(&self.length) {
            return None;
        }
        Some(Lanes { all: below(self.length), ..Lanes::full(self.simd, self.bytes) })
    }

    /// The value as text, if it needs no cleaning and holds only ASCII and characters from U+4000
    /// to U+CFFF, where Chinese lies. None of those is invisible or a full-width form.
    #[inline(always)]
    pub fn plain_text(self) -> Option<PlainText<S>> {
        /// Where a DOUBLE's or a DECIMAL's spelling of a long whole number has its point.
        const POINT_PLACES: u64 = 1 << 1 | 0b11111 << 11;
        let lanes = self.lanes::<u8x64<S>>()?;
        let (leads, trails) = (lanes.within(0xE4..=0xEC), lanes.within(0x80..=0xBF));
        let (graphic, spaces) = (lanes.within(b'!'..=b'~'), lanes.equal(b' '));
        let ends = 1 | (lanes.all ^ lanes.all >> 1);
        let points = if self.bytes[0].is_ascii_digit() { lanes.equal(b'.') } else { 0 };
        let faults = (trails ^ (leads << 1 | leads << 2))
            | (lanes.all ^ (leads | trails | graphic | spaces))
            | (spaces & ends)
            | (points & POINT_PLACES);
        (faults == 0).then_some(PlainText { lanes, starts: lanes.all ^ trails, spaces })
    }

    /// Appends a part of a value that fits in a vector.
    #[inline(always)]
    pub fn append(self, part: Range<usize>, out: &mut Vec<u8>) {
        if let Some(bytes) = self.bytes[part.start % WIDEST..].first_chunk::<WIDEST>() {
            append(bytes, part.end - part.start, out);
        }
    }
}

#[derive(Clone, Copy)]
pub struct PlainText<S: Simd> {
    pub lanes: Lanes<S, u8x64<S>>,
    /// The first byte of each character.
    pub starts: u64,
    pub spaces: u64,
}

#[derive(Clone, Copy)]
pub struct Lanes<S, V> {
    vector: V,
    /// The lanes that belong to the value.
    pub all: u64,
    simd: PhantomData<S>,
}

impl<S: Simd, V: SimdInt<S, Element = u8>> Lanes<S, V> {
    /// A vector's worth from the start of `bytes`, which must have that many.
    #[inline(always)]
    pub fn full(simd: S, bytes: &[u8]) -> Self {
        Self { vector: V::from_slice(simd, &bytes[..V::LEN]), all: u64::MAX, simd: PhantomData }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> V {
        V::splat(self.vector.token(), byte)
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        self.vector.simd_eq(self.splat(byte)).to_bitmask() & self.all
    }

    #[inline(always)]
    pub fn within(self, range: RangeInclusive<u8>) -> u64 {
        let (low, high) = range.into_inner();
        (self.vector - self.splat(low)).simd_le(self.splat(high - low)).to_bitmask() & self.all
    }

    #[inline(always)]
    pub fn digits(self) -> u64 {
        self.within(b'0'..=b'9')
    }

    #[inline(always)]
    pub fn letters(self) -> u64 {
        Self { vector: self.vector | self.splat(0x20), ..self }.within(b'a'..=b'z')
    }

    /// Appends the value with a star in place of each byte in `hidden`.
    #[inline(always)]
    pub fn append_starred(self, hidden: u64, out: &mut Vec<u8>) {
        let hidden = V::Mask::from_bitmask(self.vector.token(), hidden);
        let end = out.len() + self.all.count_ones() as usize;
        out.extend_from_slice(hidden.select(self.splat(STAR), self.vector).as_slice());
        out.truncate(end);
    }
}
