//! Reads a plain dotted quad in one vector, with no branch that depends on its digits.
//!
//! The vector holds the text's first and last eight bytes. Its dots and the text's length pick a
//! shuffle that lines the digits up by place.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8, u32x4, u64x2};

/// Sends each of the 80 keys to a slot of its own, as building [`SHAPES`] checks.
const MULTIPLIER: u32 = 0xB0F4_72CD;
/// In a shuffle, gives a zero.
const ABSENT: u8 = 0x80;

#[derive(Clone, Copy)]
struct Shape {
    /// The text's length, above one bit for each dot in the vector.
    key: u32,
    /// For each number, last one first: its units, tens and hundreds, and a zero.
    shuffle: [u8; 16],
}

const fn slot(key: u32) -> usize {
    (key.wrapping_mul(MULTIPLIER) >> 24) as usize
}

/// The shape of four numbers whose digit counts, less one, are the base-3 digits of `counts`.
const fn shape(mut counts: usize) -> Shape {
    let length = 7 + counts % 3 + counts / 3 % 3 + counts / 9 % 3 + counts / 27;
    let (mut shuffle, mut dots) = ([ABSENT; 16], 0u32);
    let (mut at, mut lane) = (length, 0);
    while at > 0 {
        at -= 1;
        if lane % 4 <= counts % 3 {
            shuffle[lane] = if at < 8 { at } else { at + 16 - length } as u8;
            lane += 1;
        } else {
            dots |= 1 << at;
            (lane, counts) = (lane / 4 * 4 + 4, counts / 3);
        }
    }
    Shape { key: (length as u32) << 16 | dots >> (length - 8) << 8 | dots & 0xFF, shuffle }
}

static SHAPES: [Shape; 256] = {
    let mut shapes = [Shape { key: 0, shuffle: [ABSENT; 16] }; 256];
    // Four single digits make only seven bytes.
    let mut counts = 1;
    while counts < 81 {
        let shape = shape(counts);
        assert!(shapes[slot(shape.key)].key == 0);
        shapes[slot(shape.key)] = shape;
        counts += 1;
    }
    shapes
};

/// The address, if the text is 8 to 15 bytes long and four numbers of up to three digits.
#[inline(always)]
pub fn parse_quad<S: Simd>(simd: S, text: &[u8]) -> Option<u32> {
    if text.len() > 15 {
        return None;
    }
    let ends = [u64::from_ne_bytes(*text.first_chunk()?), u64::from_ne_bytes(*text.last_chunk()?)];
    let bytes: u8x16<S> = u64x2::simd_from(simd, ends).bitcast();
    let key = (text.len() as u32) << 16 | bytes.simd_eq(b'.').to_bitmask() as u32;
    let shape = &SHAPES[slot(key)];
    let digits = (bytes ^ b'0').swizzle_dyn_precise(shape.shuffle);

    let pairs: u16x8<S> = digits.bitcast();
    let weights = u16x8::simd_from(simd, [1, 100, 1, 100, 1, 100, 1, 100]);
    let halves: u32x4<S> = ((pairs & 0xFF) * weights + (pairs >> 8) * 10).bitcast();
    let numbers: u8x16<S> = (halves + (halves >> 16)).bitcast();

    let second_bytes =
        u8x16::simd_from(simd, [0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0]);
    let excess = digits.saturating_sub(9) | (numbers & second_bytes);
    let first_bytes = [0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let packed: u32x4<S> = numbers.swizzle_dyn(first_bytes).bitcast();
    (shape.key == key && excess.simd_eq(0).all_true()).then_some(packed[0])
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::geo::parse_bare_address;

    proptest! {
        #![proptest_config(crate::testing::seeded(5000))]

        #[test]
        fn every_back_end_agrees_with_the_plain_parser(
            text in "([0-2]?[0-9]{1,2}\\.){3}[0-2]?[0-9]{1,2}",
            damage in prop::option::of((0..15usize, prop_oneof![any::<u8>(), b'.'..=b':'])),
        ) {
            let mut text = text.into_bytes();
            if let Some((at, byte)) = damage.filter(|(at, _)| *at < text.len()) {
                text[at] = byte;
            }
            let is_short = text.split(|&byte| byte == b'.').all(|number| number.len() <= 3);
            let expected = match parse_bare_address(&text) {
                Some(IpAddr::V4(address)) if text.len() >= 8 && is_short => Some(address.to_bits()),
                _ => None,
            };
            for (_, level) in crate::simd::available() {
                prop_assert_eq!(dispatch!(level, simd => parse_quad(simd, &text)), expected);
            }
        }
    }
}
