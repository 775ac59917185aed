//! Recognises the province, city and county that an address starts with, from `divisions.txt`.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::bits::below;
use super::shape::narrowed;
use super::window::{READABLE, pad};

static LIST: &str = include_str!("divisions.txt");

/// A division that has parts, by its line in the list.
type Place = u16;
const COUNTRY: Place = 0;
/// Stands for every county: nothing under one is looked for.
const COUNTY: Place = Place::MAX;

/// A place, and the first three characters of a name under it, or both of a name of two.
type Key = (u64, u32);
/// An address's first bytes, with anything after its end.
type Start = [u8; READABLE];
const TWO_CHARACTERS: usize = 6;
const THREE_CHARACTERS: usize = 9;

#[derive(Clone, Copy)]
struct Name {
    /// The seven bytes after the key's, or as many as there are.
    rest: u64,
    /// Where it stands in the list.
    offset: u32,
    length: u8,
    is_short: bool,
    place: Place,
    /// The next name with the same key, as an index into [`Divisions::others`].
    next: Option<u16>,
}

pub struct Divisions {
    /// The longest name with each key. Most keys have no other.
    longest: FxHashMap<Key, Name>,
    others: Vec<Name>,
}

/// The divisions at the start of an address.
#[derive(Clone, Copy, Default)]
pub struct Leading {
    /// In bytes.
    pub length: usize,
    pub names: usize,
}

impl Divisions {
    /// Indexed on first use, so that other functions pay nothing for it.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Divisions> = LazyLock::new(Divisions::index);
        &BUILT_IN
    }

    fn index() -> Self {
        let mut names = listed();
        // Shortest first, since each name goes in front of those before it. Of equal names, the
        // highest division comes last.
        names.sort_by_key(|&(level, _, name)| (name.length, Reverse(level)));
        let mut index = Self { longest: FxHashMap::default(), others: Vec::new() };
        index.longest.reserve(names.len());
        for (_, key, name) in names {
            index
                .longest
                .entry(key)
                .and_modify(|first| {
                    let next = u16::try_from(index.others.len()).ok();
                    index.others.push(std::mem::replace(first, Name { next, ..name }));
                })
                .or_insert(name);
        }
        index
    }

    /// Each name must lie in the one before it, though a level may be left out.
    pub fn leading(&self, address: &[u8]) -> Leading {
        let start = &address[..address.len().min(READABLE)];
        self.leading_in(&pad(start), start.len())
    }

    /// [`Self::leading`], for an address of the first `length` of these bytes.
    #[inline(always)]
    pub fn leading_in(&self, address: &Start, length: usize) -> Leading {
        let mut leading = Leading::default();
        let mut at = if address.starts_with("中国".as_bytes()) { TWO_CHARACTERS } else { 0 };
        let mut place = COUNTRY;
        while place != COUNTY {
            let Some(name) = self.name_at(place, address, at..length) else {
                match marks(address.get(at..length).unwrap_or_default()) {
                    0 => break,
                    skipped => at += skipped,
                }
                continue;
            };
            // A short name is a division only once one of its parts has followed.
            if !name.is_short || place != COUNTRY {
                leading.length = at + if name.is_short { 0 } else { name.length.into() };
                leading.names += 1;
            }
            (place, at) = (name.place, at + usize::from(name.length));
        }
        leading
    }

    #[inline(always)]
    fn name_at(&self, place: Place, address: &Start, part: Range<usize>) -> Option<&Name> {
        let text = address.get(part.start..)?;
        let words = words(text.first_chunk()?);
        let mut candidate = self.longest.get(&key(place, words, THREE_CHARACTERS));
        while let Some(name) = candidate {
            let (offset, length) = (name.offset as usize, usize::from(name.length));
            if (length <= part.len()) & (rest(words, length) == name.rest)
                && (length <= WORDS || text.starts_with(&LIST.as_bytes()[offset..][..length]))
            {
                return Some(name);
            }
            candidate = name.next.map(|next| &self.others[usize::from(next)]);
        }
        let name = self.longest.get(&key(place, words, TWO_CHARACTERS));
        name.filter(|_| TWO_CHARACTERS <= part.len())
    }
}

/// How many bytes of a name are compared as two numbers: all of them, for most names.
const WORDS: usize = 16;

#[inline(always)]
fn words(bytes: &[u8; WORDS]) -> (u64, u64) {
    let number = u128::from_le_bytes(*bytes);
    (number as u64, (number >> 64) as u64)
}

#[inline(always)]
fn key(place: Place, (first, second): (u64, u64), length: usize) -> Key {
    let place = u32::from(place) << 16;
    match length {
        // No ninth byte is 256.
        TWO_CHARACTERS => (first & below(8 * TWO_CHARACTERS), place | 256),
        _ => (first, place | u32::from(second as u8)),
    }
}

#[inline(always)]
fn rest((_, second): (u64, u64), length: usize) -> u64 {
    second >> 8 & below(8 * (length.clamp(THREE_CHARACTERS, WORDS) - THREE_CHARACTERS))
}

/// The length of the marks that some put between the levels of an address.
fn marks(text: &[u8]) -> usize {
    let marks = narrowed(text).take_while(|(byte, _)| b" -/,|".contains(byte));
    marks.map(|(_, typed)| typed.len()).sum()
}

/// Every name under each place that it may follow, with its level: 0 for a province.
fn listed() -> Vec<(usize, Key, Name)> {
    let mut names = Vec::new();
    let mut add = |division: &'static str, place, parents: &[Place]| {
        for written in division.split('/') {
            let name = written.trim_start_matches('~');
            let mut start = [0; WORDS];
            start.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
            let (words, length) = (words(&start), name.len());
            let offset = (name.as_ptr().addr() - LIST.as_ptr().addr()) as u32;
            // 东区 and 城区 are also parts of any campus or town.
            let needs_parent = name.len() == TWO_CHARACTERS && name.ends_with('区');
            let is_short = name.len() < written.len();
            let rest = rest(words, length);
            let entry = Name { rest, offset, length: length as u8, is_short, place, next: None };
            for &parent in &parents[usize::from(needs_parent)..] {
                names.push((parents.len() - 1, key(parent, words, length), entry));
            }
        }
    };
    let mut province = COUNTRY;
    for (place, line) in (1..).zip(LIST.lines().filter(|line| !line.starts_with('#'))) {
        let mut words = line.split_ascii_whitespace();
        let Some(first) = words.next() else { continue };
        if line.starts_with(' ') {
            add(first, place, &[COUNTRY, province]);
            words.for_each(|county| add(county, COUNTY, &[COUNTRY, province, place]));
        } else {
            province = place;
            add(first, place, &[COUNTRY]);
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_county_is_known_under_its_city_and_province() {
        let full_name = |division: &'static str| division.split('/').next().unwrap();
        let (mut province, mut counties) = ("", 0);
        for line in LIST.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split_ascii_whitespace().map(full_name);
            let city = words.next().unwrap();
            if !line.starts_with(' ') {
                province = city;
            }
            for county in words {
                let names = format!("{province}{city}{county}");
                let leading = Divisions::built_in().leading(format!("{names}人民路1号").as_bytes());
                assert_eq!((leading.length, leading.names), (names.len(), 3), "{names}");
                counties += 1;
            }
        }
        assert!(counties > 2800);
    }
}
