//! FF1 (NIST SP 800-38G) with AES-256, for strings whose halves fit in 63 bits.
//!
//! A value's ten rounds depend on each other, so each round runs across many values, which keeps
//! the AES unit's pipeline full. General FF1 crates work on one value, in big integers.

mod group;
mod modulus;

use aes::Aes256;
use aes::cipher::KeyInit;

pub use self::group::Direction;
use self::group::Group;

/// Encrypts or decrypts strings of digits in one radix, in place.
pub struct Ff1 {
    cipher: Aes256,
    direction: Direction,
    radix: u8,
    groups: Vec<Group>,
}

impl Ff1 {
    /// The digits are `0-9a-z`, as far as the radix goes.
    pub fn new(key: &[u8; 32], radix: u8) -> Self {
        Self::going(Direction::Forward, key, radix)
    }

    pub fn going(direction: Direction, key: &[u8; 32], radix: u8) -> Self {
        Self { cipher: Aes256::new(key.into()), direction, radix, groups: Vec::new() }
    }

    /// Queues the digits at `text[place..place + length]`, which may be in either letter case.
    /// They are replaced at the latest by [`Self::finish`].
    #[inline]
    pub fn add(&mut self, text: &mut [u8], place: usize, length: usize, tweak: &[u8]) {
        let group = self.group(length, tweak.len());
        self.groups[group].add(&self.cipher, text, place, tweak);
    }

    /// Replaces numbers below `size` with others, one to one. Each is read as `length` digits, and
    /// goes through FF1 again until it is below `size` once more. Nothing may be queued.
    pub fn replace_numbers(&mut self, numbers: &mut [u64], size: u64, length: usize, tweak: &[u8]) {
        let group = self.group(length, tweak.len());
        let group = &mut self.groups[group];
        group.replace_numbers(&self.cipher, tweak, numbers);
        for number in numbers {
            while *number >= size {
                group.replace_numbers(&self.cipher, tweak, std::slice::from_mut(number));
            }
        }
    }

    #[inline(always)]
    fn group(&mut self, length: usize, tweak_length: usize) -> usize {
        let fits = |group: &Group| (group.length, group.tweak_length) == (length, tweak_length);
        self.groups.iter().position(fits).unwrap_or_else(|| {
            let Self { ref cipher, direction, radix, .. } = *self;
            self.groups.push(Group::new(cipher, direction, radix, length, tweak_length));
            self.groups.len() - 1
        })
    }

    /// Forgets what is queued, as after a batch that was cut short.
    pub fn clear(&mut self) {
        self.groups.iter_mut().for_each(|group| group.count = 0);
    }

    pub fn finish(&mut self, text: &mut [u8]) {
        for group in self.groups.iter_mut().filter(|group| group.count > 0) {
            group.finish(&self.cipher, text);
        }
    }
}

#[cfg(test)]
mod tests;
