//! `fake_name`. Each piece of a name gives way to a listed word of as many characters.

use std::sync::LazyLock;

use fearless_simd::Simd;

use super::dice::Dice;
use super::drawn::{Form, Text, han_lanes};
use super::lists::{Words, listed};
use crate::shape::chars::split_first;
use crate::simd::bits::{below, count};
use crate::simd::lanes::{WIDEST, WideLanes};

const MOST_CHARACTERS: usize = 64;
/// A longer Chinese name is another language's, written by its sound.
const LONGEST_CHINESE: usize = 4;
const LONGEST_WORD: usize = 9;
/// A Cyrillic letter has two.
const WORD_BYTES: usize = 2 * LONGEST_WORD;
/// A longer word is cut into pieces of this length, until the rest is short enough.
const PIECE: usize = 5;
const DOT: char = '·';

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Han,
    Hangul,
    Latin,
    Cyrillic,
}

fn script(character: char) -> Option<Script> {
    match u32::from(character) {
        0x41..=0x5A | 0x61..=0x7A | 0xC0..=0xD6 | 0xD8..=0xF6 | 0xF8..=0x24F | 0x1E00..=0x1EFF => {
            Some(Script::Latin)
        }
        0x400..=0x481 | 0x48A..=0x4FF => Some(Script::Cyrillic),
        // Registers keep the rarest characters of names in the private use area, from U+E000.
        0x3400..=0x9FFF | 0xE000..=0xFAFF | 0x20000..=0x3FFFF => Some(Script::Han),
        0xAC00..=0xD7A3 => Some(Script::Hangul),
        _ => None,
    }
}

/// A script's words, by their number of characters.
struct Lists {
    surnames: [Words<WORD_BYTES>; LONGEST_WORD + 1],
    given: [Words<WORD_BYTES>; LONGEST_WORD + 1],
}

impl Lists {
    fn read(script: &str) -> Self {
        let [surnames, given] = ["surnames", "given"].map(|part| {
            let words = Vec::from_iter(listed(&format!("{script}-{part}")));
            std::array::from_fn(|length| {
                words.iter().filter(|word| word.chars().count() == length).collect()
            })
        });
        Self { surnames, given }
    }
}

struct AllLists {
    /// By [`Script`].
    scripts: [Lists; 4],
    sounds: Words<WORD_BYTES>,
    placeholders: [u64; 9],
}

