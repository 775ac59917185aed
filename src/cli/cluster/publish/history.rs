//! Brings partitions whose source is gone under a new definition, by rules that read the published
//! values. It is pure.

use std::collections::BTreeMap;

use hivemask::functions;
use hivemask::rules::tree::{Action, Constants, Link, Rule};

use super::definition::{self, Definition, Leaf};
use crate::cluster::copy::layout::Layout;
use crate::cluster::hive::{Column, HiveType, Table, sql};

/// The fingerprint of the key that succeeds each key.
pub type Successors = BTreeMap<String, String>;

/// The error says what cannot be done.
type Outcome<T> = Result<T, String>;

pub struct Carry {
    /// The published table, with a column of NULLs for each new value.
    pub source: Table,
    /// The same as SQL.
    pub from: String,
    pub layout: Layout,
    /// The values that move to a new key, of which none may be lost.
    pub retokened: Vec<String>,
}

struct Carrier<'a> {
    old: &'a Definition,
    new: &'a Definition,
    successors: &'a Successors,
    nulls: Vec<Column>,
    retokened: Vec<String>,
}

impl Carry {
    pub fn new(old: &Definition, new: &Definition, successors: &Successors) -> Outcome<Self> {
        if let Some(change) = new.row_change_from(old) {
            return Err(change.into());
        }
        if !new.is_partitioned_as(old) {
            return Err("the partition columns have changed".into());
        }
        let mut carrier =
            Carrier { old, new, successors, nulls: Vec::new(), retokened: Vec::new() };
        let mut rules = Vec::new();
        for Column { name, data_type, .. } in new.table.all_columns() {
            let was = old.table.all_columns().find(|column| column.name == *name);
            let was = was.map(|column| HiveType::read(&column.data_type));
            rules.extend(carrier.rules(name, &HiveType::read(data_type), was.as_ref())?);
        }
        let Carrier { nulls, retokened, .. } = carrier;
        let mut from = old.table.name.sql();
        if !nulls.is_empty() {
            let named =
                |it: &Column| format!("{} AS {}", null(&HiveType::read(&it.data_type)), it.name);
            from =
                format!("(SELECT *, {} FROM {from}) history", sql::list(nulls.iter().map(named)));
        }
        let mut source = old.table.clone();
        source.columns.extend(nulls);
        let layout = Layout::new(&source, &rules).map_err(|failure| failure.message)?;
        for (made, wanted) in layout.all_columns().map(|it| &it.column).zip(new.table.all_columns())
        {
            // retoken cannot know how narrow a token's first value was, so its type may be wider.
            let is_retokened = retokened.contains(&wanted.name);
            let was = old.leaves.get(&wanted.name).filter(|_| is_retokened);
            if !fits(was.map_or(&made.data_type, |was| &was.data_type), &wanted.data_type) {
                return Err(format!(
                    "{:?} was {}, and is now {}",
                    wanted.name, made.data_type, wanted.data_type
                ));
            }
        }
        Ok(Self { source, from, layout, retokened })
    }
}

