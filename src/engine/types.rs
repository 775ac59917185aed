//! The types that a column may have, whatever its host calls them.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Text,
    Binary,
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Double,
    Decimal {
        precision: u8,
        scale: u8,
    },
    /// A DECIMAL whose scale the host keeps to itself, as Spark does from a Hive function.
    LooseDecimal,
    Date,
    /// A wall-clock time, with no zone.
    Timestamp,
}

/// The scale at which a [`Type::LooseDecimal`] crosses.
pub(super) const LOOSE_SCALE: u8 = 18;

const NAMES: [(Type, &str); 11] = [
    (Type::Text, "TEXT"),
    (Type::Binary, "BINARY"),
    (Type::Boolean, "BOOLEAN"),
    (Type::TinyInt, "TINYINT"),
    (Type::SmallInt, "SMALLINT"),
    (Type::Int, "INT"),
    (Type::BigInt, "BIGINT"),
    (Type::Double, "DOUBLE"),
    (Type::LooseDecimal, "DECIMAL"),
    (Type::Date, "DATE"),
    (Type::Timestamp, "TIMESTAMP"),
];

impl Type {
    /// Whether a value's bytes are its text already.
    #[inline]
    pub fn is_bytes(self) -> bool {
        matches!(self, Self::Text | Self::Binary)
    }

    /// The type that says how its values lie in a column, for a kernel that writes them.
    pub fn as_it_crosses(self) -> Self {
        match self {
            Self::LooseDecimal => Self::Decimal { precision: 38, scale: LOOSE_SCALE },
            _ => self,
        }
    }
}

/// SQL's name for it, such as `DECIMAL(13,2)`.
impl fmt::Display for Type {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decimal { precision, scale } => write!(to, "DECIMAL({precision},{scale})"),
            _ => to.write_str(NAMES.iter().find(|(it, _)| it == self).map_or("", |(_, name)| name)),
        }
    }
}

/// Reads what [`fmt::Display`] writes, in any letter case. The error says why no function takes a
/// type of another name.
impl FromStr for Type {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let name = name.to_ascii_uppercase();
        let decimal = || {
            let numbers = name.strip_prefix("DECIMAL(")?.strip_suffix(')')?.split_once(',')?;
            Some(Self::Decimal {
                precision: numbers.0.parse().ok()?,
                scale: numbers.1.parse().ok()?,
            })
        };
        let named = NAMES.iter().find(|(_, other)| *other == name).map(|(it, _)| *it);
        named.or_else(decimal).ok_or_else(|| match &*name {
            "FLOAT" => Error::call("is a FLOAT, which has lost its digits"),
            _ => Error::call(format!("must be of a primitive type, not {name}")),
        })
    }
}
