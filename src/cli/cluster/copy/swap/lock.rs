//! Keeps two runs off one target, with nothing but tables: `LOCK TABLE` is refused on many clusters.
//!
//! A run creates a lock table under its own id, and then looks for the locks of others. Of two
//! runs, at least one sees the other. Nobody ever replaces a lock, so taking over is free of races.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::door;
use super::hive::{Hive, create_notes, held};
use super::holder::{self, Life};
use super::step::Alter;
use super::warehouse::{Statement, Warehouse};
use crate::cluster::copy::record;
use crate::cluster::copy::run::Run;
use crate::cluster::hive::{Session, Table, TableName};
use crate::cluster::id::unique_id;
use crate::failure::{Exit, Failure, Result};

const LEASE_SECONDS: u64 = 600;
const RENEWAL: Duration = Duration::from_secs(60);
/// How long to wait for a later run to give way, or for a killed one's session to end.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Lock {
    table: TableName,
    /// The runs that died and left tables behind.
    pub dead: Vec<Run>,
    _renewing: Sender<()>,
}

impl Lock {
    /// `ended` is a run that the caller knows to be over.
    pub fn acquire(hive: &mut Hive<'_>, run: &Run, ended: Option<&Run>) -> Result<Self> {
        let table = run.lock();
        let properties = [
            record::entry("format", record::FORMAT),
            record::entry("holder", &holder::identity(hive.session.pid())),
        ];
        let created = hive.session.execute(&create_notes(&table, properties.into()));
        created.map_err(|failure| {
            failure.during(format_args!("cannot write in {}", table.database))
        })?;
        match wait_until_alone(hive.session, run, ended) {
            Ok(dead) => Ok(Self { _renewing: renew(hive, table.clone()), table, dead }),
            Err(failure) => {
                let _ = door::release(hive, &table);
                Err(failure)
            }
        }
    }

    pub fn release(self, hive: &mut Hive<'_>) -> Result<()> {
        door::release(hive, &self.table)
    }
}

fn wait_until_alone(session: &mut Session, run: &Run, ended: Option<&Run>) -> Result<Vec<Run>> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let tables = Table::names(session, &run.target.database)?;
        let others = run.others(&tables);
        let mut awaited = None;
        for other in others.iter().filter(|other| Some(*other) != ended) {
            if tables.contains(&other.lock().table) {
                match life(session, other, run)? {
                    Life::Dead => {}
                    Life::Alive if other.id < run.id => return Err(busy(other)),
                    Life::Alive | Life::Ending => awaited = Some(other),
                }
            }
        }
        match awaited {
            None => return Ok(others),
            Some(other) if Instant::now() > deadline => return Err(busy(other)),
            Some(_) => thread::sleep(Duration::from_millis(500)),
        }
    }
}

fn life(session: &mut Session, other: &Run, own: &Run) -> Result<Life> {
    let lock = match Table::describe(session, &other.lock()) {
        // It is being released; the next look will tell.
        Err(failure) if failure.exit == Exit::Failed => return Ok(Life::Ending),
        described => described?,
    };
    // Both times are the metastore's, so no client's clock matters.
    let time = |table: &Table| table.property("transient_lastDdlTime")?.parse::<u64>().ok();
    let now = time(&Table::describe(session, &own.lock())?);
    if now.zip(time(&lock)).is_some_and(|(now, renewed)| now > renewed + LEASE_SECONDS) {
        return Ok(Life::Dead);
    }
    Ok(holder::life(&record::get(&lock, "holder").unwrap_or_default()))
}

fn busy(other: &Run) -> Failure {
    let (target, lock, minutes) = (&other.target, other.lock(), LEASE_SECONDS / 60);
    let message = format!(
        "another run is at work on {target}; if it has died, its lock {lock} lapses within \
         {minutes} minutes"
    );
    Failure::new(Exit::Busy, message)
}

/// Renews the lease until the sender is dropped. The run's own session is busy with its query.
fn renew(hive: &Hive<'_>, lock: TableName) -> Sender<()> {
    let (sender, stop) = mpsc::channel();
    let (connection, shared) = (hive.session.connection().clone(), hive.shared.clone());
    thread::spawn(move || {
        while stop.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
            let properties = [record::entry("renewal", &unique_id())].into();
            let renewal =
                Statement::Alter(Alter::SetProperties { table: lock.clone(), properties });
            let mut kept = held(&shared.renewing);
            let session = kept.take().map_or_else(|| Session::open(&connection), Ok);
            // If the lease lapses, the run finds out when it writes its journal, and stops.
            *kept = session.ok().and_then(|mut session| {
                Hive::sharing(&mut session, &shared).run(&[renewal]).is_ok().then_some(session)
            });
        }
    });
    sender
}