impl Carrier<'_> {
    fn rules(&mut self, path: &str, of: &HiveType, was: Option<&HiveType>) -> Outcome<Vec<Rule>> {
        let keep = Rule::new(path, Action::Keep { reason: None });
        let Some(was) = was else {
            let made = self.new.leaves.get(path).and_then(|leaf| self.made_from_others(path, leaf));
            return Ok(vec![made.unwrap_or_else(|| Rule { source: Some(self.null(of)), ..keep })]);
        };
        if std::mem::discriminant(of) != std::mem::discriminant(was) {
            return Err(format!("{path:?} was {was}, and is now {of}"));
        }
        if let HiveType::Whole(_) = of {
            return self.leaf(path).map(|rule| vec![rule.unwrap_or(keep)]);
        }
        let (mut rules, old_parts) = (Vec::new(), BTreeMap::from_iter(definition::parts(was)));
        for (step, part) in definition::parts(of) {
            rules.extend(self.rules(
                &format!("{path}{step}"),
                part,
                old_parts.get(&step).copied(),
            )?);
        }
        let is_same =
            of == was && rules.iter().all(|it| it.links().is_empty() && it.source.is_none());
        Ok(if is_same { vec![keep] } else { rules })
    }

    /// `None` if the published value stays.
    fn leaf(&mut self, path: &str) -> Outcome<Option<Rule>> {
        let (Some(new), Some(old)) = (self.new.leaves.get(path), self.old.leaves.get(path)) else {
            return Err(format!("the table does not say how {path:?} was made"));
        };
        if new.has_values_of(old) {
            return Ok(None);
        }
        if let Some(rule) = self.made_from_others(path, new) {
            return Ok(Some(rule));
        }
        if new.outline != old.outline {
            let (was, is) = (&old.rule.action, &new.rule.action);
            return Err(format!("{path:?} was published as {was}, from which {is} cannot be made"));
        }
        self.retokened.push(path.to_owned());
        let links =
            self.retoken(old, new).map_err(|why| format!("{path:?} has another key, and {why}"))?;
        Ok(Some(Rule::new(path, Action::Chain(links))))
    }

    /// The new rule, if all that it reads was kept; or else the same values under another name.
    fn made_from_others(&self, path: &str, new: &Leaf) -> Option<Rule> {
        let old = &self.old.leaves;
        if new.rule.columns().all(|read| old.get(&read.to_lowercase()).is_some_and(Leaf::is_kept)) {
            return Some(new.rule.clone());
        }
        let (twin, _) =
            old.iter().find(|(path, old)| !path.contains('[') && old.has_values_of(new))?;
        Some(Rule { source: Some(twin.clone()), ..Rule::new(path, Action::Keep { reason: None }) })
    }

    /// One call for each step from the old key to the new.
    fn retoken(&self, old: &Leaf, new: &Leaf) -> Outcome<Vec<Link>> {
        let last =
            new.rule.links().last().filter(|link| functions::is_reversible(link.function.name));
        let (Some(last), [from], [to]) = (last, &old.keys[..], &new.keys[..]) else {
            return Err(format!("{} cannot be reversed", new.rule.action));
        };
        let (mut key, mut links) = (from, Vec::new());
        while key != to {
            let constants = Constants::Values(vec![last.function.name.into(), key.clone()]);
            key = self.successors.get(key).filter(|_| links.len() < self.successors.len()).ok_or(
                "the new key was not made by keygen --succeeds from the old, or the old one is gone",
            )?;
            let link =
                functions::find("retoken").and_then(|it| Link::new(it, Vec::new(), constants));
            links.push(link.map_err(|error| error.to_string())?);
        }
        Ok(links)
    }

    fn null(&mut self, of: &HiveType) -> String {
        let name = format!("hivemask_null_{}", self.nulls.len());
        self.nulls.push(Column {
            name: name.clone(),
            data_type: of.to_string(),
            comment: String::new(),
        });
        name
    }
}

/// Hive casts NULL to no nested type, so one is built and passed over.
fn null(of: &HiveType) -> String {
    let field = |(name, of): &(String, HiveType)| format!("{}, {}", sql::literal(name), null(of));
    let built = match of {
        HiveType::Whole(name) => return format!("CAST(NULL AS {name})"),
        HiveType::Struct(fields) => {
            format!("named_struct({})", sql::list(fields.iter().map(field)))
        }
        HiveType::Array(element) => format!("array({})", null(element)),
        HiveType::Map(key, value) => format!("map({}, {})", null(key), null(value)),
    };
    format!("array({built})[1]")
}

/// Whether a column of the type `wanted` holds every value of the type `made`, as it is.
fn fits(made: &str, wanted: &str) -> bool {
    let rank =
        |name: &str| ["tinyint", "smallint", "int", "bigint"].iter().position(|it| *it == name);
    let sizes = |name: &str, base: &str| -> Option<Vec<u32>> {
        let inside = name.strip_prefix(base)?.strip_prefix('(')?.strip_suffix(')')?;
        inside.split(',').map(|size| size.parse().ok()).collect()
    };
    let is_longer =
        |length| wanted == "string" || sizes(wanted, "varchar").is_some_and(|it| it >= length);
    made == wanted
        || rank(made).is_some_and(|made| Some(made) <= rank(wanted))
        || sizes(made, "varchar").is_some_and(is_longer)
        || match (sizes(made, "decimal").as_deref(), sizes(wanted, "decimal").as_deref()) {
            (Some(&[digits, scale]), Some(&[more, finer])) => {
                finer >= scale && more + scale >= digits + finer
            }
            _ => false,
        }
}
