//! Keeps two runs off one target, with nothing but tables: `LOCK TABLE` is refused on many clusters.
//!
//! A run creates a lock table under its own id, and then looks for the locks of others. Of two
//! runs, at least one sees the other. Nobody ever replaces a lock, so taking over is free of races.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::holder::{self, Life};
use super::record;
use super::run::{self, Run};
use crate::cluster::hive::{Session, Table, TableName, sql};
use crate::cluster::unique_id;
use crate::failure::{Exit, Failure, Result};

const LEASE_SECONDS: u64 = 600;
const RENEWAL: Duration = Duration::from_secs(60);
/// How long to wait for a later run to give way, or for a killed one's session to end.
const PATIENCE: Duration = Duration::from_secs(30);

/// A lock table that is written to. Hive rewrites all of a table's properties to change one, so
/// writers take turns.
#[derive(Clone)]
pub struct Ledger {
    pub table: TableName,
    turn: Arc<Mutex<()>>,
}

pub struct Lock {
    pub ledger: Ledger,
    /// The runs that died and left tables behind.
    pub dead: Vec<Run>,
    _renewing: Sender<()>,
}

impl Ledger {
    pub fn new(table: TableName) -> Self {
        Self { table, turn: Arc::default() }
    }

    /// Fails once another run has taken over. Renews the lease too.
    pub fn write(&self, session: &mut Session, name: &str, value: &str) -> Result<()> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        session.execute(&run::set_properties(&self.table, [record::entry(name, value)]))
    }
}

impl Lock {
    /// `ended` is a run that the caller knows to be over.
    pub fn acquire(session: &mut Session, run: &Run, ended: Option<&Run>) -> Result<Self> {
        let ledger = Ledger::new(run.lock());
        let properties = sql::properties([
            record::entry("format", record::FORMAT),
            record::entry("holder", &holder::identity(session.pid())),
            ("external.table.purge".into(), "true".into()),
        ]);
        let table = ledger.table.sql();
        let create =
            format!("CREATE EXTERNAL TABLE {table} (unused INT) TBLPROPERTIES {properties}");
        let database = &run.target.database;
        session
            .execute(&create)
            .map_err(|failure| failure.during(format_args!("cannot write in {database}")))?;
        match wait_until_alone(session, run, ended) {
            Ok(dead) => Ok(Self { _renewing: renew(session, ledger.clone()), ledger, dead }),
            Err(failure) => {
                let _ = run::drop_with_files(session, &ledger.table);
                Err(failure)
            }
        }
    }

    pub fn release(self, session: &mut Session) -> Result<()> {
        let _turn = self.ledger.turn.lock().unwrap_or_else(PoisonError::into_inner);
        run::drop_with_files(session, &self.ledger.table)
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
fn renew(session: &Session, ledger: Ledger) -> Sender<()> {
    let (sender, stop) = mpsc::channel();
    let connection = session.connection().clone();
    thread::spawn(move || {
        while stop.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
            // If the lease lapses, the run finds out when it writes its journal, and stops.
            let _ = Session::open(&connection)
                .and_then(|mut session| ledger.write(&mut session, "renewal", &unique_id()));
        }
    });
    sender
}
