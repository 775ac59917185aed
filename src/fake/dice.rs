//! Any number of choices from one keyed hash.

pub struct Dice(u128);

impl Dice {
    #[inline(always)]
    pub fn new(hash: [u8; 16]) -> Self {
        Self(u128::from_be_bytes(hash))
    }

    /// A number below `sides`: what passes 128 bits when the state is multiplied by that. It is
    /// added back, or an even number of sides would fill the state with zeros.
    #[inline(always)]
    pub fn roll(&mut self, sides: usize) -> usize {
        let low = u128::from(self.0 as u64) * sides as u128;
        let roll = ((self.0 >> 64) * sides as u128 + (low >> 64)) >> 64;
        self.0 = self.0.wrapping_mul(sides as u128).wrapping_add(roll);
        roll as usize
    }
}
