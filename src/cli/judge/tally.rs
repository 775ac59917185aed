//! How many of a place's sampled values have each set of traits.

use std::collections::BTreeMap;
use std::ops::Add;

use hivemask::traits::{Form, Traits};

/// Values that [`Traits::is_counted`] passes over are each taken to stand alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub values: u64,
    pub different: u64,
    /// Those that no other value equals.
    pub alone: u64,
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            values: self.values + other.values,
            different: self.different + other.different,
            alone: self.alone + other.alone,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<Traits, Counts>);

impl Tally {
    pub fn add(&mut self, traits: Traits, counts: Counts) {
        let known = self.0.entry(traits).or_default();
        *known = *known + counts;
    }

    pub fn iter(&self) -> impl Iterator<Item = (Traits, Counts)> {
        self.0.iter().map(|(traits, counts)| (*traits, *counts))
    }

    pub fn count(&self, is_wanted: impl Fn(Traits) -> bool) -> Counts {
        let wanted = self.iter().filter(|(traits, _)| is_wanted(*traits));
        wanted.map(|(_, counts)| counts).fold(Counts::default(), Add::add)
    }

    pub fn values(&self) -> u64 {
        self.count(|_| true).values
    }

    /// From 0 to 1; 0 if there are no values.
    pub fn share(&self, is_wanted: impl Fn(Traits) -> bool) -> f64 {
        self.count(is_wanted).values as f64 / self.values().max(1) as f64
    }

    pub fn share_of(&self, forms: &[Form]) -> f64 {
        self.share(|traits| forms.contains(&traits.form))
    }

    pub fn without(&self, form: Form) -> Self {
        Self(self.iter().filter(|(traits, _)| traits.form != form).collect())
    }
}
