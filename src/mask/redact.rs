//! Placeholders in free text, such as `[PHONE_1]`.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;

use super::splice::{Splice, quotes_needed};
use crate::find::{Finder, Finds};
use crate::shape::{Kind, idcard, phone};
use crate::value::fold_char;

/// `redact_text`: appends the text with a placeholder for each find, and all else as it is.
pub fn write_redacted(finder: &mut Finder, text: &[u8], out: &mut Vec<u8>) {
    finder.find(text, |finds| {
        let quotes = quotes_needed(text, finds);
        let mut splice = Splice::new(text, &quotes, out);
        let (mut numbers, mut counts) = (HashMap::new(), [0; Kind::ALL.len()]);
        let mut placeholder = Vec::new();
        for (kind, place) in places(finds) {
            let number = numbers.entry((kind, form(kind, &finds.spelt[place.clone()])));
            let number = number.or_insert_with(|| {
                counts[kind as usize] += 1;
                counts[kind as usize]
            });
            placeholder.clear();
            write!(placeholder, "[{}_{number}]", kind.name()).expect("a vector takes any write");
            placeholder.make_ascii_uppercase();
            splice.replace(finds.as_typed(&place), &placeholder);
        }
        splice.finish();
    });
}

/// The finds in order. Those that overlap become one: a secret if any is, and else of the kind of
/// the longest.
fn places(finds: Finds<'_>) -> Vec<(Kind, Range<usize>)> {
    let mut places = Vec::from_iter(finds.all.iter().map(|found| match found.kind {
        Kind::Phone => (Kind::Phone, with_prefix(finds.spelt, found.place.clone())),
        other => (other, found.place.clone()),
    }));
    places.sort_by_key(|(_, place)| place.start);
    places.dedup_by(|(kind, place), (kept_kind, kept)| {
        let overlaps = place.start < kept.end;
        if overlaps {
            let rank = |kind: Kind, place: &Range<usize>| (kind == Kind::Secret, place.len(), kind);
            *kept_kind = rank(*kind, place).max(rank(*kept_kind, kept)).2;
            kept.end = kept.end.max(place.end);
        }
        overlaps
    });
    places
}

/// A phone number with the `+` of its country's code, and the bracket that it closes.
fn with_prefix(text: &[u8], mut place: Range<usize>) -> Range<usize> {
    let number = &text[place.clone()];
    let is_national = number.starts_with(b"0")
        || number.iter().filter(|b| b.is_ascii_digit()).count() == phone::MOBILE_DIGITS
            && number[0] == b'1';
    let closes = |bracket: &str| memchr::memmem::find(number, bracket.as_bytes()).is_some();
    for (mark, belongs) in [("+", !is_national), ("(", closes(")")), ("（", closes("）"))] {
        if belongs && text[..place.start].ends_with(mark.as_bytes()) {
            place.start -= mark.len();
        }
    }
    place
}

/// What all spellings of one find have in common.
fn form(kind: Kind, spelling: &[u8]) -> Vec<u8> {
    if kind == Kind::Secret {
        return spelling.to_vec();
    }
    let is_word = matches!(kind, Kind::Email | Kind::Account | Kind::Ip | Kind::Birthday);
    let read =
        |sign| phone::numeral(sign).filter(|_| kind == Kind::Phone).unwrap_or(fold_char(sign));
    let text = String::from_utf8_lossy(spelling);
    let kept = text.chars().map(read).filter(|sign| is_word || sign.is_alphanumeric());
    let (plain, mut form) = (String::from_iter(kept).to_lowercase().into_bytes(), Vec::new());
    let has_form = match kind {
        Kind::Phone => phone::write_form(&plain, &mut form),
        Kind::IdCard => idcard::write_form(&plain, &mut form),
        _ => false,
    };
    if has_form { form } else { plain }
}
