//! Tells people what a command is doing.

use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

pub enum Progress {
    /// A spinner among others on standard error, if that is a terminal.
    Terminal(MultiProgress, ProgressBar),
    /// For the service. Holds the name of the table.
    Log(String),
}

impl Progress {
    pub fn terminal() -> Self {
        Self::line(MultiProgress::new(), String::new())
    }

    /// A line of its own for one table, until it is dropped.
    pub fn part(&self, table: &str) -> Self {
        match self {
            Self::Terminal(lines, _) => Self::line(lines.clone(), format!("{table}: ")),
            Self::Log(_) => Self::Log(table.to_owned()),
        }
    }

    fn line(lines: MultiProgress, prefix: String) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed_precise} {prefix}{wide_msg}");
        let bar = lines.add(ProgressBar::new_spinner());
        let bar = bar
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
            .with_prefix(prefix)
            .with_finish(ProgressFinish::AndClear);
        Self::Terminal(lines, bar)
    }

    pub fn step(&self, step: impl Into<String>) {
        if let Self::Terminal(_, bar) = self {
            if bar.message().is_empty() {
                bar.enable_steady_tick(Duration::from_millis(120));
            }
            bar.set_message(step.into());
        }
    }

    /// Starts to count this many tables.
    pub fn count(&self, tables: usize) {
        if let Self::Terminal(_, bar) = self {
            bar.set_length(tables as u64);
            bar.set_position(0);
            self.step(format!("0 of {tables} tables"));
        }
    }

    /// Counts one table, and leaves a line about it on a terminal.
    pub fn done(&self, line: &str) {
        if let Self::Terminal(_, bar) = self {
            bar.inc(1);
            bar.println(line);
            self.step(format!("{} of {} tables", bar.position(), bar.length().unwrap_or_default()));
        }
    }

    /// Something that the user should know, though it is no failure.
    pub fn note(&self, note: &str) {
        match self {
            Self::Terminal(lines, bar) => {
                let table = bar.prefix();
                lines.suspend(|| eprintln!("hivemask: {table}{note}"));
            }
            Self::Log(table) => tracing::warn!(table, note),
        }
    }
}
