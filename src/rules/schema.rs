//! What rules are applied to, in no host's terms, and how a name or a path is found in it.

use std::collections::HashMap;
use std::fmt;

use super::words::unquoted;
use crate::engine::Type;
use crate::nearest::not_found;
use crate::{Error, Result};

/// The most fields that a delimited line may be asked for.
pub const MAX_FIELDS: usize = 100_000;

#[derive(Clone, Copy)]
pub enum Schema<'a> {
    Table(&'a [Field]),
    /// Fields of text. A column is a name, or else an index.
    Header(&'a [String]),
    /// Fields of text with no names.
    Indexes,
}

/// A column, or a field of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Value(Type),
    Struct(Vec<Field>),
    Array(Box<Shape>),
    /// The keys, and the values.
    Map(Box<Shape>, Box<Shape>),
    /// A type that no function takes, and that can only be kept.
    Other,
}

/// A column or a part of one. Its first step is the column.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field {
        index: usize,
        name: String,
    },
    /// An array's element, or a map's value.
    Each,
    Key,
}

impl Place {
    /// Why the map that is here cannot be masked.
    pub fn lost_entry(&self) -> String {
        format!(
            "the rule for {self}[key] made a key NULL, or two keys of one map equal, so an entry \
             would be lost; pseudonym keeps keys apart"
        )
    }

    /// The column's index in the schema.
    pub fn column(&self) -> usize {
        match self.steps.first() {
            Some(Step::Field { index, .. }) => *index,
            _ => unreachable!("a place starts with its column"),
        }
    }

    pub fn then(&self, step: Step) -> Self {
        Self { steps: [&self.steps[..], &[step]].concat() }
    }
}

/// The path as a rule spells it.
impl fmt::Display for Place {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Field { name, .. } if depth == 0 => to.write_str(name),
            Step::Field { name, .. } => write!(to, ".{name}"),
            Step::Each => to.write_str("[*]"),
            Step::Key => to.write_str("[key]"),
        })
    }
}

/// A column's name as a field's index, if it is all digits.
pub fn index(column: &str) -> Option<usize> {
    column.parse().ok().filter(|_| !column.starts_with('+'))
}

/// As far as a path leads.
pub struct Reached<'a, 'b> {
    pub place: Place,
    pub shape: &'a Shape,
    /// The name that the row or the struct there does not have.
    pub missing: Option<&'b str>,
}

/// A schema's columns, ready to be looked up.
pub struct Columns<'a> {
    schema: Schema<'a>,
    /// A struct of all the columns.
    pub row: Shape,
    by_name: HashMap<String, Vec<usize>>,
}

impl<'a> Columns<'a> {
    /// Fields with no names go on as far as the highest index among `wanted`.
    pub fn new<'b>(schema: Schema<'a>, wanted: impl Iterator<Item = &'b str>) -> Self {
        let text = |name| Field { name, shape: Shape::Value(Type::Text) };
        let fields = match schema {
            Schema::Table(fields) => fields.to_vec(),
            Schema::Header(names) => names.iter().cloned().map(text).collect(),
            Schema::Indexes => {
                let last = wanted.filter_map(index).filter(|&index| index < MAX_FIELDS).max();
                (0..=last.unwrap_or(0)).map(|index| text(index.to_string())).collect()
            }
        };
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, field) in fields.iter().enumerate() {
            by_name.entry(field.name.to_lowercase()).or_default().push(index);
        }
        Self { schema, row: Shape::Struct(fields), by_name }
    }

    /// The place that a name or a path stands for.
    pub fn find<'b>(&self, path: &'b str) -> Result<Reached<'_, 'b>> {
        let reached = self.follow(path)?;
        let Reached { place, shape, missing: Some(missing) } = reached else { return Ok(reached) };
        let names = fields(shape).iter().map(|field| &*field.name);
        Err(match self.schema {
            Schema::Indexes => Error::call(format!(
                "the lines have no header, so the column {path:?} must be a field's index, from 0 \
                 to {}",
                MAX_FIELDS - 1
            )),
            _ if place.steps.is_empty() => not_found("column", missing, names),
            _ => not_found(&format!("field of {:?} named", place.to_string()), missing, names),
        })
    }

    /// Like [`Self::find`], but the last name may be new.
    pub fn follow<'b>(&self, path: &'b str) -> Result<Reached<'_, 'b>> {
        let reached = self.walk(path)?;
        if reached.place.steps.is_empty() {
            return Ok(reached);
        }
        // Rules are stored and passed on without the quotes of their steps.
        let new_name = reached.missing.map(|name| format!(".{name}")).unwrap_or_default();
        let spelt = format!("{}{new_name}", reached.place);
        if matches!(self.schema, Schema::Table(_)) && self.walk(&spelt)?.place != reached.place {
            return Err(ambiguous(&spelt));
        }
        Ok(reached)
    }

    fn walk<'b>(&self, path: &'b str) -> Result<Reached<'_, 'b>> {
        let (mut place, mut shape, mut rest) = (Place::default(), &self.row, path);
        while !rest.is_empty() {
            let step;
            (step, shape, rest) = match shape {
                Shape::Struct(fields) if place.steps.is_empty() || rest.starts_with('.') => {
                    let (name, found) = match place.steps[..] {
                        [] => (rest, self.column(rest)?),
                        _ => (&rest[1..], longest_name(fields, &rest[1..])?),
                    };
                    match found {
                        Some((index, rest)) => {
                            let Field { name, shape } = &fields[index];
                            (Step::Field { index, name: name.clone() }, shape, rest)
                        }
                        None if name.is_empty() => return Err(no_way_on(&place, shape)),
                        None => return Ok(Reached { place, shape, missing: Some(name) }),
                    }
                }
                _ => into_collection(shape, rest).ok_or_else(|| no_way_on(&place, shape))?,
            };
            place.steps.push(step);
        }
        Ok(Reached { place, shape, missing: None })
    }

    /// The column that the path starts with, and the rest of the path.
    fn column<'b>(&self, path: &'b str) -> Result<Option<(usize, &'b str)>> {
        let columns = fields(&self.row);
        match (self.by_name.get(&path.to_lowercase()).map(Vec::as_slice), self.schema) {
            (Some(&[index]), _) => Ok(Some((index, ""))),
            (Some(_), _) => Err(ambiguous(path)),
            (None, Schema::Table(_)) => longest_name(columns, path),
            (None, _) => Ok(index(path).filter(|&at| at < columns.len()).map(|at| (at, ""))),
        }
    }
}

