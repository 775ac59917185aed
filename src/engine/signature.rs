//! What a function takes and gives: columns, then constants, and a result.

use serde::Serialize;

use super::types::Type;
use crate::Result;

/// An argument that may differ from row to row.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Input {
    pub name: &'static str,
    #[serde(skip)]
    pub takes: Takes,
}

#[derive(Clone, Copy, Debug)]
pub enum Takes {
    /// Any type, as its text.
    Text,
    /// The same, for a token or a hash, which users store and join on. A type that hosts have
    /// spelt in more than one way is refused.
    ExactText,
    /// Any type, as it is.
    Any,
    /// One of these types, as it is.
    OneOf(&'static [Type]),
}

impl Input {
    pub const fn text(name: &'static str) -> Self {
        Self { name, takes: Takes::Text }
    }

    pub const fn exact_text(name: &'static str) -> Self {
        Self { name, takes: Takes::ExactText }
    }
}

/// An argument that is a constant.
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
    /// The name or fingerprint of a key that has a successor. The result is under that successor.
    OldKey,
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

impl Parameter {
    pub const KEY: Self = Self::optional("key", ParameterKind::Key);

    pub const fn required(name: &'static str, kind: ParameterKind) -> Self {
        Self { name, kind, presence: Presence::Required }
    }

    pub const fn optional(name: &'static str, kind: ParameterKind) -> Self {
        Self { name, kind, presence: Presence::Optional }
    }
}

#[derive(Clone, Copy)]
pub enum Returns {
    Text,
    Boolean,
    /// The type of its first input.
    LikeFirst,
    /// A type that follows from its first input's, which this may refuse. For text it is text.
    Chosen(fn(Type) -> Result<Type>),
    /// Rows of text. Holds what names the columns.
    Table(fn(Arguments<'_>) -> Result<Vec<String>>),
}

impl Serialize for Returns {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(match self {
            Self::Text => "text",
            Self::Boolean => "boolean",
            Self::LikeFirst | Self::Chosen(_) => "like_first",
            Self::Table(_) => "table",
        })
    }
}

/// A call's constants and its inputs' types, already checked against the signature.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub(super) types: &'a [Type],
    pub(super) options: &'a [String],
}

impl<'a> Arguments<'a> {
    pub fn input_type(&self, index: usize) -> Type {
        self.types.get(index).copied().unwrap_or(Type::Text)
    }

    /// The constants.
    pub fn all(&self) -> &'a [String] {
        self.options
    }

    pub fn text(&self, index: usize) -> Option<&'a str> {
        self.options.get(index).map(String::as_str)
    }

    pub fn count(&self, index: usize) -> Option<usize> {
        self.text(index)?.parse().ok()
    }
}
