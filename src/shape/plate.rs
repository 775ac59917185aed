//! Mainland number plates.

use super::chars::{split_first, split_last};
use crate::value::fold_char;

/// The provinces' abbreviations, and the mark of an embassy.
#[rustfmt::skip]
pub const FIRST: [char; 32] = [
    '京', '津', '冀', '晋', '蒙', '辽', '吉', '黑', '沪', '苏', '浙', '皖', '闽', '赣', '鲁', '豫',
    '鄂', '湘', '粤', '桂', '琼', '渝', '川', '贵', '云', '藏', '陕', '甘', '青', '宁', '新', '使',
];
/// What the plates of trailers, driving schools, the police and the like end in.
pub const LAST: &str = "挂学警港澳领试超使";

/// A plate's first two characters with any mark after them, and its serial number.
pub fn split(value: &str) -> Option<(&str, &str)> {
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
