//! Strings of one length, with tweaks of one length, that go through the rounds together.

use aes::cipher::array::Array;
use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
};
use aes::{Aes256, Block};

use super::modulus::Modulus;

const ROUNDS: u8 = 10;
/// As many blocks as the widest AES back end takes at once.
const CAPACITY: usize = 64;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Which way a one-to-one function goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Back,
}

pub struct Group {
    pub length: usize,
    pub tweak_length: usize,
    pub count: usize,
    direction: Direction,
    radix: Modulus,
    moduli: [Modulus; 2],
    /// The bits that a half takes at the end of a round's block.
    half_bits: u32,
    /// The CBC-MAC state after the standard's block P.
    chain: u128,
    places: [usize; CAPACITY],
    /// The last block of every round, chained, before the round's number and half are mixed in.
    bases: [[u8; 16]; CAPACITY],
    halves: [[u64; CAPACITY]; 2],
    blocks: [Block; CAPACITY],
}

impl Group {
    #[cold]
    pub fn new(
        cipher: &Aes256,
        direction: Direction,
        radix: u8,
        length: usize,
        tweak_length: usize,
    ) -> Self {
        let moduli = [length / 2, length.div_ceil(2)].map(|digits| {
            let size = u64::from(radix).checked_pow(digits as u32);
            let size = size.filter(|size| (2..1 << 63).contains(size));
            Modulus::new(size.expect("callers keep each half within 63 bits"))
        });
        let fixed = u64::from_be_bytes([1, 2, 1, 0, 0, radix, ROUNDS, (length / 2) as u8]);
        let p = u128::from(fixed) << 64 | (length as u128) << 32 | tweak_length as u128;
        Self {
            length,
            tweak_length,
            count: 0,
            direction,
            radix: Modulus::new(radix.into()),
            moduli,
            half_bits: ((moduli[1].value - 1).ilog2() + 1).next_multiple_of(8),
            chain: encrypt(cipher, p),
            places: [0; CAPACITY],
            bases: [[0; 16]; CAPACITY],
            halves: [[0; CAPACITY]; 2],
            blocks: [Block::default(); CAPACITY],
        }
    }

    #[inline(always)]
    fn base(&self, cipher: &Aes256, mut tweak: &[u8]) -> [u8; 16] {
        // Q is the tweak, zeros, the round and the half. Only its last block changes.
        let mut chain = self.chain;
        for _ in 0..(tweak.len() + self.half_bits as usize / 8) / 16 {
            chain = encrypt(cipher, chain ^ take_block(&mut tweak));
        }
        (chain ^ take_block(&mut tweak)).to_be_bytes()
    }

    /// Replaces numbers, each read as a string of this group's length. Nothing may be queued.
    pub fn replace_numbers(&mut self, cipher: &Aes256, tweak: &[u8], numbers: &mut [u64]) {
        let (base, right) = (self.base(cipher, tweak), self.moduli[1]);
        for numbers in numbers.chunks_mut(CAPACITY) {
            self.count = numbers.len();
            for (index, &number) in numbers.iter().enumerate() {
                self.bases[index] = base;
                (self.halves[0][index], self.halves[1][index]) = right.divide(number);
            }
            cipher.encrypt_with_backend(Rounds(self));
            for (index, number) in numbers.iter_mut().enumerate() {
                *number = self.halves[0][index] * right.value + self.halves[1][index];
            }
        }
        self.count = 0;
    }

    #[inline]
    pub fn add(&mut self, cipher: &Aes256, text: &mut [u8], place: usize, tweak: &[u8]) {
        self.bases[self.count] = self.base(cipher, tweak);
        let (left, right) = text[place..place + self.length].split_at(self.length / 2);
        for (halves, digits) in self.halves.iter_mut().zip([left, right]) {
            halves[self.count] =
                digits.iter().fold(0, |sum, &digit| sum * self.radix.value + worth(digit));
        }
        self.places[self.count] = place;
        self.count += 1;
        if self.count == CAPACITY {
            self.finish(cipher, text);
        }
    }

    pub fn finish(&mut self, cipher: &Aes256, text: &mut [u8]) {
        cipher.encrypt_with_backend(Rounds(self));
        let [lefts, rights] = &self.halves;
        for ((&place, &left), &right) in self.places[..self.count].iter().zip(lefts).zip(rights) {
            let (head, tail) = text[place..place + self.length].split_at_mut(self.length / 2);
            for (digits, mut rest) in [(head, left), (tail, right)] {
                for digit in digits.iter_mut().rev() {
                    let (quotient, remainder) = self.radix.divide(rest);
                    (*digit, rest) = (DIGITS[remainder as usize], quotient);
                }
            }
        }
        self.count = 0;
    }
}

/// All the rounds in one visit to the AES back end, which sets up its keys on each visit.
struct Rounds<'a>(&'a mut Group);

impl BlockSizeUser for Rounds<'_> {
    type BlockSize = U16;
}

impl BlockCipherEncClosure for Rounds<'_> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(self, aes: &B) {
        let is_back = self.0.direction == Direction::Back;
        let Group { count, moduli, half_bits, ref bases, ref mut halves, ref mut blocks, .. } =
            *self.0;
        let blocks = &mut blocks[..count];
        for step in 0..ROUNDS {
            let round = if is_back { ROUNDS - 1 - step } else { step };
            let changing = usize::from(round % 2);
            let number = u128::from(round) << half_bits;
            for ((block, base), &half) in blocks.iter_mut().zip(bases).zip(&halves[1 - changing]) {
                let tail = u128::from_ne_bytes((number | u128::from(half)).to_be_bytes());
                *block = (u128::from_ne_bytes(*base) ^ tail).to_ne_bytes().into();
            }
            let (side_by_side, rest) = Array::slice_as_chunks_mut(blocks);
            for blocks in side_by_side {
                aes.encrypt_par_blocks_inplace(blocks);
            }
            for block in rest {
                aes.encrypt_block_inplace(block);
            }
            let modulus = moduli[changing];
            for (block, half) in blocks.iter().zip(&mut halves[changing]) {
                let noise = u128::from_be_bytes((*block).into());
                // The standard takes 8 bytes of noise for a half of up to 4 bytes, else 12.
                let noise = match half_bits {
                    ..=32 => modulus.divide((noise >> 64) as u64).1,
                    _ => ((noise >> 32) % u128::from(modulus.value)) as u64,
                };
                *half = modulus.wrap(*half + if is_back { modulus.value - noise } else { noise });
            }
        }
    }
}

/// The next 16 bytes, or what is left with zeros after it.
#[inline(always)]
fn take_block(rest: &mut &[u8]) -> u128 {
    let piece;
    (piece, *rest) = rest.split_at(rest.len().min(16));
    // Two reads that overlap cost far less than a copy of unknown length.
    match (piece.first_chunk(), piece.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let last = u128::from(u64::from_be_bytes(last)) << (8 * (16 - piece.len()));
            u128::from(u64::from_be_bytes(first)) << 64 | last
        }
        _ => (0..)
            .zip(piece)
            .fold(0, |block, (at, &byte)| block | u128::from(byte) << (120 - 8 * at)),
    }
}

#[inline(always)]
fn worth(digit: u8) -> u64 {
    u64::from(if digit <= b'9' { digit - b'0' } else { (digit | 0x20) - b'a' + 10 })
}

fn encrypt(cipher: &Aes256, block: u128) -> u128 {
    let mut block = block.to_be_bytes().into();
    cipher.encrypt_block(&mut block);
    u128::from_be_bytes(block.into())
}
