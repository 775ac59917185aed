//! Finds the rules of `mask_json` that match nothing. Members with no rule are kept, so a misspelt
//! rule publishes all that it was meant to hide.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::Ordering;

use super::names::fold_case;
use super::paths::{Step, steps};
use super::selectors::{Selectors, Treatment, dotted_steps};
use super::strings::{name_meaning, write_meaning};
use super::token::Token;
use super::walk::{Listener, Walker};
use crate::rules::projection::{Expr, Projection};
use crate::rules::schema::Place;
use crate::rules::tree::{Constants, Rule};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmatched {
    /// Its name or path.
    pub rule: String,
    /// The member that it likely meant. No other name is ever told: names can be personal data.
    pub near: Option<String>,
}

impl fmt::Display for Unmatched {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "the rule for {:?} matched nothing", self.rule)?;
        self.near.iter().try_for_each(|near| write!(to, ", but a member is named {near:?}"))
    }
}

/// The rules that match nothing in these documents, those for documents inside them too.
pub fn unmatched_rules<'a>(
    rules: &[Rule],
    documents: impl IntoIterator<Item = &'a [u8]>,
) -> Result<Vec<Unmatched>> {
    let mut chains = Vec::new();
    let mut walker = Walker::new(Selectors::new(rules, |rule| {
        chains.push((rule, Vec::new()));
        Ok(chains.len() - 1)
    })?);
    let mut survey = Survey { text: &[], chains, unruled: BTreeSet::new() };
    for text in documents {
        survey.text = text;
        // The names in the good part of a damaged document are still names.
        walker.walk(text, &mut survey);
    }
    let idle = rules.iter().zip(&*walker.selectors.matched);
    let idle = idle.filter(|(_, matched)| !matched.load(Ordering::Relaxed));
    let mut unmatched = Vec::from_iter(idle.map(|(rule, _)| Unmatched {
        rule: rule.selector.clone(),
        near: near_member(&rule.selector, &survey.unruled).map(str::to_owned),
    }));
    for (rule, documents) in &survey.chains {
        for nested in member_rules(rule) {
            unmatched.extend(unmatched_rules(nested, documents.iter().map(Vec::as_slice))?);
        }
    }
    Ok(unmatched)
}

/// The same for all of a projection. `first` gives the first values at a place of its source.
pub fn unmatched_in<E: From<Error>>(
    projection: &Projection,
    first: impl Fn(&Place) -> std::result::Result<Vec<Vec<u8>>, E>,
) -> std::result::Result<Vec<Unmatched>, E> {
    let mut unmatched = Vec::new();
    for expr in projection.columns.iter().flat_map(|column| column.expr.all()) {
        let Expr::Apply { link, .. } = expr else { continue };
        let Constants::Rules(rules) = &link.constants else { continue };
        unmatched.extend(unmatched_rules(rules, first(expr.origin())?.iter().map(Vec::as_slice))?);
    }
    Ok(unmatched)
}

/// The rules of each `mask_json` in a rule's chain.
pub fn member_rules(rule: &Rule) -> impl Iterator<Item = &[Rule]> {
    rule.links().iter().filter_map(|link| match &link.constants {
        Constants::Rules(nested) => Some(&nested[..]),
        Constants::Values(_) => None,
    })
}

struct Survey<'a, 'b> {
    text: &'a [u8],
    /// Each rule that has a chain, with its values if they are documents in their turn.
    chains: Vec<(&'b Rule, Vec<Vec<u8>>)>,
    /// The names of the members that no rule names.
    unruled: BTreeSet<String>,
}

impl Listener for Survey<'_, '_> {
    fn child(&mut self, name: Option<Token>, _treatment: Treatment, has_rule: bool) {
        let mut spare = Vec::new();
        if let Some(name) = name.filter(|_| !has_rule)
            && let Ok(name) = str::from_utf8(name_meaning(self.text, name, &mut spare))
            && !self.unruled.contains(name)
        {
            self.unruled.insert(name.into());
        }
    }

    fn scalar(&mut self, value: Token, treatment: Treatment) {
        let Treatment::Chain(chain) = treatment else { return };
        let (rule, documents) = &mut self.chains[chain as usize];
        // Only these can be an object or an array with a member in it.
        if member_rules(rule).next().is_some() && value.of(self.text).contains(&b':') {
            let mut document = Vec::new();
            write_meaning(self.text, value, &mut document);
            documents.push(document);
        }
    }
}

/// A path may have a slip in any of its names, or lead to the wrong place for its last.
fn near_member<'a>(selector: &str, members: &'a BTreeSet<String>) -> Option<&'a str> {
    let as_path = format!("$.{selector}");
    let readings = [steps(selector).ok(), dotted_steps(selector, &as_path)];
    readings.iter().flatten().find_map(|steps| {
        steps.iter().enumerate().find_map(|(depth, step)| {
            let Step::Name(name) = step else { return None };
            let near = members.iter().filter_map(|member| Some((slips(name, member)?, member)));
            let near = Vec::from_iter(near);
            let is_there = near.iter().any(|(_, member)| fold_case(member) == fold_case(name));
            let (_, nearest) = near.into_iter().min()?;
            (!is_there || depth + 1 == steps.len()).then_some(nearest.as_str())
        })
    })
}

/// How many slips of the finger part two names, if they are near. Case, `_` and `-` count for none,
/// and an ending of up to two letters, as in `手机` and `手机号码`, is near too.
pub fn slips(meant: &str, found: &str) -> Option<usize> {
    if meant.len().abs_diff(found.len()) > 12 || meant.len() > 256 {
        return None;
    }
    let bare = |name| fold_case(name).replace(['_', '-', ' '], "");
    let (meant, found) = (bare(meant), bare(found));
    let distance = strsim::osa_distance(&meant, &found);
    let allowed = (meant.len() / 3).min(meant.chars().count() / 2).min(2);
    let has_ending = |long: &str, short: &str| {
        let ending = long.strip_prefix(short).filter(|_| short.len() > 2);
        ending.is_some_and(|ending| ending.chars().all(char::is_alphabetic))
    };
    let has_ending = distance <= 2 && (has_ending(&meant, &found) || has_ending(&found, &meant));
    (distance <= allowed || has_ending).then_some(distance)
}
