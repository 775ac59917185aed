//! The masks that take any text, and hide characters by where they stand.

use fearless_simd::{Simd, u8x16};

use super::bits::{below, count, from_last, highest, lowest, skip_first, span};
use super::shape::phone::{MOBILE_DIGITS, is_mobile};
use super::shape::{Number, narrowed};
use super::window::{PlainText, Room, WIDEST, Window};
use super::{Finder, Mask, Phone, STAR, split_first, split_last, star};

/// How many characters [`Replace`] and [`Cut`] take from the end of a long value.
const TAIL: usize = 4;

/// `replace_sensitive`.
#[derive(Default)]
pub struct Replace(Finder);

impl Mask for Replace {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        let is_mobile_in_any_width = || {
            Number::read(value.as_bytes()).is_some_and(|number| is_mobile(number.digits()))
                && narrowed(value.as_bytes()).count() == MOBILE_DIGITS
        };
        match value {
            "男" => out.push(b'M'),
            "女" => out.push(b'F'),
            _ if is_mobile_in_any_width() => Phone.general(value, out)?,
            _ => star(write_head(&mut self.0, value, out), out),
        }
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        if value.length == MOBILE_DIGITS && is_mobile(&value.bytes[..MOBILE_DIGITS]) {
            value.lanes::<u8x16<S>>()?.append_starred(0b1111 << 3, out);
            return Some(());
        }
        if value.length == "男".len() {
            let is = |word: &str| value.bytes.starts_with(word.as_bytes());
            // Arithmetic, because a column of these is as hard to predict as a coin.
            let letter = u8::from(is("男")) * b'M' + u8::from(is("女")) * b'F';
            if letter != 0 {
                out.append(&[letter], 1);
                return Some(());
            }
        }
        let hidden = append_head(value, out)?;
        out.append(&[STAR; TAIL], hidden);
        Some(())
    }
}

/// `cut_sensitive`.
#[derive(Default)]
pub struct Cut(Finder);

impl Mask for Cut {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        write_head(&mut self.0, value, out);
        Some(())
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        append_head(value, out).map(drop)
    }
}

/// Appends what [`Replace`] and [`Cut`] show, with any number or address that lies whole in it
/// masked. Returns the rest.
fn write_head<'a>(finder: &mut Finder, value: &'a str, out: &mut Vec<u8>) -> &'a str {
    let (head, rest) = match split_last(value, TAIL) {
        ("", _) => split_first(value, 1),
        parts => parts,
    };
    finder.write_head(value.as_bytes(), head.len(), out);
    rest
}

/// Appends what [`write_head`] would, unless it may hold something to find. Returns how many
/// characters are left.
#[inline(always)]
fn append_head<S: Simd>(value: Window<'_, S>, out: &mut Room<'_>) -> Option<usize> {
    if value.length >= WIDEST {
        let ([first, second], middle) = value.halves()?;
        let digits = count(first.lanes.digits()) + count(second.lanes.digits());
        if first.at | second.at != 0 || digits >= MOBILE_DIGITS {
            return None;
        }
        out.append(value.bytes, middle + from_last(value.simd, second.starts, TAIL - 1));
        return Some(TAIL);
    }
    let PlainText { lanes, starts, at, .. } = value.plain_text()?;
    let first = lowest((starts | !lanes.all) ^ 1);
    let head = from_last(lanes.simd, starts, TAIL - 1).max(first);
    let digits = lanes.digits();
    if at != 0 || count(digits) >= MOBILE_DIGITS {
        // A run of digits that goes on past the head does not lie whole in it.
        let whole_runs = digits & below(highest(!digits & below(head + 1)));
        let dots_after_at = lanes.equal(b'.') & below(head) & (at | at.wrapping_neg());
        if count(whole_runs) >= MOBILE_DIGITS || dots_after_at != 0 {
            return None;
        }
    }
    value.append(0..head, out);
    Some(count(starts >> head))
}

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
            lanes.append_starred(span(self.first..self.first + hidden), out);
        } else {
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
fn parts_names(character: char) -> bool {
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
        let rest = starts ^ 1;
        if rest != 0 && starts == lanes.all {
            lanes.append_starred(rest ^ spaces, out);
        } else if rest != 0 && spaces == 0 {
            value.append(0..lowest(rest), out);
            out.stars(count(rest));
        } else {
            return None;
        }
        Some(())
    }
}
