//! Pads and encrypts values, each step across all of them.

use fearless_simd::Level;
use zeroize::Zeroizing;

use super::cipher::{BLOCK, Block, Cipher};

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
        let encrypted = |block: u128| u128::from_be_bytes(mac.encrypt_one(block.to_be_bytes()));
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
    pub fn add(&mut self, value: &[u8]) {
        let (whole, rest) = value.as_chunks();
        let start = self.blocks.len();
        self.blocks.push(Block::default());
        self.blocks.extend(whole.iter().copied());
        self.blocks.push(padded(rest));
        self.spans.push([start, self.blocks.len()]);
    }

    /// Seals what is queued, and gives each value's IV and ciphertext. Clear it before the next.
    #[inline]
    pub fn finish(&mut self) -> impl Iterator<Item = &[u8]> {
        self.authenticate();
        self.encrypt();
        self.spans.iter().map(|&[start, end]| self.blocks[start..end].as_flattened())
    }

    /// Seals one value at once, without the upkeep of many. It clears the queue.
    #[inline]
    pub fn seal_one(&mut self, value: &[u8]) -> &[u8] {
        let (whole, rest) = value.as_chunks();
        let last = padded(rest);
        let chain = |mac, &block| self.mac.encrypt_one(xor(mac, block));
        let iv = chain(whole.iter().fold(Block::default(), chain), &xor(last, *self.last_mask));
        self.clear();
        self.blocks.push(iv);
        for (at, &block) in whole.iter().chain([&last]).enumerate() {
            self.blocks.push(xor(block, self.stream.encrypt_one(counter(iv, at))));
        }
        self.blocks.as_flattened()
    }

    /// The block of each IV holds the CMAC so far.
    fn authenticate(&mut self) {
        let Self { mac, last_mask, blocks, spans, unfinished, step, .. } = self;
        unfinished.clone_from(spans);
        let mut depth = 1;
        while !unfinished.is_empty() {
            step.clear();
            step.extend(unfinished.iter().map(|&[start, end]| {
                let chained = xor(blocks[start], blocks[start + depth]);
                if start + depth + 1 == end { xor(chained, **last_mask) } else { chained }
            }));
            mac.encrypt(step);
            unfinished.iter().zip(&*step).for_each(|(&[start, _], &mac)| blocks[start] = mac);
            depth += 1;
            unfinished.retain(|&[start, end]| start + depth < end);
        }
    }

    fn encrypt(&mut self) {
        let Self { stream, blocks, spans, step, .. } = self;
        step.clear();
        for &[start, end] in &*spans {
            let iv = blocks[start];
            step.extend((0..end - start - 1).map(|at| counter(iv, at)));
        }
        stream.encrypt(step);
        let mut noise = step.iter();
        for &[start, end] in &*spans {
            for (block, &noise) in blocks[start + 1..end].iter_mut().zip(&mut noise) {
                *block = xor(*block, noise);
            }
        }
    }
}

/// It starts from the IV, less two bits.
#[inline(always)]
fn counter(iv: Block, at: usize) -> Block {
    ((u128::from_be_bytes(iv) & !(1 << 63 | 1 << 31)) + at as u128).to_be_bytes()
}

/// PKCS #7: less than a block, filled up with the number of bytes that it lacks.
#[inline(always)]
fn padded(rest: &[u8]) -> Block {
    let bits = 8 * rest.len();
    // Two reads that overlap cost far less than a copy of unknown length.
    let value = match (rest.first_chunk(), rest.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let last = u128::from(u64::from_le_bytes(last)) << (bits - 64);
            u128::from(u64::from_le_bytes(first)) | last
        }
        _ => rest.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)).into(),
    };
    (value | u128::from_le_bytes([(BLOCK - rest.len()) as u8; BLOCK]) << bits).to_le_bytes()
}

#[inline(always)]
fn xor(one: Block, other: Block) -> Block {
    std::array::from_fn(|at| one[at] ^ other[at])
}
