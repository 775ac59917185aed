//! What `keep` covers in a struct: the fields that are published as they are, and have no rule of
//! their own. So a field that the source gains stays out until someone has looked at it, and a
//! masked one does not go out in clear when its rule is deleted.

use hivemask::functions::parse_rules;
use hivemask::rules::schema::{Place, Step};
use hivemask::rules::tree::{Action, Rule};

use super::columns::{Choice, Chosen};
use super::faults::Faults;
use super::read::Form;
use crate::cluster::copy::record;
use crate::cluster::hive::{HiveType, Table};

/// The choices that stand for one.
pub struct Narrowed {
    pub applied: Vec<Choice>,
    /// These do not change when the source gains a field.
    pub declared: Vec<Choice>,
}

pub fn narrow(
    choice: &Choice,
    chosen: &Chosen<'_>,
    published: Option<&Table>,
    form: Form,
    faults: &mut Faults,
) -> Narrowed {
    let whole = || vec![choice.clone()];
    let (now, name) = (chosen.type_at(&choice.origin), choice.origin.to_string());
    if !choice.keeps() {
        if matches!(choice.rule.action, Action::Keep { .. }) && has_fields(now) {
            let problem = format!("{name:?} has fields, so it can be kept only under its own name");
            chosen.fault(faults, choice.line, problem);
        }
        return Narrowed { applied: whole(), declared: whole() };
    }
    let siblings = chosen.by_column[&choice.place.column()].iter();
    let inner = Vec::from_iter(siblings.filter(|other| other.is_inside(&choice.place)));
    let row = published.map(|table| row_with(table, &choice.place));
    let before = row.as_ref().and_then(|row| choice.place.steps.iter().try_fold(row, part));
    let places = covered(&choice.place, now, before.unwrap_or(now), &inner, form);
    if places.is_empty() && inner.is_empty() {
        let problem = format!(
            "{name:?} has no part that keep still covers; give its parts rules, or drop it"
        );
        chosen.fault(faults, choice.line, problem);
    }
    let applied = Vec::from_iter(places.into_iter().map(|place| choice.at(place)));
    Narrowed { declared: if inner.is_empty() { whole() } else { applied.clone() }, applied }
}

/// The table as a struct of the one column that the place is in, without its masked fields.
fn row_with(table: &Table, place: &Place) -> HiveType {
    let is_it = |name: &str| matches!(&place.steps[0], Step::Field { name: it, .. } if it == name);
    let columns = table.all_columns().filter(|column| is_it(&column.name));
    let mut masked =
        parse_rules(&record::get(table, "rules").unwrap_or_default()).unwrap_or_default();
    masked.retain(|rule| !rule.links().is_empty() || rule.source.is_some());
    let column = Place { steps: place.steps[..1].to_vec() };
    let kept = |data_type| without(&HiveType::read(data_type), &column, &masked);
    HiveType::Struct(columns.map(|it| (it.name.clone(), kept(&it.data_type))).collect())
}

/// The type at a place, without the fields that the rules make.
fn without(of: &HiveType, place: &Place, rules: &[Rule]) -> HiveType {
    let inner = |step, of| Box::new(without(of, &place.then(step), rules));
    match of {
        HiveType::Whole(_) => of.clone(),
        HiveType::Array(element) => HiveType::Array(inner(Step::Each, element)),
        HiveType::Map(key, value) => HiveType::Map(key.clone(), inner(Step::Each, value)),
        HiveType::Struct(fields) => {
            let left = fields.iter().zip(of.parts()).filter_map(|((name, _), (step, of))| {
                let path = place.then(step.clone()).to_string().to_lowercase();
                // Such as `s.phones[*]`, but not `s.kin[*].who`.
                let makes_it = |rule: &Rule| {
                    let selector = rule.selector.to_lowercase();
                    selector.strip_prefix(&path).is_some_and(|rest| {
                        rest.is_empty() || rest.starts_with('[') && !rest.contains('.')
                    })
                };
                (!rules.iter().any(makes_it)).then(|| (name.clone(), *inner(step, of)))
            });
            HiveType::Struct(left.collect())
        }
    }
}

fn covered(
    place: &Place,
    now: &HiveType,
    before: &HiveType,
    inner: &[&Choice],
    form: Form,
) -> Vec<Place> {
    if inner.iter().any(|other| other.place == *place) {
        return Vec::new();
    }
    // A view would show a new field at once, so it names those that it has.
    let may_leak = has_grown(now, before) || form != Form::Tables && has_fields(now);
    if !may_leak && !inner.iter().any(|other| other.is_inside(place)) {
        return vec![place.clone()];
    }
    let inside = |(step, now): (Step, &HiveType)| {
        Some(covered(&place.then(step.clone()), now, part(before, &step)?, inner, form))
    };
    now.parts().into_iter().filter_map(inside).flatten().collect()
}

fn has_grown(now: &HiveType, before: &HiveType) -> bool {
    match now {
        // Such as a union, whose fields no rule can name.
        HiveType::Whole(_) => has_fields(now) && now != before,
        _ => now
            .parts()
            .iter()
            .any(|(step, now)| part(before, step).is_none_or(|it| has_grown(now, it))),
    }
}

fn has_fields(of: &HiveType) -> bool {
    of.to_string().contains("struct<")
}

/// Goes by a field's name, since its index may have changed.
fn part<'a>(of: &'a HiveType, step: &Step) -> Option<&'a HiveType> {
    match (of, step) {
        (HiveType::Struct(fields), Step::Field { name, .. }) => {
            fields.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, of)| of)
        }
        (HiveType::Array(part) | HiveType::Map(_, part), Step::Each) => Some(part),
        (HiveType::Map(part, _), Step::Key) => Some(part),
        _ => None,
    }
}
