//! A function as data. The Java classes, `register.sql`, `DESCRIBE FUNCTION`, the reference page
//! and the example tests are all made from these entries.

use serde::Serialize;

use super::bound::{Bound, InputTypes, Kernel};
use super::signature::{Arguments, Input, Parameter, ParameterKind, Presence, Returns, Takes};
use super::site::Site;
use super::types::Type;
use crate::{Error, Result};

#[derive(Serialize)]
pub struct Function {
    pub name: &'static str,
    /// Its columns. One that has none is evaluated on empty values.
    pub inputs: &'static [Input],
    /// The constants that follow them.
    pub options: &'static [Parameter],
    pub returns: Returns,
    pub needs: Needs,
    /// The rule, in a few sentences of Markdown. The first one is the summary.
    pub description: &'static str,
    pub examples: &'static [Example],
    #[serde(skip)]
    pub bind: fn(Arguments<'_>, &Site<'_>) -> Result<Box<dyn Kernel>>,
}

/// What a function must be trusted with, from the least up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Needs {
    /// Nothing but its arguments.
    Plain,
    /// It reads an IP database, and anyone may call it.
    Database,
    /// Its caller can have it use a key.
    Keyed,
}

/// A call on text and its result, under the key `000102…1e1f` and the built-in IP database.
#[derive(Serialize)]
pub struct Example {
    pub value: &'static str,
    /// The values of the inputs after the first.
    pub others: &'static [&'static str],
    pub options: &'static [&'static str],
    /// A BOOLEAN is `true` or `false`, and a table is a JSON array of rows.
    pub result: Option<&'static str>,
}

impl Example {
    pub const fn gives(value: &'static str, result: &'static str) -> Self {
        Self { result: Some(result), ..Self::null(value) }
    }

    pub const fn null(value: &'static str) -> Self {
        Self { value, others: &[], options: &[], result: None }
    }

    pub const fn beside(self, others: &'static [&'static str]) -> Self {
        Self { others, ..self }
    }

    pub const fn with(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }
}

impl Function {
    /// Such as `pseudonym(v [, kind [, key]])`.
    pub fn signature(&self) -> String {
        let mut list = Vec::from_iter(self.inputs.iter().map(|input| input.name)).join(", ");
        let mut open = 0;
        for Parameter { name, presence, .. } in self.options {
            let (space, comma) = if list.is_empty() { ("", "") } else { (" ", ", ") };
            list += &match presence {
                Presence::Required => format!("{comma}{name}"),
                Presence::Optional => format!("{space}[{comma}{name}"),
                Presence::Repeated => format!("{space}[{comma}{name} ..."),
            };
            open += usize::from(*presence != Presence::Required);
        }
        format!("{}({list}{})", self.name, "]".repeat(open))
    }

    /// An error about how the function was called, with the signature.
    pub fn misuse(&self, problem: impl std::fmt::Display) -> Error {
        Error::call(format!("{problem}. Usage: {}", self.signature()))
    }

