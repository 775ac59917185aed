//! What the rules stored in a published table say was done to each of its parts.

use std::collections::HashMap;

use hivemask::engine::{Needs, Returns};
use hivemask::json;
use hivemask::rules::schema::Place;
use hivemask::rules::tree::{Action, Constants, Link, Rule};
use hivemask::traits::Form;

use super::profile::{Path, Step};

/// Anyone can undo these by trying every phone number, birthday or ID.
const UNKEYED_HASHES: [&str; 3] = ["md5_sensitive", "sm3", "idcards_short_url"];
const HIDE_NOTHING: [&str; 3] = ["decimal_text", "idcard_to18", "idcard_birthday"];

/// What a rule's results can be trusted to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    Kept,
    /// Only what a finder found in it is hidden.
    Searched,
    /// Its start or its end is left.
    Cut,
    /// Numbers that lost no more than their fractions, which hides only a position.
    Trimmed,
    Masked,
    /// Digits that look like a phone number or a card now and then.
    Renumbered,
    /// Dates that are still dates.
    Redated,
    /// Values that are meant to look real.
    MadeUp,
}

/// The rule that made a part. Without one it counts as kept.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a>(pub Option<&'a Rule>);

/// A table's rules, by their selectors in lower case.
pub struct Origins<'a>(HashMap<String, &'a Rule>);

impl<'a> Origins<'a> {
    pub fn new(rules: &'a [Rule]) -> Self {
        let published = rules.iter().filter(|rule| rule.action != Action::Drop);
        Self(published.map(|rule| (rule.selector.to_lowercase(), rule)).collect())
    }

    /// The rule for the place or for what it is in, and how many of the place's steps that names.
    pub fn of(&self, place: &Place) -> (Origin<'a>, usize) {
        let at = |depth: usize| {
            let outer = Place { steps: place.steps[..depth].to_vec() };
            Some((Origin(Some(*self.0.get(&outer.to_string().to_lowercase())?)), depth))
        };
        (1..=place.steps.len()).find_map(at).unwrap_or_default()
    }
}

/// The rules that made a column: its own, or those of its parts.
pub fn rules_of<'a>(column: &str, stored: &'a [Rule]) -> Vec<&'a Rule> {
    let published = || stored.iter().filter(|rule| rule.action != Action::Drop);
    let whole = published().find(|rule| rule.selector.to_lowercase() == column.to_lowercase());
    let is_part = |rule: &&Rule| {
        rule.selector.strip_prefix(column).is_some_and(|rest| rest.starts_with(['.', '[']))
    };
    whole.map_or_else(|| published().filter(is_part).collect(), |rule| vec![rule])
}

