//! Recognises the province, city and county that an address starts with, from `divisions.txt`.
//! `fake_address` keeps them too, so what this reads is a stored format (see `docs/keys.md`).

use std::ops::Range;
use std::sync::LazyLock;

use super::chars::narrowed;
use super::short_names;
use crate::simd::bits::below;

static LIST: &str = include_str!("divisions.txt");

/// A division that has parts, by its line in the list.
type Place = u16;
const COUNTRY: Place = 0;
/// Stands for every county: nothing under one is looked for.
const COUNTY: Place = Place::MAX;

/// An address's first bytes, with anything after its end.
type Start = [u8; 128];
const TWO_CHARACTERS: usize = 6;
/// How many bytes of a name are compared as one number: all of them, for most names.
const HEAD: usize = 16;
/// So many that a name which is not there mostly meets a free slot at once.
const SLOTS: usize = 1 << 18;

/// A name that may follow `parent`.
#[derive(Clone, Copy, Default)]
struct Name {
    head: u128,
    /// Where it stands in the list.
    offset: u32,
    length: u8,
    is_short: bool,
    parent: Place,
    place: Place,
}

/// A hash table with linear probing. Each level of an address waits for the one before, and a
/// general map makes that wait twice as long.
pub struct Divisions {
    /// Indexes into `names`; 0 is a free slot. Of two names that start alike the longer comes first.
    slots: Box<[u16; SLOTS]>,
    names: Vec<Name>,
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
        let slots = vec![0; SLOTS].try_into().expect("the sizes are equal");
        let mut index = Self { slots, names: vec![Name::default()] };
        // Names that skip no level go first: they get the best slots, and win over their equals.
        listed().into_iter().flatten().for_each(|name| index.insert(name));
        index
    }

    fn insert(&mut self, name: Name) {
        let mut slot = first_slot(name.parent, name.head as u64);
        let mut placing = self.names.len() as u16;
        self.names.push(name);
        while placing != 0 {
            let held = &mut self.slots[slot % SLOTS];
            let [old, new] = [*held, placing].map(|index| &self.names[usize::from(index)]);
            let starts_alike = old.parent == new.parent && old.head as u64 == new.head as u64;
            if starts_alike && old.text() == new.text() {
                return;
            }
            if *held == 0 || (starts_alike && old.length < new.length) {
                std::mem::swap(held, &mut placing);
            }
            slot += 1;
        }
    }

    /// Each name must lie in the one before it, though a level may be left out.
    pub fn leading(&self, address: &[u8]) -> Leading {
        let (start, length) = start_of(address);
        self.leading_in(&start, length)
    }

    /// [`Self::leading`], for an address of the first `length` of these bytes.
    #[inline(always)]
    pub fn leading_in(&self, address: &Start, length: usize) -> Leading {
        let (mut leading, mut surely) = (Leading::default(), Leading::default());
        let mut at = if address.starts_with("中国".as_bytes()) { TWO_CHARACTERS } else { 0 };
        let (mut place, mut is_short, mut last) = (COUNTRY, false, 0);
        while place != COUNTY {
            let Some(name) = self.name_at(place, address, at..length) else {
                match marks(address.get(at..length).unwrap_or_default()) {
                    0 => break,
                    skipped => at += skipped,
                }
                continue;
            };
            (place, is_short, last) = (name.place, name.is_short, usize::from(name.length));
            at += last;
            // A name is a division once one of its parts has followed.
            (surely, leading) = (leading, Leading { length: at, names: leading.names + 1 });
        }
        // Streets take the whole of a name of two characters, as in 鄞县大道.
        if !is_short && (leading.names != 1 || last != TWO_CHARACTERS) {
            return leading;
        }
        let rest = address.get(at..length).unwrap_or_default();
        let rest = &rest[marks(rest)..];
        let is_cut_off = length >= address.len() && rest.len() < short_names::READ_BYTES;
        let is_division =
            !is_cut_off && short_names::is_division(rest, is_short && leading.names == 1);
        if is_division { leading } else { surely }
    }

    /// Whether these names reach a county, and are all that leads any address that starts with them.
    pub(super) fn settle(&self, names: &[u8]) -> bool {
        let ((start, length), mut place, mut at) = (start_of(names), COUNTRY, 0);
        while let Some(name) = self.name_at(place, &start, at..length) {
            // A longer name that starts like this one would lie in the same run of slots.
            let first = first_slot(place, name.head as u64);
            let run = (first..).map(|slot| self.slots[slot % SLOTS]);
            let is_extended = run.take_while(|&index| index != 0).any(|index| {
                let other = &self.names[usize::from(index)];
                other.length > name.length && other.text().starts_with(name.text())
            });
            if name.is_short || usize::from(name.length) == TWO_CHARACTERS || is_extended {
                return false;
            }
            (place, at) = (name.place, at + usize::from(name.length));
        }
        place == COUNTY && at == names.len()
    }

    #[inline(always)]
    fn name_at(&self, place: Place, address: &Start, part: Range<usize>) -> Option<&Name> {
        let text = address.get(part.start..)?;
        let head = u128::from_le_bytes(*text.first_chunk()?);
        for hashed in [head as u64, head as u64 & below(8 * TWO_CHARACTERS)] {
            let mut slot = first_slot(place, hashed);
            while let index @ 1.. = self.slots[slot % SLOTS] {
                let name = &self.names[usize::from(index)];
                let length = usize::from(name.length);
                if (name.parent == place)
                    & (name.head as u64 == hashed)
                    & ((head ^ name.head).trailing_zeros() as usize >= 8 * length.min(HEAD))
                    & (length <= part.len())
                    && (length <= HEAD || text.starts_with(name.text()))
                {
                    return Some(name);
                }
                slot += 1;
            }
        }
        None
    }
}

