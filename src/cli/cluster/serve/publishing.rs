//! The service under `--policy`. Callers choose no rule and learn nothing of the source, not even
//! from an error, which may name its columns and partitions.

use std::path::Path;

use crate::cluster::hive::{Connection, Rows, Session, Table, TableName};
use crate::cluster::policy::Policy;
use crate::cluster::progress::Progress;
use crate::cluster::{preview, publish};
use crate::failure::{Exit, Failure, Result};

const SEE_LOG: &str = "the service's log says why";

/// Read for each request, so that the service never brings back a rule that has been replaced.
pub fn policy(file: &Path) -> Result<Policy> {
    Policy::read(file).map_err(logged)
}

/// The listed table that a caller names, in one of the policy's two databases.
pub fn listed(policy: &Policy, name: &str, database: &str) -> Result<TableName> {
    let table = TableName::parse(name, Some(database))?;
    if table.database == database && policy.tables().any(|listed| listed == table.table) {
        return Ok(table);
    }
    Err(Failure::new(Exit::Refused, format!("{table} is not offered by this service's policy")))
}

/// Returns the number of rows written.
pub fn publish(policy: &Policy, request: &publish::Request) -> Result<u64> {
    let summary = publish::publish(policy, request, &Progress::Log(policy.target.clone()));
    let summary = summary.map_err(logged)?;
    tracing::info!(summary = %serde_json::json!(summary), "published");
    let rows = summary.tables.iter().map(|table| table.rows).sum();
    summary.verdict().map(|()| rows).map_err(|it| Failure::new(it.exit, format!("{it}; {SEE_LOG}")))
}

/// A table of that name that something else made may hold clear values.
pub fn preview(connection: &Connection, name: &TableName) -> Result<Rows> {
    let session = &mut Session::open(connection)?;
    if !Table::find(session, name)?.is_some_and(|table| publish::is_published(&table)) {
        return Err(Failure::new(Exit::Refused, format!("{name} has not been published yet")));
    }
    preview::first_rows(session, name, preview::ROWS).map_err(logged)
}

fn logged(failure: Failure) -> Failure {
    tracing::warn!(error = failure.message);
    Failure::new(failure.exit, format!("nothing was done; {SEE_LOG}"))
}