pub(super) fn fields(shape: &Shape) -> &[Field] {
    if let Shape::Struct(fields) = shape { fields } else { &[] }
}

/// The field that the path starts with, and the rest of the path. A name may hold `.` or `[`.
fn longest_name<'a>(fields: &[Field], path: &'a str) -> Result<Option<(usize, &'a str)>> {
    let (first, after) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    let first = unquoted(first);
    let fits = |(index, field): (usize, &Field)| {
        let in_quotes = || (after_name(&first, &field.name) == Some("")).then_some(after);
        let rest = after_name(path, &field.name).or_else(in_quotes)?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((index, rest))
    };
    let mut found = Vec::from_iter(fields.iter().enumerate().filter_map(fits));
    found.sort_by_key(|(_, rest)| rest.len());
    match found[..] {
        [(index, one), (_, other), ..] if one == other => Err(ambiguous(&fields[index].name)),
        _ => Ok(found.first().copied()),
    }
}

/// What follows the name, if the text starts with it in any letter case.
fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    let is_next = |letter: char| {
        rest.next().is_some_and(|next| next.to_lowercase().eq(letter.to_lowercase()))
    };
    name.chars().all(is_next).then_some(rest.as_str())
}

fn into_collection<'a, 'b>(shape: &'a Shape, path: &'b str) -> Option<(Step, &'a Shape, &'b str)> {
    let (inside, rest) = path.strip_prefix('[')?.split_once(']')?;
    match (shape, &*inside.trim().to_ascii_lowercase()) {
        (Shape::Array(each) | Shape::Map(_, each), "*") => Some((Step::Each, each, rest)),
        (Shape::Map(key, _), "key") => Some((Step::Key, key, rest)),
        _ => None,
    }
}

fn ambiguous(name: &str) -> Error {
    Error::call(format!("more than one column is named {name:?}"))
}

fn no_way_on(place: &Place, shape: &Shape) -> Error {
    Error::call(format!("the path cannot go on as it does: {}", parts_of(place, shape)))
}

/// Says how rules name the parts of what is at a place.
pub(super) fn parts_of(place: &Place, shape: &Shape) -> String {
    match shape {
        Shape::Struct(fields) => {
            let field = fields.first().map_or("field", |field| &field.name);
            format!("{place} is a struct, whose fields are named like {place}.{field}")
        }
        Shape::Array(_) => format!("{place} is an array, whose elements are {place}[*]"),
        Shape::Map(..) => {
            format!("{place} is a map, whose keys are {place}[key] and whose values are {place}[*]")
        }
        Shape::Value(_) => format!("{place} is a single value"),
        Shape::Other => {
            format!("{place} has a type that no function takes, and can only be kept whole")
        }
    }
}
