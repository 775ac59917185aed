//! Every name and scalar of a document, in order.

use super::scanner::{Scanner, Visitor};
use super::strings::write_meaning;
use super::token::{Kind, Token};

pub enum Part<'a> {
    Name(&'a str),
    /// Any but `null`.
    Scalar(&'a str),
}

/// Whether the text is a well-formed object or array.
pub fn is_document(text: &[u8]) -> bool {
    let mut scanner = Scanner::new(text);
    matches!(scanner.peek(), Some(b'{' | b'['))
        && scanner.walk(0, &mut ()).and_then(|()| scanner.finish()).is_some()
}

/// Shows `visit` each part unescaped, with the number of members that it is inside.
pub fn for_each_part(document: &[u8], visit: impl FnMut(usize, Part<'_>)) {
    let mut parts = Parts { document, visit, outer: Vec::new(), depth: 0, meaning: Vec::new() };
    Scanner::new(document).walk(0, &mut parts);
}

/// A name with no `'` in it, as a step of a path.
pub fn spell_step(name: &str) -> String {
    match name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter)) {
        true => format!(".{name}"),
        false => format!("['{name}']"),
    }
}

struct Parts<'a, F> {
    document: &'a [u8],
    visit: F,
    /// The depth of each open container.
    outer: Vec<usize>,
    depth: usize,
    meaning: Vec<u8>,
}

impl<F: FnMut(usize, Part<'_>)> Parts<'_, F> {
    fn show(&mut self, token: Token, part: impl FnOnce(&str) -> Part<'_>) {
        self.meaning.clear();
        write_meaning(self.document, token, &mut self.meaning);
        (self.visit)(self.depth, part(&String::from_utf8_lossy(&self.meaning)));
    }
}

impl<F: FnMut(usize, Part<'_>)> Visitor for Parts<'_, F> {
    fn open(&mut self, _at: usize) {
        self.outer.push(self.depth);
    }

    fn member(&mut self, name: Token) {
        self.show(name, |name| Part::Name(name));
        self.depth += 1;
    }

    fn scalar(&mut self, value: Token) {
        if value.kind != Kind::Null {
            self.show(value, |value| Part::Scalar(value));
        }
    }

    fn end(&mut self, _at: usize) {
        self.depth = self.outer.last().copied().unwrap_or_default();
    }

    fn close(&mut self) {
        self.outer.pop();
    }
}
