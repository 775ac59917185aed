//! SM4's rounds (GB/T 32907), across lanes.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64, u32x16};
use zeroize::Zeroizing;

use super::cipher::{Block, Cipher};
use crate::hash::lanes::{Lanes, PER_VECTOR, riffle};

const ROUNDS: usize = 32;
/// How many blocks go through the rounds together.
const GROUP: usize = VECTORS * PER_VECTOR;
const VECTORS: usize = 2;
/// Fewer blocks than this are quicker one by one.
const BREAK_EVEN: usize = 8;

/// The standard's table: an inversion in GF(2^8), with the same affine map before and after it.
const S_BOX: [u8; 256] = {
    const fn affine(x: u8) -> u8 {
        x ^ x.rotate_left(1) ^ x.rotate_left(3) ^ x.rotate_left(6) ^ x.rotate_left(7) ^ 0xD3
    }
    // Every byte but 0 is a power of x, modulo x^8 + x^7 + x^6 + x^5 + x^4 + x^2 + 1.
    let (mut powers, mut inverses, mut table) = ([1u8; 256], [0; 256], [0; 256]);
    let mut at = 1;
    while at < 256 {
        powers[at] = (powers[at - 1] << 1) ^ ((powers[at - 1] >> 7) * 0xF5);
        at += 1;
    }
    while at > 0 {
        at -= 1;
        inverses[powers[at] as usize] = powers[255 - at];
    }
    while at < 256 {
        table[at] = affine(inverses[affine(at as u8) as usize]);
        at += 1;
    }
    table
};

/// What each byte of a word adds to a round's result. One block alone waits on every step of its
/// rounds, and these make the steps fewer.
static SPREAD: [[u32; 256]; 4] = {
    let (mut tables, mut at) = ([[0; 256]; 4], 0);
    while at < 4 * 256 {
        let x = (S_BOX[at % 256] as u32) << (at / 256 * 8);
        tables[at / 256][at % 256] =
            x ^ x.rotate_left(2) ^ x.rotate_left(10) ^ x.rotate_left(18) ^ x.rotate_left(24);
        at += 1;
    }
    tables
};

pub struct Sm4 {
    level: Level,
    round_keys: Zeroizing<[u32; ROUNDS]>,
}

impl Cipher for Sm4 {
    type Plain = sm4::Sm4;

    fn new(level: Level, key: &[u8]) -> Self {
        assert_eq!(key.len(), 16);
        let mut words = Zeroizing::new([0xA3B1BAC6, 0x56AA3350, 0x677D9197, 0xB27022DC]);
        for (word, bytes) in words.iter_mut().zip(key.as_chunks().0) {
            *word ^= u32::from_be_bytes(*bytes);
        }
        let round_keys = array::from_fn(|round| {
            let constant = u32::from_be_bytes(array::from_fn(|at| (7 * (4 * round + at)) as u8));
            let [a, b, c, d] = *words;
            let mixed = (b ^ c ^ d ^ constant).to_ne_bytes().map(|byte| S_BOX[usize::from(byte)]);
            let mixed = u32::from_ne_bytes(mixed);
            *words = [b, c, d, a ^ mixed ^ mixed.rotate_left(13) ^ mixed.rotate_left(23)];
            words[3]
        });
        Self { level, round_keys: Zeroizing::new(round_keys) }
    }

    #[inline]
    fn encrypt_one(&self, block: &mut Block) {
        let bytes = block.as_chunks_mut().0;
        let mut words: [u32; 4] = array::from_fn(|at| u32::from_be_bytes(bytes[at]));
        let mut mixed = words[1] ^ words[2] ^ words[3] ^ self.round_keys[0];
        for round in 0..ROUNDS {
            let [a, b, c, d] = words;
            let [e, f, g, h] =
                array::from_fn(|at| SPREAD[at][usize::from((mixed >> (8 * at)) as u8)]);
            // The next round's input comes first, since everything waits for it.
            let others = c ^ d ^ self.round_keys[(round + 1) % ROUNDS];
            mixed = others ^ a ^ e ^ h ^ f ^ g;
            words = [b, c, d, mixed ^ others];
        }
        for (bytes, word) in bytes.iter_mut().rev().zip(words) {
            *bytes = word.to_be_bytes();
        }
    }

    #[inline]
    fn encrypt(&self, blocks: &mut [Block]) {
        let (groups, rest) = blocks.as_chunks_mut();
        groups.iter_mut().for_each(|group| self.encrypt_group(group));
        if rest.len() < BREAK_EVEN {
            rest.iter_mut().for_each(|block| self.encrypt_one(block));
        } else {
            let mut group = [Block::default(); GROUP];
            group[..rest.len()].copy_from_slice(rest);
            self.encrypt_group(&mut group);
            rest.copy_from_slice(&group[..rest.len()]);
        }
    }
}

impl Sm4 {
    fn encrypt_group(&self, group: &mut [Block; GROUP]) {
        let bytes = group.as_flattened_mut().as_chunks_mut().0;
        dispatch!(self.level, simd => rounds(simd, &self.round_keys, bytes));
    }
}

#[inline(always)]
fn rounds<S: Simd>(simd: S, keys: &[u32; ROUNDS], bytes: &mut [[u8; 64]]) {
    let mut words = [Lanes::<S, VECTORS>::splat(simd, 0); 4];
    for vector in 0..VECTORS {
        let mut rows = [u32x16::splat(simd, 0); 4];
        for row in 0..4 {
            rows[row] = swapped(u8x64::from_slice(simd, &bytes[4 * vector + row])).bitcast();
        }
        let columns = riffle(riffle(riffle(riffle(rows))));
        for word in 0..4 {
            words[word].0[vector] = columns[word];
        }
    }
    for &key in keys {
        let [a, b, c, d] = words;
        let mut mixed = b ^ c ^ a.all(key) ^ d;
        for vector in &mut mixed.0 {
            *vector = substituted(vector.bitcast()).bitcast();
        }
        let spread = mixed.rotate_left(2) ^ mixed.rotate_left(10) ^ mixed.rotate_left(18);
        words = [b, c, d, a ^ mixed ^ mixed.rotate_left(24) ^ spread];
    }
    for vector in 0..VECTORS {
        let [a, b, c, d] = words;
        let rows = riffle(riffle([d.0[vector], c.0[vector], b.0[vector], a.0[vector]]));
        for row in 0..4 {
            swapped(rows[row].bitcast()).store_slice(&mut bytes[4 * vector + row]);
        }
    }
}

/// The words are big-endian.
#[inline(always)]
fn swapped<S: Simd>(bytes: u8x64<S>) -> u8x64<S> {
    let order = [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12];
    bytes.swizzle_dyn_within_blocks(u8x64::block_splat(u8x16::from_slice(bytes.simd, &order)))
}

#[inline(always)]
fn substituted<S: Simd>(bytes: u8x64<S>) -> u8x64<S> {
    let (simd, places) = (bytes.simd, bytes & 127);
    let mut halves = [bytes; 2];
    for (half, table) in halves.iter_mut().zip(S_BOX.as_chunks::<128>().0) {
        let [first, second] =
            [u8x64::from_slice(simd, &table[..64]), u8x64::from_slice(simd, &table[64..])];
        *half = first.concat_swizzle_dyn(second, places);
    }
    bytes.simd_lt(128).select(halves[0], halves[1])
}
