//! Copies a text with some stretches replaced, and keeps a JSON document valid.

use std::ops::Range;

use memchr::memchr2;
use serde::de::IgnoredAny;

pub struct Splice<'a> {
    text: &'a [u8],
    out: &'a mut Vec<u8>,
    copied: usize,
    /// The places that get a quote, ascending.
    quotes: &'a [usize],
}

impl<'a> Splice<'a> {
    pub fn new(text: &'a [u8], quotes: &'a [usize], out: &'a mut Vec<u8>) -> Self {
        Self { text, out, copied: 0, quotes }
    }

    /// Does nothing if the stretch starts before the end of the last one.
    #[inline]
    pub fn replace(&mut self, stretch: Range<usize>, with: &[u8]) {
        if stretch.start >= self.copied {
            self.copy_to(stretch.start);
            self.out.extend_from_slice(with);
            self.copied = stretch.end;
        }
    }

    pub fn finish(mut self) {
        self.copy_to(self.text.len());
    }

    #[inline]
    fn copy_to(&mut self, end: usize) {
        while let [quote, later @ ..] = self.quotes
            && *quote <= end
        {
            self.out.extend_from_slice(&self.text[self.copied.min(*quote)..*quote]);
            self.out.push(b'"');
            (self.copied, self.quotes) = (self.copied.max(*quote), later);
        }
        self.out.extend_from_slice(&self.text[self.copied..end]);
    }
}

/// If the text is a JSON object or array, where its numbers with a find in them start and end. Once
/// masked they can only be strings. `finds` gives a place in each, ascending.
#[inline(always)]
pub fn quotes_needed(text: &[u8], finds: impl ExactSizeIterator<Item = usize>) -> Vec<usize> {
    match text.trim_ascii_start() {
        [b'{' | b'[', ..] if finds.len() > 0 => numbers_outside_strings(text, finds),
        _ => Vec::new(),
    }
}

fn numbers_outside_strings(text: &[u8], finds: impl Iterator<Item = usize>) -> Vec<usize> {
    let is_in_number = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
    let (mut edges, mut read, mut is_in_string) = (Vec::new(), 0, false);
    for at in finds {
        if edges.last().is_some_and(|&end| at < end) {
            continue;
        }
        while let Some(gap) = text.get(read..at).and_then(|text| memchr2(b'"', b'\\', text)) {
            let is_quote = text[read + gap] == b'"';
            is_in_string ^= is_quote;
            read += gap + if is_quote { 1 } else { 2 };
        }
        read = read.max(at);
        if !is_in_string {
            let start = at - text[..at].iter().rev().take_while(is_in_number).count();
            edges.extend([start, at + text[at..].iter().take_while(is_in_number).count()]);
        }
    }
    if !edges.is_empty() && serde_json::from_slice::<IgnoredAny>(text).is_err() {
        edges.clear();
    }
    edges
}
