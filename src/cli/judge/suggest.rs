//! Rules for whole tables, from the advice for each part: what `copy` takes, and what joins.

use std::collections::{BTreeSet, HashMap};

use hivemask::functions;
use hivemask::json;
use hivemask::rules::schema::Step;
use hivemask::rules::tree::{Action, Constants, Link, Rule};
use hivemask::traits::Content;

use super::advice::{Advice, Setting, is_mostly_numbered};
use super::evidence::{Judgement, Limits};
use super::profile::Path;
use super::sample::Sample;
use super::subject::{Subject, Subjects, subjects};

pub struct Suggestion {
    /// For a column or a part of one.
    pub rule: Rule,
    /// Whether the rule is only what a person may choose after a look at the values.
    pub for_review: bool,
    /// One line. A rule for review that has none stands or falls with the one before it.
    pub note: Option<String>,
    /// Those that the rule's `mask_json` is made of. One for review has `drop` in that rule.
    pub members: Vec<Suggestion>,
}

impl Suggestion {
    fn new(selector: String, Advice { action, for_review, note }: Advice) -> Self {
        Self { rule: Rule::new(selector, action), for_review, note, members: Vec::new() }
    }

    /// The rule for a member, as it stands in `mask_json`.
    pub fn in_force(&self) -> Rule {
        match self.for_review {
            true => Rule::new(&*self.rule.selector, Action::Drop),
            false => self.rule.clone(),
        }
    }
}

/// For each table, in the order of its columns.
pub fn suggestions(samples: &[&Sample], limits: Limits) -> Vec<Vec<Suggestion>> {
    let setting = |sample: &Sample| Setting { limits, is_complete: sample.is_complete };
    let tables = Vec::from_iter(samples.iter().map(|it| (setting(it), subjects(it))));
    let keys = Keys::of(&tables);
    let of_table = |(setting, columns): &(Setting, Vec<Vec<Subjects<'_>>>)| {
        columns.iter().flat_map(|parts| of_column(parts, *setting, &keys)).collect()
    };
    tables.iter().map(of_table).collect()
}

/// Which function people's keys get. Tables may have other names for one key, so all that are
/// mostly whole numbers get the same, and so do all of one name.
struct Keys {
    /// By name, whether `pseudonym_id` takes the key in every table that has values for it.
    is_numbered: HashMap<String, bool>,
    do_numbers_fit: bool,
}

