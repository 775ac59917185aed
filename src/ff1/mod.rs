//! FF1 (NIST SP 800-38G) with AES-256, for strings whose halves fit in 64 bits.
//!
//! A value's ten rounds depend on each other, so each round runs across many values, which keeps
//! the AES unit's pipeline full. General FF1 crates work on one value, in big integers.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes256, Block};

const ROUNDS: usize = 10;
/// As many blocks as the widest AES back end takes at once.
const GROUP: usize = 64;

/// Encrypts strings of digits in one radix, in place.
pub struct Ff1 {
    cipher: Aes256,
    radix: u64,
    shapes: Vec<Shape>,
    waiting: Vec<Job>,
    blocks: Box<[Block; GROUP]>,
}

/// What follows from a string's length and its tweak's.
struct Shape {
    length: usize,
    tweak_length: usize,
    moduli: [Modulus; 2],
    /// The bits that a half takes at the end of a round's block.
    half_bits: u32,
    /// The CBC-MAC state after the standard's block P.
    chain: u128,
}

struct Job {
    place: usize,
    shape: usize,
    /// The last block of every round, chained, before the round's number and half are mixed in.
    block: u128,
    halves: [u64; 2],
}

impl Ff1 {
    /// The digits are `0-9a-z`, as far as the radix goes.
    pub fn new(key: &[u8; 32], radix: u8) -> Self {
        let (cipher, blocks) = (Aes256::new(key.into()), Box::new([Block::default(); GROUP]));
        Self { cipher, radix: radix.into(), shapes: Vec::new(), waiting: Vec::new(), blocks }
    }

    /// Queues the digits at `text[place..place + length]`, which may be in either letter case.
    /// They are replaced at the latest by [`Self::finish`].
    #[inline]
    pub fn add(&mut self, text: &mut [u8], place: usize, length: usize, tweak: &[u8]) {
        let shape = self.shape(length, tweak.len());
        let Shape { half_bits, mut chain, .. } = self.shapes[shape];
        // Q is the tweak, zeros, the round and the half. Only its last block changes.
        let mut pieces = tweak.chunks(16).map(|piece| {
            let mut block = [0; 16];
            block[..piece.len()].copy_from_slice(piece);
            u128::from_be_bytes(block)
        });
        for _ in 0..(tweak.len() + half_bits as usize / 8) / 16 {
            chain = self.encrypt(chain ^ pieces.next().unwrap_or(0));
        }
        let (left, right) = text[place..place + length].split_at(length / 2);
        let halves = [left, right]
            .map(|half| half.iter().fold(0, |sum, &digit| sum * self.radix + worth(digit)));
        self.waiting.push(Job { place, shape, block: chain ^ pieces.next().unwrap_or(0), halves });
        if self.waiting.len() == GROUP {
            self.finish(text);
        }
    }

    /// Forgets what is queued, as after a batch that was cut short.
    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    pub fn finish(&mut self, text: &mut [u8]) {
        let blocks = &mut self.blocks[..self.waiting.len()];
        for round in 0..if blocks.is_empty() { 0 } else { ROUNDS } {
            let (changing, other) = (round % 2, 1 - round % 2);
            for (block, job) in blocks.iter_mut().zip(&self.waiting) {
                let tail = (round as u128) << self.shapes[job.shape].half_bits
                    | u128::from(job.halves[other]);
                *block = (job.block ^ tail).to_be_bytes().into();
            }
            self.cipher.encrypt_blocks(blocks);
            for (block, job) in blocks.iter().zip(&mut self.waiting) {
                let Shape { moduli, half_bits, .. } = &self.shapes[job.shape];
                let (modulus, noise) = (moduli[changing], u128::from_be_bytes((*block).into()));
                // The standard takes 8 bytes of noise for a half of up to 4 bytes, else 12.
                let noise = match half_bits {
                    ..=32 => modulus.divide((noise >> 64) as u64).1,
                    _ => ((noise >> 32) % u128::from(modulus.value)) as u64,
                };
                job.halves[changing] = modulus.wrap(job.halves[changing] + noise);
            }
        }
        let radix = Modulus::new(self.radix);
        for Job { place, shape, halves, .. } in self.waiting.drain(..) {
            let length = self.shapes[shape].length;
            let (left, right) = text[place..place + length].split_at_mut(length / 2);
            for (digits, mut rest) in [left, right].into_iter().zip(halves) {
                for digit in digits.iter_mut().rev() {
                    let (quotient, remainder) = radix.divide(rest);
                    (*digit, rest) =
                        (b"0123456789abcdefghijklmnopqrstuvwxyz"[remainder as usize], quotient);
                }
            }
        }
    }

    #[inline]
    fn shape(&mut self, length: usize, tweak_length: usize) -> usize {
        let is_it = |shape: &Shape| (shape.length, shape.tweak_length) == (length, tweak_length);
        self.shapes.iter().position(is_it).unwrap_or_else(|| self.add_shape(length, tweak_length))
    }

    #[cold]
    fn add_shape(&mut self, length: usize, tweak_length: usize) -> usize {
        let moduli = [length / 2, length.div_ceil(2)].map(|digits| {
            let size =
                self.radix.checked_pow(digits as u32).filter(|size| (2..1 << 63).contains(size));
            Modulus::new(size.expect("callers keep each half within 63 bits"))
        });
        let half_bits = ((moduli[1].value - 1).ilog2() + 1).next_multiple_of(8);
        let fixed = [1, 2, 1, 0, 0, self.radix as u8, ROUNDS as u8, (length / 2) as u8];
        let p = u128::from(u64::from_be_bytes(fixed)) << 64
            | (length as u128) << 32
            | tweak_length as u128;
        self.shapes.push(Shape { length, tweak_length, moduli, half_bits, chain: self.encrypt(p) });
        self.shapes.len() - 1
    }

    fn encrypt(&self, block: u128) -> u128 {
        let mut block = block.to_be_bytes().into();
        self.cipher.encrypt_block(&mut block);
        u128::from_be_bytes(block.into())
    }
}

#[inline]
fn worth(digit: u8) -> u64 {
    u64::from(if digit <= b'9' { digit - b'0' } else { (digit | 0x20) - b'a' + 10 })
}

/// A divisor with its reciprocal, since dividing costs several multiplications.
#[derive(Clone, Copy)]
struct Modulus {
    value: u64,
    reciprocal: u64,
}

impl Modulus {
    fn new(value: u64) -> Self {
        Self { value, reciprocal: u64::MAX / value }
    }

    /// The quotient and the remainder.
    #[inline]
    fn divide(self, number: u64) -> (u64, u64) {
        // The estimate is right, or one too low.
        let quotient = ((u128::from(number) * u128::from(self.reciprocal)) >> 64) as u64;
        let remainder = number - quotient * self.value;
        (quotient + u64::from(remainder >= self.value), self.wrap(remainder))
    }

    /// Reduces a number that is below twice the modulus.
    #[inline]
    fn wrap(self, number: u64) -> u64 {
        number.min(number.wrapping_sub(self.value))
    }
}

#[cfg(test)]
mod tests;