    /// The parameter that the option at `index` stands for.
    pub fn parameter(&self, index: usize) -> Option<&'static Parameter> {
        let repeated = self.options.last().filter(|last| last.presence == Presence::Repeated);
        self.options.get(index).or(repeated)
    }

    /// Checks the number and the form of a call's constants, without reading any file.
    pub fn check(&self, options: &[String]) -> Result<()> {
        let missing = self.options.get(options.len());
        if missing.is_some_and(|parameter| parameter.presence == Presence::Required) {
            return Err(self.misuse("too few arguments"));
        }
        for (index, option) in options.iter().enumerate() {
            let parameter =
                self.parameter(index).ok_or_else(|| self.misuse("too many arguments"))?;
            if parameter.kind == ParameterKind::Count && option.parse::<usize>().is_err() {
                let name = parameter.name;
                return Err(self.misuse(format!("{name} must be a whole number from 0 up")));
            }
        }
        Ok(())
    }

    /// The type of the result's columns, if inputs of these types suit the function.
    pub fn result_type(&self, types: &[Type]) -> Result<Type> {
        if types.len() != self.inputs.len() {
            let how = if types.len() < self.inputs.len() { "few" } else { "many" };
            return Err(self.misuse(format!("too {how} arguments")));
        }
        for (&Input { name, takes }, kind) in self.inputs.iter().zip(types) {
            match (takes, kind) {
                (Takes::ExactText, Type::Decimal { scale: 1.., .. }) => {
                    let ways = ["177793.80, as Hive 4", "177793.8, as Spark and older Hives"];
                    return Err(self.spelt_two_ways(*kind, ways));
                }
                (Takes::ExactText, Type::LooseDecimal) => {
                    let name = self.name;
                    return Err(self.misuse(format!(
                        "hosts spell a DECIMAL in two ways, whose results do not join. For \
                         177793.80, as Hive 4, write {name}(CAST(v AS STRING)). For \
                         177793.8, as Spark and older Hives, write {name}(decimal_text(v, 'trimmed'))"
                    )));
                }
                (Takes::OneOf(allowed), _) if !allowed.contains(kind) => {
                    let allowed = Vec::from_iter(allowed.iter().map(Type::to_string)).join(", ");
                    return Err(self.misuse(format!("{name} must be one of {allowed}, not {kind}")));
                }
                _ => {}
            }
        }
        Ok(match self.returns {
            Returns::Text | Returns::Table(_) => Type::Text,
            Returns::Boolean => Type::Boolean,
            Returns::LikeFirst => types[0],
            Returns::Chosen(choose) => choose(types[0]).map_err(|error| self.explain(error))?,
        })
    }

    /// Whether people join on its results, so that a value which has lost digits must not reach it.
    pub fn makes_joins(&self) -> bool {
        self.needs == Needs::Keyed
            || self.inputs.iter().any(|it| matches!(it.takes, Takes::ExactText))
    }

    /// Whether a number stays a number, and a date a date.
    pub fn keeps_type(&self) -> bool {
        matches!(self.returns, Returns::LikeFirst | Returns::Chosen(_))
    }

    /// The refusal of a type whose tokens or hashes would differ between hosts.
    pub fn spelt_two_ways(&self, kind: Type, [padded, trimmed]: [&str; 2]) -> Error {
        let name = self.name;
        self.misuse(format!(
            "hosts spell a {kind} in two ways, whose results do not join. For {padded}, write \
             {name}(decimal_text(v, 'padded')), or the rule decimal_text(padded)|{name}. For \
             {trimmed}, write 'trimmed' there"
        ))
    }

    /// The names of the result's columns.
    pub fn columns(&self, options: &[String]) -> Result<Vec<String>> {
        self.check(options)?;
        match self.returns {
            Returns::Table(columns) => {
                columns(Arguments { types: &[], options }).map_err(|error| self.explain(error))
            }
            _ => Ok(vec![self.name.to_owned()]),
        }
    }

    /// Reads the call's keys and databases, and makes it ready for batches of text.
    pub fn bound(&self, options: &[String], site: &Site<'_>) -> Result<Bound> {
        self.bound_to(&vec![Type::Text; self.inputs.len()], options, site)
    }

    /// The same for inputs of these types.
    pub fn bound_to(&self, types: &[Type], options: &[String], site: &Site<'_>) -> Result<Bound> {
        self.result_type(types)?;
        let width = self.columns(options)?.len();
        let arguments = Arguments { types, options };
        let kernel = (self.bind)(arguments, site).map_err(|error| self.explain(error))?;
        let bound = match self.returns {
            Returns::Table(_) => Bound::table(kernel, width),
            _ => Bound::scalar(kernel, width),
        };
        let types = self.inputs.iter().zip(types).map(|(input, &given)| match input.takes {
            Takes::Text | Takes::ExactText => InputTypes { given, wanted: Type::Text },
            Takes::Any | Takes::OneOf(_) => InputTypes { given, wanted: given },
        });
        Ok(if self.inputs.is_empty() { bound } else { bound.taking(types.collect()) })
    }

    fn explain(&self, error: Error) -> Error {
        if error.kind() == crate::ErrorKind::Call { self.misuse(error) } else { error }
    }
}
