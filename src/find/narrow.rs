//! The copy of a text that is searched. Full-width forms, odd spaces and dashes are narrowed to
//! ASCII in it, and what cannot be seen is left out. Any other byte, UTF-8 or not, is just a byte.

use fearless_simd::Simd;

use super::pieces::Pieces;
use crate::shape::chars::twin;
use crate::simd::bits::lowest;
use crate::simd::lanes::{WIDEST, WideLanes};

#[derive(Default)]
pub struct Narrow {
    /// Ends in a vector's worth of zeros, so that one can be read from any place in the text.
    pub padded: Vec<u8>,
    pub pieces: Pieces,
}

impl Narrow {
    /// Copies a text in place of the last one.
    #[inline(always)]
    pub fn copy<S: Simd>(&mut self, simd: S, text: &[u8]) {
        self.pieces.clear();
        self.padded.clear();
        self.padded.extend_from_slice(text);
        self.padded.extend_from_slice(&[0; WIDEST]);
        let (mut copied, mut written) = (0, 0);
        for block in (0..text.len()).step_by(WIDEST) {
            let mut leads = likely_twins(WideLanes::full(simd, &self.padded[block..]));
            while leads != 0 {
                let at = block + lowest(leads);
                leads &= leads - 1;
                let Some((narrow, width)) = narrow_form(text, at) else { continue };
                // What is written stays behind what is still to be read.
                self.padded[written..][..at - copied].copy_from_slice(&text[copied..at]);
                (written, copied) = (written + at - copied, at + width);
                if let Some(byte) = narrow {
                    self.padded[written] = byte;
                    written += 1;
                }
                self.pieces.push(written, copied);
            }
        }
        if copied > 0 {
            self.padded.truncate(written);
            self.padded.extend_from_slice(&text[copied..]);
            self.padded.extend_from_slice(&[0; WIDEST]);
        }
    }
}

/// The first bytes of the characters that may be narrowed, less the punctuation that Chinese is full
/// of: `，` (EF BC 8C), `：` to `？` (EF BC 9A to 9F), and `、` and `。` (E3 80 81 and 82).
#[inline(always)]
fn likely_twins<S: Simd>(lanes: WideLanes<S>) -> u64 {
    let commas = lanes.equal(0xBC) >> 1 & (lanes.equal(0x8C) | lanes.within(0x9A..=0x9F)) >> 2;
    let stops = (lanes.equal(0x80) >> 1) & (lanes.within(0x81..=0x82) >> 2);
    (lanes.equal(0xEF) & !commas) | (lanes.within(0xC2..=0xE3) & !stops)
}

/// What stands in the copy for the character at `at`, if anything does, and that character's length.
#[inline]
fn narrow_form(text: &[u8], at: usize) -> Option<(Option<u8>, usize)> {
    Some(match text[at..] {
        // Marks of width, joining and direction, and the soft hyphen.
        [0xE2, 0x80, 0x8B..=0x8F | 0xAA..=0xAE, ..]
        | [0xE2, 0x81, 0xA0..=0xA9, ..]
        | [0xEF, 0xBB, 0xBF, ..] => (None, 3),
        [0xC2, 0xAD, ..] => (None, 2),
        [0xE2, 0x80, 0x82..=0x8A | 0xAF, ..] => (Some(b' '), 3),
        [0xE2, 0x80, 0x92..=0x95, ..] | [0xE2, 0x88, 0x92, ..] => (Some(b'-'), 3),
        // `×` and `Ⅹ`, as an ID's last character.
        [0xC3, 0x97, ..] => (Some(b'X'), 2),
        [0xE2, 0x85, 0xA9, ..] => (Some(b'X'), 3),
        ref rest => match twin(rest)? {
            (b'!' | b',' | b':'..=b'?', _) => return None,
            (byte, width) => (Some(byte), width),
        },
    })
}
