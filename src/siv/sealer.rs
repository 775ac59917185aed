//! Pads and encrypts values, each step across all of them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u64x2};
use zeroize::Zeroizing;

use super::cipher::{BLOCK, Block, Cipher};
use crate::simd::bits::count;
use crate::simd::lanes::{WIDEST, WideLanes};

/// How many bytes a value of this length becomes: the IV, and the value with its padding.
#[inline(always)]
pub fn sealed_length(length: usize) -> usize {
    BLOCK * (length / BLOCK + 2)
}

pub struct Sealer<C> {
    mac: C,
    stream: C,
    /// What S2V and CMAC mix into the last block of a message of whole blocks.
    last_mask: Zeroizing<Block>,
    /// For each value, a block for its IV and then its own.
    blocks: Vec<Block>,
    /// Where each value's blocks start and end.
    spans: Vec<[usize; 2]>,
    /// The values whose IV is not yet known.
    unfinished: Vec<[usize; 2]>,
    /// What the cipher is given at one step.
    step: Vec<Block>,
}

impl<C: Cipher> Sealer<C> {
    /// As in the RFC, the key's first half is for the MAC and its second for the stream.
    pub fn new(level: Level, key: &[u8]) -> Self {
        let (mac, stream) = key.split_at(key.len() / 2);
        let (mac, stream) = (C::new(level, mac), C::new(level, stream));
        let encrypted = |block: u128| {
            let mut block = block.to_be_bytes();
            mac.encrypt_one(&mut block);
            u128::from_be_bytes(block)
        };
        let zero = encrypted(0);
        let cmac_subkey = (zero << 1) ^ ((zero >> 127) * 0x87);
        // The CMAC of a block of zeros is the encrypted subkey.
        let last_mask = Zeroizing::new((cmac_subkey ^ encrypted(cmac_subkey)).to_be_bytes());
        let (blocks, spans, unfinished, step) = Default::default();
        Self { mac, stream, last_mask, blocks, spans, unfinished, step }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.spans.clear();
    }

    /// How many blocks are queued.
    #[inline]
    pub fn size(&self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, value: &[u8]) {
        let (whole, rest) = value.as_chunks();
        let start = self.blocks.len();
        self.blocks.push(Block::default());
        self.blocks.extend(whole.iter().copied());
        self.blocks.push(padded(simd, rest).into());
        self.spans.push([start, self.blocks.len()]);
    }

    /// [`Self::add`], with no branch on the length, for a value that does not fill its vector.
    #[inline(always)]
    pub fn add_lanes<S: Simd>(&mut self, value: WideLanes<S>) {
        let (length, start) = (count(value.all), self.blocks.len());
        let padded = value.with((BLOCK - length % BLOCK) as u8, !value.all);
        let mut blocks = [Block::default(); 1 + WIDEST / BLOCK];
        blocks[1..].as_flattened_mut().copy_from_slice(padded.as_slice());
        self.blocks.extend_from_slice(&blocks);
        self.blocks.truncate(start + sealed_length(length) / BLOCK);
        self.spans.push([start, self.blocks.len()]);
    }

