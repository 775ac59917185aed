//! Cuts text into units, and joins the Han ones into the likeliest words.

use super::lexicon::{Class, Entry, LONGEST_WORD, Letter, Lexicon, Spelling};
use super::tags::Tag;
use crate::value::fold_char;

/// Blank units at each end of a passage, so that every unit has neighbours.
pub const MARGIN: usize = 4;
/// A passage of this many units ends with its sentence, which keeps it in the cache.
const ENOUGH: usize = 1 << 10;
const MOST: usize = 1 << 16;
/// What one more word costs a reading: the logarithm of the dictionary's total count, to base 2.
const WORD_COST: u32 = 26;

/// The letter of every run of digits, and of every run of letters that are not Han.
pub const DIGITS: char = '0';
pub const LATIN: char = 'a';
/// The letter of each dot that keyboards give for the one between the parts of a name.
pub const DOT: char = '·';

/// A Han character, a run of digits or of other letters, or a mark with its repeats.
#[derive(Clone, Copy, Default)]
pub struct Unit {
    /// In bytes. It ends where the next one starts.
    pub start: u32,
    /// Simplified, and not full-width.
    pub letter: char,
    /// The fingerprint and the entry of the word that it is part of.
    pub word: u32,
    pub entry: Entry,
    /// The dictionary's word for this character and the next, whether or not they are read so.
    pub pair: Entry,
    /// How many units of its word come before it, and after it.
    pub before: u8,
    pub after: u8,
    /// Its word's class, then a bit for whether it starts that word, and one for whether it ends it.
    pub part: u8,
    /// How many of its run of Han characters come before it and after it, up to [`MARGIN`].
    pub run_before: u8,
    pub run_after: u8,
    pub surname: u8,
    pub given: u8,
    pub foreign: u8,
    pub is_han: bool,
    pub tag: Tag,
}

impl Unit {
    fn han(start: usize, letter: Letter) -> Self {
        let Letter { simplified, entry, surname, given, foreign } = letter;
        let plain = Self::other(start, simplified, Class::Unknown);
        Self { entry, surname, given, foreign, is_han: true, ..plain }
    }

    fn other(start: usize, letter: char, class: Class) -> Self {
        let entry = Entry::new(class, 0);
        let part = part(entry, 0, 0);
        Self { start: start as u32, letter, word: letter.into(), entry, part, ..Self::default() }
    }
}

/// Replaces `units` with those of the text's first passage, and gives its length in bytes.
pub fn read_passage(lexicon: Lexicon<'_>, text: &str, units: &mut Vec<Unit>) -> usize {
    let blank = |at| [Unit::other(at, '\n', Class::Mark); MARGIN];
    units.clear();
    units.extend(blank(0));
    let mut length = text.len();
    let (mut last, mut ending) = ('\0', 0u32);
    for (at, character) in text.char_indices() {
        if units.len() >= ENOUGH && (matches!(last, '。' | '\n') || units.len() >= MOST) {
            length = at;
            break;
        }
        if let Some(letter) = lexicon.letter(character) {
            units.push(Unit::han(at, letter));
            last = character;
            continue;
        }
        let character = fold_char(character);
        let (letter, class) = kind_of(character);
        if letter != last {
            units.push(Unit::other(at, letter, class));
            (last, ending) = (letter, 0);
        }
        if let (Class::Latin, Some(unit)) = (class, units.last_mut()) {
            // By its last four letters, `userName` and `real_name` are one word.
            ending = ending << 8 | (character as u32 | 0x20) & 0xFF;
            unit.word = ending;
        }
    }
    units.extend(blank(length));
    units.split_mut(|unit| !unit.is_han).for_each(|run| join_words(lexicon, run));
    length
}

#[inline(always)]
fn part(entry: Entry, before: u8, after: u8) -> u8 {
    entry.class() << 2 | u8::from(before == 0) << 1 | u8::from(after == 0)
}

#[inline(always)]
fn kind_of(character: char) -> (char, Class) {
    match character {
        '0'..='9' => (DIGITS, Class::Digits),
        'a'..='z' | 'A'..='Z' => (LATIN, Class::Latin),
        '·' | '•' | '‧' | '・' | '･' => (DOT, Class::Mark),
        // In a URL a space is a `+`.
        '\u{A0}' | '\u{3000}' | '+' => (' ', Class::Mark),
        '\r' => ('\n', Class::Mark),
        '\u{C0}'..='\u{1FFF}' => (LATIN, Class::Latin),
        _ => (character, Class::Mark),
    }
}

/// Finds the cheapest reading from the end backwards, noting each unit's best word in the unit,
/// and then follows that reading from the start.
#[inline(always)]
fn join_words(lexicon: Lexicon<'_>, run: &mut [Unit]) {
    let mut letters = ['\0'; LONGEST_WORD];
    // What the rest costs after a word of each length.
    let mut rest = [0; LONGEST_WORD];
    for (run_after, unit) in run.iter_mut().rev().enumerate() {
        letters = [unit.letter, letters[0], letters[1], letters[2]];
        let cost_of =
            |entry: Entry, after: usize| rest[after] + WORD_COST - u32::from(entry.rank());
        let mut best = (cost_of(unit.entry, 0), 0, unit.entry, unit.word);
        let mut spelling = Spelling::default().then(unit.letter);
        for (after, &letter) in letters.iter().enumerate().skip(1) {
            if after > run_after {
                break;
            }
            spelling = spelling.then(letter);
            let entry = lexicon.word(spelling);
            if after == 1 {
                unit.pair = entry;
            }
            let word = (cost_of(entry, after), after as u8, entry, spelling.fingerprint());
            let is_better = (entry != Entry(0)) & (word.0 <= best.0);
            best = std::hint::select_unpredictable(is_better, word, best);
        }
        (_, unit.after, unit.entry, unit.word) = best;
        unit.run_after = run_after.min(MARGIN) as u8;
        rest = [best.0, rest[0], rest[1], rest[2]];
    }
    let mut last = (0, 0, Entry(0), 0);
    for (run_before, unit) in run.iter_mut().enumerate() {
        let (before, after, entry, word): (u8, u8, _, _) = last;
        let goes_on = (before + 1, after.wrapping_sub(1), entry, word);
        let starts = (0, unit.after, unit.entry, unit.word);
        last = std::hint::select_unpredictable(after > 0, goes_on, starts);
        (unit.before, unit.after, unit.entry, unit.word) = last;
        unit.part = part(unit.entry, unit.before, unit.after);
        unit.run_before = run_before.min(MARGIN) as u8;
    }
}