impl<'a> Origin<'a> {
    fn links(self) -> &'a [Link] {
        self.0.map_or(&[], Rule::links)
    }

    pub fn source(self) -> Option<&'a str> {
        self.0?.source.as_deref()
    }

    pub fn reason(self) -> Option<&'a str> {
        let Action::Keep { reason } = &self.0?.action else { return None };
        reason.as_deref()
    }

    /// The last link that hides anything says what the results look like.
    pub fn treatment(self) -> Treatment {
        let each = || self.links().iter().rev().map(treatment).filter(|it| *it != Treatment::Kept);
        let is_weak = |it: &Treatment| {
            matches!(it, Treatment::Searched | Treatment::Cut | Treatment::Trimmed)
        };
        each().find(|it| !is_weak(it)).or_else(|| each().next()).unwrap_or(Treatment::Kept)
    }

    /// The forms that its results must have, if they can be told from clear values.
    pub fn forms(self) -> Option<&'static [Form]> {
        Some(match self.links().last()?.function.name {
            "pseudonym" | "pseudonym_sm3" | "md5_sensitive" | "sm3" => &[Form::Digest],
            "mask_name" | "mask_phone" | "mask_idcard" | "mask_bankcard" | "mask_email"
            | "mask_plate" | "mask_ip" | "mask_keep" => &[Form::Starred, Form::Prose],
            _ => return None,
        })
    }

    pub fn unkeyed_hash(self) -> Option<&'static str> {
        // Before or after a hash, a token leaves nothing to guess without the key.
        let is_token = |Link { function, constants, .. }: &Link| {
            function.needs == Needs::Keyed
                && matches!((function.returns, constants), (Returns::Text, Constants::Values(_)))
        };
        let mut names = self.links().iter().map(|link| link.function.name);
        names.find(|it| UNKEYED_HASHES.contains(it)).filter(|_| !self.links().iter().any(is_token))
    }

    /// The rules of a lone `mask_json`.
    fn member_rules(self) -> Option<&'a [Rule]> {
        let [Link { constants: Constants::Rules(rules), .. }] = self.links() else { return None };
        Some(rules)
    }

    /// Whether a rule for a member has this name in it, which is then no secret.
    pub fn names_member(self, name: &str) -> bool {
        let mut steps = self.member_rules().into_iter().flatten().flat_map(steps);
        steps.any(|step| is_named(Some(&step), name))
    }

    /// The origin of a member of the documents that this rule made.
    pub fn of_member(self, Path(path): &Path) -> Self {
        let Some(rules) = self.member_rules() else { return self };
        let reach = |rule: &'a Rule| {
            let (steps, is_path) = (steps(rule), json::is_path(&rule.selector));
            let starts = 0..=if is_path { 0 } else { path.len() };
            let depth = starts.filter_map(|at| Some(at + depth(&steps, &path[at..])?)).max()?;
            Some(((depth, is_path), rule))
        };
        let reaching = rules.iter().filter(|rule| rule.action != Action::Drop).filter_map(reach);
        let origin = Self(reaching.max_by_key(|(rank, _)| *rank).map(|(_, rule)| rule));
        // No function changes a member's name.
        let is_name = path.last() == Some(&Step::Names);
        if is_name && origin.reason().is_none() { Self(None) } else { origin }
    }
}

fn treatment(link: &Link) -> Treatment {
    let options = link.options();
    let first = options.first().map(|option| option.to_lowercase()).unwrap_or_default();
    match if link.function.name == "retoken" { &first } else { link.function.name } {
        name if HIDE_NOTHING.contains(&name) => Treatment::Kept,
        "round_date" if matches!(&*first, "day" | "hour") => Treatment::Kept,
        "round_date" | "shift_date" => Treatment::Redated,
        "round_number" if first.parse().is_ok_and(|step: f64| step <= 1.0) => Treatment::Trimmed,
        "mask_keep" if options.iter().all(|count| count == "0") => Treatment::Masked,
        "mask_keep" | "mask_name" | "cut_sensitive" | "replace_sensitive" => Treatment::Cut,
        "mask_text" | "redact_text" | "mask_json" => Treatment::Searched,
        "pseudonym_id" | "pseudonym_digits" | "idcards_sensitive" | "idcards_short_url" => {
            Treatment::Renumbered
        }
        name if name.starts_with("fake_") => Treatment::MadeUp,
        _ => Treatment::Masked,
    }
}

/// A bare name may be a path without its `$.`.
fn steps(rule: &Rule) -> Vec<json::Step<'_>> {
    match json::is_path(&rule.selector) {
        true => json::steps(&rule.selector).unwrap_or_default(),
        false => rule.selector.split('.').map(json::Step::Name).collect(),
    }
}

fn is_named(step: Option<&json::Step<'_>>, name: &str) -> bool {
    matches!(step, Some(json::Step::Name(own)) if json::fold_case(own) == json::fold_case(name))
}

/// How many of a member's steps a rule's take, if they lead to it or to what it is in. One with an
/// index leads to none, since it leaves the other elements as they were.
fn depth(steps: &[json::Step<'_>], member: &[Step]) -> Option<usize> {
    let mut depth = 0;
    for (at, step) in steps.iter().enumerate() {
        let next = member.get(depth);
        let is_next = |step| matches!(next, Some(Step::Name(name)) if is_named(step, name));
        match step {
            // It is an array's, which takes no step of a member's.
            json::Step::Any if next.is_none() || is_next(steps.get(at + 1)) => {}
            _ if *step == json::Step::Any || is_next(Some(step)) => depth += 1,
            _ => return None,
        }
    }
    Some(depth)
}
