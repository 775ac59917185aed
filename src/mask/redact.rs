//! Placeholders in free text, such as `[PHONE_1]`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;

use super::splice::{Splice, quotes_needed};
use super::text::MOST_SEARCHES;
use crate::find::{Finder, Finds};
use crate::shape::{Kind, idcard, phone};
use crate::value::fold_char;

/// Stands for a placeholder in a text that is searched again. No value goes on across it.
const BLANK: u8 = 1;

/// `redact_text`: appends the text with a placeholder for each find, and all else as it is.
pub fn write_redacted(finder: &mut Finder, text: &[u8], out: &mut Vec<u8>) {
    let (mut all, mut rest) = (Vec::new(), Cow::Borrowed(text));
    // One value can hide another that is glued to it, as in `10.0.0.1E12345678`.
    for _ in 0..MOST_SEARCHES {
        let (known, mut may_hide_more) = (all.len(), false);
        finder.find(&rest, |finds| {
            for (kind, place) in places(finds) {
                let (typed, spelling) = (finds.as_typed(&place), &finds.spelt[place.clone()]);
                if known == 0 || spelling.iter().any(|&byte| byte != BLANK) {
                    may_hide_more |= is_glued(finds.spelt, &place);
                    all.push((typed, kind, form(kind, spelling)));
                }
            }
        });
        if !may_hide_more {
            break;
        }
        all[known..].iter().for_each(|(place, ..)| rest.to_mut()[place.clone()].fill(BLANK));
    }
    all.sort_by_key(|(place, ..)| place.start);
    all.dedup_by(|(place, ..), (kept, ..)| {
        let overlaps = place.start < kept.end;
        kept.end = if overlaps { kept.end.max(place.end) } else { kept.end };
        overlaps
    });

    let quotes = quotes_needed(text, all.iter().map(|(place, ..)| place.start));
    let mut splice = Splice::new(text, &quotes, out);
    let (mut numbers, mut counts) = (HashMap::new(), [0; Kind::ALL.len()]);
    let mut placeholder = Vec::new();
    for (place, kind, form) in all {
        let number = numbers.entry((kind, form)).or_insert_with(|| {
            counts[kind as usize] += 1;
            counts[kind as usize]
        });
        placeholder.clear();
        write!(placeholder, "[{}_{number}]", kind.name()).expect("a vector takes any write");
        placeholder.make_ascii_uppercase();
        splice.replace(place, &placeholder);
    }
    splice.finish();
}

/// Whether a letter or a digit touches the place, or is joined to it as a number's groups are.
fn is_glued(text: &[u8], place: &Range<usize>) -> bool {
    fn touches(mut signs: impl Iterator<Item = char>) -> bool {
        match signs.next().map(fold_char) {
            Some('.' | ':' | '-') => {
                signs.next().is_some_and(|sign| fold_char(sign).is_ascii_hexdigit())
            }
            first => first.is_some_and(|sign| sign.is_ascii_alphanumeric()),
        }
    }
    let before = text[place.start.saturating_sub(6)..place.start].utf8_chunks().last();
    let after = text[place.end..text.len().min(place.end + 6)].utf8_chunks().next();
    before.is_some_and(|chunk| touches(chunk.valid().chars().rev()))
        || after.is_some_and(|chunk| touches(chunk.valid().chars()))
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
