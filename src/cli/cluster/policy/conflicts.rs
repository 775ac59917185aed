//! Rules that are each fine alone, but together break a join or undo a mask.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::rules::schema::{Place, Step};
use hivemask::rules::tree::{Action, Constants, Rule};

use super::columns::{Choice, Chosen};
use super::faults::{At, Faults};
use super::keyed;

/// The words of a name that tell of a date, and the ends of such words.
const DATE_WORDS: &[&str] = &["d", "ds", "dt", "pt", "ts", "at", "ymd", "dob"];
const DATE_ENDS: &[&str] = &["date", "day", "time", "stamp", "rq", "sj", "日", "期", "时间"];
const BIRTH_WORDS: &[&str] = &["birth", "born", "dob", "csrq", "生日", "出生"];

/// What is done with one value of the source: a column, a field or a JSON member.
pub struct Use {
    pub table: String,
    /// Its last name, in lower case.
    pub name: String,
    pub path: String,
    pub line: usize,
    pub treatment: Treatment,
    is_date: bool,
    /// Whether it is meant to join with others of its name.
    is_related: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    /// With no reason.
    Kept,
    /// Holds the keyed calls.
    Keyed(String),
}

pub fn uses(chosen: &Chosen<'_>, choices: &[Choice], unrelated: &[At<String>]) -> Vec<Use> {
    let mut uses = Vec::new();
    for choice in choices.iter().filter(|choice| choice.is_suited) {
        let mut add = |path: String, name: &str, of: &str, rule: &Rule| {
            let name = name.to_lowercase();
            uses.extend(treatment(rule).map(|treatment| Use {
                table: chosen.table.name.table.clone(),
                is_date: is_date(&name, of),
                is_related: unrelated.iter().all(|it| it.value != name),
                name,
                path,
                line: choice.line,
                treatment,
            }));
        };
        let mut leaves = chosen.type_at(&choice.origin).leaves(&choice.origin);
        // A map's keys have no name.
        leaves.retain(|(place, _)| !place.steps.contains(&Step::Key));
        for (place, of) in leaves {
            add(place.to_string(), last_name(&place), of, &choice.rule);
        }
        for member in members(&choice.rule) {
            let name = member.selector.rsplit('.').next().unwrap_or_default();
            add(format!("{}.{}", choice.origin, member.selector), name, "string", member);
        }
    }
    uses
}

fn treatment(rule: &Rule) -> Option<Treatment> {
    match &rule.action {
        Action::Keep { reason: None } => Some(Treatment::Kept),
        _ => keyed::signature(rule.links()).map(Treatment::Keyed),
    }
}

fn last_name(place: &Place) -> &str {
    let mut names = place.steps.iter().filter_map(|step| match step {
        Step::Field { name, .. } => Some(name.as_str()),
        Step::Each | Step::Key => None,
    });
    names.next_back().unwrap_or_default()
}

fn members(rule: &Rule) -> impl Iterator<Item = &Rule> {
    rule.links().iter().flat_map(|link| match &link.constants {
        Constants::Rules(members) => &members[..],
        Constants::Values(_) => &[],
    })
}

fn is_date(name: &str, of: &str) -> bool {
    let tells =
        |word: &str| DATE_WORDS.contains(&word) || DATE_ENDS.iter().any(|end| word.ends_with(end));
    let can_be = ["string", "varchar", "char", "int", "bigint"].iter().any(|it| of.starts_with(it));
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    of == "date" || of.starts_with("timestamp") || can_be && words.any(tells)
}

/// A use that is at odds with another.
pub struct Conflict<'a> {
    pub at: &'a Use,
    pub with: &'a Use,
}

pub fn find(uses: &[Use]) -> Vec<Conflict<'_>> {
    let (mut keyed, mut shifted) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for it in uses {
        let Treatment::Keyed(calls) = &it.treatment else { continue };
        keyed.entry(&it.name).or_default().push(it);
        if calls.contains("shift_date(") {
            shifted.entry(&it.table).or_default().push(it);
        }
    }
    let kept = uses.iter().filter(|it| it.treatment == Treatment::Kept).filter_map(|at| {
        let mut shifted = shifted.get(&at.table).into_iter().flatten();
        let repeated = || shifted.find(|it| at.is_date && is_birthday(it) == is_birthday(at));
        Some(Conflict { at, with: keyed.get(&at.name).map(|all| &all[0]).or_else(repeated)? })
    });
    kept.chain(keyed.values().flat_map(|all| mismatches(all))).collect()
}

/// A birthday repeats no event's date, nor the other way round.
fn is_birthday(it: &Use) -> bool {
    BIRTH_WORDS.iter().any(|word| it.name.contains(word))
}

/// Of the keyed uses of one name, those whose table has no token that most others have.
fn mismatches<'a>(keyed: &[&'a Use]) -> Vec<Conflict<'a>> {
    let related = || keyed.iter().copied().filter(|it| it.is_related);
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    related().for_each(|it| alike.entry(&it.treatment).or_default().push(it));
    let Some(most) = alike.into_values().max_by_key(|all| (all.len(), usize::MAX - all[0].line))
    else {
        return Vec::new();
    };
    let joined = BTreeSet::from_iter(most.iter().map(|it| &it.table));
    related()
        .filter(|it| !joined.contains(&it.table))
        .map(|at| Conflict { at, with: most[0] })
        .collect()
}

impl Conflict<'_> {
    pub fn report(&self, faults: &mut Faults) {
        let Self { at, with } = self;
        let Treatment::Keyed(calls) = &with.treatment else { return };
        let other = format!("{}.{} has {calls}, on line {}", with.table, with.path, with.line);
        let problem = match &at.treatment {
            Treatment::Kept if at.name == with.name => format!(
                "is kept, but {other}: the join would find nothing, or undo the mask. Give it that \
                 rule, or a reason, as in keep('public')"
            ),
            Treatment::Kept => format!(
                "is a kept date, but {other}: if it repeats that date, it undoes all of the \
                 person's shifts. Mask it or drop it, or give a reason, as in keep('not that date')"
            ),
            Treatment::Keyed(own) => format!(
                "has {own}, but {other}: the join would find nothing. Give both one rule, or give \
                 this table unrelated = [{:?}]",
                at.name
            ),
        };
        faults.add(at.line, format!("{}.{} {problem}", at.table, at.path));
    }
}
