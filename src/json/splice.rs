//! Takes the values that rules apply to out of documents, and puts the results in their places.

use std::ops::Range;

use super::selectors::Treatment;
use super::strings::{write_meaning, write_quoted, write_range};
use super::token::{Kind, Token};
use crate::Result;
use crate::engine::Type;
use crate::records::Masker;

/// A value to replace.
#[derive(Clone, Copy)]
pub struct Hit {
    token: Token,
    chain: u32,
    /// Its place in the chain's input, once it is gathered.
    row: u32,
}

impl Hit {
    /// `None` if the value stays as it is.
    #[inline(always)]
    pub fn new(token: Token, treatment: Treatment) -> Option<Self> {
        let Treatment::Chain(chain) = treatment else { return None };
        (token.kind != Kind::Null).then_some(Self { token, chain, row: 0 })
    }
}

/// A masker whose chains each have an input and an output of the same number.
pub struct Splicer {
    pub masker: Masker,
    /// For each chain, whether it keeps its input's type, and so leaves a number a number.
    pub keeps_type: Vec<bool>,
    pub hits: Vec<Hit>,
}

impl Splicer {
    #[inline]
    pub fn clear(&mut self) {
        self.masker.clear();
        self.hits.clear();
    }

    /// Hands the masker the hits from `first` on, which are in this text.
    #[inline]
    pub fn gather(&mut self, text: &[u8], first: usize) {
        for hit in &mut self.hits[first..] {
            hit.row = self.masker.push(
                hit.chain as usize,
                #[inline(always)]
                |out| {
                    write_meaning(text, hit.token, out);
                    true
                },
            ) as u32;
        }
    }

    /// Appends the text from `copied` on, as far as the last of some hits that it changes. Gives
    /// how far that is.
    #[inline(always)]
    pub fn splice(&self, text: &[u8], mut copied: usize, hits: &[Hit], out: &mut Vec<u8>) -> usize {
        for &Hit { token, chain, row } in hits {
            let (results, row) = (self.masker.results(chain as usize), row as usize);
            let (span, is_text) = (results.span(row), results.kind != Type::Boolean);
            // Written again, a plain string would come out the same.
            if token.kind != Kind::String
                && let Some(span) = span.clone().filter(|_| is_text)
                && results.bytes()[span] == *self.masker.input(chain as usize).values().get(row)
            {
                continue;
            }
            let quotes = u32::from(token.kind != Kind::Bare);
            write_range(text, copied..(token.start - quotes) as usize, out);
            copied = (token.end + quotes) as usize;
            let stays_number = |span: &Range<usize>| {
                token.kind == Kind::Bare
                    && self.keeps_type[chain as usize]
                    && serde_json::from_slice::<serde_json::Number>(&results.bytes()[span.clone()])
                        .is_ok()
            };
            match span {
                Some(span) if is_text && !stays_number(&span) => {
                    write_quoted(results.bytes(), span.start, span.end, out)
                }
                Some(span) => write_range(results.bytes(), span, out),
                None => out.extend_from_slice(b"null"),
            }
        }
        copied
    }

    /// Masks the hits, which are all in this text, and forgets them. Otherwise like [`Self::splice`].
    pub fn flush(&mut self, text: &[u8], copied: usize, out: &mut Vec<u8>) -> Result<usize> {
        self.gather(text, 0);
        self.masker.evaluate()?;
        let copied = self.splice(text, copied, &self.hits, out);
        self.clear();
        Ok(copied)
    }
}
