//! Puts the new data in place, or takes it back. Every step looks at the tables before it acts, so
//! the run itself and a run that takes over from it go through the same code.

use super::journal::{Journal, Method, Stage};
use super::lock::Ledger;
use super::record::{self, Properties};
use super::run::{self, Run, rename};
use super::{partition, plan, settings, tidy};
use crate::cluster::hive::{Session, Table, sql};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

pub struct Swap<'a> {
    pub run: &'a Run,
    pub ledger: &'a Ledger,
    pub journal: Journal,
    /// Folders that must not be deleted, whatever the journal says.
    pub protected: &'a [String],
    pub progress: &'a Progress,
}

impl Swap<'_> {
    /// Drives a written journal to its end. The inner error says why the swap was taken back. After
    /// an outer error the journal is still needed.
    pub fn conclude(&mut self, session: &mut Session) -> Result<Result<()>> {
        let mut reason = Failure::new(Exit::Failed, "its swap had failed");
        if self.journal.stage == Stage::Swapping {
            self.journal.stage = match self
                .put_in_place(session)
                .and_then(|()| self.verify(session))
            {
                Ok(()) => Stage::Verified,
                Err(failure) if failure.exit == Exit::Failed && self.can_take_back(session)? => {
                    reason = failure;
                    Stage::Undoing
                }
                Err(failure) => return Err(failure),
            };
            self.journal.write(session, self.ledger)?;
        }
        if self.journal.stage == Stage::Verified {
            self.progress.step("deleting the old files");
            return tidy::after_success(session, self).map(Ok);
        }
        self.progress.step("putting the old data back");
        let undone =
            self.take_back(session).and_then(|()| tidy::discard_staging(session, self.run));
        undone.map_err(|failure| {
            failure.during(format_args!("{reason}; and taking it back failed"))
        })?;
        Ok(Err(reason))
    }

    /// Whether the table carries this run's record.
    pub fn has_marked(&self, table: &Table) -> bool {
        record::get(table, "run").as_ref() == Some(&self.run.id)
    }

    /// The record, which the staging table was given when it had been counted.
    pub fn record_of(table: &Table) -> Properties {
        let mut properties = record::stored(table);
        properties.extend(table.property("comment").map(|text| ("comment".into(), text.into())));
        properties
    }

    fn put_in_place(&self, session: &mut Session) -> Result<()> {
        self.progress.step("swapping the new data in");
        let Run { target, .. } = self.run;
        let (staging, old) = (self.run.staging(), self.run.old());
        let [has_target, has_staging, _] = self.run.present(session)?;
        let table = has_target.then(|| Table::describe(session, target)).transpose()?;
        if !has_staging && table.as_ref().is_some_and(|table| self.has_marked(table)) {
            return Ok(());
        }
        let is_expected = |table: &Table| {
            let Journal { old_location, new_location, .. } = &self.journal;
            old_location.iter().chain([new_location]).any(|folder| *folder == table.location)
        };
        let changed = || Failure::new(Exit::Failed, format!("someone else has changed {target}"));
        if !has_staging || !table.as_ref().is_none_or(is_expected) {
            return Err(changed());
        }
        let record = Self::record_of(&Table::describe(session, &staging)?);
        let mut statements = match (&self.journal.method, &table) {
            (Method::Rename { .. } | Method::RenameAndBack { .. }, _) => {
                let away = has_target.then(|| rename(target, &old));
                let both = away.into_iter().chain([rename(&staging, target)]);
                return session.execute_all(&Vec::from_iter(both));
            }
            (_, None) => return Err(changed()),
            (Method::Repoint { .. }, _) => {
                vec![run::set_location(target, &self.journal.new_location)]
            }
            (Method::Partitions { moves, .. }, Some(table)) => {
                partition::statements(session, table, moves, |step| step.new.as_deref())?
            }
            (Method::Overwrite { stale }, Some(table)) => self.overwrite(session, table, stale)?,
        };
        // First, so that a user who may not alter the target fails before any row is replaced.
        statements.insert(0, run::set_properties(target, record));
        session.execute_all(&statements)
    }

    fn overwrite(
        &self,
        session: &mut Session,
        target: &Table,
        stale: &[String],
    ) -> Result<Vec<String>> {
        let (is_partitioned, is_daily) =
            (!target.partition_columns.is_empty(), !self.journal.filter.is_empty());
        for (name, value) in
            settings::for_writing(is_partitioned, is_daily, session.major_version())
        {
            session.prefer(name, value)?;
        }
        let (table, staging) = (target.name.sql(), self.run.staging().sql());
        let all = format!("SELECT * FROM {staging}");
        let mut statements = vec![plan::insert(&target.name, &target.partition_columns, &all)];
        let columns = sql::list(target.columns.iter().map(|column| sql::identifier(&column.name)));
        for name in stale {
            let spec = partition::spec(name);
            // Dropping alone would leave its files.
            statements.extend((!name.contains(partition::OF_NULL)).then(|| {
                format!("INSERT OVERWRITE TABLE {table} PARTITION {spec} SELECT {columns} FROM {staging} WHERE false")
            }));
            statements.push(format!("ALTER TABLE {table} DROP IF EXISTS PARTITION {spec}"));
        }
        Ok(statements)
    }

    /// An overwrite that has begun may have replaced rows, which only the staging table can restore.
    fn can_take_back(&self, session: &mut Session) -> Result<bool> {
        if !matches!(self.journal.method, Method::Overwrite { .. }) {
            return Ok(true);
        }
        let has_begun = |table: Table| {
            self.has_marked(&table) && Some(table.location) == self.journal.old_location
        };
        let [_, has_staging, _] = self.run.present(session)?;
        Ok(!(has_staging && Run::find(session, &self.run.target)?.is_some_and(has_begun)))
    }

    fn verify(&self, session: &mut Session) -> Result<()> {
        let (target, expected) = (&self.run.target, self.journal.rows);
        self.progress.step(format!("counting {target}"));
        match run::count(session, target, &self.journal.filter)? {
            rows if rows == expected => Ok(()),
            rows => {
                let problem = format!("{target} had {rows} rows after the swap, not {expected}");
                Err(Failure::new(Exit::Failed, problem))
            }
        }
    }

    fn take_back(&self, session: &mut Session) -> Result<()> {
        let Run { target, .. } = self.run;
        let [has_target, has_staging, has_old] = self.run.present(session)?;
        let table = has_target.then(|| Table::describe(session, target)).transpose()?;
        let is_marked = table.as_ref().is_some_and(|table| self.has_marked(table));
        let Journal { method, old_location, new_location, .. } = &self.journal;
        let mut statements = Vec::new();
        match (method, &table, old_location) {
            (Method::Rename { .. } | Method::RenameAndBack { .. }, ..) => {
                let is_new = is_marked && !has_staging;
                statements.extend(is_new.then(|| rename(target, &self.run.staging())));
                let can_return = has_old && (is_new || !has_target);
                statements.extend(can_return.then(|| rename(&self.run.old(), target)));
            }
            (Method::Repoint { previous }, Some(table), Some(old)) => {
                statements.extend(
                    (table.location == *new_location).then(|| run::set_location(target, old)),
                );
                statements.extend(is_marked.then(|| run::set_properties(target, previous)));
            }
            (Method::Partitions { previous, moves }, Some(table), Some(old))
                if table.location == *old =>
            {
                statements =
                    partition::statements(session, table, moves, |step| step.old.as_deref())?;
                statements.extend(is_marked.then(|| run::set_properties(target, previous)));
            }

            _ => {}
        }
        session.execute_all(&statements)
    }
}