pub struct Name(&'static AllLists);

impl Default for Name {
    fn default() -> Self {
        static ALL: LazyLock<AllLists> = LazyLock::new(|| AllLists {
            scripts: ["han", "hangul", "latin", "cyrillic"].map(Lists::read),
            sounds: listed("han-sounds").collect(),
            placeholders: Vec::from_iter(listed("placeholders").map(as_number))
                .try_into()
                .expect("nine are listed"),
        });
        Self(&ALL)
    }
}

impl Text for Name {
    /// Its letters in lower case, and one mark wherever its words part.
    fn write_form(&self, value: &[u8], out: &mut Vec<u8>) -> bool {
        let Ok(value) = str::from_utf8(value) else { return false };
        let Some(first) = value.chars().next().and_then(script) else { return false };
        let has_words = matches!(first, Script::Latin | Script::Cyrillic);
        let (start, mut count, mut last) = (out.len(), 0, ' ');
        for typed in value.chars() {
            let character = match typed {
                _ if script(typed) == Some(first) => typed.to_lowercase().next().unwrap_or(typed),
                '\u{300}'..='\u{36F}' => continue,
                _ if typed.is_whitespace() && (!has_words || last == ' ') => continue,
                _ if typed.is_whitespace() => ' ',
                DOT | '•' | '‧' | '∙' | '・' | '･' => DOT,
                '.' if !has_words => DOT,
                '’' if has_words => '\'',
                '.' | ',' | '-' | '/' | '\'' if has_words => typed,
                _ => return false,
            };
            (count, last) = (count + 1, character);
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
        let form = &out[start..];
        (2..=MOST_CHARACTERS).contains(&count)
            && !(form.len() <= 8 && self.0.placeholders.contains(&as_number(form)))
    }

    /// Two to four Chinese characters, of three bytes each.
    #[inline(always)]
    fn is_plain<S: Simd>(&self, value: WideLanes<S>, padded: &[u8; WIDEST]) -> bool {
        // One that only starts like a placeholder goes the general way too.
        let start = as_number(&padded[..8]) & below(8 * 6);
        (han_lanes(value) == value.all)
            & (6..=3 * LONGEST_CHINESE).contains(&count(value.all))
            & self.0.placeholders.iter().fold(true, |is_none, &other| is_none & (other != start))
    }

    #[inline(always)]
    fn write<S: Simd>(&self, form: Form<'_, S>, mut dice: Dice, out: &mut Vec<u8>) -> bool {
        if !form.is_plain {
            return str::from_utf8(form.bytes).is_ok_and(|form| self.write_any(form, dice, out));
        }
        let (head, length) = (&form.padded[..3 * LONGEST_CHINESE], form.bytes.len());
        let Lists { surnames, given } = &self.0.scripts[Script::Han as usize];
        let (start, mut rest) = (out.len(), &head[3..]);
        if length == 3 * LONGEST_CHINESE {
            surnames[2].draw_unlike(&head[..6], &mut dice).write(out);
            rest = &head[6..];
        } else {
            surnames[1].draw_unlike(&head[..3], &mut dice).write(out);
        }
        // To draw a character too many costs less than a wrong guess at the length.
        given[1].draw_unlike(&rest[..3], &mut dice).write(out);
        given[1].draw_unlike(&rest[3..6], &mut dice).write(out);
        out.truncate(start + length);
        true
    }
}

/// Of up to eight bytes.
#[inline(always)]
fn as_number(word: impl AsRef<[u8]>) -> u64 {
    let (word, mut bytes) = (word.as_ref(), [0; 8]);
    bytes[..word.len()].copy_from_slice(word);
    u64::from_le_bytes(bytes)
}

impl Name {
    #[inline(never)]
    fn write_any(&self, form: &str, mut dice: Dice, out: &mut Vec<u8>) -> bool {
        let Some(first) = form.chars().next().and_then(script) else { return false };
        let Lists { surnames, given } = &self.0.scripts[first as usize];
        let is_letter = |character| script(character).is_some();
        let length = form.chars().count();
        let is_by_sound = first == Script::Han && (length > LONGEST_CHINESE || form.contains(DOT));
        let (mut rest, mut starts_word) = (form, true);
        while let Some(character) = rest.chars().next() {
            let word = rest.split(|character| !is_letter(character)).next().unwrap_or_default();
            let is_first = rest.len() == form.len();
            let (words, count) = match (first, word.chars().count()) {
                (_, 0) => {
                    let (mark, after) = rest.split_at(character.len_utf8());
                    out.extend_from_slice(mark.as_bytes());
                    (rest, starts_word) = (after, true);
                    continue;
                }
                (Script::Han, _) if is_by_sound => (&self.0.sounds, 1),
                (Script::Han, LONGEST_CHINESE) => (&surnames[2], 2),
                (Script::Han | Script::Hangul, _) => {
                    (&if is_first { surnames } else { given }[1], 1)
                }
                (_, letters) => {
                    let count = if letters > LONGEST_WORD { PIECE } else { letters };
                    let is_last = !rest[word.len()..].contains(is_letter);
                    (&if is_last && !is_first { surnames } else { given }[count], count)
                }
            };
            let (piece, after) = split_first(rest, count);
            let start = out.len();
            words.draw_unlike(piece.as_bytes(), &mut dice).write(out);
            if starts_word {
                capitalise(&mut out[start..]);
            }
            (rest, starts_word) = (after, false);
        }
        true
    }
}

/// The listed words' first letters have capitals of the same length, or none.
fn capitalise(word: &mut [u8]) {
    let first = str::from_utf8(word).ok().and_then(|word| word.chars().next());
    if let Some(capital) = first.and_then(|first| first.to_uppercase().next()) {
        capital.encode_utf8(word);
    }
}
