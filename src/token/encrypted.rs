//! Any value, sealed with SIV, in URL-safe base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use fearless_simd::{Level, Simd, dispatch};

use crate::engine::{Column, ROW_ROOM, Values};
use crate::siv::{BLOCK, Cipher, Opener, Sealer, sealed_length, write_base64};
use crate::value::trim;

/// How many blocks are sealed together: enough to fill the lanes, few enough to stay in the cache.
const BLOCKS_AT_ONCE: usize = 512;

pub struct Encrypter<C> {
    level: Level,
    sealer: Sealer<C>,
    /// For each row since the last sealing, whether it is queued. The others are blank.
    is_queued: Vec<bool>,
}

impl<C: Cipher> Encrypter<C> {
    pub fn new(level: Level, key: &[u8]) -> Self {
        Self { level, sealer: Sealer::new(level, key), is_queued: Vec::new() }
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        // Each value gains at most two blocks, and base64 may round it up by two bytes more.
        let room = (values.bytes().len() + (2 * BLOCK + 2) * values.len()).div_ceil(3) * 4;
        column.push_batch(values.len(), room, |out, start, ends| {
            dispatch!(self.level, simd => self.write_all(simd, values, out, start, ends));
        });
    }

    #[inline(always)]
    fn write_all<S: Simd>(
        &mut self,
        simd: S,
        values: Values<'_>,
        out: &mut [u8],
        mut written: usize,
        ends: &mut [u32],
    ) {
        let (mut unread, mut row) = (values.iter(), 0);
        while row < values.len() {
            self.sealer.clear();
            self.is_queued.clear();
            while self.sealer.size() < BLOCKS_AT_ONCE
                && let Some(value) = unread.next()
            {
                let is_queued = !is_blank(value);
                self.is_queued.push(is_queued);
                if is_queued {
                    self.sealer.add(simd, value);
                }
            }
            let mut sealed = self.sealer.finish(simd);
            for &is_queued in &self.is_queued {
                written += if is_queued && let Some(sealed) = sealed.next() {
                    write_base64(simd, sealed, &mut out[written..])
                } else {
                    let blank = values.get(row);
                    out[written..][..blank.len()].copy_from_slice(blank);
                    blank.len()
                };
                ends[row] = written as u32;
                row += 1;
            }
        }
    }

    /// `None` if the value is blank, or its token would not fit.
    #[inline]
    pub fn write_one(&self, value: &[u8], out: &mut [u8; ROW_ROOM]) -> Option<usize> {
        dispatch!(self.level, simd => {
            let mut room = [[0; BLOCK]; ROW_ROOM / 4 * 3 / BLOCK];
            let sealed = room.get_mut(..sealed_length(value.len()) / BLOCK)?;
            if is_blank(value) {
                return None;
            }
            self.sealer.seal_one(simd, value, sealed);
            Some(write_base64(simd, sealed, out))
        })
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
        URL_SAFE_NO_PAD.decode_vec(token, &mut self.sealed).ok()?;
        self.opener.open(&mut self.sealed)
    }
}

/// Control characters are not blank here, since a small number in BINARY has no other bytes.
#[inline(always)]
fn is_blank(value: &[u8]) -> bool {
    let is_data = |character: char| character.is_control() && !character.is_whitespace();
    trim(value).is_empty() && !String::from_utf8_lossy(value).contains(is_data)
}
