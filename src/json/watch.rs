//! Follows what rules do while they mask: which have matched in JSON, and what they have lost.

use std::sync::atomic::Ordering;

use super::selectors::Matched;
use super::unmatched::Unmatched;
use crate::engine::Losses;
use crate::rules::tree::Rule;

#[derive(Default)]
pub struct Watch {
    lists: Vec<(Vec<String>, Matched)>,
    /// Under the name of the rule that is being bound.
    pub(super) losses: Option<Losses>,
}

impl Watch {
    pub fn counting(losses: &Losses) -> Self {
        Self { lists: Vec::new(), losses: Some(losses.clone()) }
    }

    /// What is bound from now on loses its values under this name.
    pub fn turn_to(&mut self, name: &str) {
        self.losses = self.losses.as_ref().map(|losses| losses.named(name));
    }

    pub(super) fn add(&mut self, rules: &[Rule], matched: Matched) {
        self.lists.push((rules.iter().map(|rule| rule.selector.clone()).collect(), matched));
    }

    /// The rules that have matched under none of these, which all watch the same rules.
    pub fn unmatched(watches: &[Self]) -> Vec<Unmatched> {
        let lists = watches.first().into_iter().flat_map(|first| first.lists.iter().enumerate());
        let idle = lists.flat_map(|(list, (selectors, _))| {
            let has_matched = move |rule: usize| {
                watches.iter().any(|it| it.lists[list].1[rule].load(Ordering::Relaxed))
            };
            selectors.iter().enumerate().filter(move |(rule, _)| !has_matched(*rule))
        });
        idle.map(|(_, selector)| Unmatched { rule: selector.clone(), near: None }).collect()
    }
}
