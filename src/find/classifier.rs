//! Tells what kind of personal data a value is. A masked value is of no kind.

use super::finder::Finder;
use super::found::Finds;
use super::mentions::kind_of;
use super::number::whole_number;
use crate::prose::Reader;
use crate::shape::chars::are_digits;
use crate::shape::device::is_imei;
use crate::shape::ip::is_ip;
use crate::shape::number::MAX_DIGITS;
use crate::shape::{Kind, Kinds, email, idcard, phone, plate};
use crate::value::fold;

/// `pii_kind`, with its buffers.
pub struct Classifier {
    finder: Finder,
    reader: Reader,
    spare: Vec<u8>,
}

impl Default for Classifier {
    fn default() -> Self {
        Self { finder: Finder::of(Kinds::ALL), reader: Reader::default(), spare: Vec::new() }
    }
}

impl Classifier {
    /// The kind of a cleaned value.
    pub fn kind(&mut self, value: &str) -> Option<Kind> {
        let bytes = value.as_bytes();
        if bytes.len() <= MAX_DIGITS && (are_digits(bytes) || idcard::has_shape(bytes)) {
            let number = Kind::of_bare_number(bytes).map(|(kind, _)| kind);
            return number.or_else(|| is_imei(bytes).then_some(Kind::Device));
        }
        // One pass over the bytes rules most kinds out.
        let marks = bytes.iter().fold(0, |marks, &byte| marks | MARKS[usize::from(byte)]);
        let has = |wanted: u8| marks & wanted != 0;
        let is_long = bytes.len() >= phone::MOBILE_DIGITS;
        Some(if has(AT | FULL_WIDTH) && self.is_email(value) {
            Kind::Email
        } else if let Some(kind) = is_long.then(|| whole_number(bytes)).flatten() {
            kind
        } else if is_long && phone::is_landline(bytes) {
            Kind::Phone
        } else if has(DOT_OR_COLON | FULL_WIDTH) && is_ip(value) {
            Kind::Ip
        } else if has(NOT_ASCII) && plate::split(value).is_some() {
            Kind::Plate
        } else if let Some(subject) = has(NOT_ASCII).then(|| self.reader.whole(value)).flatten() {
            kind_of(subject)
        } else {
            return (is_long || has(NOT_IN_DATE))
                .then(|| self.finder.find(bytes, kind_by_finds))?;
        })
    }

    /// Every kind that a text holds.
    pub fn kinds_in(&mut self, text: &[u8]) -> Kinds {
        self.finder.find(text, |finds| finds.all.iter().map(|found| found.kind).collect())
    }

    fn is_email(&mut self, value: &str) -> bool {
        (value.contains('@') || value.contains('＠'))
            && email::find_at(fold(value.as_bytes(), &mut self.spare)).is_some()
    }
}

fn kind_by_finds(finds: Finds<'_>) -> Option<Kind> {
    // A phone number's place starts at its first digit.
    let start = finds.spelt.iter().take_while(|byte| b"(+".contains(byte)).count();
    let mut finds = finds.all.iter().map(|found| (found, found.place.end == finds.spelt.len()));
    let whole = finds.clone().find(|(found, is_last)| *is_last && found.place.start <= start);
    let holds_some = finds.any(|(found, _)| Kinds::DEFAULT.has(found.kind));
    whole.map(|(found, _)| found.kind).or(holds_some.then_some(Kind::Text))
}

const NOT_IN_DATE: u8 = 1;
const AT: u8 = 2;
const DOT_OR_COLON: u8 = 4;
const FULL_WIDTH: u8 = 8;
const NOT_ASCII: u8 = 16;
static MARKS: [u8; 256] = {
    let (mut marks, mut byte) = ([0; 256], 0);
    while byte < marks.len() {
        marks[byte] = match byte as u8 {
            b'0'..=b'9' | b'-' | b'/' | b' ' => 0,
            b'.' | b':' => DOT_OR_COLON,
            b'@' => NOT_IN_DATE | AT,
            0xEF => NOT_IN_DATE | FULL_WIDTH | NOT_ASCII,
            0x80.. => NOT_IN_DATE | NOT_ASCII,
            _ => NOT_IN_DATE,
        };
        byte += 1;
    }
    marks
};
