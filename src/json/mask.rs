//! JSON as a codec of the record masker: it replaces chosen values and keeps every other byte.
//!
//! The values of many small documents are evaluated together, so that hashes still run in SIMD
//! lanes, and those of a large one a part at a time, so that the scratch space stays small.

use std::collections::HashMap;

use super::prune::prune;
use super::selectors::{Selectors, Treatment};
use super::splice::{Hit, Splicer};
use super::token::Token;
use super::walk::{Listener, Walker};
use super::watch::Watch;
use crate::Result;
use crate::engine::{Bound, Column, Kernel, Output, Site, Type, Values};
use crate::records::Masker;
use crate::rules::tree::{Constants, Link, Rule};
use crate::value::{Digits, clean};

/// A longer document is masked by itself.
const SMALL_BYTES: usize = 128 << 10;
/// Values are evaluated when there are this many.
const ENOUGH_HITS: usize = 8192;
/// A result that outgrows its document by more is measured before it is written.
const UNMEASURED_GROWTH: usize = 16 << 20;

/// Binds any link. The watch follows its losses, and the rules of a `mask_json`.
pub fn bind(link: &Link, types: &[Type], site: &Site<'_>, watch: &mut Watch) -> Result<Bound> {
    let losses = watch.losses.clone();
    let bound = match &link.constants {
        Constants::Rules(rules) => {
            Bound::scalar(Box::new(DocumentCodec::new(rules, site, watch)?), 1)
        }
        Constants::Values(_) => link.bind(types, site)?,
    };
    watch.losses.clone_from(&losses);
    Ok(bound.counting(losses))
}

pub struct DocumentCodec {
    walker: Walker,
    splicer: Splicer,
    /// For each small document that is waiting, where its hits end. `None` if it cannot be read.
    hit_ends: Vec<Option<usize>>,
}

impl DocumentCodec {
    /// A rule may call `mask_json` again. The rule reader's limit on brackets bounds how deep.
    pub fn new(rules: &[Rule], site: &Site<'_>, watch: &mut Watch) -> Result<Self> {
        // Rules with the same chain share it, which reads its key once and fills its SIMD lanes.
        let (mut masker, mut numbers) = (Masker::default(), HashMap::new());
        let mut keeps_type = Vec::new();
        let selectors = Selectors::new(rules, |rule| {
            let chain = rule.action.to_string();
            if !numbers.contains_key(&chain) {
                let sharers = rules.iter().filter(|other| other.action == rule.action);
                watch.turn_to(&Vec::from_iter(sharers.map(|it| &*it.selector)).join(", "));
                let mut bind = |link: &Link, types: &[Type]| bind(link, types, site, watch);
                let added = masker.add_chain(rule.links(), &mut bind);
                numbers.insert(chain.clone(), added.map_err(|error| rule.explain(error))?);
                keeps_type.push(rule.links().iter().all(|link| link.function.keeps_type()));
            }
            Ok(numbers[&chain])
        })?;
        watch.add(rules, selectors.matched.clone());
        let splicer = Splicer { masker, keeps_type, hits: Vec::new() };
        Ok(Self { walker: Walker::new(selectors), splicer, hit_ends: Vec::new() })
    }

    /// Masks the small documents from `first` on, until they have enough values. Gives how many.
    #[inline]
    fn mask_small(
        &mut self,
        values: Values<'_>,
        first: usize,
        column: &mut Column,
    ) -> Result<usize> {
        self.splicer.clear();
        self.hit_ends.clear();
        let texts = (first..values.len()).map(|row| values.get(row));
        for text in texts.clone() {
            let known = self.splicer.hits.len();
            if text.len() > SMALL_BYTES || known >= ENOUGH_HITS {
                break;
            }
            let is_read = self.walker.walk(text, &mut self.splicer.hits).is_some();
            if is_read {
                self.splicer.gather(text, known);
            } else {
                self.splicer.hits.truncate(known);
            }
            self.hit_ends.push((is_read || is_blank(text)).then_some(self.splicer.hits.len()));
        }
        self.splicer.masker.evaluate()?;
        let mut start = 0;
        for (text, &end) in texts.zip(&self.hit_ends) {
            column.push_with(|out| {
                let Some(end) = end else { return false };
                let (hits, written) = (&self.splicer.hits[start..end], out.len());
                let copied = self.splicer.splice(text, 0, hits, out);
                out.extend_from_slice(&text[copied..]);
                remove_dropped(&mut self.walker, out, written);
                start = end;
                true
            });
        }
        Ok(self.hit_ends.len())
    }