    /// Seals what is queued, and gives each value's IV and ciphertext. Clear it before the next.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S) -> impl Iterator<Item = &[Block]> {
        self.authenticate(simd);
        self.encrypt(simd);
        self.spans.iter().map(|&[start, end]| &self.blocks[start..end])
    }

    /// Seals one value without the upkeep of many, into its [`sealed_length`] of zeros.
    #[inline(always)]
    pub fn seal_one<S: Simd>(&self, simd: S, value: &[u8], sealed: &mut [Block]) {
        let (whole, rest) = value.as_chunks();
        let [iv, body @ .., end] = sealed else { return };
        let last = padded(simd, rest);
        for block in whole {
            mix(iv, load(simd, block));
            self.mac.encrypt_one(iv);
        }
        mix(iv, last ^ load(simd, &self.last_mask));
        self.mac.encrypt_one(iv);
        for (at, (block, plain)) in body.iter_mut().zip(whole).enumerate() {
            counter(load(simd, iv), at).store_slice(block);
            self.stream.encrypt_one(block);
            mix(block, load(simd, plain));
        }
        counter(load(simd, iv), whole.len()).store_slice(end);
        self.stream.encrypt_one(end);
        mix(end, last);
    }

    /// [`Self::finish`] for the IVs alone, which are keyed hashes of the values.
    #[inline(always)]
    pub fn ivs<S: Simd>(&mut self, simd: S) -> impl Iterator<Item = &Block> {
        self.authenticate(simd);
        self.spans.iter().map(|&[start, _]| &self.blocks[start])
    }

    /// The block of each IV holds the CMAC so far.
    #[inline(always)]
    fn authenticate<S: Simd>(&mut self, simd: S) {
        let Self { mac, last_mask, blocks, spans, unfinished, step, .. } = self;
        unfinished.clone_from(spans);
        let mut depth = 1;
        while !unfinished.is_empty() {
            step.resize(unfinished.len(), Block::default());
            for (block, &[start, end]) in step.iter_mut().zip(&*unfinished) {
                let mask = if start + depth + 1 == end { &**last_mask } else { &[0; BLOCK] };
                let chained = load(simd, &blocks[start]) ^ load(simd, &blocks[start + depth]);
                (chained ^ load(simd, mask)).store_slice(block);
            }
            mac.encrypt(step);
            depth += 1;
            // `retain` would branch, and often guess wrong where values differ in length.
            let mut kept = 0;
            for (index, &mac) in step.iter().enumerate() {
                let [start, end] = unfinished[index];
                (blocks[start], unfinished[kept]) = (mac, [start, end]);
                kept += usize::from(start + depth < end);
            }
            unfinished.truncate(kept);
        }
    }

    #[inline(always)]
    fn encrypt<S: Simd>(&mut self, simd: S) {
        let Self { stream, blocks, spans, step, .. } = self;
        step.resize(blocks.len() - spans.len(), Block::default());
        let mut counters = step.iter_mut();
        for &[start, end] in &*spans {
            for (at, block) in (0..end - start - 1).zip(&mut counters) {
                counter(load(simd, &blocks[start]), at).store_slice(block);
            }
        }
        stream.encrypt(step);
        let mut noise = step.iter();
        for &[start, end] in &*spans {
            for (block, noise) in blocks[start + 1..end].iter_mut().zip(&mut noise) {
                mix(block, load(simd, noise));
            }
        }
    }
}

/// It starts from the IV less two bits, one of which keeps any carry within the low half.
#[inline(always)]
fn counter<S: Simd>(iv: u8x16<S>, at: usize) -> u8x16<S> {
    let halves: u64x2<S> = iv.reverse().bitcast();
    let start = halves & u64x2::simd_from(iv.simd, [!(1 << 63 | 1 << 31), u64::MAX]);
    (start + u64x2::simd_from(iv.simd, [at as u64, 0])).bitcast::<u8x16<S>>().reverse()
}

/// PKCS #7: less than a block, filled up with the number of bytes that it lacks.
#[inline(always)]
fn padded<S: Simd>(simd: S, rest: &[u8]) -> u8x16<S> {
    // Two reads that overlap cost far less than a copy of unknown length.
    let halves = match (rest.first_chunk(), rest.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let repeated = 8 * (BLOCK - rest.len()) as u32;
            [u64::from_le_bytes(first), u64::from_le_bytes(last).unbounded_shr(repeated)]
        }
        _ => [rest.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)), 0],
    };
    let places = load(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    let filling = u8x16::splat(simd, (BLOCK - rest.len()) as u8);
    places.simd_lt(rest.len() as u8).select(u64x2::simd_from(simd, halves).bitcast(), filling)
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block) -> u8x16<S> {
    u8x16::from_slice(simd, block)
}

#[inline(always)]
fn mix<S: Simd>(block: &mut Block, other: u8x16<S>) {
    (load(other.simd, block) ^ other).store_slice(block);
}
