//! Sets of up to 64 places in a value, as bits. The first byte's is the lowest.
//!
//! Worked examples, here and in the kernels, draw the bits under their bytes, the lowest on the left.
//! So `<<` moves a bit on to the next byte, `>>` moves it back, and a carry runs to the right.

use std::ops::Range;

use fearless_simd::Simd;

/// The lowest `count` bits, for a count under 64.
#[inline(always)]
pub fn below(count: usize) -> u64 {
    (1 << (count % 64)) - 1
}

#[inline(always)]
pub fn count(bits: u64) -> usize {
    bits.count_ones() as usize
}

/// The place of the lowest bit, or 64 if there is none.
#[inline(always)]
pub fn lowest(bits: u64) -> usize {
    bits.trailing_zeros() as usize
}

/// The place of the highest bit, or 0 if there is none.
#[inline(always)]
pub fn highest(bits: u64) -> usize {
    (bits | 1).ilog2() as usize
}

/// All but the lowest `count` of the bits that are set, for a count under 64: `1.11.1` less two is
/// `...1.1`. Subtracting 1 flips the lowest set bit and all under it, so `bits & (bits - 1)` drops one.
#[inline(always)]
pub fn skip_first<S: Simd>(simd: S, bits: u64, count: usize) -> u64 {
    let one_by_one = || (0..count).fold(bits, |bits, _| bits & bits.wrapping_sub(1));
    deposit(simd, !below(count), bits).unwrap_or_else(one_by_one)
}

/// The place of the bit that has `later` set bits above it, or 0 if there are too few. The
/// lowest bit must be set. In `1.11.1`, with one later, it is 3.
#[inline(always)]
pub fn from_last<S: Simd>(simd: S, bits: u64, later: usize) -> usize {
    let one_by_one = || highest((0..later).fold(bits, |bits, _| bits & !(1 << highest(bits))));
    let rank = count(bits).saturating_sub(later + 1);
    deposit(simd, 1 << (rank % 64), bits).map_or_else(one_by_one, lowest)
}

/// Of the bits that are set, counted from the lowest, those in `ranks`: 1..3 of `1.11.1` is `..11..`.
#[inline(always)]
pub fn pick<S: Simd>(simd: S, bits: u64, ranks: Range<usize>) -> u64 {
    if let Some(picked) = deposit(simd, span(ranks.clone()), bits) {
        return picked;
    }
    // Adding 1 clears all of `1111..`, which has no hole, so ranks are places.
    if bits & bits.wrapping_add(1) == 0 {
        return span(ranks);
    }
    let from_start = skip_first(simd, bits, ranks.start);
    from_start ^ skip_first(simd, from_start, ranks.len())
}

/// The bits that start a run of `length`: of `111.11`, for two, `11..1.`.
#[inline(always)]
pub fn runs(bits: u64, length: usize) -> u64 {
    (1..length).fold(bits, |run, next| run & bits >> next)
}

/// 2..5 is `..111.`.
#[inline(always)]
pub fn span(places: Range<usize>) -> u64 {
    below(places.end) & !below(places.start)
}

/// The low bits of `source`, spread over the set bits of `places`, where one instruction does it:
/// `.11` over `1.11.1` is `..11..`.
/// Some processors with AVX2 have it too, but take hundreds of cycles.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn deposit<S: Simd>(simd: S, source: u64, places: u64) -> Option<u64> {
    fearless_simd::kernel!(
        #[inline(always)]
        fn pdep(avx512: Avx512, source: u64, places: u64) -> u64 {
            std::arch::x86_64::_pdep_u64(source, places)
        }
    );
    Some(pdep(simd.level().as_avx512()?, source, places))
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn deposit<S: Simd>(_: S, _: u64, _: u64) -> Option<u64> {
    None
}
