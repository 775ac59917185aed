//! What a run did, or would do: for people, and as the JSON that `docs/publish.md` promises.

use std::fmt;

use indicatif::HumanCount;
use serde::{Serialize, Serializer};

use crate::cluster::copy::partition::named;
use crate::cluster::copy::record::Lost;
use crate::cluster::hive::Rows;
use crate::cluster::preview;
use crate::failure::{Exit, Failure, Result};

#[derive(Serialize)]
pub struct Summary {
    pub source: String,
    pub target: String,
    pub dry_run: bool,
    /// By name.
    pub tables: Vec<Outcome>,
    /// The source's tables that the policy does not mention.
    pub left_out: Vec<String>,
    /// Why the run that a dry run stands for would publish nothing.
    #[serde(serialize_with = "message")]
    pub refusal: Option<Failure>,
    #[serde(skip)]
    pub strict: bool,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    pub table: String,
    pub state: State,
    #[serde(skip)]
    pub is_view: bool,
    /// How its definition differs from the published one.
    pub changes: Vec<String>,
    pub rows: u64,
    pub partitions: Partitions,
    /// The columns and fields that have no rule.
    pub left_out: Vec<String>,
    pub lost_values: Lost,
    #[serde(serialize_with = "message")]
    pub error: Option<Failure>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Written,
    #[default]
    Unchanged,
    Failed,
    /// It has left the policy, and is still there.
    Departed,
    Dropped,
}

#[derive(Default, Serialize)]
pub struct Partitions {
    pub written: Vec<String>,
    pub unchanged: usize,
    /// Those that outlive their source.
    pub history: usize,
    pub dropped: Vec<String>,
}

impl Outcome {
    pub fn fail(&mut self, failure: Failure) {
        (self.state, self.error) = (State::Failed, Some(failure));
        self.partitions = Partitions::default();
    }

    fn lost(&self) -> u64 {
        self.lost_values.values().map(|(lost, _)| lost).sum()
    }

    fn row(&self) -> [String; 6] {
        let Partitions { written, unchanged, history, .. } = &self.partitions;
        let some = |count: usize, unit| (count > 0).then(|| counted(count as u64, unit));
        let within = some(written.len(), "partition").map(|it| format!(" in {it}"));
        let rows = format!("{}{}", counted(self.rows, "row"), within.unwrap_or_default());
        let rows = if self.is_view { "the view".into() } else { rows };
        let kept = some(unchanged + history, "partition").filter(|_| self.changes.is_empty());
        let cells = [
            Some(self.table.clone()),
            (self.state == State::Written).then_some(rows),
            if self.state == State::Unchanged { Some("all".into()) } else { kept },
            some(self.left_out.len(), "column"),
            (self.lost() > 0).then(|| HumanCount(self.lost()).to_string()),
            (self.state == State::Failed).then(|| "failed".into()),
        ];
        cells.map(Option::unwrap_or_default)
    }

    /// What must be said of it at every run.
    fn remarks(&self, is_dry: bool) -> Vec<String> {
        let dropped = if is_dry { "would be dropped" } else { "dropped" };
        let of = |label: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("{label}: {}", named(names)))
        };
        let remarks = [
            (self.state == State::Departed)
                .then(|| "no longer in the policy; --prune drops it".into()),
            (self.state == State::Dropped)
                .then(|| format!("no longer in the policy, so {dropped}")),
            of(dropped, &self.partitions.dropped),
            (!self.left_out.is_empty())
                .then(|| format!("left out, with no rule: {}", quoted(&self.left_out))),
            self.error
                .as_ref()
                .map(|error| format!("{}: {error}", if is_dry { "would fail" } else { "failed" })),
        ];
        remarks.into_iter().flatten().collect()
    }

    fn differences(&self) -> Vec<String> {
        let Partitions { written, history, .. } = &self.partitions;
        let mut lines = self.changes.clone();
        if self.state == State::Written
            && (!written.is_empty() || self.partitions.dropped.is_empty())
        {
            let all = if self.is_view { "the view" } else { "all rows" };
            lines.push(format!(
                "write {}",
                if written.is_empty() { all.into() } else { named(written) }
            ));
        }
        if *history > 0 && !self.changes.is_empty() {
            lines.push(format!(
                "carry over {} whose source is gone",
                counted(*history as u64, "partition")
            ));
        }
        lines.extend(self.remarks(true));
        lines
    }
}

impl Summary {
    pub fn failed(&self) -> impl Iterator<Item = &Outcome> {
        self.tables.iter().filter(|outcome| outcome.state == State::Failed)
    }

    /// How the command ends. Only failures that are worth a retry keep their own exit code.
    pub fn verdict(&self) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let exits = Vec::from_iter(self.failed().filter_map(|it| Some(it.error.as_ref()?.exit)));
        if let Some(&first) = exits.first() {
            let is_passing = matches!(first, Exit::Busy | Exit::Connection)
                && exits.iter().all(|it| *it == first);
            let exit = match exits.contains(&Exit::Interrupted) {
                true => Exit::Interrupted,
                false if is_passing => first,
                false => Exit::Failed,
            };
            let names = named(&Vec::from_iter(self.failed().map(|it| &it.table)));
            return Err(Failure::new(
                exit,
                format!("{names} {}", if self.dry_run { "would fail" } else { "failed" }),
            ));
        }
        if self.strict
            && !(self.left_out.is_empty() && self.tables.iter().all(|it| it.left_out.is_empty()))
        {
            let problem = "something has no rule, and --strict is given: give it one, or \"drop\"";
            return Err(Failure::new(Exit::Input, problem));
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_shown = |it: &&Outcome| {
            matches!(it.state, State::Written | State::Failed) || !it.left_out.is_empty()
        };
        let rows =
            Vec::from_iter(self.tables.iter().filter(is_shown).map(|it| it.row().map(Some).into()));
        if !self.dry_run && !rows.is_empty() {
            let columns = ["table", "written", "unchanged", "left out", "lost values", "failed"];
            writeln!(
                to,
                "{}",
                preview::grid(&Rows { columns: columns.map(String::from).into(), rows })
            )?;
        }
        for outcome in &self.tables {
            if !self.dry_run {
                outcome
                    .remarks(false)
                    .iter()
                    .try_for_each(|it| writeln!(to, "{}: {it}", outcome.table))?;
            } else if let lines @ [_, ..] = &outcome.differences()[..] {
                writeln!(to, "{}\n  {}", outcome.table, lines.join("\n  "))?;
            }
        }
        if !self.left_out.is_empty() {
            writeln!(
                to,
                "Tables of {} that are left out, with no rule: {}",
                self.source,
                quoted(&self.left_out)
            )?;
        }
        let [written, unchanged, failed] = [State::Written, State::Unchanged, State::Failed]
            .map(|state| self.tables.iter().filter(|it| it.state == state).count() as u64);
        let (target, written) = (&self.target, counted(written, "table"));
        match self.dry_run {
            true => write!(
                to,
                "{target}: {written} to write, {unchanged} unchanged, {failed} would fail"
            ),
            false => {
                write!(to, "{target}: {written} written, {unchanged} unchanged, {failed} failed")
            }
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(to)
    }
}

fn counted(count: u64, unit: &str) -> String {
    format!("{} {unit}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

fn quoted(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(", ")
}

fn message<S: Serializer>(
    failure: &Option<Failure>,
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    failure.as_ref().map(|failure| &failure.message).serialize(to)
}
