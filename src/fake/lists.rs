//! The words that names and streets are made of, from `lists.txt`.

use super::dice::Dice;
use super::drawn::append_first;

pub static LISTS: &str = include_str!("lists.txt");

/// The words of each line with this label, in order.
pub fn listed(label: &str) -> impl Iterator<Item = &'static str> {
    let lines = LISTS.lines().filter_map(move |line| line.strip_prefix(label)?.strip_prefix(':'));
    lines.flat_map(str::split_ascii_whitespace)
}

/// In `ROOM` bytes, since a copy of one size is quicker.
pub struct Word<const ROOM: usize> {
    bytes: [u8; ROOM],
    length: u8,
}

impl<const ROOM: usize> Word<ROOM> {
    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>) {
        append_first(&self.bytes, self.length.into(), out);
    }
}

pub struct Words<const ROOM: usize>(Vec<Word<ROOM>>);

impl<T: AsRef<str>, const ROOM: usize> FromIterator<T> for Words<ROOM> {
    fn from_iter<I: IntoIterator<Item = T>>(words: I) -> Self {
        let word = |text: T| {
            let (text, mut bytes) = (text.as_ref().as_bytes(), [0; ROOM]);
            bytes[..text.len()].copy_from_slice(text);
            Word { bytes, length: text.len() as u8 }
        };
        Self(words.into_iter().map(word).collect())
    }
}

impl<const ROOM: usize> Words<ROOM> {
    #[inline(always)]
    pub fn draw(&self, dice: &mut Dice) -> &Word<ROOM> {
        &self.0[dice.roll(self.0.len())]
    }

    /// Where the draw is the real word, the next one: a reader would take it for a leak.
    #[inline(always)]
    pub fn draw_unlike(&self, real: &[u8], dice: &mut Dice) -> &Word<ROOM> {
        let index = dice.roll(self.0.len());
        let word = &self.0[index];
        let is_real = usize::from(word.length) == real.len() && word.bytes[..real.len()] == *real;
        if is_real { &self.0[(index + 1) % self.0.len()] } else { word }
    }
}
