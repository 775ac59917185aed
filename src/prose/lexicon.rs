//! What is known of each Han character and of each word, in the tables that the model starts with.

use std::ops::RangeInclusive;

/// The characters that have a [`Letter`] of their own.
pub const LISTED: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';
pub const LETTERS: usize = *LISTED.end() as usize - *LISTED.start() as usize + 1;
pub const BUCKETS: usize = 1 << 16;
/// In characters. Longer words are read as several.
pub const LONGEST_WORD: usize = 4;

/// A word's part of speech, or the kind of a unit that is not Han.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(dead_code, reason = "the model's tables hold these by number")]
pub enum Class {
    Unknown,
    Mark,
    Digits,
    Latin,
    Noun,
    Verb,
    Adjective,
    Adverb,
    Pronoun,
    Preposition,
    Conjunction,
    Particle,
    Numeral,
    Measure,
    Time,
    Direction,
    Idiom,
    Place,
    Organization,
    /// Brands, works and other proper nouns.
    Proper,
    Person,
    /// A name that starts with no Chinese surname.
    Foreigner,
    /// A name in some sentences, and a word or a place in others.
    Perhaps,
    /// A surname of two characters.
    Surname,
    /// Often stands before a name, as 客户 and 记者 do.
    Role,
    /// Often stands after one, as 先生 does.
    Title,
    Other,
}

/// A word's class and how common it is. Zero is no word.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Entry(pub u16);

impl Entry {
    pub const BITS: u32 = 10;

    /// `rank` is the logarithm of the word's count, to base 2.
    pub const fn new(class: Class, rank: u8) -> Self {
        Self((class as u16) << 5 | rank as u16)
    }

    pub fn class(self) -> u8 {
        (self.0 >> 5) as u8
    }

    pub fn is(self, class: Class) -> bool {
        self.class() == class as u8
    }

    pub fn may_be_name(self) -> bool {
        (Class::Proper as u8..=Class::Surname as u8).contains(&self.class())
    }

    pub fn rank(self) -> u8 {
        self.0 as u8 & 31
    }
}

/// A Han character. Each of its three leanings runs from 0, never seen so, to 7.
#[derive(Clone, Copy)]
pub struct Letter {
    pub simplified: char,
    /// As a word on its own.
    pub entry: Entry,
    pub surname: u8,
    pub given: u8,
    /// Towards spelling a foreign name by its sound.
    pub foreign: u8,
}

impl Letter {
    /// A character too rare for the dictionary is most often met in a given name.
    pub fn rare(simplified: char) -> Self {
        Self { simplified, entry: Entry(0), surname: 0, given: 6, foreign: 0 }
    }
}

/// The hash of a word, grown a character at a time.
#[derive(Clone, Copy, Default)]
pub struct Spelling(u64);

impl Spelling {
    #[inline(always)]
    pub fn then(self, letter: char) -> Self {
        Self((self.0.rotate_left(23) ^ u64::from(letter)).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    #[inline(always)]
    pub fn bucket(self) -> usize {
        (self.0 >> (64 - BUCKETS.ilog2())) as usize
    }

    /// Tells the words of one bucket apart, in the bits that an [`Entry`] leaves free.
    #[inline(always)]
    pub fn fingerprint(self) -> u32 {
        (self.0 >> 16) as u32 >> Entry::BITS
    }
}

#[derive(Clone, Copy)]
pub struct Lexicon<'a> {
    /// The simplified form and the entry, in two bytes each, then the three leanings.
    pub letters: &'a [[u8; 8]; LETTERS],
    /// Four slots to a bucket, each a fingerprint above an entry. All numbers are little-endian.
    pub words: &'a [[[u8; 4]; 4]; BUCKETS],
}

impl Lexicon<'_> {
    /// `None` if the character is not Han.
    #[inline(always)]
    pub fn letter(self, character: char) -> Option<Letter> {
        let index = (character as usize).wrapping_sub(*LISTED.start() as usize);
        let Some(&[a, b, c, d, surname, given, foreign, _]) = self.letters.get(index) else {
            let is_han = matches!(character,
                '〇' | '\u{3400}'..='\u{4DBF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}');
            return is_han.then(|| Letter::rare(character));
        };
        let simplified = char::from_u32(u16::from_le_bytes([a, b]).into()).unwrap_or(character);
        Some(Letter {
            simplified,
            entry: Entry(u16::from_le_bytes([c, d])),
            surname,
            given,
            foreign,
        })
    }

    #[inline(always)]
    pub fn word(self, spelling: Spelling) -> Entry {
        let wanted = spelling.fingerprint();
        let slots = self.words[spelling.bucket()].map(u32::from_le_bytes);
        let held = slots.map(|slot| if slot >> Entry::BITS == wanted { slot } else { 0 });
        Entry(held.iter().fold(0, |all, slot| all | slot) as u16 & ((1 << Entry::BITS) - 1))
    }
}
