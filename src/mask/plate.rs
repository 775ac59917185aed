//! Mainland number plates: their shape and their mask.

use fearless_simd::{Simd, u8x16};

use super::bits::{below, span};
use super::window::{Room, Window};
use super::{Mask, split_first, split_last, star};
use crate::value::fold_char;

/// The provinces' abbreviations, and the mark of an embassy.
#[rustfmt::skip]
const FIRST: [char; 32] = [
    '京', '津', '冀', '晋', '蒙', '辽', '吉', '黑', '沪', '苏', '浙', '皖', '闽', '赣', '鲁', '豫',
    '鄂', '湘', '粤', '桂', '琼', '渝', '川', '贵', '云', '藏', '陕', '甘', '青', '宁', '新', '使',
];
/// What the plates of trailers, driving schools, the police and the like end in.
const LAST: &str = "挂学警港澳领试超使";

/// A plate's first two characters with any mark after them, and its serial number.
pub(super) fn split(value: &str) -> Option<(&str, &str)> {
    let (head, rest) = split_first(value, 2);
    let is_mark = |character| matches!(fold_char(character), '·' | '•' | '・' | ' ' | '-' | '.');
    let serial = rest.strip_prefix(is_mark).unwrap_or(rest);
    let (middle, last) = split_last(serial, 1);
    let is_plain = |character| fold_char(character).is_ascii_alphanumeric();
    let mut start = head.chars().map(fold_char);
    let (first, second) = (start.next()?, start.next()?);
    // Only diplomats' plates have a digit in place of the city's letter.
    let is_diplomatic = first == '使' || last == "领";
    let is_plate = FIRST.contains(&first)
        && (second.is_ascii_alphabetic() || (is_diplomatic && second.is_ascii_digit()))
        && middle.chars().all(is_plain)
        && matches!(middle.chars().count(), 4 | 5)
        && (last.starts_with(is_plain) || LAST.contains(last));
    is_plate.then(|| value.split_at(value.len() - serial.len()))
}

/// `mask_plate`.
pub struct Plate;

impl Mask for Plate {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let (head, serial) = split(value)?;
        let (hidden, tail) = split_last(serial, 2);
        out.extend_from_slice(head.as_bytes());
        star(hidden, out);
        out.extend_from_slice(tail.as_bytes());
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        /// The three bytes of each of [`FIRST`].
        const WORDS: [u32; FIRST.len()] = {
            let (mut words, mut index) = ([0; FIRST.len()], 0);
            while index < words.len() {
                let mut bytes = [0; 4];
                FIRST[index].encode_utf8(&mut bytes);
                words[index] = u32::from_le_bytes(bytes);
                index += 1;
            }
            words
        };
        let lanes = value.lanes::<u8x16<S>>()?;
        let first = u32::from_le_bytes(*value.bytes.first_chunk()?) & 0xFF_FFFF;
        let plain = lanes.letters() | (lanes.digits() & !below(4));
        // No early exit, so that the search is vectorized.
        let has_province = WORDS.iter().fold(false, |found, &word| found | (word == first));
        if !(matches!(value.length, 9 | 10) & has_province & (plain | below(3) == lanes.all)) {
            return None;
        }
        lanes.append_starred(span(4..value.length - 2), out);
        Some(())
    }
}
