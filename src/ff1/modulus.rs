//! Division by a number that is known only at run time, but used many times.

/// A divisor below 2^63 with its reciprocal, since dividing costs several multiplications.
#[derive(Clone, Copy)]
pub struct Modulus {
    pub value: u64,
    reciprocal: u64,
}

impl Modulus {
    pub fn new(value: u64) -> Self {
        Self { value, reciprocal: u64::MAX / value }
    }

    /// The quotient and the remainder.
    #[inline(always)]
    pub fn divide(self, number: u64) -> (u64, u64) {
        // The estimate is right, or one too low.
        let quotient = ((u128::from(number) * u128::from(self.reciprocal)) >> 64) as u64;
        let remainder = number - quotient * self.value;
        (quotient + u64::from(remainder >= self.value), self.wrap(remainder))
    }

    /// Reduces a number that is below twice the modulus.
    #[inline(always)]
    pub fn wrap(self, number: u64) -> u64 {
        number.min(number.wrapping_sub(self.value))
    }
}
