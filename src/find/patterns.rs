//! The kinds that their own pattern gives away, with no label. Each pattern is bounded in length, and
//! is tried only on a text that shows its sign.

use std::net::Ipv6Addr;
use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::Simd;
use regex::bytes::Regex;

use super::found::{Found, TAKEN};
use crate::shape::chars::split_last;
use crate::shape::{Kind, Kinds, device, document, phone, plate};
use crate::simd::bits::{below, highest, lowest, runs};
use crate::simd::lanes::{WIDEST, WideLanes};

/// Each sign is whole in one vector.
const STRIDE: usize = WIDEST - 16;
/// No match starts further before its first sign, or ends further after its last.
const BEFORE_SIGN: usize = 4;
const AFTER_SIGN: usize = 40;

/// What a text shows of each pattern.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    values: u64,
    plates: Stretch,
    documents: Stretch,
    devices: Stretch,
    ips: Stretch,
}

/// From a pattern's first sign to just after its last. It ends at 0 if there is none.
#[derive(Clone, Copy, Default)]
struct Stretch {
    start: usize,
    end: usize,
}

impl Stretch {
    #[inline(always)]
    fn add(&mut self, block: usize, signs: u64) {
        if signs != 0 {
            let start = block + lowest(signs);
            self.start = if self.end == 0 { start } else { self.start.min(start) };
            self.end = self.end.max(block + highest(signs) + 1);
        }
    }
}

impl Signs {
    /// `padded` ends in a vector's worth of zeros.
    #[inline(always)]
    pub fn read<S: Simd>(simd: S, padded: &[u8], length: usize) -> Self {
        let mut signs = Self::default();
        for block in (0..length).step_by(STRIDE) {
            let lanes = WideLanes::full(simd, &padded[block..]);
            let (digits, letters, colons) = (lanes.digits(), lanes.letters(), lanes.equal(b':'));
            let soon = |bits: u64| bits >> 1 | bits >> 2 | bits >> 3 | bits >> 4 | bits >> 5;
            // A run that a vector's edge cuts is whole in the one before or after.
            let firsts = digits & !(digits << 1) & below(STRIDE + 1) & !u64::from(block > 0);
            let sixes = runs(digits, 6);
            let fifteens = firsts & sixes & sixes >> 6 & sixes >> 9 & !(digits >> 15);
            let joints = colons | lanes.equal(b'-');
            let pairs = joints & joints >> 3 & joints >> 6 & joints >> 9 & joints >> 12;
            let points = lanes.equal(b'.') & digits << 1 & digits >> 1;
            let groups = runs(digits | letters, 4) << 4 & colons & soon(colons);
            let capitals = lanes.within(b'A'..=b'Z');
            // A date in Chinese numerals has a `月`, which is E6 9C 88.
            signs.values |= lanes.within(b'0'..=b'z') | lanes.equal(0x9C) & lanes.equal(0x88) >> 1;
            signs.plates.add(block, lanes.trails() << 1 & letters & soon(digits | digits >> 3));
            signs.documents.add(block, sixes & (capitals << 1 | lanes.equal(b'(') >> 6));
            signs.devices.add(block, fifteens | pairs);
            signs.ips.add(block, points & soon(points) | groups);
        }
        signs
    }

    /// Whether the text has anything that could follow a label.
    pub fn may_have_value(self) -> bool {
        self.values != 0
    }
}

/// The personal part of a match, if it is one of the kind. Gets the text before and after it too.
type Personal = fn(&[u8], &str, &[u8]) -> Option<Range<usize>>;

struct Pattern {
    kind: Kind,
    regex: LazyLock<Regex>,
    personal: Personal,
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is sound")
}

static PLATE: Pattern = Pattern {
    kind: Kind::Plate,
    regex: LazyLock::new(|| {
        let (first, last) = (String::from_iter(plate::FIRST), plate::LAST);
        compile(&format!("[{first}][A-Za-z][·•・ .-]?(?:[A-Za-z0-9]{{5,6}}|[A-Z0-9]{{4}}[{last}])"))
    }),
    personal: |_, plate, after| {
        // Fewer digits are rather a product's name, as in `新iPhone6`.
        let fewest = if plate.contains(|sign: char| sign.is_ascii_lowercase()) { 4 } else { 3 };
        (plate.bytes().filter(u8::is_ascii_digit).count() >= fewest && !starts_in_word(after))
            .then_some(())?;
        let (head, serial) = plate::split(plate)?;
        Some(head.len()..head.len() + split_last(serial, 2).0.len())
    },
};

static DOCUMENT: Pattern = Pattern {
    kind: Kind::Document,
    regex: LazyLock::new(|| compile(document::PATTERN)),
    personal: |before, number, after| {
        let follows_number = matches!(before, [.., TAKEN, _, _, _, b'0'..=b'9']);
        let stands_alone = (follows_number || !ends_in_word(before))
            && (number.ends_with(')') || !starts_in_word(after));
        (stands_alone && document::is_likely(number.as_bytes())).then_some(1..number.len())
    },
};

