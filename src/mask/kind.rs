//! Tells what kind of personal data a value is. A masked value is of no kind.

use super::divisions::Divisions;
use super::find::{bare_number, whole_number};
use super::shape::{are_digits, email, narrowed, phone};
use super::{Finder, plate};
use crate::geo::parse_address;
use crate::idcard;
use crate::value::{fold, fold_char};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Phone,
    IdCard,
    BankCard,
    Email,
    Ip,
    Plate,
    Address,
    /// Holds something that [`Finder`] masks.
    Text,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Phone,
        Self::IdCard,
        Self::BankCard,
        Self::Email,
        Self::Ip,
        Self::Plate,
        Self::Address,
        Self::Text,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Phone => "phone",
            Self::IdCard => "idcard",
            Self::BankCard => "bankcard",
            Self::Email => "email",
            Self::Ip => "ip",
            Self::Plate => "plate",
            Self::Address => "address",
            Self::Text => "text",
        }
    }
}

/// `pii_kind`, with its buffers.
#[derive(Default)]
pub struct Classifier {
    finder: Finder,
    spare: Vec<u8>,
}

impl Classifier {
    /// The kind of a cleaned value.
    pub fn kind(&mut self, value: &str) -> Option<Kind> {
        let bytes = value.as_bytes();
        if are_digits(bytes) || idcard::has_shape(bytes) {
            return bare_number(bytes);
        }
        // One pass over the bytes rules most kinds out.
        let marks = bytes.iter().fold(0, |marks, &byte| marks | MARKS[usize::from(byte)]);
        let has = |wanted: u8| marks & wanted != 0;
        let is_long = bytes.len() >= phone::MOBILE_DIGITS;
        Some(if has(AT | FULL_WIDTH) && self.is_email(value) {
            Kind::Email
        } else if let Some(kind) = is_long.then(|| whole_number(bytes)).flatten() {
            kind
        } else if is_long && is_landline(bytes) {
            Kind::Phone
        } else if has(DOT_OR_COLON | FULL_WIDTH) && is_ip(value) {
            Kind::Ip
        } else if has(NOT_ASCII) && plate::split(value).is_some() {
            Kind::Plate
        } else if has(NOT_ASCII) && is_address(value) {
            Kind::Address
        } else {
            self.spare.clear();
            let may_hold = has(AT | FULL_WIDTH) || (is_long && has(DIGIT));
            return (may_hold && self.finder.write(bytes, &mut self.spare)).then_some(Kind::Text);
        })
    }

    fn is_email(&mut self, value: &str) -> bool {
        (value.contains('@') || value.contains('＠'))
            && email::find_at(fold(value.as_bytes(), &mut self.spare)).is_some()
    }
}

const DIGIT: u8 = 1;
const AT: u8 = 2;
const DOT_OR_COLON: u8 = 4;
const FULL_WIDTH: u8 = 8;
const NOT_ASCII: u8 = 16;
static MARKS: [u8; 256] = {
    let (mut marks, mut byte) = ([0; 256], 0);
    while byte < marks.len() {
        marks[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT,
            b'@' => AT,
            b'.' | b':' => DOT_OR_COLON,
            0xEF => FULL_WIDTH | NOT_ASCII,
            0x80.. => NOT_ASCII,
            _ => 0,
        };
        byte += 1;
    }
    marks
};

/// An area code that is set apart, and 7 or 8 digits. Without the gap it could be any number.
fn is_landline(value: &[u8]) -> bool {
    let mut layout = [0; 16];
    let mut bytes = narrowed(value).map(|(byte, _)| byte);
    let length = layout.iter_mut().zip(&mut bytes).map(|(slot, byte)| *slot = byte).count();
    let layout = &layout[..length];
    let after_code = match layout.strip_prefix(b"(").unwrap_or(layout) {
        [b'0', b'1', b'0', rest @ ..]
        | [b'0', b'2', b'0'..=b'9', rest @ ..]
        | [b'0', b'3'..=b'9', b'0'..=b'9', b'0'..=b'9', rest @ ..] => rest,
        _ => return false,
    };
    let ([b')', b' ', local @ ..] | [b'-' | b' ' | b')', local @ ..]) = after_code else {
        return false;
    };
    matches!(local.len(), 7 | 8) && local[0] >= b'2' && local.iter().all(u8::is_ascii_digit)
}

/// An address as logs have it, but no line that merely starts with one and a comma.
fn is_ip(value: &str) -> bool {
    let is_address = |entry: &str| parse_address(entry.as_bytes()).is_some();
    let could_start =
        |first| matches!(fold_char(first), '0'..='9' | 'a'..='f' | 'A'..='F' | ':' | '[');
    value.starts_with(could_start) && value.split([',', '，']).all(is_address)
}

/// Real divisions, and then something that leads to a door. A city alone identifies no one, and
/// `北京市第一中学` is a name.
fn is_address(value: &str) -> bool {
    const PLACES: [&str; 12] =
        ["路", "街", "巷", "道", "村", "镇", "乡", "胡同", "小区", "大厦", "花园", "公寓"];
    const NUMBERED: [char; 9] = ['号', '弄', '栋', '幢', '座', '楼', '室', '组', '单'];
    if value.ends_with('*') {
        return false;
    }
    let leading = Divisions::built_in().leading(value.as_bytes());
    let rest = &value[leading.length..];
    let is_digit = |character| fold_char(character).is_ascii_digit();
    leading.names > 0
        && (rest.match_indices(NUMBERED).any(|(at, _)| rest[..at].ends_with(is_digit))
            || (leading.names > 1 && PLACES.iter().any(|place| rest.contains(place))))
}
