//! Reads values out of TOML, and notes each one of the wrong kind. `serde` would stop at the first.

use std::cell::RefCell;
use std::fmt::Display;

use hivemask::functions::not_found;
use toml::de::{DeTable, DeValue};

use super::faults::{At, Faults};

pub struct Document<'a> {
    root: DeTable<'a>,
    line_ends: Vec<usize>,
    pub faults: RefCell<Faults>,
}

/// A key and its value.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    document: &'a Document<'a>,
    pub key: &'a str,
    pub line: usize,
    value: &'a DeValue<'a>,
}

/// The settings of one TOML table, in the file's order.
#[derive(Default)]
pub struct Section<'a>(pub Vec<Setting<'a>>);

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Faults> {
        let (root, mut errors) = DeTable::parse_recoverable(text);
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let document = Self { root: root.into_inner(), line_ends, faults: RefCell::default() };
        if errors.is_empty() {
            return Ok(document);
        }
        let line = |error: &toml::de::Error| document.line(error.span().map_or(0, |it| it.start));
        // The first on a line explains the others.
        errors.sort_by_key(line);
        errors.dedup_by_key(|error| line(error));
        let mut faults = Faults::default();
        let lines = Vec::from_iter(text.split('\n'));
        for error in &errors {
            let hint = hint(error.message(), lines[line(error) - 1]);
            faults.add(line(error), format!("this is not TOML: {}{hint}", error.message()));
        }
        Err(faults)
    }

    pub fn root(&'a self) -> Section<'a> {
        self.section(&self.root)
    }

    fn section(&'a self, table: &'a DeTable<'a>) -> Section<'a> {
        let mut settings = Vec::from_iter(table);
        settings.sort_by_key(|(key, _)| key.span().start);
        Section(Vec::from_iter(settings.into_iter().map(|(key, value)| Setting {
            document: self,
            key: key.get_ref(),
            line: self.line(key.span().start),
            value: value.get_ref(),
        })))
    }

    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }
}

/// The causes that the parser's message leaves in the dark.
fn hint(message: &str, line: &str) -> String {
    let looks_ascii =
        |it: &char| !it.is_ascii() && it.is_whitespace() || "“”‘’＝［］＃".contains(*it);
    match line.chars().find(looks_ascii) {
        Some(sign) => {
            format!("; the line has {sign:?}, which TOML does not take for its ASCII twin")
        }
        None if message.contains("unquoted key") => {
            "; put a name with any other character in \"quotes\"".into()
        }
        None => String::new(),
    }
}

impl<'a> Section<'a> {
    /// The settings with these keys. Any other is a fault.
    pub fn only<const N: usize>(&self, keys: [&str; N]) -> [Option<Setting<'a>>; N] {
        for setting in self.0.iter().filter(|setting| !keys.contains(&setting.key)) {
            setting.fault(not_found("setting here named", setting.key, keys));
        }
        keys.map(|key| self.0.iter().copied().find(|setting| setting.key == key))
    }
}

impl<'a> Setting<'a> {
    pub fn fault(self, problem: impl Display) {
        self.document.faults.borrow_mut().add(self.line, problem);
    }

    /// Notes the error, if there is one.
    pub fn take<T>(self, tried: Result<T, impl Display>) -> Option<At<T>> {
        let value = self.document.faults.borrow_mut().take(self.line, tried)?;
        Some(At { line: self.line, value })
    }

    fn must_be<T>(self, kind: &str, value: Option<T>) -> Option<T> {
        Some(self.take(value.ok_or_else(|| format!("{:?} must be {kind}", self.key)))?.value)
    }

    pub fn is_section(self) -> bool {
        self.value.is_table()
    }

    pub fn section(self) -> Section<'a> {
        let table = self.must_be("a TOML table", self.value.as_table());
        table.map(|table| self.document.section(table)).unwrap_or_default()
    }

    pub fn text(self) -> Option<&'a str> {
        self.must_be("text in quotes", self.value.as_str())
    }

    pub fn texts(self) -> Vec<&'a str> {
        let list = self.value.as_array();
        let texts = list.and_then(|list| list.iter().map(|item| item.get_ref().as_str()).collect());
        self.must_be("a list, such as [\"id\"]", texts).unwrap_or_default()
    }

    pub fn is_true(self) -> bool {
        self.must_be("true or false, with no quotes", self.value.as_bool()) == Some(true)
    }

    pub fn number(self) -> Option<f64> {
        let whole = self.value.as_integer().filter(|it| it.radix() == 10).map(|it| it.as_str());
        let digits = whole.or(self.value.as_float().map(|it| it.as_str()));
        self.must_be("a number, with no quotes", digits.and_then(|digits| digits.parse().ok()))
    }

    /// The meaning of one of a few words.
    pub fn word<T: Copy>(self, words: &[(&str, T)]) -> Option<T> {
        let written = self.value.as_str().unwrap_or_default().trim();
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(written));
        let all = Vec::from_iter(words.iter().map(|(word, _)| format!("{word:?}")));
        self.must_be(&all.join(" or "), found.map(|(_, meaning)| *meaning))
    }
}
