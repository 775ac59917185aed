//! What is wrong with a policy, by line.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::failure::{Exit, Failure, Result};

/// A setting, and the line that it stands on.
#[derive(Clone, Debug)]
pub struct At<T> {
    pub line: usize,
    pub value: T,
}

#[derive(Clone, Debug, Default)]
pub struct Faults(BTreeSet<(usize, String)>);

impl Faults {
    pub fn add(&mut self, line: usize, problem: impl Display) {
        self.0.insert((line, problem.to_string()));
    }

    /// Notes the error, if there is one.
    pub fn take<T>(
        &mut self,
        line: usize,
        tried: std::result::Result<T, impl Display>,
    ) -> Option<T> {
        tried.map_err(|problem| self.add(line, problem)).ok()
    }

    pub fn on_line(&self, line: usize) -> Option<&str> {
        let (found, problem) = self.0.range((line, String::new())..).next()?;
        (*found == line).then_some(problem)
    }

    /// Fails if there are any.
    pub fn verdict(&self, file: &str) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(self.failure(file)) }
    }

    /// One line for each, as compilers write them.
    pub fn failure(&self, file: &str) -> Failure {
        let count = self.0.len();
        let mut message =
            format!("the policy has {count} fault{}", if count == 1 { "" } else { "s" });
        message.extend(self.0.iter().map(|(line, problem)| format!("\n{file}:{line}: {problem}")));
        Failure::new(Exit::Usage, message)
    }
}
