//! One session of HiveServer2.

use std::collections::BTreeMap;
use std::fs::File;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::connection::Connection;
use super::diagnosis::Thrown;
use super::helper::Helper;
use crate::failure::{Exit, Failure, Result};

/// Without these a name could be read as a variable or a pattern, and a count could be a guess.
const NEEDED: &[(&str, &str)] = &[
    ("hive.variable.substitute", "false"),
    ("hive.support.quoted.identifiers", "column"),
    ("hive.compute.query.using.stats", "false"),
];

#[derive(Debug, Deserialize)]
pub struct Rows {
    /// As the driver labels them, often `table.column`.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<String>>>,
}

pub struct Session {
    helper: Helper,
    connection: Connection,
    major_version: u32,
    /// What [`Self::prefer`] has asked for, so that the next table need not ask again.
    preferred: BTreeMap<String, String>,
    user: Option<String>,
}

impl Session {
    /// Ctrl-C and SIGTERM cancel whatever the session does, and end it.
    pub fn open(connection: &Connection) -> Result<Self> {
        Self::start(connection, true)
    }

    /// For work that must go on after Ctrl-C.
    pub fn open_uninterruptible(connection: &Connection) -> Result<Self> {
        Self::start(connection, false)
    }

    fn start(connection: &Connection, interruptible: bool) -> Result<Self> {
        let (url, password) = (connection.url()?, connection.password()?);
        let mut helper = Helper::start(connection, interruptible)?;
        if connection.uses_kerberos() {
            log_in(&mut helper, connection)?;
        }
        let user = connection.user.as_deref().unwrap_or_default();
        let connected = helper.request(&["connect", url, user, &password])?;
        let version: String = parse(connected.map_err(|thrown| thrown.at_connect())?)?;
        let major_version = version.split('.').next().and_then(|major| major.parse().ok());
        let major_version = major_version.unwrap_or_default();
        let mut session = Self {
            helper,
            connection: connection.clone(),
            major_version,
            preferred: BTreeMap::new(),
            user: None,
        };
        // Otherwise a ping would hold the connection, and so a cancel, until the query ended.
        let parallel = session.setting("hive.server2.parallel.ops.in.session")?;
        session.helper.may_ping = parallel.is_none_or(|is_on| !is_on.eq_ignore_ascii_case("false"));
        for (name, value) in &connection.hiveconf {
            session.set(name, value)?;
        }
        for (name, value) in NEEDED {
            session.set(name, value)?;
        }
        Ok(session)
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// Such as 3 for Hive 3.1.
    pub fn major_version(&self) -> u32 {
        self.major_version
    }

    /// The process that holds the connection. Once it has gone, the session can do nothing.
    pub fn pid(&self) -> u32 {
        self.helper.pid()
    }

    /// Cancels whatever the session still does, and ends it.
    pub fn end(&mut self) {
        self.helper.hang_up();
    }

    pub fn set_interruptible(&mut self, interruptible: bool) {
        self.helper.interruptible = interruptible;
    }

    /// An error never holds a value from a table.
    pub fn query(&mut self, sql: &str) -> Result<Rows> {
        self.show(sql);
        let answer = self.helper.request(&["sql", sql])?;
        parse(answer.map_err(|thrown| thrown.at_statement(reads_rows(sql)))?)
    }

    pub fn execute(&mut self, sql: &str) -> Result<()> {
        self.query(sql).map(drop)
    }

    /// Runs statements up to the first that fails, even if this program is killed meanwhile.
    pub fn execute_all(&mut self, statements: &[String]) -> Result<()> {
        statements.iter().for_each(|sql| self.show(sql));
        let request = ["all"].into_iter().chain(statements.iter().map(String::as_str));
        let answer = self.helper.request(&Vec::from_iter(request))?;
        let reads_rows = statements.iter().any(|sql| reads_rows(sql));
        answer.map(drop).map_err(|thrown| thrown.at_statement(reads_rows))
    }

    /// The inner error is Hive's refusal of the statement; the outer is the session's end.
    pub fn attempt(&mut self, sql: &str) -> Result<Result<Rows>> {
        match self.query(sql) {
            Err(failure) if failure.exit != Exit::Failed => Err(failure),
            outcome => Ok(outcome),
        }
    }

    /// The first column, without its NULLs.
    pub fn column(&mut self, sql: &str) -> Result<Vec<String>> {
        Ok(self.query(sql)?.first_column())
    }

    /// Who the server takes the user for.
    pub fn user(&mut self) -> Result<String> {
        if self.user.is_none() {
            self.user = Some(self.column("SELECT current_user()")?.concat());
        }
        Ok(self.user.clone().unwrap_or_default())
    }

    /// All rows of a query that may have few, or `None`. Hive answers it without starting a job.
    pub fn few_rows(&mut self, select: &str) -> Result<Option<Vec<Vec<Option<String>>>>> {
        const FEW: usize = 5000;
        let rows = self.query(&format!("{select} LIMIT {}", FEW + 1))?.rows;
        Ok(Some(rows).filter(|rows| rows.len() <= FEW))
    }

    /// A setting's value, if it has one.
    pub fn setting(&mut self, name: &str) -> Result<Option<String>> {
        let lines = self.column(&format!("SET {name}"))?;
        Ok(lines.first().and_then(|line| line.split_once('=')).map(|(_, value)| value.to_owned()))
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.preferred.remove(name);
        match self.attempt(&format!("SET {name}={value}"))? {
            // A site may forbid changing a setting that is right already.
            Err(refusal) if self.setting(name)?.as_deref() != Some(value) => {
                Err(refusal.during(format_args!("cannot set {name}")))
            }
            _ => Ok(()),
        }
    }

    /// Makes a setting unless the user chose it, or the server forbids it or does not know it.
    pub fn prefer(&mut self, name: &str, value: &str) -> Result<()> {
        if self.connection.hiveconf.iter().all(|(chosen, _)| chosen != name)
            && self.preferred.insert(name.into(), value.into()).as_deref() != Some(value)
        {
            let _ = self.attempt(&format!("SET {name}={value}"))?;
        }
        Ok(())
    }

    pub fn has_preferred(&self, name: &str) -> bool {
        self.preferred.contains_key(name)
    }

    /// A request to the cluster's file system.
    pub(super) fn files<T: DeserializeOwned>(&mut self, request: &[&str]) -> Result<T> {
        parse(self.helper.request(request)?.map_err(|thrown| thrown.at_files())?)
    }

    fn show(&self, sql: &str) {
        if self.connection.verbose {
            eprintln!("{sql};");
        }
    }
}

impl Rows {
    pub fn first_column(self) -> Vec<String> {
        self.rows.into_iter().filter_map(|row| row.into_iter().next()?).collect()
    }
}

/// Whether Hive's message for a failure of this statement may quote a row.
fn reads_rows(sql: &str) -> bool {
    ["SELECT", "INSERT", "WITH"].iter().any(|verb| sql.starts_with(verb))
}

fn log_in(helper: &mut Helper, connection: &Connection) -> Result<()> {
    if let Some(keytab) = &connection.keytab {
        File::open(keytab).map_err(|error| Failure::unreadable(keytab, &error))?;
    }
    let wanted = connection.principal.as_deref().unwrap_or_default();
    let keytab = connection.keytab.as_deref().map(|file| file.to_string_lossy());
    let answer = helper.request(&["login", wanted, keytab.as_deref().unwrap_or_default()])?;
    let found: String = parse(answer.map_err(|thrown: Thrown| thrown.at_login())?)?;
    if wanted.is_empty() || found == wanted || found.split('@').next() == Some(wanted) {
        return Ok(());
    }
    let problem = format!("the Kerberos ticket is that of {found}, not {wanted}: run kinit");
    Err(Failure::new(Exit::Connection, problem))
}

fn parse<T: DeserializeOwned>(answer: Value) -> Result<T> {
    serde_json::from_value(answer)
        .map_err(|_| Failure::new(Exit::Setup, "hivemask.jar is not of this program's release"))
}
