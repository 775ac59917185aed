//! Counts the values that functions turn into NULL, so that none is lost in silence.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

use super::batch::Batch;
use super::column::Column;

/// More different values than this are no placeholders, such as `无` and `N/A`.
pub const MOST_LOST: u64 = 20;

#[derive(Clone, Default)]
pub struct Lost {
    values: u64,
    /// Hashes, up to one past [`MOST_LOST`].
    different: BTreeSet<u64>,
}

impl Lost {
    pub fn is_grave(&self) -> bool {
        self.different.len() as u64 > MOST_LOST
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let many = if self.is_grave() { ", many of them different" } else { "" };
        let noun = if self.values == 1 { "value" } else { "values" };
        write!(to, "{} {noun} became NULL{many}", self.values)
    }
}

/// Its clones add to the same counts, each under a name.
#[derive(Clone, Default)]
pub struct Losses {
    name: String,
    all: Arc<Mutex<BTreeMap<String, Lost>>>,
}

impl Losses {
    pub fn named(&self, name: &str) -> Self {
        Self { name: name.into(), all: self.all.clone() }
    }

    pub fn all(&self) -> MutexGuard<'_, BTreeMap<String, Lost>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A blank is no loss: that is how most files spell NULL.
    #[inline(never)]
    pub(super) fn count(&self, given: &Batch<'_>, results: &Column) {
        let values = results.nulls().iter().filter_map(|&row| given.get(row as usize));
        let is_blank = |value: &[u8]| given.kind.is_bytes() && value.trim_ascii().is_empty();
        let mut values = values.filter(|value| !is_blank(value)).peekable();
        if values.peek().is_some() {
            let mut all = self.all();
            let lost = all.entry(self.name.clone()).or_default();
            for value in values {
                lost.values += 1;
                if !lost.is_grave() {
                    lost.different.insert(FxBuildHasher.hash_one(value));
                }
            }
        }
    }
}
