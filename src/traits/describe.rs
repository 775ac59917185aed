//! The traits of a value, and of each member of a JSON document.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::content::Content;
use super::form::{self, Form, Reading};
use super::label::Label;
use super::lists;
use crate::find::Classifier;
use crate::json;
use crate::value::{Digits, clean_text};

/// What follows an object's path where the value is one of its members' names.
pub const NAMES: &str = "[key]";
/// Members that are deeper still are not told apart.
pub const DEEPEST_MEMBER: usize = 16;
/// In bytes.
const LONGEST_NAME: usize = 64;
/// Few of a business's own dates are older.
const BORN_BY: i32 = 1995;
/// A number of this many digits can tell people apart, however few of them a sample has.
const IDENTIFYING_DIGITS: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Traits {
    /// What it may be. Only many values together can settle that.
    pub kind: Option<Content>,
    pub form: Form,
    /// As in [`Reading`], or 0.
    pub digits: u8,
}

impl Traits {
    /// Whether it looks like the number of someone or something.
    pub fn is_identifier(self) -> bool {
        match self.form {
            Form::Whole | Form::Digits => self.digits >= IDENTIFYING_DIGITS,
            form => matches!(form, Form::Code | Form::Digest),
        }
    }

    /// Whether it matters how often the same value comes.
    pub fn is_counted(self) -> bool {
        !self.is_identifier() && !matches!(self.form, Form::Time | Form::Prose | Form::Json)
    }
}

/// `pii_traits`, with its buffers.
#[derive(Default)]
pub struct Describer {
    classifier: Classifier,
}

impl Describer {
    /// Shows `visit` the value, and if it is a document each scalar in it with its path. A path
    /// has no steps for arrays, and `*` for a name that is data. Stand-ins for no value are skipped.
    pub fn describe(&mut self, value: &str, mut visit: impl FnMut(Option<&str>, Traits, &str)) {
        if !json::is_document(value.as_bytes()) {
            return self.scalar(value, |traits, value| visit(None, traits, value));
        }
        visit(None, Traits { kind: None, form: Form::Json, digits: 0 }, "");
        // The path of each open member, and of the document.
        let mut paths = vec!["$".to_owned()];
        json::for_each_part(value.as_bytes(), |depth, part| {
            paths.truncate(depth + 1);
            let outer = &paths[depth];
            match part {
                json::Part::Scalar(value) => {
                    self.scalar(value, |traits, value| visit(Some(outer), traits, value));
                }
                json::Part::Name(_) if depth > DEEPEST_MEMBER => paths.push(outer.clone()),
                json::Part::Name(name) => {
                    let step = self.step(name).filter(|_| depth < DEEPEST_MEMBER);
                    if step.is_none() {
                        let names = format!("{outer}{NAMES}");
                        self.scalar(name, |traits, name| visit(Some(&names), traits, name));
                    }
                    paths.push(format!("{outer}{}", step.as_deref().unwrap_or(".*")));
                }
            }
        });
    }

    /// A member's name as a step of a path, unless it looks like data.
    fn step(&mut self, name: &str) -> Option<String> {
        if name.is_empty() || name.len() > LONGEST_NAME {
            return None;
        }
        let Traits { kind, form, .. } = self.traits(name);
        let is_word = match (form, kind) {
            (Form::Label, _) | (Form::Word, None) => true,
            (Form::Word, _) | (Form::Phrase, None) => Label::read(name).is_some(),
            _ => false,
        };
        let is_spelt = !name.contains(|sign: char| sign.is_control() || sign == '\'');
        (is_word && is_spelt).then(|| json::spell_step(name))
    }

    fn scalar(&mut self, value: &str, visit: impl FnOnce(Traits, &str)) {
        let mut digits = Digits::default();
        let value = clean_text(value, &mut digits);
        if !value.is_empty() && listed(value) != Some("none") {
            visit(self.traits(value), value);
        }
    }

    fn traits(&mut self, value: &str) -> Traits {
        let Reading { mut form, digits, year } = form::read(value);
        let kind = match form {
            Form::Place => None,
            _ if year.is_some_and(|year| year <= BORN_BY) => Some(Content::Birthday),
            _ if is_position(value, form) => Some(Content::Coordinate),
            Form::Phrase if is_latin_name(value) => Some(Content::Name),
            _ => listed(value)
                .filter(|section| *section != "name")
                .or_else(|| self.classifier.kind(value).map(|kind| kind.name()))
                .and_then(Content::named),
        };
        let named = (form == Form::Word && kind.is_none()).then(|| Label::read(value)).flatten();
        let kind = match named {
            Some(Label::Personal(content)) => {
                form = Form::Label;
                Some(content)
            }
            None if form == Form::Word && is_login(value) => {
                form = Form::Phrase;
                kind
            }
            _ => kind,
        };
        Traits { kind, form, digits: digits.try_into().unwrap_or(u8::MAX) }
    }
}

/// The section of `values.txt` that has the value.
fn listed(value: &str) -> Option<&'static str> {
    static SECTIONS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        lists::terms(include_str!("values.txt")).map(|(section, term)| (term, section)).collect()
    });
    let is_short = value.len() <= LONGEST_NAME;
    is_short.then(|| SECTIONS.get(&*value.to_lowercase().replace(' ', "")).copied())?
}

