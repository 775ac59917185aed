//! Holds a policy against what was found in the cluster, and gives each table its rules.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::functions::not_found;
use hivemask::rules::tree::{Action, Rule};

use super::columns::{Choice, Chosen};
use super::conflicts::{self, Use};
use super::faults::{At, Faults};
use super::keep;
use super::read::Policy;
use super::rows::{self, RowFilter};
use crate::cluster::hive::{SelectList, Table};
use crate::failure::Result;

#[derive(Default)]
pub struct Found<'a> {
    /// All the source's tables and views.
    pub names: &'a [String],
    /// Those of them that are listed. One that could not be described is passed over.
    pub sources: &'a [Table],
    /// The target's.
    pub published: &'a [Table],
    /// Each key that the server cannot read, and why.
    pub unusable_keys: &'a [(Option<String>, String)],
}

pub struct Checked {
    /// By name.
    pub tables: Vec<TablePolicy>,
    /// The source's tables that the policy does not mention.
    pub unlisted: Vec<String>,
}

#[derive(Clone)]
pub struct TablePolicy {
    pub name: String,
    /// In the source's order, with their keys written out.
    pub rules: Vec<Rule>,
    /// The same, but `keep` on a struct stays as it is when the struct gains a field.
    pub declared: Vec<Rule>,
    /// The columns and fields that have no rule.
    pub left_out: Vec<String>,
    pub filter: RowFilter,
}

impl Policy {
    /// Fails with every fault that the policy has.
    pub fn check(&self, found: &Found<'_>) -> Result<Checked> {
        let mut faults = self.faults.clone();
        let (tables, uses) = self.check_tables(found, &mut faults);
        conflicts::find(&uses).iter().for_each(|conflict| conflict.report(&mut faults));
        let names = BTreeSet::from_iter(found.names.iter().map(String::as_str));
        let listed = self.listed.iter().map(|(name, listed)| (name.as_str(), listed.line));
        let dropped = self.dropped.iter().map(|it| (it.value.as_str(), it.line));
        let mentioned = BTreeMap::from_iter(listed.chain(dropped));
        for (name, line) in mentioned.iter().filter(|(name, _)| !names.contains(*name)) {
            let what = format!("table in {} named", self.source);
            faults.add(*line, not_found(&what, name, names.iter().copied()));
        }
        for (key, reason) in found.unusable_keys {
            let lines = self.key_uses().filter(|it| it.value == *key).map(|it| it.line);
            faults.add(lines.min().unwrap_or(1), reason);
        }
        faults.verdict(&self.file)?;
        let unlisted = names.into_iter().filter(|name| !mentioned.contains_key(name));
        Ok(Checked { tables, unlisted: unlisted.map(str::to_owned).collect() })
    }

    pub(super) fn check_tables(
        &self,
        found: &Found<'_>,
        faults: &mut Faults,
    ) -> (Vec<TablePolicy>, Vec<Use>) {
        let (sources, published) = (by_name(found.sources), by_name(found.published));
        let (mut tables, mut uses, mut used) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (name, listed) in &self.listed {
            let Some(table) = sources.get(name.as_str()) else { continue };
            rows::check(self, table, |name| sources.get(name).copied(), faults);
            let chosen = Chosen::new(table, &listed.columns, &self.columns, faults);
            let published = published.get(name.as_str()).copied();
            let (mut applied, mut declared) = (Vec::new(), Vec::new());
            for choice in chosen.all() {
                let narrowed = keep::narrow(choice, &chosen, published, self.form, faults);
                applied.extend(narrowed.applied);
                declared.extend(narrowed.declared);
            }
            applied.sort_by_cached_key(Choice::position);
            declared.sort_by_cached_key(Choice::position);
            let own = conflicts::uses(&chosen, &applied, &listed.unrelated);
            for At { line, value } in &listed.unrelated {
                if own.iter().all(|it| it.name != *value) {
                    chosen.fault(
                        faults,
                        *line,
                        format!("nothing named {value:?} has a keyed rule"),
                    );
                }
            }
            uses.extend(own);
            used.extend(chosen.found.iter().copied());
            tables.push(TablePolicy {
                name: name.clone(),
                rules: rules(&applied),
                declared: rules(&declared),
                left_out: left_out(&chosen, &applied, listed.line, faults),
                filter: RowFilter::new(self, name, &sources),
            });
        }
        let unused =
            self.columns.iter().enumerate().filter(|(at, it)| !it.is_pattern && !used.contains(at));
        // A table that could not be described may be the one that has it.
        let mut listed = found.names.iter().filter(|name| self.listed.contains_key(*name));
        let are_all_seen = listed.all(|name| sources.contains_key(name.as_str()));
        for (_, entry) in unused.filter(|_| are_all_seen) {
            let name = entry.rule.columns().next().unwrap_or_default();
            let all = sources.values().flat_map(|table| table.all_columns().map(|it| &*it.name));
            faults.add(entry.line, not_found("column in any listed table named", name, all));
        }
        (tables, uses)
    }
}

fn by_name(tables: &[Table]) -> BTreeMap<&str, &Table> {
    tables.iter().map(|table| (table.name.table.as_str(), table)).collect()
}

fn rules(choices: &[Choice]) -> Vec<Rule> {
    choices.iter().map(|choice| choice.rule.clone()).collect()
}

/// Projects the table. If that fails, each column is tried alone, to find every fault's line.
fn left_out(
    chosen: &Chosen<'_>,
    choices: &[Choice],
    line: usize,
    faults: &mut Faults,
) -> Vec<String> {
    let project = |choices| SelectList::new(chosen.table.all_columns(), &rules(choices));
    let failure = match project(choices) {
        Ok(list) => {
            let unnamed = list.left_out.iter().filter(|it| !it.on_purpose);
            return unnamed.map(|it| it.place.to_string()).collect();
        }
        Err(failure) => failure,
    };
    let is_published = |choice: &Choice| choice.rule.action != Action::Drop;
    let mut is_explained = false;
    for column in choices.chunk_by(|one, other| one.place.steps[0] == other.place.steps[0]) {
        if column.iter().any(|choice| !choice.is_suited) {
            is_explained = true;
        } else if let Some(first) = column.iter().find(|choice| is_published(choice))
            && let Err(failure) = project(column)
        {
            let named = column
                .iter()
                .find(|it| failure.message.contains(&format!("{:?}", it.rule.selector)));
            chosen.fault(faults, named.unwrap_or(first).line, failure);
            is_explained = true;
        }
    }
    if !is_explained {
        chosen.fault(faults, line, failure);
    }
    Vec::new()
}
