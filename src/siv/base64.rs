//! URL-safe base64 of a few whole blocks. Libraries leave so short a text to their scalar tails,
//! which cost as much as its encryption.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u32x16};

use super::cipher::Block;

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/// Gives each word three bytes as one big-endian number, under a byte that is not used.
const TRIPLES: [u8; 64] = {
    let (mut places, mut at) = ([0; 64], 0);
    while at < 64 {
        places[at] = (at / 4 * 3 + 2usize.saturating_sub(at % 4)) as u8;
        at += 1;
    }
    places
};

/// Writes the text at the start of `out`, with no `=`, and returns its length. `out` must have
/// room for a whole number of vectors, and the rest of the last one is overwritten too.
#[inline(always)]
pub fn write_base64<S: Simd>(simd: S, blocks: &[Block], out: &mut [u8]) -> usize {
    for (index, three) in blocks.chunks(3).enumerate() {
        let mut parts = [u8x16::splat(simd, 0); 4];
        for (at, part) in parts.iter_mut().enumerate() {
            if let Some(block) = three.get(at) {
                *part = u8x16::from_slice(simd, block);
            }
        }
        let bytes = parts[0].combine(parts[1]).combine(parts[2].combine(parts[3]));
        let bits: u32x16<S> = bytes.swizzle_dyn(u8x64::from_slice(simd, &TRIPLES)).bitcast();
        let digits = ((bits >> 18) & 0x3F)
            | ((bits >> 4) & 0x3F00)
            | ((bits << 10) & 0x3F_0000)
            | ((bits << 24) & 0x3F00_0000);
        let text = u8x64::from_slice(simd, ALPHABET).swizzle_dyn(digits.bitcast::<u8x64<S>>());
        text.store_slice(&mut out[64 * index..][..64]);
    }
    (4 * blocks.as_flattened().len()).div_ceil(3)
}