    #[inline(never)]
    fn mask_large(&mut self, text: &[u8], column: &mut Column) -> Result<()> {
        let (room, mut outcome) = (column.room(), Ok(0));
        column.push_with(|out| {
            let (start, mut most) = (out.len(), text.len() + UNMEASURED_GROWTH);
            loop {
                match self.stream(text, out, most, room) {
                    Ok(Some(length)) if length > room => outcome = Ok(length),
                    Ok(Some(length)) if length > most => {
                        most = length;
                        out.truncate(start);
                        out.reserve(length);
                        continue;
                    }
                    Ok(Some(_)) => remove_dropped(&mut self.walker, out, start),
                    Ok(None) => return false,
                    Err(error) => outcome = Err(error),
                }
                return true;
            }
        });
        column.admit(0, outcome?);
        Ok(())
    }

    /// Gives the result's length, or one past `room`, or `None` if the document cannot be read.
    /// The result is appended whole only if it has no more than `most` bytes.
    fn stream(
        &mut self,
        text: &[u8],
        out: &mut Vec<u8>,
        most: usize,
        room: usize,
    ) -> Result<Option<usize>> {
        self.splicer.clear();
        let (splicer, start) = (&mut self.splicer, out.len());
        let mut stream = Stream { splicer, text, out, start, most, room, length: 0, copied: Ok(0) };
        let is_read = self.walker.walk(text, &mut stream).is_some() || is_blank(text);
        stream.flush();
        let (rest, length) = (&text[stream.copied?..], stream.length);
        out.extend_from_slice(rest);
        Ok(is_read.then_some(length + rest.len()))
    }
}

impl Kernel for DocumentCodec {
    fn evaluate(&mut self, inputs: &[Values<'_>], output: &mut Output) -> Result<()> {
        let (values, column, mut row) = (inputs[0], &mut output.columns[0], 0);
        while row < values.len() {
            if values.get(row).len() > SMALL_BYTES {
                self.mask_large(values.get(row), column)?;
                row += 1;
            } else {
                row += self.mask_small(values, row, column)?;
            }
            column.check()?;
        }
        Ok(())
    }
}

impl Listener for Vec<Hit> {
    #[inline(always)]
    fn scalar(&mut self, token: Token, treatment: Treatment) {
        if let Some(hit) = Hit::new(token, treatment) {
            self.push(hit);
        }
    }
}

/// Masks a document while it is read.
struct Stream<'a> {
    splicer: &'a mut Splicer,
    text: &'a [u8],
    out: &'a mut Vec<u8>,
    start: usize,
    most: usize,
    room: usize,
    /// Of the result so far.
    length: usize,
    /// How much of the text that stands for.
    copied: Result<usize>,
}

impl Stream<'_> {
    #[inline(never)]
    fn flush(&mut self) {
        match self.copied {
            Ok(copied) if self.length <= self.room => {
                let before = self.out.len();
                self.copied = self.splicer.flush(self.text, copied, self.out);
                self.length += self.out.len() - before;
            }
            _ => self.splicer.clear(),
        }
        if self.length > self.most {
            self.out.truncate(self.start);
        }
    }
}

impl Listener for Stream<'_> {
    #[inline(always)]
    fn scalar(&mut self, token: Token, treatment: Treatment) {
        self.splicer.hits.scalar(token, treatment);
        if self.splicer.hits.len() >= ENOUGH_HITS {
            self.flush();
        }
    }
}

/// Prunes the document that ends the buffer. That comes after masking, which goes by the elements'
/// old places.
#[inline(always)]
fn remove_dropped(walker: &mut Walker, out: &mut Vec<u8>, start: usize) {
    if walker.selectors.has_drops && !is_blank(&out[start..]) {
        let masked = out.split_off(start);
        prune(walker, &masked, out).expect("masking leaves a document well formed");
    }
}

fn is_blank(text: &[u8]) -> bool {
    clean(text, &mut Digits::default()).is_empty()
}
