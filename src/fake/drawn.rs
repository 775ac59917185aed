//! Texts that are drawn by a keyed hash of the value in its kind's one form. The hash is SIV's
//! synthetic IV, which for a short value costs a fraction of an HMAC.

use fearless_simd::{Level, Simd, dispatch};
use zeroize::Zeroizing;

use super::dice::Dice;
use crate::engine::{Column, Values};
use crate::key::Subkey;
use crate::simd;
use crate::simd::lanes::{Lanes, WIDEST, WideLanes};
use crate::siv::{Aes256, Sealer};
use crate::token::for_each_key_input;
use crate::value::trim;

/// A kind of text.
pub trait Text: Default + Send + 'static {
    /// Appends the one spelling of a value, which is never blank, or gives false for another kind.
    fn write_form(&self, value: &[u8], out: &mut Vec<u8>) -> bool;

    /// Whether a value, which these bytes start with, is of the usual sort and its own form.
    fn is_plain<S: Simd>(&self, _value: WideLanes<S>, _padded: &[u8; WIDEST]) -> bool {
        false
    }

    /// Appends what is made up for a form, or gives false for NULL.
    fn write<S: Simd>(&self, form: Form<'_, S>, dice: Dice, out: &mut Vec<u8>) -> bool;
}

pub struct Form<'a, S> {
    pub simd: S,
    pub bytes: &'a [u8],
    /// The same with whatever follows, which [`Text::write`] may take to fill a vector.
    pub padded: &'a [u8],
    pub is_plain: bool,
}

impl<'a, S> Form<'a, S> {
    #[inline(always)]
    fn at(simd: S, values: Values<'a>, row: usize, is_plain: bool) -> Self {
        let padded = &values.data()[values.offsets()[row] as usize..];
        Self { simd, bytes: values.get(row), padded, is_plain }
    }
}

pub struct Drawn<T> {
    kind: T,
    level: Level,
    hashes: Sealer<Aes256>,
    /// The rows that are not plain, and their forms.
    others: Vec<usize>,
    forms: Column,
    spare: Vec<u8>,
}

impl<T: Text> Drawn<T> {
    pub fn new(key: &Subkey) -> Self {
        let level = simd::level();
        // The second half would key the stream, which is not used.
        let hashes = Sealer::new(level, Zeroizing::new([**key; 2]).as_flattened());
        let (kind, others, forms, spare) = Default::default();
        Self { kind, level, hashes, others, forms, spare }
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        self.hashes.clear();
        self.others.clear();
        // A batch's limits bound the forms. A budget of their own could only lose some in silence.
        self.forms.restart(usize::MAX / 2);
        dispatch!(self.level, simd => {
            self.add(simd, values);
            self.draw(simd, values, column);
        });
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, values: Values<'_>) {
        for row in 0..values.len() {
            let Form { bytes, padded, .. } = Form::at(simd, values, row, true);
            if let Some(padded) = padded.first_chunk().filter(|_| bytes.len() < WIDEST) {
                let lanes = Lanes::first(simd, padded, bytes.len());
                if self.kind.is_plain(lanes, padded) {
                    self.hashes.add_lanes(lanes);
                    continue;
                }
            }
            self.others.push(row);
            self.add_form(values.part(row..row + 1));
            self.hashes.add(simd, self.forms.values().get(self.others.len() - 1));
        }
    }

    #[inline(never)]
    fn add_form(&mut self, value: Values<'_>) {
        let Self { kind, forms, spare, .. } = self;
        for_each_key_input(value, forms, spare, |value, out| {
            let start = out.len();
            let is_taken = kind.write_form(value, out);
            out.truncate(if is_taken { out.len() } else { start });
            is_taken
        });
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, values: Values<'_>, column: &mut Column) {
        let (forms, mut next) = (self.forms.padded(), 0);
        for (row, &hash) in self.hashes.ivs(simd).enumerate() {
            let mut form = Form::at(simd, values, row, true);
            if self.others.get(next) == Some(&row) {
                if trim(form.bytes).is_empty() {
                    column.push(form.bytes);
                    next += 1;
                    continue;
                }
                (form, next) = (Form::at(simd, forms.values(), next, false), next + 1);
            }
            column.push_with(
                #[inline(always)]
                |out| !form.bytes.is_empty() && self.kind.write(form, Dice::new(hash), out),
            );
        }
    }
}

/// Appends the first `count` bytes. A copy of all, whose number is known, needs no `memcpy`.
#[inline(always)]
pub fn append_first<const N: usize>(bytes: &[u8; N], count: usize, out: &mut Vec<u8>) {
    let end = out.len() + count;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// The lanes that hold whole Chinese characters, from U+4000 to U+9FFF; or none.
#[inline(always)]
pub fn han_lanes<S: Simd>(value: WideLanes<S>) -> u64 {
    let (leads, trails) = (value.within(0xE4..=0xE9), value.trails());
    if trails == leads << 1 | leads << 2 { leads | trails } else { 0 }
}
