//! Takes the whole of a name beside a strong cue, where the model took part of it or none.

use std::ops::Range;

use super::lexicon::{Class, Entry};
use super::tags::Tag;
use super::units::{DOT, MARGIN, Unit};

/// In units. No more are read on either side of a cue, so the time is linear.
const REACH: usize = 16;

/// What a character that the model left needs to count as part of a name.
#[derive(Clone, Copy)]
struct Bar {
    /// The least, towards given or foreign names, of one that stands alone.
    leaning: u8,
    /// The highest, of a word that it is in.
    rank: u8,
}

const STRICT: Bar = Bar { leaning: 4, rank: 7 };
/// For the rest of a foreign name, and for what fills a form's field.
const LENIENT: Bar = Bar { leaning: 2, rank: 10 };

pub fn tag(units: &mut [Unit]) {
    for at in MARGIN..units.len() - MARGIN {
        let last = units[at - 1].letter;
        let name = match units[at].letter {
            '名' if matches!(last, '姓' | '户') => after_role(units, at + 1, true),
            '人' if "件货系款请保卡办益责".contains(last) => {
                after_role(units, at + 1, true)
            }
            '户' if last == '客' => after_role(units, at + 1, false),
            '生' | '士' if matches!(last, '先' | '女') => before_title(units, at - 1),
            DOT => around_dot(units, at),
            _ => continue,
        };
        let Some(name) = name.map(|name| &mut units[name]) else { continue };
        if let [first, middle @ .., last] = name
            && (first.is_han && (first.tag == Tag::Outside || first.tag.starts_name()))
            && (last.is_han && Tag::CLOSED.contains(&last.tag))
        {
            (first.tag, last.tag) = (Tag::First, Tag::Last);
            middle.iter_mut().for_each(|unit| unit.tag = Tag::Middle);
        }
    }
}

/// What stands between a role and the next sign or verb.
fn after_role(units: &[Unit], end: usize, is_field: bool) -> Option<Range<usize>> {
    let joins = |unit: &&Unit| " \t:=\"'【】是为".contains(unit.letter);
    let start = end + units[end..].iter().take(MARGIN).take_while(joins).count();
    let is_filled = is_field && start > end;
    let length = length_of_name(units[start..].iter(), is_filled && !units[start - 1].is_han);
    let next = &units[start + length];
    let is_verb = next.entry.is(Class::Verb) && next.before == 0 && next.after > 0;
    if length > 1 && (!next.is_han || is_verb) {
        return Some(start..start + length);
    }
    let length = units[start..].iter().take(MARGIN).take_while(|unit| unit.is_han).count();
    is_name_and_word(&units[start..start + length], is_filled).then_some(start..start + length)
}

/// As in `姓名：甘露` and `客户夏天，`. Outside a field the signs must be stronger.
fn is_name_and_word(value: &[Unit], is_filled: bool) -> bool {
    let ([first, last] | [first, _, last]) = value else { return false };
    let is_free = matches!(first.tag, Tag::Outside | Tag::Surname) && !last.entry.is(Class::Title);
    let is_predicate = [Class::Verb, Class::Adjective, Class::Adverb].map(|it| first.entry.is(it));
    is_free
        && match is_filled {
            true => {
                let ends_in_word = value.len() == 3 && value[1].pair != Entry(0);
                first.surname >= 3 && (last.given >= 3 || ends_in_word)
            }
            false => first.surname >= 5 && last.given >= 4 && !is_predicate.contains(&true),
        }
}

fn before_title(units: &[Unit], title: usize) -> Option<Range<usize>> {
    let length = length_of_name(units[..title].iter().rev(), false);
    let is_lead = |unit: &Unit| {
        unit.tag == Tag::Outside && (unit.before > 0 || "和与同为向对于致".contains(unit.letter))
    };
    let start = (title - length..title).find(|&at| !is_lead(&units[at]))?;
    // `王先生` is a surname alone, whatever stands before it.
    let last = &units[title - 1];
    (units[title].entry.is(Class::Title) && (last.tag != Tag::Outside || last.surname < 5))
        .then_some(start..title)
}

/// Both sides of a dot in or beside a foreign name.
fn around_dot(units: &[Unit], dot: usize) -> Option<Range<usize>> {
    let [left, right] = [&units[dot - 1], &units[dot + 1]];
    (matches!(left.tag, Tag::Middle | Tag::Last) || right.tag == Tag::First).then_some(())?;
    let before = units[..dot].iter().rev().take(REACH).take_while(|unit| may_be_part(unit, STRICT));
    let after = units[dot + 1..].iter().take(REACH).take_while(|unit| may_be_part(unit, STRICT));
    Some(dot - before.count()..dot + 1 + after.count())
}

/// How many of the units beside a cue may be one name.
fn length_of_name<'a>(units: impl Iterator<Item = &'a Unit> + Clone, is_filled: bool) -> usize {
    let run = |bar| units.clone().take(REACH).take_while(move |unit| may_be_part(unit, bar));
    let mut starts = run(LENIENT).filter(|unit| unit.tag.starts_name());
    let is_lenient = match (starts.next(), starts.next()) {
        (None, _) => is_filled,
        (Some(first), None) => first.tag == Tag::First && !first.pair.is(Class::Surname),
        _ => return 0,
    };
    run(if is_lenient { LENIENT } else { STRICT }).count()
}

fn may_be_part(unit: &Unit, bar: Bar) -> bool {
    let is = |classes: &[Class]| classes.iter().any(|&class| unit.entry.is(class));
    let (leaning, rank) = (unit.given.max(unit.foreign), unit.entry.rank());
    if unit.tag != Tag::Outside || unit.letter == DOT {
        true
    } else if !unit.is_han || is(&[Class::Role, Class::Title]) {
        false
    } else if is(&[Class::Person, Class::Foreigner, Class::Perhaps, Class::Surname]) {
        true
    } else if unit.before + unit.after > 0 {
        leaning >= STRICT.leaning && rank <= bar.rank && !is(&[Class::Verb])
    } else {
        // The commonest characters, and verbs and particles, need more. Rare ones need none.
        let is_grammar = (Class::Verb as u8..=Class::Particle as u8).contains(&unit.entry.class());
        leaning >= bar.leaning + u8::from(rank >= 15) + u8::from(is_grammar)
            || (rank <= bar.rank + 2 && !is_grammar)
    }
}
