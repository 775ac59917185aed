//! Names, text and places as the SQL of Hive and Spark, and what rules make of a column in Spark's.

use std::fmt::Write;

use super::projection::{Expr, OutputColumn};
use super::schema::{Place, Step};

pub fn identifier(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// A string constant. Octal escapes leave no quote, `;` or `${` for any layer to act on, so the
/// statement is safe in Beeline too.
pub fn literal(text: &str) -> String {
    let mut quoted = String::from("'");
    for letter in text.chars() {
        if letter.is_ascii_control() || "\\'\";$`".contains(letter) {
            let _ = write!(quoted, "\\{:03o}", u32::from(letter));
        } else {
            quoted.push(letter);
        }
    }
    quoted + "'"
}

/// A collection's entry is named by its depth, as a lambda or a lateral view must name it.
pub fn path(place: &Place) -> String {
    place.steps.iter().enumerate().fold(String::new(), |outer, (depth, step)| match step {
        Step::Field { name, .. } if depth == 0 => identifier(name),
        Step::Field { name, .. } => format!("{outer}.{}", identifier(name)),
        Step::Each => format!("hivemask_value_{depth}"),
        Step::Key => format!("hivemask_key_{depth}"),
    })
}

/// Such as ``mask_phone(`tel`) AS `tel` ``.
pub fn spark_select_item(column: &OutputColumn) -> String {
    format!("{} AS {}", value(&column.expr), identifier(&column.name))
}

fn value(expr: &Expr) -> String {
    match expr {
        Expr::Source(place) => path(place),
        Expr::Apply { link, inputs, .. } => {
            let options = link.options();
            let arguments = inputs.iter().map(value).chain(options.iter().map(|it| literal(it)));
            format!("{}({})", link.function.name, Vec::from_iter(arguments).join(", "))
        }
        Expr::Struct { of, fields } => {
            let fields =
                fields.iter().map(|(name, field)| format!("{}, {}", literal(name), value(field)));
            format!(
                "if({} IS NULL, NULL, named_struct({}))",
                path(of),
                Vec::from_iter(fields).join(", ")
            )
        }
        Expr::Array { of, element } => {
            format!(
                "transform({}, hivemask_value_{} -> {})",
                path(of),
                of.steps.len(),
                value(element)
            )
        }
        // Spark fails the query if two keys become equal, or one NULL.
        Expr::Map { of, key, value: each } => {
            let (map, depth, key, each) = (path(of), of.steps.len(), value(key), value(each));
            format!(
                "map_from_entries(zip_with(map_keys({map}), map_values({map}), \
                 (hivemask_key_{depth}, hivemask_value_{depth}) -> struct({key}, {each})))"
            )
        }
    }
}
