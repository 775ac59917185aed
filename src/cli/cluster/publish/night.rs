//! One run over a policy's tables: decides for all of them, and then writes what has changed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use hivemask::engine::Function;
use hivemask::functions;

use super::crew::{Crew, Worker};
use super::decide::{self, Change, Facts, Scope, Wanted};
use super::ledger::Ledger;
use super::outset::{self, Outset, held_back};
use super::request::Request;
use super::source;
use super::summary::{Outcome, State, Summary};
use super::survey::Survey;
use super::work::Work;
use super::write::Written;
use crate::cluster::copy::record;
use crate::cluster::copy::refusals::{self, refuse};
use crate::cluster::copy::stages::{self, Copy};
use crate::cluster::hive::Session;
use crate::cluster::policy::History;
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Result};

/// A table's work, and its line of the summary.
type Task<'a> = (&'a Work<'a>, &'a mut Outcome);

pub fn publish(
    crew: &mut Crew<'_>,
    survey: &Survey<'_>,
    request: &Request,
    progress: &Progress,
) -> Result<Summary> {
    let options = &request.options;
    let Outset { wanted, stale, mut summary } = Outset::new(survey, request)?;
    let mut works = BTreeMap::<&str, Work<'_>>::new();
    let mut failures = BTreeMap::new();
    let asked = summary.tables.iter().filter_map(|it| wanted.get_key_value(&*it.table));
    for name in asked.flat_map(|(name, it)| it.filter.leaders().into_iter().chain([*name])) {
        let is_new = !works.contains_key(name) && !failures.contains_key(name);
        let Some(wanted) = wanted.get(name).filter(|_| is_new) else { continue };
        let history = |leader| Some(works.get(leader)?.change.history.clone());
        let of_leaders: Option<Vec<_>> = wanted.filter.leaders().into_iter().map(history).collect();
        let (of_leaders, line) = (of_leaders.map(|all| all.concat()), &progress.part(name));
        match crew.first().with(|it| look(it.session, survey, request, wanted, of_leaders, line)) {
            Ok(work) => drop(works.insert(name, work)),
            Err(failure) => drop(failures.insert(name, failure)),
        }
    }
    for outcome in &mut summary.tables {
        if let Some(work) = works.get(&*outcome.table) {
            foretell(outcome, &work.change);
        } else if let Some(failure) = failures.remove(&*outcome.table) {
            outcome.fail(failure);
        }
    }
    if options.dry_run {
        return Ok(summary);
    }

    crew.first().with(|hive| survey.create_target(hive.session))?;
    let mut functions =
        Vec::from_iter(works.values().filter(|it| writes(&it.change)).flat_map(Work::functions));
    functions
        .extend((!survey.fingerprints.is_empty()).then_some(functions::find("key_fingerprint")?));
    let (mut rekeyed, mut others, mut dropped) = (Vec::new(), Vec::new(), Vec::new());
    // A table that could not be described may be under the old key too.
    let mut is_stuck =
        !stale.is_empty() && survey.failed.keys().any(|it| !survey.targets.contains_key(it));
    for outcome in &mut summary.tables {
        match (works.get(&*outcome.table), stale.contains(&*outcome.table)) {
            (Some(work), true) if work.change.scope == Scope::Whole => {
                rekeyed.push((work, outcome))
            }
            (Some(work), _) if work.change.scope != Scope::Nothing => others.push((work, outcome)),
            (None, _) if outcome.state == State::Dropped => dropped.push(outcome),
            (None, is_stale) => is_stuck |= is_stale,
            (Some(_), _) => {}
        }
    }
    let night = Night { functions, progress };
    if !night.rekey(crew, rekeyed, is_stuck) {
        let is_keyed = |(work, _): &mut Task<'_>| !work.wanted.keys().is_empty();
        others.extract_if(.., is_keyed).for_each(|(_, outcome)| outcome.fail(held_back()));
    }
    outset::prune(crew, survey, request, dropped, progress);
    progress.count(others.len());
    crew.each(others, |worker, task| night.write(worker, task));
    Ok(summary)
}

