//! `fake_address`.

use std::sync::LazyLock;

use fearless_simd::Simd;

use super::dice::Dice;
use super::drawn::{Form, Text, append_first, han_lanes};
use super::lists::{Words, listed};
use crate::shape::chars::han;
use crate::shape::counties::Counties;
use crate::shape::divisions::Divisions;
use crate::simd::lanes::{Lanes, WIDEST, WideLanes};

/// What has no divisions is an address if it has one of these, and more characters than `不知道`.
const SIGNS: &str = "路街道巷弄村镇乡区园苑厦寓号栋幢座楼室";
const FEWEST_CHARACTERS: usize = 4;

/// A street's name, its kind, a door and a room.
static PARTS: LazyLock<[Words<8>; 4]> = LazyLock::new(|| {
    let doors = (1..=999).map(|door| format!("{door}号"));
    let rooms = (1..=20).flat_map(|floor| (1..=4).map(move |room| format!("{floor}0{room}室")));
    [listed("streets").collect(), listed("ways").collect(), doors.collect(), rooms.collect()]
});

pub struct Address {
    divisions: &'static Divisions,
    counties: &'static Counties,
    parts: &'static [Words<8>; 4],
}

impl Default for Address {
    fn default() -> Self {
        Self { divisions: Divisions::built_in(), counties: Counties::built_in(), parts: &PARTS }
    }
}

impl Text for Address {
    /// Its Chinese characters, digits and letters. One with a star has been masked.
    fn write_form(&self, value: &[u8], out: &mut Vec<u8>) -> bool {
        let (start, mut rest) = (out.len(), value);
        while let [first, others @ ..] = rest {
            rest = match first {
                _ if han(rest).is_some() => {
                    out.extend_from_slice(&rest[..3]);
                    &rest[3..]
                }
                b'*' => return false,
                _ => {
                    out.extend(first.is_ascii_alphanumeric().then(|| first.to_ascii_lowercase()));
                    others
                }
            };
        }
        out.len() > start
    }

    #[inline(always)]
    fn is_plain<S: Simd>(&self, value: WideLanes<S>, _: &[u8; WIDEST]) -> bool {
        let han = han_lanes(value);
        han != 0 && han | value.digits() | value.within(b'a'..=b'z') == value.all
    }

    #[inline(always)]
    fn write<S: Simd>(&self, form: Form<'_, S>, mut dice: Dice, out: &mut Vec<u8>) -> bool {
        let head = Lanes::first(form.simd, form.padded, form.bytes.len().min(WIDEST - 1));
        match (self.counties.leading(head, form.padded), form.padded.first_chunk::<WIDEST>()) {
            (Some(length), Some(bytes)) => append_first(bytes, length, out),
            _ => match self.divisions.leading(form.bytes).length {
                0 if !has_sign(form.bytes) => return false,
                length => out.extend_from_slice(&form.bytes[..length]),
            },
        }
        for words in self.parts {
            words.draw(&mut dice).write(out);
        }
        true
    }
}

fn has_sign(form: &[u8]) -> bool {
    let signs = SIGNS.as_bytes().as_chunks::<3>().0;
    form.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() >= FEWEST_CHARACTERS
        && form.windows(3).any(|bytes| bytes[0] >= 0xE4 && signs.iter().any(|sign| sign == bytes))
}
