//! Plans `mask_nested`: the host describes its columns, and is told how to walk them.
//!
//! Both are trees, and cross as words, each node before its parts.
//!
//! | A shape | |
//! |---|---|
//! | `struct COUNT (NAME shape)...` | The row is one |
//! | `array shape`, `map shape shape` | |
//! | Any other word | A type's name |
//!
//! | A node of the walk | Gives |
//! |---|---|
//! | `column INDEX` | That column |
//! | `field INDEX node` | That field of a struct |
//! | `each DEPTH`, `key DEPTH` | The value or the key that the collection of that depth is at |
//! | `call NAME INPUTS READS_FILES OPTIONS node... OPTION...` | A function's result |
//! | `copy node` | A value that stays valid when the walk moves on |
//! | `struct node COUNT (NAME node)...` | A struct, unless the first node gives NULL |
//! | `array DEPTH node node` | The second node for each element of the first |
//! | `map DEPTH FAILURE node node node` | A key and a value for each entry, or the failure if one would be lost |

use jni::JNIEnv;
use jni::objects::{JClass, JObjectArray, JString};

use super::entry::entry;
use super::host::{new_strings, optional_strings, string};
use crate::Result;
use crate::engine::Needs;
use crate::functions::{MASK_NESTED, parse_rules};
use crate::rules::projection::{Expr, project};
use crate::rules::schema::{Field, Schema, Shape, Step};

/// Deeper than any table, and shallow enough for a thread's stack.
const MAX_DEPTH: usize = 100;

/// The rules and a column's name are null if they are no constants.
pub extern "system" fn plan<'local>(
    mut env: JNIEnv<'local>,
    _: JClass,
    rules: JString,
    row: JObjectArray,
) -> JObjectArray<'local> {
    entry(&mut env, |env| {
        let rules = (!rules.is_null()).then(|| string(env, &rules)).transpose()?;
        let words = walk(rules.as_deref(), &optional_strings(env, &row)?)?;
        new_strings(env, words)
    })
}

fn walk(rules: Option<&str>, row: &[Option<String>]) -> Result<Vec<String>> {
    let wrong = || {
        MASK_NESTED.misuse(format!(
            "the rules and each column's name must be constants, and types at most {MAX_DEPTH} deep"
        ))
    };
    let words = &mut row.iter().map_while(Option::as_deref);
    let (Some(rules), Some(Shape::Struct(columns))) = (rules, shape(words, MAX_DEPTH)) else {
        return Err(wrong());
    };
    let projection = project(Schema::Table(&columns), &parse_rules(rules)?)?;
    let [column] = &projection.columns[..] else {
        return Err(MASK_NESTED.misuse("the rules must make one column"));
    };
    let mut walk = Walk::default();
    walk.node(&column.expr);
    Ok(walk.0)
}

fn shape<'a>(words: &mut impl Iterator<Item = &'a str>, depth: usize) -> Option<Shape> {
    let depth = depth.checked_sub(1)?;
    Some(match words.next()? {
        "struct" => {
            let count: usize = words.next()?.parse().ok()?;
            let field = |_| Some(Field { name: words.next()?.into(), shape: shape(words, depth)? });
            Shape::Struct((0..count).map(field).collect::<Option<_>>()?)
        }
        "array" => Shape::Array(shape(words, depth)?.into()),
        "map" => Shape::Map(shape(words, depth)?.into(), shape(words, depth)?.into()),
        name => name.parse().map_or(Shape::Other, Shape::Value),
    })
}

#[derive(Default)]
struct Walk(Vec<String>);

impl Walk {
    fn word(&mut self, word: impl ToString) -> &mut Self {
        self.0.push(word.to_string());
        self
    }

    fn node(&mut self, expr: &Expr) -> &mut Self {
        match expr {
            Expr::Source(place) => self.source(&place.steps),
            Expr::Apply { link, inputs, .. } => {
                let options = link.options();
                self.word("call").word(link.function.name).word(inputs.len());
                self.word(link.function.needs != Needs::Plain).word(options.len());
                options.iter().fold(inputs.iter().fold(self, Self::node), Self::word)
            }
            Expr::Struct { of, fields } => {
                self.word("struct").source(&of.steps).word(fields.len());
                fields
                    .iter()
                    .fold(self, |walk, (name, field)| walk.word(name.to_lowercase()).part(field))
            }
            Expr::Array { of, element } => {
                self.word("array").word(of.steps.len()).source(&of.steps).part(element)
            }
            Expr::Map { of, key, value } => {
                self.word("map")
                    .word(of.steps.len())
                    .word(format!("hivemask: {}", of.lost_entry()));
                self.source(&of.steps).part(key).part(value)
            }
        }
    }

    /// What a struct or a collection holds.
    fn part(&mut self, expr: &Expr) -> &mut Self {
        match expr {
            Expr::Source(_) | Expr::Apply { .. } => self.word("copy").node(expr),
            _ => self.node(expr),
        }
    }

    fn source(&mut self, steps: &[Step]) -> &mut Self {
        match steps {
            [] => self,
            [Step::Field { index, .. }] => self.word("column").word(index),
            [outer @ .., Step::Field { index, .. }] => self.word("field").word(index).source(outer),
            [outer @ .., Step::Each] => self.word("each").word(outer.len()),
            [outer @ .., Step::Key] => self.word("key").word(outer.len()),
        }
    }
}
