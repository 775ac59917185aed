//! Any value, sealed with SIV, in URL-safe base64.

use base64_simd::{AsOut, URL_SAFE_NO_PAD as BASE64};

use crate::engine::{Column, Values};
use crate::siv::{Cipher, Opener, Sealer, sealed_length};
use crate::value::trim;

/// How many blocks are sealed together: enough to fill the lanes, few enough to stay in the cache.
const BLOCKS_AT_ONCE: usize = 512;

pub struct Encrypter<C> {
    sealer: Sealer<C>,
    /// Where the token of each queued value goes.
    places: Vec<u32>,
}

impl<C: Cipher> Encrypter<C> {
    pub fn new(sealer: Sealer<C>) -> Self {
        Self { sealer, places: Vec::new() }
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        // What a value of no bytes takes, and a little more than base64 adds.
        let room = token_length(0) * values.len() + values.bytes().len().div_ceil(16) * 22;
        column.push_batch(values.len(), room, |out, mut written, ends| {
            self.sealer.clear();
            self.places.clear();
            for (value, end) in values.iter().zip(ends) {
                if is_blank(value) {
                    out[written..][..value.len()].copy_from_slice(value);
                    written += value.len();
                } else {
                    self.sealer.add(value);
                    self.places.push(written as u32);
                    written += token_length(value.len());
                    if self.sealer.size() >= BLOCKS_AT_ONCE {
                        self.finish(out);
                    }
                }
                *end = written as u32;
            }
            self.finish(out);
        });
    }

    /// `None` if the value is blank, or its token would not fit.
    #[inline]
    pub fn write_one(&mut self, value: &[u8], out: &mut [u8]) -> Option<usize> {
        let out = out.get_mut(..token_length(value.len())).filter(|_| !is_blank(value))?;
        Some(BASE64.encode(self.sealer.seal_one(value), out.as_out()).len())
    }

    fn finish(&mut self, out: &mut [u8]) {
        for (sealed, place) in self.sealer.finish().zip(self.places.drain(..)) {
            let _ = BASE64.encode(sealed, out[place as usize..].as_out());
        }
        self.sealer.clear();
    }
}

pub struct Decrypter<C: Cipher> {
    opener: Opener<C>,
    sealed: Vec<u8>,
}

impl<C: Cipher> Decrypter<C> {
    pub fn new(opener: Opener<C>) -> Self {
        Self { opener, sealed: Vec::new() }
    }

    pub fn write(&mut self, tokens: Values<'_>, column: &mut Column) {
        for token in tokens.iter() {
            match if is_blank(token) { Some(token) } else { self.open(trim(token)) } {
                Some(value) => column.push(value),
                None => column.push_null(),
            }
        }
    }

    fn open(&mut self, token: &[u8]) -> Option<&[u8]> {
        self.sealed.clear();
        BASE64.decode_append(token, &mut self.sealed).ok()?;
        self.opener.open(&mut self.sealed)
    }
}

#[inline(always)]
fn token_length(value_length: usize) -> usize {
    (4 * sealed_length(value_length)).div_ceil(3)
}

/// Control characters are not blank here, since a small number in BINARY has no other bytes.
#[inline(always)]
fn is_blank(value: &[u8]) -> bool {
    let is_data = |character: char| character.is_control() && !character.is_whitespace();
    trim(value).is_empty() && !String::from_utf8_lossy(value).contains(is_data)
}
