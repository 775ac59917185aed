//! Numbers whose personal digits go through FF1, under the digits that stay as the tweak.
//!
//! A result that is no number of its kind goes through again until it is one (cycle walking). So
//! FF1 always works on a million values or more, however few of them are valid.

use std::marker::PhantomData;

use crate::engine::{Column, Values};
use crate::ff1::{Direction, Ff1};
use crate::key::Subkey;
use crate::shape::chars::are_digits;
use crate::token::{for_each_key_input, for_each_token};

/// No tweak is longer.
const TWEAK_ROOM: usize = 16;

/// How many bytes at a result's start are the tweak, and how many after those are encrypted.
pub struct Layout {
    pub tweak: usize,
    pub digits: usize,
}

/// A kind of number.
pub trait Numbering: Send + 'static {
    /// Appends as many bytes as the result has, or nothing if the value is of another kind.
    fn lay_out(value: &[u8], out: &mut Vec<u8>) -> Option<Layout>;

    /// Whether encrypted digits may stand. It must hold for all that [`Self::lay_out`] writes.
    fn allows(_tweak: &[u8], _digits: &[u8]) -> bool {
        true
    }

    /// Turns what was laid out, now encrypted, into the result.
    fn complete(_result: &mut [u8]) {}
}

/// Where a result's parts start in the column, and where they end.
#[derive(Clone, Copy)]
struct Span {
    tweak: usize,
    digits: usize,
    rest: usize,
    end: usize,
}

pub struct Permuted<N> {
    direction: Direction,
    ff1: Ff1,
    spans: Vec<Span>,
    walking: Vec<Span>,
    spare: Vec<u8>,
    kind: PhantomData<N>,
}

impl<N: Numbering> Permuted<N> {
    pub fn new(direction: Direction, key: &Subkey) -> Self {
        let ff1 = Ff1::going(direction, key, 10);
        let (spans, walking, spare, kind) = Default::default();
        Self { direction, ff1, spans, walking, spare, kind }
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        let Self { spans, spare, .. } = self;
        spans.clear();
        match self.direction {
            Direction::Forward => for_each_key_input(
                values,
                column,
                spare,
                #[inline(always)]
                |value, out| add::<N>(without_zero_fraction(value), out, spans),
            ),
            Direction::Back => for_each_token(values, column, |token, out| {
                is_result::<N>(token, spare) && add::<N>(token, out, spans)
            }),
        }
        self.permute(column.bytes_mut());
    }

    fn permute(&mut self, text: &mut [u8]) {
        self.walking.clone_from(&self.spans);
        self.ff1.clear();
        while !self.walking.is_empty() {
            for &Span { tweak, digits, rest, .. } in &self.walking {
                let mut copy = [0; TWEAK_ROOM];
                let copy = &mut copy[..digits - tweak];
                copy.copy_from_slice(&text[tweak..digits]);
                self.ff1.add(text, digits, rest - digits, copy);
            }
            self.ff1.finish(text);
            self.walking.retain(|span| {
                !N::allows(&text[span.tweak..span.digits], &text[span.digits..span.rest])
            });
        }
        self.spans.iter().for_each(|span| N::complete(&mut text[span.tweak..span.end]));
    }
}

#[inline(always)]
fn add<N: Numbering>(value: &[u8], out: &mut Vec<u8>, spans: &mut Vec<Span>) -> bool {
    let tweak = out.len();
    let Some(layout) = N::lay_out(value, out) else { return false };
    let digits = tweak + layout.tweak;
    spans.push(Span { tweak, digits, rest: digits + layout.digits, end: out.len() });
    true
}

/// Whether it is spelt as results are. One with a wrong check digit would lead to a stranger.
fn is_result<N: Numbering>(token: &[u8], spare: &mut Vec<u8>) -> bool {
    spare.clear();
    N::lay_out(token, spare).is_some_and(|_| {
        N::complete(spare);
        spare.eq_ignore_ascii_case(token)
    })
}

/// A DECIMAL's `6222021234567894.00`, which is too long for cleaning, is no card of 18 digits.
#[inline(always)]
fn without_zero_fraction(value: &[u8]) -> &[u8] {
    const FEWEST_DIGITS: usize = 16;
    let zeros = value.iter().skip(FEWEST_DIGITS).rev().take_while(|&&byte| byte == b'0').count();
    let whole = value[..value.len() - zeros].strip_suffix(b".");
    whole.filter(|whole| whole.len() >= FEWEST_DIGITS && are_digits(whole)).unwrap_or(value)
}
