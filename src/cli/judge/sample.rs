//! What is judged: a table's schema, and what was seen in each part of each column.

use hivemask::rules::schema::{Field, Place, Shape, Step};
use hivemask::rules::tree::Rule;

use super::profile::Profile;

pub struct Sample {
    /// The table's own name, or its source's if it is a copy. It says whose a bare `id` is.
    pub name: String,
    pub columns: Vec<Column>,
    /// Whether it has every row.
    pub is_complete: bool,
    /// The rules that the table says it was made with.
    pub rules: Vec<Rule>,
}

pub struct Column {
    pub field: Field,
    pub comment: String,
    /// One for each of [`parts`].
    pub parts: Vec<Part>,
}

pub struct Part {
    pub place: Place,
    pub shape: Shape,
    /// As the host spells it.
    pub data_type: String,
    /// `None` if the host cannot look into its type.
    pub profile: Option<Profile>,
}

/// The places in a column that hold single values. A map's keys come before its values.
pub fn parts(index: usize, column: &Field) -> Vec<(Place, Shape)> {
    let mut found = Vec::new();
    add_parts(vec![Step::Field { index, name: column.name.clone() }], &column.shape, &mut found);
    found
}

fn add_parts(steps: Vec<Step>, shape: &Shape, found: &mut Vec<(Place, Shape)>) {
    let mut enter = |step, shape| add_parts([&steps[..], &[step]].concat(), shape, found);
    match shape {
        Shape::Struct(fields) => fields.iter().enumerate().for_each(|(index, field)| {
            enter(Step::Field { index, name: field.name.clone() }, &field.shape);
        }),
        Shape::Array(element) => enter(Step::Each, element),
        Shape::Map(key, value) => {
            enter(Step::Key, key);
            enter(Step::Each, value);
        }
        Shape::Value(_) | Shape::Other => found.push((Place { steps }, shape.clone())),
    }
}
