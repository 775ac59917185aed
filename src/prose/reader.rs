//! Runs the finders of names and addresses over a text, a passage at a time.

use std::ops::Range;
use std::sync::LazyLock;

use super::addresses;
use super::doors::Passage;
use super::lexicon::Lexicon;
use super::names::{Names, Weights, tagged};
use super::units::{Unit, read_passage};
use crate::shape::address::is_address;

/// No name or address is longer, in bytes.
const LONGEST_WHOLE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Name,
    Address,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// In bytes. An address starts with its divisions, if it has any.
    pub span: Range<usize>,
    pub subject: Subject,
}

/// Keeps its room between texts, so that it allocates only for a longer one.
#[derive(Clone, Default)]
pub struct Reader {
    units: Vec<Unit>,
    names: Names,
    addresses: Vec<Range<usize>>,
    mentions: Vec<Mention>,
}

impl Reader {
    /// The mentions are in order, and none overlaps another.
    pub fn read(&mut self, text: &str) -> &[Mention] {
        self.mentions.clear();
        let mut at = if may_have_han(text) { 0 } else { text.len() };
        while at < text.len() {
            at += self.read_first_passage(&text[at..], at);
        }
        &self.mentions
    }

    /// What the value is, if all of it is one name, or most of it an address.
    pub fn whole(&mut self, value: &str) -> Option<Subject> {
        let value = Some(value.trim()).filter(|value| value.len() <= LONGEST_WHOLE)?;
        if is_address(value) {
            return Some(Subject::Address);
        }
        let [Mention { span, subject }] = self.read(value) else { return None };
        let least = if *subject == Subject::Name { value.len() } else { value.len() * 3 / 4 };
        (span.len() >= least).then_some(*subject)
    }

    fn read_first_passage(&mut self, text: &str, offset: usize) -> usize {
        let (lexicon, weights) = *MODEL;
        let length = read_passage(lexicon, text, &mut self.units);
        self.names.tag(weights, &mut self.units);
        let units = &self.units[..];
        addresses::find(Passage { text, units }, &mut self.addresses);

        let mut add = |found: Range<usize>, subject| {
            let [start, end] = [found.start, found.end].map(|at| offset + units[at].start as usize);
            match self.mentions.last_mut() {
                // Many streets are named after someone.
                Some(last) if start < last.span.end => {
                    (last.span.end, last.subject) = (last.span.end.max(end), Subject::Address);
                }
                _ => self.mentions.push(Mention { span: start..end, subject }),
            }
        };
        let mut addresses = self.addresses.drain(..).peekable();
        for name in tagged(units) {
            while let Some(address) = addresses.next_if(|address| address.start <= name.start) {
                add(address, Subject::Address);
            }
            add(name, Subject::Name);
        }
        addresses.for_each(|address| add(address, Subject::Address));
        length
    }
}

/// Whether any character is U+3000 or later.
fn may_have_han(text: &str) -> bool {
    text.as_bytes()
        .chunks(64)
        .any(|bytes| bytes.iter().fold(0, |most, &byte| byte.max(most)) >= 0xE3)
}

/// Keeps each bucket and row within one cache line.
#[repr(align(64))]
struct Aligned<T: ?Sized>(T);

/// The tables are used where they lie, so the system reads them only when text first needs them.
static MODEL: LazyLock<(Lexicon<'static>, &'static Weights)> = LazyLock::new(|| {
    fn table<T: bytemuck::Pod, const N: usize>(bytes: &mut &'static [u8]) -> &'static [T; N] {
        let table = bytes.split_off(..size_of::<[T; N]>()).map(bytemuck::cast_slice);
        table.and_then(<[T]>::first_chunk).expect("the model holds three tables")
    }
    static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("model.bin"));
    let bytes = &mut &FILE.0;
    (Lexicon { letters: table(bytes), words: table(bytes) }, table(bytes))
});