fn is_latin_name(value: &str) -> bool {
    let words = || value.split([' ', ',']).filter(|word| !word.is_empty());
    let is_spelt = value.chars().all(|it| it.is_alphabetic() || " ,.-'".contains(it));
    is_spelt && words().count() <= 3 && words().any(|word| listed(word) == Some("name"))
}

/// Such as `john.smith` or `zhangwei`. Too many towns and words look so for it to be a kind.
fn is_login(value: &str) -> bool {
    let is_name = |word: &str| listed(word) == Some("name");
    let is_given = |rest: &str| {
        let is_whole =
            |at| rest.split_at_checked(at).is_some_and(|(a, b)| is_pinyin(a) && is_pinyin(b));
        is_pinyin(rest) || (1..rest.len()).any(is_whole)
    };
    let login = value.trim_end_matches(|it: char| it.is_ascii_digit()).to_ascii_lowercase();
    let words = Vec::from_iter(login.split(['.', '_', '-', ' ']));
    let is_run_together =
        |at| login.split_at_checked(at).is_some_and(|(a, b)| is_given(b) && is_name(a));
    (words.len() == 2 && words.into_iter().any(is_name)) || (2..=5).any(is_run_together)
}

fn is_pinyin(syllable: &str) -> bool {
    const FINALS: &str = "a ai an ang ao e ei en eng i ia ian iang iao ie in ing iong iu o ong ou u \
        ua uai uan uang ue ui un uo";
    let initial = ["zh", "ch", "sh"].iter().find_map(|it| syllable.strip_prefix(it));
    let rest = initial.or_else(|| syllable.strip_prefix(|it| "bpmfdtnlgkhjqxrzcsyw".contains(it)));
    rest.is_some_and(|rest| FINALS.split(' ').any(|it| it == rest))
}

/// Degrees to within some metres: a pair anywhere, or one that could be in China.
fn is_position(value: &str, form: Form) -> bool {
    let degrees = |text: &str| {
        // A DECIMAL that was rounded still shows its zeros.
        let fraction = text.split_once('.').map_or("", |(_, it)| it.trim_end_matches('0'));
        let is_fine = fraction.len() >= 4;
        text.parse::<f64>().ok().filter(|degrees| is_fine && degrees.abs() <= 180.0)
    };
    if form == Form::Fraction {
        return degrees(value).is_some_and(|it| matches!(it, 18.0..54.0 | 73.0..136.0));
    }
    let inside = value.trim_start_matches("POINT").trim_matches([' ', '(', ')']);
    inside.split_once([',', ' ']).is_some_and(|(one, other)| {
        let other = other.trim_start().split([';', '|']).next().unwrap_or_default();
        degrees(one).and(degrees(other)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(value: &str) -> Vec<String> {
        let mut rows = Vec::new();
        Describer::default().describe(value, |member, traits, _| {
            let kind = traits.kind.map_or("-", Content::name);
            rows.push(format!("{} {kind} {}", member.unwrap_or("-"), traits.form.name()));
        });
        rows
    }

    #[test]
    fn values_show_more_than_their_finders_kinds() {
        for (value, expected) in [
            ("121.473701", "- coordinate fraction"),
            ("31.230000", "- - fraction"),
            ("-73.985130,40.758896", "- coordinate code"),
            ("15/07/1983", "- birthday year_last"),
            ("1970-01-01", "- - day"),
            ("回族", "- ethnicity word"),
            ("WeChat", "- account label"),
            ("SMITH, Priya", "- name phrase"),
            ("Pearl White", "- - phrase"),
            ("li", "- - word"),
            ("live", "- - word"),
            ("zhangxiaoming2", "- - phrase"),
            ("j.smith", "- - phrase"),
        ] {
            assert_eq!(described(value), [expected]);
        }
        assert!([" N/A ", "0000-00-00 00:00:00"].iter().all(|it| described(it).is_empty()));
    }

    #[test]
    fn members_have_paths_and_a_name_that_is_data_is_in_none() {
        assert_eq!(
            described(r#"[{"a.b":[1,{"c":null,"d":"x"}],"13428282152":{"e":2},"f":{}},3]"#),
            [
                "- - json",
                "$['a.b'] - whole",
                "$['a.b'].d - word",
                "$[key] phone whole",
                "$.*.e - whole",
                "$ - whole",
            ]
        );
    }

    #[test]
    fn capitalised_words_name_a_member_only_if_they_are_a_label() {
        let rows = described(r#"{"Zip Code":1,"Ngozi Okafor":2}"#);
        assert_eq!(rows[1..], ["$['Zip Code'] - whole", "$[key] - phrase", "$.* - whole"]);
    }

    #[test]
    fn a_path_stops_growing() {
        let deep = format!("{}1{}", r#"{"a":"#.repeat(900), "}".repeat(900));
        let path = format!("${}.* - whole", ".a".repeat(DEEPEST_MEMBER));
        assert_eq!(described(&deep).last(), Some(&path));
    }
}
