//! Packs the lexicon's two tables, from lines of fields that tabs separate.

use std::error::Error;

use crate::lexicon::{BUCKETS, Class, Entry, LISTED, Letter, Spelling};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each line has a character, its simplified form, a tag, a count and the three leanings.
pub fn letters(lines: &str) -> Result<Vec<[u8; 8]>> {
    let mut letters: Vec<_> = LISTED.map(Letter::rare).collect();
    for line in lines.lines() {
        let [letter, simplified, tag, count, surname, given, foreign] = fields(line)?;
        letters[letter.parse::<char>()? as usize - *LISTED.start() as usize] = Letter {
            simplified: simplified.parse()?,
            entry: entry(tag, count)?,
            surname: surname.parse()?,
            given: given.parse()?,
            foreign: foreign.parse()?,
        };
    }
    let packed = letters.iter().map(|letter| {
        let ([a, b], [c, d]) =
            ((letter.simplified as u16).to_le_bytes(), letter.entry.0.to_le_bytes());
        [a, b, c, d, letter.surname, letter.given, letter.foreign, 0]
    });
    Ok(packed.collect())
}

/// Each line has a word, a tag and a count. A word whose bucket is full is left out, so the
/// commonest come first.
pub fn words(lines: &str) -> Result<Vec<[[u8; 4]; 4]>> {
    let mut buckets = vec![[[0; 4]; 4]; BUCKETS];
    for line in lines.lines() {
        let [word, tag, count] = fields(line)?;
        let spelling = word.chars().fold(Spelling::default(), Spelling::then);
        if let Some(slot) = buckets[spelling.bucket()].iter_mut().find(|slot| **slot == [0; 4]) {
            let entry = u32::from(entry(tag, count)?.0);
            *slot = (spelling.fingerprint() << Entry::BITS | entry).to_le_bytes();
        }
    }
    Ok(buckets)
}

fn fields<const N: usize>(line: &str) -> Result<[&str; N]> {
    let fields: Vec<_> = line.split('\t').collect();
    fields.try_into().map_err(|_| format!("expected {N} fields in {line:?}").into())
}

/// Tags in lower case are jieba's and LAC's parts of speech.
fn entry(tag: &str, count: &str) -> Result<Entry> {
    let class = match (tag, tag.chars().next().unwrap_or_default()) {
        ("PER", _) => Class::Person,
        ("FOREIGNER", _) => Class::Foreigner,
        ("PERHAPS", _) => Class::Perhaps,
        ("ROLE", _) => Class::Role,
        ("TITLE", _) => Class::Title,
        ("SURNAME", _) => Class::Surname,
        ("LOC" | "ns", _) => Class::Place,
        ("ORG" | "nt", _) => Class::Organization,
        ("nz" | "nw" | "nr" | "nrt" | "nrfg" | "j", _) => Class::Proper,
        ("TIME", _) | (_, 't') => Class::Time,
        (_, 'n') => Class::Noun,
        (_, 'v') => Class::Verb,
        (_, 'a' | 'b') => Class::Adjective,
        (_, 'd') => Class::Adverb,
        (_, 'r') => Class::Pronoun,
        (_, 'p') => Class::Preposition,
        (_, 'c') => Class::Conjunction,
        ("xc", _) | (_, 'u' | 'y' | 'e' | 'o') => Class::Particle,
        (_, 'm') => Class::Numeral,
        (_, 'q') => Class::Measure,
        (_, 'f' | 's') => Class::Direction,
        (_, 'i' | 'l') => Class::Idiom,
        _ => Class::Other,
    };
    Ok(Entry::new(class, count.parse::<u32>()?.max(1).ilog2() as u8))
}
