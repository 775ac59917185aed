//! The text that a text's escapes spell.
//!
//! What an escape spells is put on the end of the copy, where it may complete another: `%2540` is
//! `%40`, and so `@`. Each such step shortens the copy, so any depth takes linear time.

use memchr::{memchr, memchr3};

use super::escape::{self, LONGEST, Spelt, is_opener};
use super::pieces::Pieces;

#[derive(Default)]
pub struct Unescaped {
    pub bytes: Vec<u8>,
    pub pieces: Pieces,
}

impl Unescaped {
    /// Reads a text in place of the last one.
    #[inline(never)]
    pub fn read(&mut self, text: &[u8]) {
        self.bytes.clear();
        self.pieces.clear();
        let (mut at, mut is_open) = (0, false);
        let next_hash = |at: usize| memchr(b'#', &text[at..]).map_or(text.len(), |gap| at + gap);
        let mut hash = next_hash(0);
        while at < text.len() {
            if !is_open && !is_opener(text[at]) {
                if hash < at {
                    hash = next_hash(at);
                }
                let end = memchr3(b'\\', b'%', b'&', &text[at..hash]).map_or(hash, |gap| at + gap);
                self.bytes.extend_from_slice(&text[at..end]);
                at = end;
                continue;
            }
            let is_meant = |&(spelt, length): &(Spelt, usize)| {
                let (spelling, after) = text[at..].split_at(length);
                self.is_meant(self.bytes.len(), spelling, spelt, after)
            };
            if let Some((spelt, length)) = escape::read(&text[at..]).filter(is_meant) {
                at += length;
                self.push(spelt, at);
            } else {
                self.bytes.push(text[at]);
                at += 1;
            }
            is_open = self.settle(text, at);
        }
    }

    /// Reads the escapes that the copy ends in, and says whether more bytes could complete one.
    #[inline(always)]
    fn settle(&mut self, text: &[u8], at: usize) -> bool {
        while let Some(start) = self.last_opener() {
            let spelling = &self.bytes[start..];
            if spelling[0] == b'&' && !spelling.ends_with(b";") {
                return true;
            }
            let Some((spelt, _)) = escape::read(spelling).filter(|&(spelt, length)| {
                length == spelling.len()
                    && (!matches!(spelling, [b'\\', b'"']) || self.ends_at_one_depth())
                    && self.is_meant(start, spelling, spelt, &text[at..])
            }) else {
                return true;
            };
            self.truncate(start);
            self.push(spelt, at);
        }
        false
    }

    #[inline(always)]
    fn last_opener(&self) -> Option<usize> {
        let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b";{}\"'/".contains(byte);
        let inside = self.bytes.iter().rev().take(LONGEST).take_while(is_inside).count();
        match self.bytes[..self.bytes.len() - inside] {
            [ref before @ .., b'&', b'#'] => Some(before.len()),
            [ref before @ .., b'\\', b'\\'] if inside == 0 && self.ends_at_one_depth() => {
                Some(before.len())
            }
            [ref before @ .., last] => is_opener(last).then_some(before.len()),
            [] => None,
        }
    }

    /// Whether the last two bytes took as many to type. The backslash of `\\"` does not escape the
    /// quote, and that of `\\\"` does.
    fn ends_at_one_depth(&self) -> bool {
        let typed = |at: usize| self.pieces.as_typed(&(at..at + 1)).len();
        typed(self.bytes.len() - 2) == typed(self.bytes.len() - 1)
    }

    /// Of an escape that would stand at `start` in the copy.
    #[inline(always)]
    fn is_meant(&self, start: usize, spelling: &[u8], spelt: Spelt, after: &[u8]) -> bool {
        let Spelt::Byte(byte) = spelt else { return true };
        let goes_on = || {
            !byte.is_ascii()
                && self.bytes[..start].last().is_some_and(|last| !last.is_ascii())
                && self.pieces.has_end(start)
        };
        !escape::is_sign(spelling, byte, after) || goes_on()
    }

    #[inline(always)]
    fn push(&mut self, spelt: Spelt, typed_end: usize) {
        match spelt {
            Spelt::Byte(byte) => self.bytes.push(byte),
            Spelt::Code(code) => match char::from_u32(code) {
                Some(character) => self.bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                None => return self.push_surrogate(code, typed_end),
            },
        }
        self.pieces.push(self.bytes.len(), typed_end);
    }

    /// Half a pair waits for the other in the form that UTF-8 would give it.
    #[cold]
    fn push_surrogate(&mut self, code: u32, typed_end: usize) {
        if let (0xDC00.., [before @ .., 0xED, second @ 0xA0..=0xAF, third]) =
            (code, &self.bytes[..])
            && self.pieces.has_end(self.bytes.len())
        {
            let high = u32::from(second & 0xF) << 6 | u32::from(third & 0x3F);
            self.truncate(before.len());
            return self.push(Spelt::Code(0x10000 + (high << 10 | code & 0x3FF)), typed_end);
        }
        self.bytes.extend([0xED, 0x80 | (code >> 6) as u8 & 0x3F, 0x80 | code as u8 & 0x3F]);
        self.pieces.push(self.bytes.len(), typed_end);
    }

    fn truncate(&mut self, length: usize) {
        self.bytes.truncate(length);
        self.pieces.truncate(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_read_at_any_depth_and_signs_are_not() {
        for (typed, spelt) in [
            (r"\u53f7%u53F7\u{53f7}\U000053f7&#21495;&#x53f7;", "号号号号号号"),
            (r"%E5%8F%B7\xe5\x8f\xb7\345\217\267%E4%BA%8613", "号号号了13"),
            (r"%2540%25%34%30&amp;#64;%5Cu0040\\\\u0040\u002540%26commat%3B", "@@@@@@@"),
            (r"\ud842\udfb7\\ud842\\udfb7", "𠮷𠮷"),
            (r#"\" \\\" \\" \\\\\" \n#011"#, "\" \" \\\" \\\" \n\t"),
            ("%2513428282152%25", "%13428282152%"),
        ] {
            let mut unescaped = Unescaped::default();
            unescaped.read(typed.as_bytes());
            assert_eq!(str::from_utf8(&unescaped.bytes), Ok(spelt));
            assert_eq!(unescaped.pieces.as_typed(&(0..spelt.len())), 0..typed.len());
        }
        for plain in ["50% a&b #1 %zz \\u12", "%6222 0212", "%21010519491231002X", "%dean", "#021"]
        {
            let mut unescaped = Unescaped::default();
            unescaped.read(plain.as_bytes());
            assert!(unescaped.bytes == plain.as_bytes() && unescaped.pieces.is_empty(), "{plain}");
        }
    }
}
