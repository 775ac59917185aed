//! What a copy, and a dry run, look at and check before a row is written.

use super::partition::Selection;
use super::plan::Plan;
use super::record::Keys;
use super::refusals::{self, Published};
use super::request::Job;
use crate::cluster::hive::{Kind, Session, Table};
use crate::failure::Result;

pub struct Observed {
    pub keys: Keys,
    pub published: Option<Published>,
}

impl Observed {
    pub fn new(session: &mut Session, job: &Job, plan: &Plan) -> Result<Self> {
        let (keys, table) = (plan.keys(session)?, Table::find(session, &job.target)?);
        let observed = Self::of(session, job, plan, keys, table)?;
        if let Some(published) = &observed.published {
            refusals::continuity(job, plan, &observed.keys, published)?;
        }
        Ok(observed)
    }

    /// For a caller who has seen to the target's rules, history and keys.
    pub fn of(
        session: &mut Session,
        job: &Job,
        plan: &Plan,
        keys: Keys,
        table: Option<Table>,
    ) -> Result<Self> {
        let published = table.map(|table| published(session, plan, table)).transpose()?;
        if let Some(published) = &published {
            refusals::target(job, plan, published)?;
            let is_unchecked =
                plan.source_folders.is_none() && !job.options.waivers.allow_unchecked;
            if is_unchecked && has_rows(session, &plan.source, &plan.selection)? {
                refusals::unchecked_source(job)?;
            }
        }
        Ok(Self { keys, published })
    }

    pub fn target(&self) -> Option<&Table> {
        self.published.as_ref().map(|published| &published.table)
    }

    /// Whether the target has rows that the copy would replace. A partition that it would drop
    /// counts, even if Hive's filter misses it.
    pub fn has_rows(&self, session: &mut Session, plan: &Plan) -> Result<bool> {
        match self.target() {
            Some(target) if !target.is_partitioned() => has_rows(session, target, &plan.selection),
            _ => Ok(self.partitions().iter().any(|name| plan.selection.covers(name))),
        }
    }

    pub fn partitions(&self) -> &[String] {
        self.published.as_ref().map_or(&[], |published| &published.partitions)
    }
}

/// Whether the table has a row in the chosen partitions.
pub fn has_rows(session: &mut Session, table: &Table, selection: &Selection) -> Result<bool> {
    let any = format!("SELECT 1 FROM {}{} LIMIT 1", table.name.sql(), selection.filter());
    Ok(!session.query(&any)?.rows.is_empty())
}

fn published(session: &mut Session, plan: &Plan, table: Table) -> Result<Published> {
    if table.kind == Kind::View {
        return Ok(Published { table, partitions: Vec::new(), folders: None });
    }
    let partitions = table.partitions(session)?;
    let chosen = partitions.iter().filter(|name| plan.selection.covers(name));
    let folders =
        table.folders(session, &Vec::from_iter(chosen.cloned()), &plan.selection.filter())?;
    Ok(Published { table, partitions, folders })
}
