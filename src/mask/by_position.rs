//! The masks that take any text, and hide characters by where they stand.

use fearless_simd::Simd;

use super::paths::Mask;
use super::stars::{STAR, star};
use super::window::{PlainText, Room, Window};
use crate::shape::chars::{split_first, split_last};
use crate::simd::bits::{count, from_last, lowest, skip_first, span};

/// `mask_keep`.
pub struct Keep {
    pub first: usize,
    pub last: usize,
}

impl Mask for Keep {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let (head, rest) = split_first(value, self.first);
        let (hidden, tail) = split_last(rest, self.last);
        (!hidden.is_empty()).then(|| {
            out.extend_from_slice(head.as_bytes());
            star(hidden, out);
            out.extend_from_slice(tail.as_bytes());
        })
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        let PlainText { lanes, starts, .. } = value.plain_text()?;
        let characters = count(starts);
        let hidden = characters.saturating_sub(self.first).saturating_sub(self.last);
        if hidden == 0 {
            out.stars(characters);
        } else if starts == lanes.all {
            out.append_starred(lanes, span(self.first..self.first + hidden));
        } else {
            // `all + 1` marks the end as one more start, so that keeping none finds the end: `张三`
            // has `1..1..1`.
            let tail = from_last(value.simd, starts | (lanes.all + 1), self.last);
            value.append(0..lowest(skip_first(value.simd, starts, self.first)), out);
            out.stars(hidden);
            value.append(tail..value.length, out);
        }
        Some(())
    }
}

/// `mask_name`.
pub struct Name;

/// A space, or a dot that keyboards give for the one between the parts of a name.
pub(super) fn parts_names(character: char) -> bool {
    matches!(character, ' ' | '\u{A0}' | '\u{3000}' | '·' | '•' | '‧' | '・' | '･')
}

impl Mask for Name {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let (first, rest) = split_first(value, 1);
        if rest.chars().all(parts_names) {
            return None;
        }
        out.extend_from_slice(first.as_bytes());
        for character in rest.chars() {
            if parts_names(character) {
                out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                out.push(STAR);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        let PlainText { lanes, starts, spaces, .. } = value.plain_text()?;
        // `Li Na` has the starts `11111`, the rest `.1111`, and stars at `.1.11`.
        let rest = starts ^ 1;
        if rest != 0 && starts == lanes.all {
            out.append_starred(lanes, rest ^ spaces);
        } else if rest != 0 && spaces == 0 {
            value.append(0..lowest(rest), out);
            out.stars(count(rest));
        } else {
            return None;
        }
        Some(())
    }
}
