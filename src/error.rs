//! The one error type. A message says what is wrong and how to mend it, and never holds a
//! user's value or a key.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A function, option or rule is written wrongly.
    Call,
    /// A key or a database is missing, unreadable or damaged.
    Setup,
    /// A batch is malformed or past a limit.
    Input,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub fn call(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Call, message: message.into() }
    }

    pub fn setup(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Setup, message: message.into() }
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
