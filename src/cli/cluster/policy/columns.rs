//! Which of the policy's entries apply to a table, and whether they suit it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use hivemask::Result;
use hivemask::engine::Type;
use hivemask::rules::schema::{Columns, Field, Place, Schema, Shape, Step};
use hivemask::rules::tree::{Action, Rule};

use super::entry::{self, Entry};
use super::faults::Faults;
use super::trial;
use crate::cluster::hive::{HiveType, Table};

/// The index of a column or a field that the source does not have. It sorts last.
const NEW: usize = usize::MAX;

/// An entry, as it applies to one table.
#[derive(Clone)]
pub struct Choice {
    /// Where its result goes.
    pub place: Place,
    /// What it reads.
    pub origin: Place,
    pub rule: Rule,
    pub line: usize,
    pub is_suited: bool,
    /// The lower wins.
    rank: usize,
}

impl Choice {
    /// Whether it keeps what is at its own place.
    pub fn keeps(&self) -> bool {
        matches!(self.rule.action, Action::Keep { .. }) && self.place == self.origin
    }

    pub fn is_inside(&self, place: &Place) -> bool {
        self.place.steps.len() > place.steps.len() && self.place.steps.starts_with(&place.steps)
    }

    /// The same rule for a part of its place.
    pub fn at(&self, place: Place) -> Self {
        let rule = Rule { selector: place.to_string(), ..self.rule.clone() };
        Self { origin: place.clone(), place, rule, ..*self }
    }

    /// Sorts as the source does.
    pub fn position(&self) -> Vec<usize> {
        let index = |step: &Step| match step {
            Step::Field { index, .. } => *index,
            Step::Key => 0,
            Step::Each => 1,
        };
        self.place.steps.iter().map(index).collect()
    }

    /// `keep` leaves room for rules on its parts.
    fn excludes(&self, other: &Self) -> bool {
        self.place == other.place || other.is_inside(&self.place) && !self.keeps()
    }
}

/// The choices for each of a table's columns.
pub struct Chosen<'a> {
    pub table: &'a Table,
    pub types: Vec<HiveType>,
    pub by_column: BTreeMap<usize, Vec<Choice>>,
    /// The indexes of the entries for all tables that found their column here.
    pub found: BTreeSet<usize>,
}

impl<'a> Chosen<'a> {
    /// The table's `own` entries win over those that are `shared`, and names over patterns.
    pub fn new(table: &'a Table, own: &[Entry], shared: &[Entry], faults: &mut Faults) -> Self {
        let types = Vec::from_iter(table.all_columns().map(|it| HiveType::read(&it.data_type)));
        let fields = table.all_columns().zip(&types);
        let fields =
            fields.map(|(column, of)| Field { name: column.name.clone(), shape: of.shape() });
        let fields = Vec::from_iter(fields);
        let columns = Columns::new(Schema::Table(&fields), [].into_iter());
        let has = |path| columns.follow(path).is_ok_and(|reached| reached.missing.is_none());
        let mut wanted = Vec::new();
        let mut found = BTreeSet::new();
        for (entries, is_shared) in [(own, false), (shared, true)] {
            for (index, Entry { line, rule, is_pattern }) in entries.iter().enumerate() {
                let rank = 2 * usize::from(is_shared) + usize::from(*is_pattern);
                if *is_pattern {
                    let matched =
                        fields.iter().filter(|it| entry::matches(&rule.selector, &it.name));
                    let rules =
                        matched.map(|it| Rule { selector: it.name.clone(), ..rule.clone() });
                    wanted.extend(rules.map(|rule| (rank, *line, rule)));
                } else if !is_shared || has(rule.source.as_ref().unwrap_or(&rule.selector)) {
                    found.extend(is_shared.then_some(index));
                    wanted.push((rank, *line, rule.clone()));
                }
            }
        }
        wanted.sort_by_key(|(rank, ..)| *rank);
        let mut chosen = Self { table, types, by_column: BTreeMap::new(), found };
        for (rank, line, mut rule) in wanted {
            match locate(&mut rule, &columns) {
                Ok((place, origin)) => {
                    let choice = Choice { place, origin, rule, line, is_suited: true, rank };
                    chosen.offer(choice, &columns, faults);
                }
                Err(error) => chosen.fault(faults, line, error),
            }
        }
        chosen
    }

    pub fn fault(&self, faults: &mut Faults, line: usize, problem: impl Display) {
        faults.add(line, format!("{}: {problem}", self.table.name.table));
    }

    pub fn all(&self) -> impl Iterator<Item = &Choice> {
        self.by_column.values().flatten()
    }

    pub fn type_at(&self, place: &Place) -> &HiveType {
        self.types[place.column()].at(&place.steps[1..])
    }

    /// Takes the choice unless an earlier one stands in its way.
    fn offer(&mut self, mut choice: Choice, columns: &Columns<'_>, faults: &mut Faults) {
        let column = choice.place.column();
        let mut rivals = self.by_column.get(&column).into_iter().flatten();
        match rivals.find(|rival| rival.excludes(&choice) || choice.excludes(rival)) {
            Some(rival) if rival.rank < choice.rank => {}
            Some(rival)
                if rival.place == choice.place
                    && rival.rule.action == choice.rule.action
                    && rival.origin == choice.origin => {}
            Some(rival) => {
                let (place, line) = (choice.place.to_string(), rival.line);
                let problem = format!("{place:?} has another rule, on line {line}; give it one");
                self.fault(faults, choice.line, problem);
            }
            None => {
                if let Err(error) = try_out(&choice.rule, columns) {
                    self.fault(faults, choice.line, choice.rule.explain(error));
                    choice.is_suited = false;
                }
                self.by_column.entry(column).or_default().push(choice);
            }
        }
    }
}

/// Where a rule's result goes, and what it reads. Spells its names as the source does, since a
/// table's record is compared by them.
fn locate(rule: &mut Rule, columns: &Columns<'_>) -> Result<(Place, Place)> {
    let origin = columns.find(rule.source.as_ref().unwrap_or(&rule.selector))?.place;
    let reached = columns.follow(&rule.selector)?;
    let new =
        |name: &str| reached.place.then(Step::Field { index: NEW, name: name.to_lowercase() });
    let place = reached.missing.map_or_else(|| reached.place.clone(), new);
    rule.selector = place.to_string();
    rule.source.iter_mut().for_each(|source| *source = origin.to_string());
    if let Action::Chain(links) = &mut rule.action {
        for path in links.iter_mut().flat_map(|link| &mut link.columns) {
            // `try_out` reports one that is not there.
            if let Ok(reached) = columns.find(path) {
                *path = reached.place.to_string();
            }
        }
    }
    Ok((place, origin))
}

/// Checks each call against its types. What is no single value is left to the projection.
fn try_out(rule: &Rule, columns: &Columns<'_>) -> Result<()> {
    let type_of = |path: &String| -> Result<Option<Type>> {
        Ok(if let Shape::Value(of) = columns.find(path)?.shape { Some(*of) } else { None })
    };
    let mut value = type_of(rule.source.as_ref().unwrap_or(&rule.selector))?;
    for link in rule.links() {
        let types = [Ok(value)].into_iter().chain(link.columns.iter().map(type_of));
        let Some(types) = types.collect::<Result<Option<Vec<_>>>>()? else { break };
        trial::link(link, &types)?;
        value = Some(link.function.result_type(&types)?);
    }
    Ok(())
}
