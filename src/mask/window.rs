//! A short value seen whole in one vector. A question about its bytes is answered with a bit for
//! each, and results are written in copies of a fixed size.

use std::ops::{Range, RangeInclusive};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::STAR;
use super::bits::{below, count};

/// The widest vector.
pub const WIDEST: usize = 64;
/// Enough to read the widest vector from any place in a value that fits in one.
pub const READABLE: usize = 2 * WIDEST;

#[cold]
pub fn pad(ahead: &[u8]) -> [u8; READABLE] {
    let mut padded = [0; READABLE];
    padded[..ahead.len()].copy_from_slice(ahead);
    padded
}

/// Where a quick path writes. No quick result is longer than its value, so it fits in a vector.
pub struct Room<'a> {
    bytes: &'a mut [u8; READABLE],
    pub length: usize,
}

impl<'a> Room<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a mut [u8; READABLE]) -> Self {
        Self { bytes, length: 0 }
    }

    /// Appends the first `count` bytes. A copy of all, whose number is known, needs no `memcpy`.
    #[inline(always)]
    pub fn append(&mut self, bytes: &[u8], count: usize) {
        self.bytes[self.length % WIDEST..][..bytes.len()].copy_from_slice(bytes);
        self.length += count;
    }

    #[inline(always)]
    pub fn stars(&mut self, count: usize) {
        self.append(&[STAR; WIDEST], count);
    }
}

/// A value's length, and its bytes with whatever follows them.
#[derive(Clone, Copy)]
pub struct Window<'a, S> {
    pub simd: S,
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
        let lanes = self.lanes::<u8x64<S>>()?;
        let (leads, trails) = (lanes.within(0xE4..=0xEC), lanes.within(0x80..=0xBF));
        let (dots, at) = (lanes.equal(b'.'), lanes.equal(b'@'));
        let visible = leads | trails | lanes.within(b'!'..=b'~');
        let text = PlainText { lanes, starts: lanes.all ^ trails, spaces: 0, at: 0 };
        if trails != (leads << 1 | leads << 2) {
            return None;
        }
        if visible & !(dots | at) == lanes.all {
            return Some(text);
        }
        /// Where a DOUBLE's or a DECIMAL's spelling of a long whole number has its point.
        const POINT_PLACES: u64 = 1 << 1 | 0b11111 << 11;
        let spaces = lanes.equal(b' ');
        let ends = 1 | (lanes.all ^ lanes.all >> 1);
        let may_be_spelt_number = self.bytes[0].is_ascii_digit() && dots & POINT_PLACES != 0;
        (visible | (spaces & !ends) == lanes.all && !may_be_spelt_number).then_some(PlainText {
            spaces,
            at,
            ..text
        })
    }

    /// Appends a part of a value that fits in a vector.
    #[inline(always)]
    pub fn append(self, part: Range<usize>, out: &mut Room<'_>) {
        out.append(&self.bytes[part.start % WIDEST..][..WIDEST], part.end - part.start);
    }
}

#[derive(Clone, Copy)]
pub struct PlainText<S: Simd> {
    pub lanes: Lanes<S, u8x64<S>>,
    /// The first byte of each character.
    pub starts: u64,
    pub spaces: u64,
    pub at: u64,
}

#[derive(Clone, Copy)]
pub struct Lanes<S, V> {
    vector: V,
    /// The lanes that belong to the value.
    pub all: u64,
    pub simd: S,
}

impl<S: Simd, V: SimdInt<S, Element = u8>> Lanes<S, V> {
    /// A vector's worth from the start of `bytes`, which must have that many.
    #[inline(always)]
    pub fn full(simd: S, bytes: &[u8]) -> Self {
        Self { vector: V::from_slice(simd, &bytes[..V::LEN]), all: u64::MAX, simd }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> V {
        V::splat(self.simd, byte)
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
    pub fn append_starred(self, hidden: u64, out: &mut Room<'_>) {
        let hidden = V::Mask::from_bitmask(self.simd, hidden);
        out.append(hidden.select(self.splat(STAR), self.vector).as_slice(), count(self.all));
    }
}
