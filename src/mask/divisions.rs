//! Recognises the province, city and county that an address starts with, from `divisions.txt`.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::shape::narrowed;

const LIST: &str = include_str!("divisions.txt");

/// A division that has parts, by its line in the list.
type Place = u16;
const COUNTRY: Place = 0;
/// Stands for every county: nothing under one is looked for.
const COUNTY: Place = Place::MAX;

/// A place, and the first three characters of a name under it, or both of a name of two.
type Key = (u64, u32);
const TWO_CHARACTERS: usize = 6;
const THREE_CHARACTERS: usize = 9;

#[derive(Clone, Copy)]
struct Name {
    /// What follows the key's characters.
    rest: &'static [u8],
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
    #[inline(always)]
    pub fn leading(&self, address: &[u8]) -> Leading {
        let mut leading = Leading::default();
        let mut rest = address.strip_prefix("中国".as_bytes()).unwrap_or(address);
        let mut place = COUNTRY;
        while place != COUNTY {
            let name = match self.name_at(place, rest) {
                Some(name) => name,
                None => {
                    let Some(after) = skip_marks(rest) else { break };
                    let Some(name) = self.name_at(place, after) else { break };
                    rest = after;
                    name
                }
            };
            // A short name is a division only once one of its parts has followed.
            let start = address.len() - rest.len();
            if !name.is_short || place != COUNTRY {
                leading.length = start + if name.is_short { 0 } else { name.length.into() };
                leading.names += 1;
            }
            (place, rest) = (name.place, &rest[name.length.into()..]);
        }
        leading
    }

    #[inline(always)]
    fn name_at(&self, place: Place, text: &[u8]) -> Option<&Name> {
        if let Some((start, rest)) = text.split_at_checked(THREE_CHARACTERS) {
            let mut candidate = self.longest.get(&key(place, start));
            while let Some(name) = candidate {
                if name.rest.len() <= rest.len() && name.rest.iter().zip(rest).all(|(a, b)| a == b)
                {
                    return Some(name);
                }
                candidate = name.next.map(|next| &self.others[usize::from(next)]);
            }
        }
        self.longest.get(&key(place, text.get(..TWO_CHARACTERS)?))
    }
}

#[inline(always)]
fn key(place: Place, start: &[u8]) -> Key {
    let mut bytes = [0; THREE_CHARACTERS];
    bytes[..start.len()].copy_from_slice(start);
    let [word @ .., ninth] = bytes;
    // The length keeps a name of two characters apart from those two and three NULs.
    (
        u64::from_le_bytes(word),
        u32::from(place) << 16 | (start.len() as u32) << 8 | u32::from(ninth),
    )
}

/// What follows the marks that some put between the levels of an address, if there are any.
fn skip_marks(text: &[u8]) -> Option<&[u8]> {
    let marks = narrowed(text).take(3).take_while(|(byte, _)| b" -/,|".contains(byte));
    let length: usize = marks.map(|(_, typed)| typed.len()).sum();
    (length > 0).then(|| &text[length..])
}

/// Every name under each place that it may follow, with its level: 0 for a province.
fn listed() -> Vec<(usize, Key, Name)> {
    let mut names = Vec::new();
    let mut add = |division: &'static str, place, parents: &[Place]| {
        for written in division.split('/') {
            let name = written.trim_start_matches('~');
            let (start, rest) = name.as_bytes().split_at(name.len().min(THREE_CHARACTERS));
            // 东区 and 城区 are also parts of any campus or town.
            let needs_parent = name.len() == TWO_CHARACTERS && name.ends_with('区');
            let is_short = name.len() < written.len();
            let entry = Name { rest, length: name.len() as u8, is_short, place, next: None };
            for &parent in &parents[usize::from(needs_parent)..] {
                names.push((parents.len() - 1, key(parent, start), entry));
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