impl Name {
    fn text(&self) -> &'static [u8] {
        &LIST.as_bytes()[self.offset as usize..][..self.length.into()]
    }
}

fn start_of(address: &[u8]) -> (Start, usize) {
    let mut start: Start = [0; _];
    let length = address.len().min(start.len());
    start[..length].copy_from_slice(&address[..length]);
    (start, length)
}

/// From a name's first eight bytes, or the six that a name of two characters has.
#[inline(always)]
fn first_slot(parent: Place, start: u64) -> usize {
    ((start ^ u64::from(parent)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2()))
        as usize
}

/// The length of the marks that some put between the levels of an address.
fn marks(text: &[u8]) -> usize {
    let marks = narrowed(text).take_while(|(byte, _)| b" -/,|".contains(byte));
    marks.map(|(_, typed)| typed.len()).sum()
}

/// Each county's first name, after those of its province and city.
pub(super) fn counties() -> impl Iterator<Item = [&'static str; 3]> {
    let mut province = "";
    LIST.lines().filter(|line| !line.starts_with('#')).flat_map(move |line| {
        let mut words = line.split_ascii_whitespace().filter_map(|names| names.split('/').next());
        let city = words.next().unwrap_or_default();
        if !line.starts_with(' ') {
            province = city;
        }
        words.map(move |county| [province, city, county])
    })
}

/// Every name under each place that it may follow, by how many levels that leaves out.
fn listed() -> [Vec<Name>; 3] {
    let mut names = [Vec::new(), Vec::new(), Vec::new()];
    let mut add = |division: &'static str, place, parents: &[Place]| {
        let written = division.split('/').map(|name| (name.trim_start_matches('~'), name));
        let derived = division.split('/').filter(|_| place == COUNTY);
        let derived = derived.filter_map(|name| Some((short_names::of_county(name)?, name)));
        for (name, written) in written.chain(derived) {
            let is_short = name.len() < written.len();
            let mut head = [0; HEAD];
            head.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
            let entry = Name {
                head: u128::from_le_bytes(head),
                offset: (name.as_ptr().addr() - LIST.as_ptr().addr()) as u32,
                length: name.len() as u8,
                is_short,
                parent: COUNTRY,
                place,
            };
            // 东区 and 城区 are also parts of any campus or town, and 和平 is any village.
            let needs_parent = (name.len() == TWO_CHARACTERS && name.ends_with('区'))
                || (is_short && place == COUNTY);
            for (names, &parent) in
                names.iter_mut().zip(parents[usize::from(needs_parent)..].iter().rev())
            {
                names.push(Name { parent, ..entry });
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
        for [province, city, county] in counties() {
            let names = format!("{province}{city}{county}");
            let leading = Divisions::built_in().leading(format!("{names}人民路1号").as_bytes());
            assert_eq!((leading.length, leading.names), (names.len(), 3), "{names}");
        }
        assert!(counties().count() > 2800);
    }
}
