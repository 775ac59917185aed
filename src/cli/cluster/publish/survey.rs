//! The look at both databases and at the keys, against which the policy is checked.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::functions;
use hivemask::succession::successor_of;

use super::history::Successors;
use super::ledger::{self, Ledger};
use super::request::{Options, Request};
use super::summary::{Outcome, State, Summary};
use crate::cluster::copy::layout::Fingerprints;
use crate::cluster::copy::run::Run;
use crate::cluster::copy::stages::Copy;
use crate::cluster::copy::swap::hive::Hive;
use crate::cluster::copy::{MARK, plan, record};
use crate::cluster::hive::{Callable, Session, Table, TableName, sql};
use crate::cluster::policy::{Checked, Found, Policy};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

pub struct Survey<'a> {
    pub policy: &'a Policy,
    pub checked: Checked,
    /// The listed tables of the source, and all tables of the target, by name.
    pub sources: BTreeMap<String, Table>,
    pub targets: BTreeMap<String, Table>,
    /// The listed tables that this run cannot publish, and why.
    pub failed: BTreeMap<String, Failure>,
    pub has_target: bool,
    pub fingerprints: Fingerprints,
    /// Those of the published tables' keys, if the run may change keys.
    pub successors: Successors,
    /// That of the server's functions, which need not be this program's.
    pub release: String,
}

impl<'a> Survey<'a> {
    /// It changes nothing, but that it first finishes what dead runs left.
    pub fn new(
        hive: &mut Hive<'_>,
        policy: &'a Policy,
        request: &Request,
        progress: &Progress,
    ) -> Result<Self> {
        let (options, listed) = (&request.options, BTreeSet::from_iter(policy.tables()));
        if let Some(only) = options.only.as_deref().filter(|only| !listed.contains(only)) {
            return Err(Failure::new(Exit::Usage, format!("the policy lists no table {only:?}")));
        }
        let mut names = Table::names(hive.session, &policy.source)?;
        names.retain(|name| !name.contains(MARK));
        let mut published = tables_if_any(hive.session, &policy.target)?;
        let mut failed = BTreeMap::new();
        let unfinished = unfinished(policy, published.as_deref().unwrap_or_default());
        for name in &unfinished {
            let outcome = match options.dry_run {
                true => {
                    Err(Failure::new(Exit::Busy, "another run is at work, or must be finished"))
                }
                false => finish(hive, request, policy, name, &progress.part(name)),
            };
            failed.extend(apart(outcome)?.err().map(|failure| (name.clone(), failure)));
        }
        let session = &mut *hive.session;
        if !unfinished.is_empty() {
            published = tables_if_any(session, &policy.target)?;
        }

        let mut describe = |database: &str, names: &mut dyn Iterator<Item = &String>| {
            let mut tables = Vec::new();
            for name in names.map(|name| TableName::new(database, name)) {
                progress.step(format!("reading the description of {name}"));
                match apart(Table::describe(session, &name))? {
                    Ok(table) => tables.push(table),
                    Err(failure) => drop(failed.insert(name.table, failure)),
                }
            }
            Ok::<_, Failure>(tables)
        };
        let sources =
            describe(&policy.source, &mut names.iter().filter(|it| listed.contains(it.as_str())))?;
        let targets = describe(
            &policy.target,
            &mut published.iter().flatten().filter(|it| !it.contains(MARK)),
        )?;
        for (_, failure) in failed.iter().filter(|(name, _)| !listed.contains(name.as_str())) {
            progress.note(&format!("a table outside the policy was passed over: {failure}"));
        }
        failed.retain(|name, _| listed.contains(name.as_str()));

        progress.step("reading the keys");
        let keys = BTreeSet::from_iter(policy.keys());
        let mut wanted = vec![functions::find("hivemask_version")?];
        wanted.extend((!keys.is_empty()).then_some(functions::find("key_fingerprint")?));
        let callable = Callable::prepare(session, &request.functions, wanted, !options.dry_run)?;
        let (mut fingerprints, mut unusable_keys) = (Fingerprints::new(), Vec::new());
        for name in keys {
            match fingerprint(session, &callable, name.clone())? {
                Ok(fingerprint) => drop(fingerprints.insert(name, fingerprint)),
                Err(failure) => unusable_keys.push((name, failure.message)),
            }
        }
        let found = Found {
            names: &names,
            sources: &sources,
            published: &targets,
            unusable_keys: &unusable_keys,
        };
        let checked = policy.check(&found)?;
        let mut successors = Successors::new();
        if (options.rekey || options.dry_run) && !fingerprints.is_empty() {
            successors = follow_keys(session, &callable, &targets, &fingerprints)?;
        }
        let by_name =
            |tables: Vec<Table>| tables.into_iter().map(|it| (it.name.table.clone(), it)).collect();
        Ok(Self {
            policy,
            checked,
            sources: by_name(sources),
            targets: by_name(targets),
            failed,
            has_target: published.is_some(),
            fingerprints,
            successors,
            release: release(session, &callable)?,
        })
    }