impl Keys {
    fn of(tables: &[(Setting, Vec<Vec<Subjects<'_>>>)]) -> Self {
        let mut seen = Vec::new();
        for (setting, columns) in tables {
            for part in columns.iter().flatten() {
                let each = [&part.own].into_iter().chain(&part.members);
                let keys = each
                    .filter(|it| matches!(setting.judge(it), Judgement::Personal(Content::Key, _)));
                seen.extend(keys.filter_map(|key| {
                    Some((
                        key.name.clone(),
                        setting.is_numbered(key)?,
                        is_mostly_numbered(&key.tally),
                    ))
                }));
            }
        }
        let mut is_numbered = HashMap::new();
        for (name, fits, _) in &seen {
            *is_numbered.entry(name.clone()).or_insert(true) &= fits;
        }
        let do_numbers_fit = seen.iter().all(|(name, _, is_whole)| !is_whole || is_numbered[name]);
        Self { is_numbered, do_numbers_fit }
    }

    fn function(&self, key: &Subject<'_>) -> &'static str {
        let is_numbered = self.is_numbered.get(&key.name).copied();
        match self.do_numbers_fit && is_numbered.unwrap_or(key.is_integer()) {
            true => "pseudonym_id",
            false => "pseudonym",
        }
    }
}

fn of_column(parts: &[Subjects<'_>], setting: Setting, keys: &Keys) -> Vec<Suggestion> {
    let mut suggestions = Vec::from_iter(parts.iter().map(|part| of_part(part, setting, keys)));
    // Inner maps first, since what becomes of one may leave the outer one without values.
    for (at, part) in parts.iter().enumerate().rev() {
        if let Some((Step::Key, map)) = part.part.place.steps.split_last() {
            let is_inside = |it: &&Subjects<'_>| it.part.place.steps.starts_with(map);
            let count = parts[at..].iter().take_while(is_inside).count();
            complete_map(&mut suggestions[at..at + count]);
        }
    }
    suggestions
}

/// A map needs a rule for its keys, which must keep them apart, and one for its values.
fn complete_map(parts: &mut [Suggestion]) {
    let Some((keys, values)) = parts.split_first_mut() else { return };
    if keys.rule.links().iter().any(|link| !link.function.name.starts_with("pseudonym")) {
        let advice = Advice::drop("a mask would make its keys equal");
        *keys = Suggestion::new(keys.rule.selector.clone(), advice);
    }
    let is_dropped = |it: &Suggestion| it.rule.action == Action::Drop;
    if is_dropped(keys) || values.iter().all(is_dropped) {
        for part in parts {
            let note = part.note.take().filter(|_| is_dropped(part));
            let advice = Advice { note, ..Advice::take("drop") };
            *part = Suggestion::new(part.rule.selector.clone(), advice);
        }
    } else if keys.for_review || values.iter().all(|it| it.for_review || is_dropped(it)) {
        let why = parts.iter().find(|it| it.for_review).and_then(|it| it.note.clone());
        for part in parts.iter_mut() {
            (part.for_review, part.note) = (true, None);
        }
        parts[0].note = why;
    }
}

fn of_part(part: &Subjects<'_>, setting: Setting, keys: &Keys) -> Suggestion {
    let selector = part.part.place.to_string();
    if selector.contains(char::is_control) {
        return Suggestion::new(selector, Advice::unknown("a rule file cannot spell its name"));
    }
    let advise = |subject: &Subject<'_>| setting.advise(subject, keys.function(subject));
    let Some(documents) = part.documents else {
        let advice = match part.part.profile {
            Some(_) => advise(&part.own),
            None => Advice::unknown("its type cannot be looked into"),
        };
        return Suggestion::new(selector, advice);
    };
    let paths = || part.members.iter().filter_map(|member| member.member.as_ref());
    let objects = BTreeSet::from_iter(
        paths().flat_map(|Path(steps)| (0..steps.len()).map(|depth| &steps[..depth])),
    );
    let outer_names = BTreeSet::from_iter(paths().flat_map(|path| path.names().rev().skip(1)));
    let of_member = |member: &Subject<'_>| {
        let Subject { member: Some(path), tally, .. } = member else { return None };
        // A rule would cover all that is under it, and keep names that are data.
        let is_nameable = path.has_only_names() && !objects.contains(&path.0[..]);
        let is_risky = tally.values() < documents && looks_misspelt(path, &outer_names);
        (is_nameable && !is_risky).then(|| (path.to_string(), advise(member)))
    };
    let advice = Vec::from_iter(part.members.iter().filter_map(of_member));
    let unnamed = part.members.len() - advice.len();
    if !advice.iter().any(|(_, advice)| advice.is_published()) {
        let advice = match unnamed == 0 && advice.iter().all(|(_, it)| !it.for_review) {
            true if !advice.is_empty() => Advice::drop("JSON with nothing in it to keep"),
            _ => Advice::unknown("JSON with no member that can be judged"),
        };
        return Suggestion::new(selector, advice);
    }
    let members = advice.into_iter().map(|(path, advice)| Suggestion::new(path, advice));
    let members = Vec::from_iter(members);
    let rules = [Rule::new("*", Action::Drop)].into_iter();
    let rules = Constants::Rules(rules.chain(members.iter().map(Suggestion::in_force)).collect());
    let link = functions::find("mask_json").and_then(|it| Link::new(it, Vec::new(), rules));
    let Ok(link) = link else {
        return Suggestion::new(selector, Advice::unknown("JSON with too many members for a rule"));
    };
    let for_review = !setting.is_lossless(&part.own.tally, |_| false);
    let undecided = members.iter().filter(|it| it.for_review).map(|it| &*it.rule.selector);
    let undecided = Vec::from_iter(undecided.chain((unnamed > 0).then_some("others")));
    let note = match for_review {
        true => Some("many values are no JSON, so this needs --allow-lost-values".to_owned()),
        false if undecided.is_empty() => None,
        false => Some(format!("members left out for review: {}", undecided.join(", "))),
    };
    Suggestion { rule: Rule::new(selector, Action::Chain(vec![link])), for_review, note, members }
}

/// `copy` refuses a rule that matches none of the first documents, if it is near a name that has
/// no rule, as those of objects have not.
fn looks_misspelt(path: &Path, outer_names: &BTreeSet<&str>) -> bool {
    path.names().rev().enumerate().any(|(height, name)| {
        let mut others = outer_names.iter().filter(|other| height == 0 || **other != name);
        others.any(|other| json::slips(name, other).is_some())
    })
}
