//! Tells people what a command is doing.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub enum Progress {
    /// A spinner on standard error, if that is a terminal.
    Terminal(ProgressBar),
    /// For the service. Holds the name of the table.
    Log(String),
}

impl Progress {
    pub fn terminal() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed_precise} {wide_msg}");
        let bar = ProgressBar::new_spinner()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        Self::Terminal(bar)
    }

    pub fn step(&self, step: impl Into<String>) {
        if let Self::Terminal(bar) = self {
            bar.set_message(step.into());
        }
    }

    /// Something that the user should know, though it is no failure.
    pub fn note(&self, note: &str) {
        match self {
            Self::Terminal(bar) => bar.suspend(|| eprintln!("hivemask: {note}")),
            Self::Log(table) => tracing::warn!(table, note),
        }
    }
}