    /// The tables that were published from this source, and that the policy no longer lists.
    pub fn departed(&self) -> impl Iterator<Item = &Table> {
        self.targets.values().filter(|table| {
            let source = TableName::new(&self.policy.source, &table.name.table).to_string();
            Ledger::exists(table)
                && record::get(table, "source") == Some(source)
                && self.policy.tables().all(|name| name != table.name.table)
        })
    }

    /// A line for each table that the run is about, with all that is known of it so far.
    pub fn summary(&self, options: &Options) -> Summary {
        let line = |name: &str| Outcome { table: name.to_owned(), ..Outcome::default() };
        let mut tables = BTreeMap::from_iter(self.policy.tables().map(|name| (name, line(name))));
        for table in &self.checked.tables {
            tables.entry(&table.name).or_default().left_out.clone_from(&table.left_out);
        }
        for (name, failure) in &self.failed {
            tables.entry(name).or_default().fail(failure.clone());
        }
        for name in self.departed().map(|table| &*table.name.table) {
            let state = if options.waivers.prune { State::Dropped } else { State::Departed };
            tables.insert(name, Outcome { state, ..line(name) });
        }
        tables.retain(|name, _| options.only.as_ref().is_none_or(|only| only == name));
        Summary {
            source: self.policy.source.clone(),
            target: self.policy.target.clone(),
            dry_run: options.dry_run,
            tables: tables.into_values().collect(),
            left_out: self.checked.unlisted.clone(),
            refusal: None,
            strict: options.strict,
        }
    }

    pub fn create_target(&self, session: &mut Session) -> Result<()> {
        let create =
            format!("CREATE DATABASE IF NOT EXISTS {}", sql::identifier(&self.policy.target));
        if self.has_target { Ok(()) } else { session.execute(&create) }
    }
}

/// The inner error is one table's, and the outer the session's end.
fn apart<T>(outcome: Result<T>) -> Result<Result<T>> {
    match outcome {
        Err(failure) if failure.ends_session() => Err(failure),
        outcome => Ok(outcome),
    }
}

fn tables_if_any(session: &mut Session, database: &str) -> Result<Option<Vec<String>>> {
    match apart(Table::names(session, database))? {
        Err(_) if !session.column("SHOW DATABASES")?.iter().any(|it| it == database) => Ok(None),
        names => names.map(Some),
    }
}

/// The targets that have a run's tables beside them. Until that run is finished, neither their
/// records nor their absence can be trusted.
fn unfinished(policy: &Policy, tables: &[String]) -> BTreeSet<String> {
    let stems = tables.iter().filter_map(|table| Some(table.split_once(MARK)?.0));
    let has_runs =
        |name: &&str| !Run::new(&TableName::new(&policy.target, name)).others(tables).is_empty();
    let mut claimed = BTreeSet::new();
    // An odd name's stem is not the name, so the listed ones go first.
    let is_first = |name: &&str| claimed.insert(Run::new(&TableName::new("", name)).prefix());
    let known =
        policy.tables().chain(tables.iter().map(String::as_str).filter(|it| !it.contains(MARK)));
    known.chain(stems).filter(is_first).filter(has_runs).map(str::to_owned).collect()
}

fn finish(
    hive: &mut Hive<'_>,
    request: &Request,
    policy: &Policy,
    table: &str,
    progress: &Progress,
) -> Result<()> {
    let job = request.job(policy, table);
    let (lock, ()) =
        Copy::new(&job, progress).begin(hive, |hive| ledger::tidy(hive, &job.target))?;
    lock.release(hive)
}

/// The inner error says why the server cannot use the key.
fn fingerprint(
    session: &mut Session,
    callable: &Callable,
    name: Option<String>,
) -> Result<Result<String>> {
    let known = apart(plan::fingerprints(session, callable, &[name].into()))?;
    Ok(known.map(|known| known.into_values().collect()))
}

/// Follows each key that a table was made with, until it reaches one of the policy's or ends.
fn follow_keys(
    session: &mut Session,
    callable: &Callable,
    targets: &[Table],
    current: &Fingerprints,
) -> Result<Successors> {
    let used = targets.iter().flat_map(|table| record::keys(table).into_values().flatten());
    let mut successors = Successors::new();
    for mut key in BTreeSet::from_iter(used) {
        while !successors.contains_key(&key)
            && !current.values().any(|it| *it == key)
            && let Ok(next) = fingerprint(session, callable, Some(successor_of(&key)))?
        {
            successors.insert(std::mem::replace(&mut key, next.clone()), next);
        }
    }
    Ok(successors)
}

fn release(session: &mut Session, callable: &Callable) -> Result<String> {
    let call = callable.call(functions::find("hivemask_version")?, None, &[]);
    let answer = session.column(&format!("SELECT {call}"))?.concat();
    Ok(answer.split([' ', ';']).nth(1).unwrap_or(&answer).to_owned())
}
