//! Makes finds of the names and addresses that [`crate::prose`] reads.

use super::found::{Found, TAKEN};
use crate::prose::{Mention, Reader, Subject};
use crate::shape::chars::split_first;
use crate::shape::divisions::Divisions;
use crate::shape::{Kind, Kinds};

pub const KINDS: Kinds = Kinds::of(&[Kind::Name, Kind::Address]);

pub fn kind_of(subject: Subject) -> Kind {
    match subject {
        Subject::Name => Kind::Name,
        Subject::Address => Kind::Address,
    }
}

pub fn find_all(reader: &mut Reader, text: &[u8], kinds: Kinds, finds: &mut Vec<Found>) {
    let mut read = |passage: &str, offset: usize| {
        for Mention { span, subject } in reader.read(passage) {
            let shown = match (subject, split_first(&passage[span.clone()], 1)) {
                (Subject::Name, (_, "")) => 0,
                (Subject::Name, (first, _)) => first.len(),
                _ => Divisions::built_in().leading(&passage.as_bytes()[span.start..]).length,
            };
            let (kind, place) = (kind_of(*subject), offset + span.start..offset + span.end);
            let personal = place.end.min(place.start + shown)..place.end;
            if kinds.has(kind) && text[personal.clone()].iter().any(|&byte| byte != TAKEN) {
                finds.push(Found { kind, place, personal });
            }
        }
    };
    if let Ok(whole) = simdutf8::basic::from_utf8(text) {
        return read(whole, 0);
    }
    let mut offset = 0;
    for chunk in text.utf8_chunks() {
        read(chunk.valid(), offset);
        offset += chunk.valid().len() + chunk.invalid().len();
    }
}
