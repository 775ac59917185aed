//! A function as data. The Java classes, `register.sql`, `DESCRIBE FUNCTION`, the reference page
//! and the example tests are all made from these entries.

use serde::Serialize;

use super::{Bound, Kernel, Site};
use crate::{Error, Result};

#[derive(Serialize)]
pub struct Function {
    pub name: &'static str,
    /// What the signature calls the value. `None` for a function that takes none, which is
    /// evaluated on empty values.
    pub value: Option<&'static str>,
    /// The constants that follow the value.
    pub options: &'static [Parameter],
    pub returns: Returns,
    /// The rule, in a few sentences of Markdown. The first one is the summary.
    pub description: &'static str,
    pub examples: &'static [Example],
    #[serde(skip)]
    pub bind: fn(Options<'_>, &Site<'_>) -> Result<Box<dyn Kernel>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: ParameterKind,
    pub presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    Text,
    /// A whole number from 0 up.
    Count,
    /// A key's name or path.
    Key,
    /// The path of an IP database.
    Database,
    /// A rule list, which may call keyed functions in its turn.
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Required,
    Optional,
    /// Any number of times, none included. Only for the last parameter.
    Repeated,
}

#[derive(Clone, Copy)]
pub enum Returns {
    Text,
    Boolean,
    /// Rows of text. Holds what names the columns.
    Table(fn(Options<'_>) -> Result<Vec<String>>),
}

impl Serialize for Returns {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(match self {
            Self::Text => "text",
            Self::Boolean => "boolean",
            Self::Table(_) => "table",
        })
    }
}

/// A call and its result, under the key `000102…1e1f` and the built-in IP database.
#[derive(Serialize)]
pub struct Example {
    pub value: &'static str,
    pub options: &'static [&'static str],
    /// A BOOLEAN is `true` or `false`, and a table is a JSON array of rows.
    pub result: Option<&'static str>,
}

impl Example {
    pub const fn gives(value: &'static str, result: &'static str) -> Self {
        Self { value, options: &[], result: Some(result) }
    }

    pub const fn null(value: &'static str) -> Self {
        Self { value, options: &[], result: None }
    }

    pub const fn with(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }
}

impl Parameter {
    pub const KEY: Self = Self::optional("key", ParameterKind::Key);

    pub const fn required(name: &'static str, kind: ParameterKind) -> Self {
        Self { name, kind, presence: Presence::Required }
    }

    pub const fn optional(name: &'static str, kind: ParameterKind) -> Self {
        Self { name, kind, presence: Presence::Optional }
    }
}

/// A call's constants, already checked against the function's parameters.
#[derive(Clone, Copy)]
pub struct Options<'a>(&'a [String]);

impl<'a> Options<'a> {
    pub fn all(&self) -> &'a [String] {
        self.0
    }

    pub fn text(&self, index: usize) -> Option<&'a str> {
        self.0.get(index).map(String::as_str)
    }

    pub fn count(&self, index: usize) -> Option<usize> {
        self.text(index)?.parse().ok()
    }
}

impl Function {
    /// Such as `pseudonym(v [, kind [, key]])`.
    pub fn signature(&self) -> String {
        let mut list = self.value.unwrap_or_default().to_owned();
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
    pub fn check<'a>(&self, options: &'a [String]) -> Result<Options<'a>> {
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
        Ok(Options(options))
    }

    /// The names of the result's columns.
    pub fn columns(&self, options: &[String]) -> Result<Vec<String>> {
        let options = self.check(options)?;
        match self.returns {
            Returns::Table(columns) => columns(options).map_err(|error| self.explain(error)),
            Returns::Text | Returns::Boolean => Ok(vec![self.name.to_owned()]),
        }
    }

    /// Reads the call's keys and databases, and makes it ready for batches.
    pub fn bound(&self, options: &[String], site: &Site<'_>) -> Result<Bound> {
        let width = self.columns(options)?.len();
        let kernel = (self.bind)(Options(options), site).map_err(|error| self.explain(error))?;
        Ok(match self.returns {
            Returns::Table(_) => Bound::table(kernel, width),
            Returns::Text | Returns::Boolean => Bound::scalar(kernel, width),
        })
    }

    fn explain(&self, error: Error) -> Error {
        if error.kind() == crate::ErrorKind::Call { self.misuse(error) } else { error }
    }
}