fn look<'a>(
    session: &mut Session,
    survey: &'a Survey<'_>,
    request: &Request,
    wanted: &'a Wanted<'a>,
    of_leaders: Option<Vec<String>>,
    progress: &Progress,
) -> Result<Work<'a>> {
    let (options, name) = (&request.options, &wanted.source.name.table);
    let (job, target) = (request.job(survey.policy, name), survey.targets.get(name));
    refusals::names(&job)?;
    target.map_or(Ok(()), |target| refusals::replaceable(&job, target, true))?;
    let own = target.filter(|target| record::is_own(target));
    let origin =
        own.and_then(|own| record::get(own, "source")).filter(|it| *it != job.source.to_string());
    if let Some(origin) = origin.filter(|_| !options.replace) {
        return refuse(format!(
            "{} was made from {origin}; --replace makes it from {}",
            job.target, job.source
        ));
    }
    progress.step("looking for changes");
    let (history, waivers) = (survey.policy.history, options.waivers);
    let change = decide::decide(Facts {
        wanted,
        parts: source::parts(session, wanted.source, progress)?,
        target: own,
        published: own.map(|own| own.partitions(session)).transpose()?.unwrap_or_default(),
        ledger: own.map(|own| Ledger::read(session, own)).transpose()?.unwrap_or_default(),
        fingerprints: &survey.fingerprints,
        successors: &survey.successors,
        of_leaders,
        history,
        prune: waivers.prune,
    })?;
    if change.scope == Scope::Whole {
        wanted.layout.notes.iter().for_each(|note| progress.note(note));
    }
    Ok(Work { job, wanted, target, change, is_mirror: history == History::Mirror })
}

fn writes(change: &Change) -> bool {
    matches!(change.scope, Scope::Partitions | Scope::Whole)
}

fn foretell(outcome: &mut Outcome, change: &Change) {
    let parts = change.write.iter().flat_map(|unit| &unit.parts).filter(|it| !it.name.is_empty());
    outcome.state = if writes(change) { State::Written } else { State::Unchanged };
    outcome.changes.clone_from(&change.reasons);
    outcome.partitions.written = parts.map(|part| part.name.clone()).collect();
    outcome.partitions.unchanged = change.unchanged;
    outcome.partitions.history = change.history.len();
    outcome.partitions.dropped.clone_from(&change.drop);
}

struct Night<'a> {
    functions: Vec<&'static Function>,
    progress: &'a Progress,
}

impl Night<'_> {
    fn write(&self, worker: &mut Worker<'_>, (work, outcome): Task<'_>) {
        let (progress, mut written) = (self.progress.part(&outcome.table), Written::default());
        let ended = match work.change.scope {
            Scope::Record => worker.with(|hive| work.relabel(hive, &progress)),
            _ => worker.callable(&self.functions).and_then(|callable| {
                worker.with(|hive| work.run(hive, &callable, &progress, &mut written))
            }),
        };
        self.report(outcome, written, ended);
    }

    /// Writes all of the tables, and only then swaps them. Returns whether it got that far.
    fn rekey(&self, crew: &mut Crew<'_>, tasks: Vec<Task<'_>>, is_stuck: bool) -> bool {
        let (works, outcomes): (Vec<_>, Vec<_>) = tasks.into_iter().unzip();
        let lines =
            Vec::from_iter(outcomes.iter().map(|outcome| self.progress.part(&outcome.table)));
        let copies = Vec::from_iter(
            works.iter().zip(&lines).map(|(work, line)| (*work, Copy::new(&work.job, line))),
        );
        let has_failed = AtomicBool::new(is_stuck);
        self.progress.count(copies.len());
        let staged = crew.each(copies.iter().collect(), |worker, (work, copy)| {
            if has_failed.load(Ordering::Relaxed) {
                return Err(held_back());
            }
            let staged = worker.callable(&self.functions).and_then(|callable| {
                worker.with(|hive| {
                    work.stage_whole(hive, copy, &callable)
                        .inspect_err(|it| copy.after(hive.session, it))
                })
            });
            has_failed.fetch_or(staged.is_err(), Ordering::Relaxed);
            copy.progress.step("waiting for the others");
            staged
        });
        let ready = copies
            .iter()
            .zip(&staged)
            .filter_map(|((_, copy), it)| Some((copy, &it.as_ref().ok()?.1.staged)));
        let committed = match has_failed.into_inner() {
            true => Err(held_back()),
            false => crew.first().with(|hive| stages::commit_all(hive, ready)),
        };
        let all = Vec::from_iter(copies.iter().zip(staged).zip(outcomes));
        crew.each(all, |worker, (((work, copy), staged), outcome)| {
            let mut written = Written::default();
            let ended = staged.and_then(|(lock, ready)| {
                worker.regardless(|hive| match &committed {
                    Ok(()) => work.finish(hive, copy, lock, ready, &mut written).map(drop),
                    // The journals may have been written, and the next run will know.
                    Err(failure) if failure.exit == Exit::Connection => Ok(()),
                    Err(_) => {
                        copy.abandon(hive, lock);
                        Ok(())
                    }
                })
            });
            self.report(outcome, written, ended.and(committed.clone()));
        });
        committed.is_ok()
    }

    fn report(&self, outcome: &mut Outcome, written: Written, ended: Result<()>) {
        (outcome.rows, outcome.lost_values) = (written.rows, written.lost);
        outcome.partitions.dropped.extend(written.emptied);
        ended.unwrap_or_else(|failure| outcome.fail(failure));
        self.progress.done(&format!("{}: {}", outcome.table, outcome.state));
    }
}
