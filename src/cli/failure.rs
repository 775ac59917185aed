//! Why a command failed: one sentence for people, and an exit code for schedulers.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{fmt, io};

use hivemask::ErrorKind;

pub type Result<T> = std::result::Result<T, Failure>;

/// The exit codes, which `docs/cli.md` promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The work was started and failed.
    Failed = 1,
    /// The command line or its rules are wrong.
    Usage = 2,
    /// Java, the driver, the jar, a key or a database is missing or unusable.
    Setup = 3,
    /// The input does not fit.
    Input = 4,
    /// HiveServer2 cannot be reached, refused the login, or went away.
    Connection = 5,
    /// A safeguard stopped the command before it changed anything.
    Refused = 6,
    /// Another run is at work on the same table.
    Busy = 7,
    /// Ctrl-C or SIGTERM.
    Interrupted = 130,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Into<String>) -> Self {
        Self { exit, message: message.into() }
    }

    pub fn unreadable(file: &Path, error: &io::Error) -> Self {
        Self::new(Exit::Setup, format!("cannot read {}: {error}", file.display()))
    }

    pub fn internal() -> Self {
        Self::new(Exit::Failed, "stopped by an internal fault")
    }

    /// For a worker whose panic would leave others waiting.
    pub fn catching<T, E: From<Self>>(
        work: impl FnOnce() -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Self::internal().into()))
    }

    /// Whether the session that it happened in is of no more use.
    pub fn ends_session(&self) -> bool {
        matches!(self.exit, Exit::Interrupted | Exit::Connection)
    }

    /// Says what was being done.
    pub fn during(self, work: impl fmt::Display) -> Self {
        Self::new(self.exit, format!("{work}: {}", self.message))
    }
}

impl From<hivemask::Error> for Failure {
    fn from(error: hivemask::Error) -> Self {
        let exit = match error.kind() {
            ErrorKind::Call => Exit::Usage,
            ErrorKind::Setup => Exit::Setup,
            ErrorKind::Input => Exit::Input,
        };
        Self::new(exit, error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}
