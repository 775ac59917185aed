//! The mask of free text.

use super::by_position::parts_names;
use super::splice::{Splice, quotes_needed};
use super::stars::STAR;
use crate::find::{Finder, Finds};
use crate::shape::Kind;

/// Hiding one find can change what its neighbour is taken for, so a mask is searched again until it
/// holds nothing. A third search hardly ever finds more, and the limit keeps the time linear.
pub(super) const MOST_SEARCHES: usize = 16;

/// `mask_text`: appends the text with the personal part of each find starred, and all else as it is.
#[inline]
pub fn write_text(finder: &mut Finder, text: &[u8], out: &mut Vec<u8>) {
    write::<true>(finder, text, out);
}

/// The same, for a text whose end will be cut off. It adds no quotes for JSON's sake.
#[inline]
pub(super) fn write_stars(finder: &mut Finder, text: &[u8], out: &mut Vec<u8>) {
    write::<false>(finder, text, out);
}

#[inline(always)]
fn write<const QUOTES: bool>(finder: &mut Finder, text: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    if !write_once(finder, text, QUOTES, out) {
        search_again(finder, start, QUOTES, out);
    }
}

#[inline(never)]
fn search_again(finder: &mut Finder, start: usize, adds_quotes: bool, out: &mut Vec<u8>) {
    for _ in 1..MOST_SEARCHES {
        let masked = out[start..].to_vec();
        out.truncate(start);
        if write_once(finder, &masked, adds_quotes, out) || out[start..] == masked {
            break;
        }
    }
}

/// Says whether the result is sure to hold nothing more.
#[inline(always)]
fn write_once(finder: &mut Finder, text: &[u8], adds_quotes: bool, out: &mut Vec<u8>) -> bool {
    finder.find(text, |finds| {
        let starts = finds.all.iter().map(|found| finds.as_typed(&found.personal).start);
        let quotes = if adds_quotes { quotes_needed(text, starts) } else { Vec::new() };
        let is_byte_for_byte = quotes.is_empty()
            && (finds.all.is_empty() || !finds.has_escapes())
            && finds.all.iter().all(|found| text[found.personal.clone()].is_ascii());
        if is_byte_for_byte {
            let start = out.len();
            out.extend_from_slice(text);
            for found in finds.all {
                for byte in &mut out[start..][found.personal.clone()] {
                    *byte = if is_hidden(found.kind, char::from(*byte)) { STAR } else { *byte };
                }
            }
        } else {
            write_shrinking(finds, Splice::new(text, &quotes, out));
        }
        finds.is_final
    })
}

/// For text in which a star may stand for several bytes: a wide character, or an escape.
#[inline(never)]
fn write_shrinking(finds: Finds<'_>, mut splice: Splice<'_>) {
    for found in finds.all {
        let mut at = found.personal.start;
        let mut visit = |character: char, width: usize| {
            let typed = finds.as_typed(&(at..at + width));
            // A line break that is spelt as an escape ends no line.
            if is_hidden(found.kind, character) || (character.is_control() && typed.len() > 1) {
                splice.replace(typed, &[STAR]);
            }
            at += width;
        };
        for chunk in finds.spelt[found.personal.clone()].utf8_chunks() {
            chunk.valid().chars().for_each(|character| visit(character, character.len_utf8()));
            if !chunk.invalid().is_empty() {
                visit(char::REPLACEMENT_CHARACTER, chunk.invalid().len());
            }
        }
    }
    splice.finish();
}

/// Of a character in a find's personal part. Numbers and names keep what parts them.
#[inline(always)]
fn is_hidden(kind: Kind, character: char) -> bool {
    match kind {
        Kind::Phone | Kind::IdCard | Kind::BankCard | Kind::Ip => character.is_alphanumeric(),
        Kind::Name => !parts_names(character),
        _ => !matches!(character, '\r' | '\n'),
    }
}
