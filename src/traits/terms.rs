//! Takes a label apart into the terms of `labels.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::content::Content;
use super::lists;

/// In characters. No term is longer.
const LONGEST: usize = 20;
/// How many words of a label may be one term, as `date_of_birth` might.
const MOST_WORDS: usize = 3;

/// The sections of the list, which says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Content(Content),
    Person,
    Thing,
    Record,
    Id,
    Title,
    Reference,
    Version,
    Category,
    Measure,
    Time,
    Question,
    Sum,
    Filler,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub text: &'static str,
    pub role: Role,
    is_found_inside: bool,
}

const UNKNOWN: Term = Term { text: "", role: Role::Unknown, is_found_inside: false };

fn listed() -> impl Iterator<Item = Term> {
    lists::terms(include_str!("labels.txt")).map(|(section, term)| Term {
        text: term.trim_start_matches('~'),
        is_found_inside: term.starts_with('~') || !term.is_ascii(),
        role: match section {
            "person" => Role::Person,
            "thing" => Role::Thing,
            "record" => Role::Record,
            "id" => Role::Id,
            "title" => Role::Title,
            "reference" => Role::Reference,
            "version" => Role::Version,
            "category" => Role::Category,
            "measure" => Role::Measure,
            "time" => Role::Time,
            "question" => Role::Question,
            "sum" => Role::Sum,
            "filler" => Role::Filler,
            _ => Content::named(section).map_or(Role::Unknown, Role::Content),
        },
    })
}

fn exactly(text: &str) -> Option<Term> {
    static TERMS: LazyLock<FxHashMap<&str, Term>> =
        LazyLock::new(|| listed().map(|term| (term.text, term)).collect());
    TERMS.get(text).copied()
}

/// A term, or its plural.
fn known(word: &str) -> Option<Term> {
    let without = |ending| exactly(word.strip_suffix(ending).filter(|stem| stem.len() > 1)?);
    let with_y = || exactly(&format!("{}y", word.strip_suffix("ies")?));
    exactly(word).or_else(|| without("s")).or_else(|| without("es")).or_else(with_y)
}

/// The terms of a label in order, without fillers. What is not in the list is [`Role::Unknown`].
pub fn terms(label: &str) -> Vec<Term> {
    let words = words(label);
    let (mut rest, mut terms) = (&words[..], Vec::new());
    while let Some(word) = rest.first() {
        let joined = |count| Some((count, known(&rest.get(..count)?.concat())?));
        let (count, whole) = (1..=MOST_WORDS).rev().find_map(joined).unzip();
        let parts = whole.map(|term| vec![term]).or_else(|| run_together(word));
        terms.extend(parts.unwrap_or_else(|| found_inside(word)));
        rest = &rest[count.unwrap_or(1)..];
    }
    terms.retain(|term| term.role != Role::Filler);
    terms
}

/// Runs of letters in lower case. `realName` has two, and so has `登录IP`.
fn words(label: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in label.chars().map(crate::value::fold_char) {
        let starts = !last.is_alphabetic()
            || last.is_ascii() != letter.is_ascii()
            || (last.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if !starts => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        last = letter;
    }
    words
}

/// The fewest terms that make up all of a word such as `acctname` or `khbh`.
fn run_together(word: &str) -> Option<Vec<Term>> {
    if !word.is_ascii() || word.len() > 2 * LONGEST {
        return None;
    }
    let mut up_to: Vec<Option<Vec<Term>>> = vec![Some(Vec::new())];
    for end in 1..=word.len() {
        // Nearly any word could be made of single letters.
        let ways = (0..end.saturating_sub(1)).filter_map(|start| {
            Some([&up_to[start].as_ref()?[..], &[known(&word[start..end])?]].concat())
        });
        up_to.push(ways.min_by_key(Vec::len));
    }
    up_to.pop()?
}

fn found_inside(word: &str) -> Vec<Term> {
    let (mut rest, mut terms) = (word, Vec::<Term>::new());
    while let Some(first) = rest.chars().next() {
        let ends = rest.char_indices().take(LONGEST).map(|(at, letter)| at + letter.len_utf8());
        let longest = ends.filter_map(|end| exactly(&rest[..end])).filter(|it| it.is_found_inside);
        let term = longest.last().unwrap_or(UNKNOWN);
        if term.role != Role::Unknown || terms.last().is_none_or(|it| it.role != Role::Unknown) {
            terms.push(term);
        }
        rest = &rest[term.text.len().max(first.len_utf8())..];
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_has_each_term_once_under_a_known_heading() {
        let mut seen = std::collections::HashSet::new();
        let twice = Vec::from_iter(listed().map(|term| term.text).filter(|it| !seen.insert(*it)));
        assert_eq!(twice, [""; 0]);
        for ((section, _), term) in lists::terms(include_str!("labels.txt")).zip(listed()) {
            assert_eq!(term.role == Role::Unknown, section == "unknown", "{section}");
            assert!(term.text.chars().count() <= LONGEST && term.text == term.text.to_lowercase());
        }
    }
}