static DEVICE: Pattern = Pattern {
    kind: Kind::Device,
    regex: LazyLock::new(|| {
        let pair = "[0-9A-Fa-f]{2}";
        compile(&format!("[0-9]{{15}}|{pair}(?::{pair}){{5}}|{pair}(?:-{pair}){{5}}"))
    }),
    personal: |before, number, after| {
        let is_device = match number.as_bytes()[2] {
            // With no letter it is rather a date and a time.
            b'-' if !number.contains(char::is_alphabetic) => false,
            // More pairs are a fingerprint.
            joint @ (b':' | b'-') => {
                let is_pair = |bytes: &[u8]| match bytes {
                    [first, second, rest @ ..] => {
                        first.is_ascii_hexdigit()
                            && second.is_ascii_hexdigit()
                            && !starts_in_word(rest)
                    }
                    _ => false,
                };
                let earlier = Vec::from_iter(before.iter().rev().take(4).copied());
                ![&earlier, after]
                    .iter()
                    .any(|side| side.strip_prefix(&[joint]).is_some_and(is_pair))
            }
            _ => device::is_imei(number.as_bytes()) && !before.ends_with(b"0."),
        };
        let is_in_number = before.last().is_some_and(u8::is_ascii_hexdigit);
        (is_device && !is_in_number && !starts_in_word(after)).then_some(0..number.len())
    },
};

static IP: Pattern = Pattern {
    kind: Kind::Ip,
    regex: LazyLock::new(|| {
        let (quad, group) = (r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}", "[0-9A-Fa-f]");
        compile(&format!("{quad}|[23Ff]{group}{{3}}(?:::?{group}{{1,4}}){{1,7}}(?:::)?"))
    }),
    personal: |before, address, after| {
        let second_joint = |joint| Some(address.match_indices(joint).nth(1)?.0..address.len());
        if address.contains(':') {
            // A log may put a port straight after eight groups, but the pattern ends before it.
            (address.parse::<Ipv6Addr>().is_ok()
                && !ends_in_word(before)
                && !starts_in_word(after))
            .then_some(())?;
            return second_joint(':').filter(|rest| address[rest.clone()] != *"::");
        }
        // As in the versions `v1.2.3.4` and `Chrome/120.0.0.0`.
        let is_longer = matches!(before, [.., b'0'..=b'9' | b'v' | b'V'] | [.., b'0'..=b'9', b'.'])
            || matches!(after, [b'0'..=b'9', ..])
            || (matches!(before, [.., b'a'..=b'z', b'/']) && address.ends_with(".0.0"));
        let is_quad = address.split('.').all(|octet| octet.parse::<u8>().is_ok());
        second_joint('.').filter(|_| is_quad && !is_longer)
    },
};

static NUMERALS: Pattern = Pattern {
    kind: Kind::Phone,
    regex: LazyLock::new(|| {
        let all = String::from_iter(phone::NUMERALS);
        let (any, gap) = (format!("[{all}]"), "[ ,，、-]?");
        let starts = "[一幺][三四五六七八九][〇一二三四五六七八九零幺两]|壹[叁肆伍陆柒捌玖]";
        compile(&format!("(?:{starts}{any}){gap}{any}{{4}}{gap}{any}{{4}}"))
    }),
    personal: |_, number, _| {
        let digits = number.char_indices().filter(|&(_, sign)| phone::numeral(sign).is_some());
        let mut personal = digits.map(|(at, _)| at).skip(3).step_by(4);
        Some(personal.next()?..personal.next()?)
    },
};

#[inline]
pub fn find_all(text: &[u8], signs: Signs, kinds: Kinds, finds: &mut Vec<Found>) {
    let Signs { plates, documents, devices, ips, .. } = signs;
    for (sign, pattern) in
        [(plates, &PLATE), (documents, &DOCUMENT), (devices, &DEVICE), (ips, &IP)]
    {
        if sign.end != 0 && kinds.has(pattern.kind) {
            let end = text.len().min(sign.end + AFTER_SIGN);
            pattern.find_all(text, sign.start.saturating_sub(BEFORE_SIGN)..end, finds);
        }
    }
}

/// Finds the mobile numbers that are written in Chinese numerals.
#[cold]
pub fn find_numerals(text: &[u8], finds: &mut Vec<Found>) {
    NUMERALS.find_all(text, 0..text.len(), finds);
}

impl Pattern {
    fn find_all(&self, text: &[u8], within: Range<usize>, finds: &mut Vec<Found>) {
        let mut from = within.start;
        while let Some(matched) = self.regex.find_at(&text[..within.end], from) {
            let Range { start, end } = matched.range();
            let read = |matched| (self.personal)(&text[..start], matched, &text[end..]);
            from = start + 1;
            if let Some(personal) = str::from_utf8(matched.as_bytes()).ok().and_then(read) {
                let personal = start + personal.start..start + personal.end;
                finds.push(Found { kind: self.kind, place: start..end, personal });
                from = end;
            }
        }
    }
}

fn starts_in_word(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_alphanumeric)
}

fn ends_in_word(text: &[u8]) -> bool {
    text.last().is_some_and(u8::is_ascii_alphanumeric)
}
