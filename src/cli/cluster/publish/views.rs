//! One run over a policy's views. One statement replaces a view, its record with it, and keeps its
//! grants, so there is nothing to lock or to recover.

use std::collections::BTreeSet;
use std::sync::Arc;

use hivemask::engine::{Function, Needs};
use hivemask::functions::REQUIRE_KEY;
use hivemask::rules::{canonical, tree};
use sha2::{Digest, Sha256};

use super::crew::Crew;
use super::decide::Wanted;
use super::definition::Definition;
use super::ledger::Ledger;
use super::outset::{self, Outset, held_back};
use super::readers;
use super::request::Request;
use super::summary::{Outcome, State, Summary};
use super::survey::Survey;
use crate::cluster::copy::census::{self, Census};
use crate::cluster::copy::layout;
use crate::cluster::copy::partition::Selection;
use crate::cluster::copy::plan::Plan;
use crate::cluster::copy::record::{self, Record};
use crate::cluster::copy::refusals::{self, refuse};
use crate::cluster::copy::run::Run;
use crate::cluster::copy::swap::hive::Hive;
use crate::cluster::hive::{Callable, Column, Kind, Session, Table, sql};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

/// A view has no run that reads all rows, so its rules are tried on the first.
const TRIED_ROWS: u32 = 100_000;
/// The property with a digest of all that a view is made from.
const DIGEST: &str = "view";

pub fn publish(
    crew: &mut Crew<'_>,
    survey: &Survey<'_>,
    request: &Request,
    trusts_readers: bool,
    progress: &Progress,
) -> Result<Summary> {
    let Outset { wanted, stale, mut summary } = Outset::new(survey, request)?;
    let functions = Vec::from_iter(wanted.values().flat_map(functions));
    let callable = crew.first().with(|hive| {
        if !trusts_readers {
            readers::check(hive.session, functions.iter().any(|it| it.needs == Needs::Keyed))?;
        }
        permanent(hive.session, request, functions)
    })?;
    let views = Views { survey, request, callable: Arc::new(callable) };
    let mut changed = Vec::new();
    for outcome in &mut summary.tables {
        let Some(wanted) = wanted.get(&*outcome.table) else { continue };
        match views.look(wanted, outcome) {
            Ok(view) => changed.extend(view.map(|view| (view, outcome))),
            Err(failure) => outcome.fail(failure),
        }
    }
    if request.options.dry_run {
        return Ok(summary);
    }

    crew.first().with(|hive| survey.create_target(hive.session))?;
    progress.count(changed.len());
    let tried = crew.each(changed, |worker, (view, outcome)| {
        let line = progress.part(&outcome.table);
        let statements = worker.with(|hive| views.try_out(hive, &view, outcome, &line));
        progress.done(&format!("{}: tried", outcome.table));
        (view, outcome, statements)
    });
    let is_ready =
        |name: &&str| tried.iter().any(|(_, it, made)| it.table == *name && made.is_ok());
    let is_stuck =
        !stale.iter().filter(|name| survey.policy.tables().any(|it| it == **name)).all(is_ready);
    for (view, outcome, statements) in tried {
        let made =
            statements.and_then(|statements| match is_stuck && !view.wanted.keys().is_empty() {
                true => Err(held_back()),
                false => crew.first().with(|hive| hive.session.execute_all(&statements)),
            });
        made.unwrap_or_else(|failure| outcome.fail(failure));
    }
    let dropped = summary.tables.iter_mut().filter(|it| it.state == State::Dropped);
    outset::prune(crew, survey, request, dropped, progress);
    Ok(summary)
}

fn functions<'a>(wanted: &'a Wanted<'_>) -> impl Iterator<Item = &'static Function> + 'a {
    let pin = (!wanted.keys().is_empty()).then_some(&REQUIRE_KEY);
    wanted.layout.functions().chain(wanted.filter.functions()).chain(pin)
}

/// A reader's session has no other functions.
fn permanent(
    session: &mut Session,
    request: &Request,
    wanted: Vec<&'static Function>,
) -> Result<Callable> {
    let callable = Callable::prepare(session, &request.functions, wanted, false)?;
    if callable.setup.is_empty() {
        return Ok(callable);
    }
    let problem = "views need permanent functions: ask an administrator to run `hivemask install`, \
                   with --keyed for the keyed ones";
    Err(Failure::new(Exit::Setup, problem))
}

struct Views<'a> {
    survey: &'a Survey<'a>,
    request: &'a Request,
    callable: Arc<Callable>,
}

struct View<'a> {
    wanted: &'a Wanted<'a>,
    select: String,
    digest: String,
}

impl Views<'_> {
    /// The view to write, unless it is there already.
    fn look<'a>(&self, wanted: &'a Wanted<'a>, outcome: &mut Outcome) -> Result<Option<View<'a>>> {
        let job = self.request.job(self.survey.policy, &outcome.table);
        refusals::names(&job)?;
        let (layout, select) = (&wanted.layout, self.select(wanted));
        let columns =
            layout::define(&Vec::from_iter(layout.all_columns().map(|it| it.column.clone())))?;
        let all = serde_json::json!([select, columns, canonical(&layout.rules), layout.left_out]);
        let digest = hex::encode(&Sha256::digest(all.to_string())[..16]);
        if let Some(old) = self.survey.targets.get(&outcome.table) {
            self.check_replaceable(old, wanted.source)?;
            if record::is_own(old) && record::get(old, DIGEST).as_ref() == Some(&digest) {
                return Ok(None);
            }
            // Only the values count, since a view has no storage.
            let table = wanted.definition.table.clone();
            let old = Definition { table, ..Definition::of(old, &self.survey.fingerprints) };
            outcome.changes = wanted.definition.changes_from(&old);
        }
        (outcome.state, outcome.is_view) = (State::Written, true);
        Ok(Some(View { wanted, select, digest }))
    }

    fn check_replaceable(&self, old: &Table, source: &Table) -> Result<()> {
        let name = &old.name;
        if old.kind != Kind::View {
            return refuse(format!(
                "{name} is a table, whose rows a view would not bring back; drop it, or choose \
                 another target"
            ));
        }
        let is_own =
            record::is_own(old) && record::get(old, "source") == Some(source.name.to_string());
        if !is_own && !self.request.options.replace {
            return refuse(format!(
                "{name} was not made by hivemask from {}; --replace replaces it",
                source.name
            ));
        }
        refusals::format(old)
    }

    fn select(&self, wanted: &Wanted<'_>) -> String {
        let Wanted { source, filter, layout, .. } = wanted;
        let sample_key = filter.key().map(|name| name.map(str::to_owned));
        let names = BTreeSet::from_iter(tree::keys(&layout.rules).into_iter().chain(sample_key));
        let pin = |name: Option<String>| {
            let options =
                Vec::from_iter([self.survey.fingerprints[&name].clone()].into_iter().chain(name));
            format!("{} IS NOT NULL", self.callable.call(&REQUIRE_KEY, None, &options))
        };
        let conditions =
            Vec::from_iter(names.into_iter().map(pin).chain(filter.sql(&self.callable)));
        let values = layout.all_columns().enumerate();
        let values =
            sql::list(values.map(|(at, it)| format!("{} AS c{at}", it.sql(&self.callable))));
        let word = if conditions.is_empty() { "" } else { " WHERE " };
        format!("SELECT {values} FROM {}{word}{}", source.name.sql(), conditions.join(" AND "))
    }

    /// Gives the view's statements, once its rules have passed the checks that a table's get.
    fn try_out(
        &self,
        hive: &mut Hive<'_>,
        view: &View<'_>,
        outcome: &mut Outcome,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let Wanted { source, filter, layout, .. } = view.wanted;
        progress.step("trying the rules");
        let everything = Selection::new(&[], source, &[])?;
        let mut plan = Plan::new(
            hive.session,
            (*source).clone(),
            layout.clone(),
            everything,
            self.callable.clone(),
        )?;
        (plan.filter.sql, plan.limit) = (filter.sql(&self.callable), Some(TRIED_ROWS));
        plan.entering().map_or(Ok(()), |statement| hive.session.execute(&statement))?;
        let waivers = self.request.options.waivers;
        census::try_member_rules(hive.session, &plan, waivers, progress)?;
        hive.is_small = true;
        outcome.lost_values = Census::of_source(hive, &plan, waivers, progress)?.lost;

        let run = Run::new(&view.wanted.definition.table.name);
        let record = Record {
            run: &run,
            source,
            rules: canonical(&layout.rules),
            keys: view.wanted.keys(),
            user: hive.session.user()?,
            rows: 0,
            partition: String::new(),
            limit: None,
            condition: filter.condition(),
            sample: filter.sample().as_deref(),
            left_out: &layout.left_out,
            lost: &outcome.lost_values,
            published: Ledger::default().write(hive.session, &run)?,
        }
        .properties();
        let properties = record
            .into_iter()
            .chain([record::entry(DIGEST, &view.digest), record::entry("rows", "")]);
        let column = |Column { name, comment, .. }: &Column| match comment.is_empty() {
            true => sql::identifier(name),
            false => format!("{} COMMENT {}", sql::identifier(name), sql::literal(comment)),
        };
        let create = format!(
            "CREATE OR REPLACE VIEW {} ({}) TBLPROPERTIES {} AS {}",
            run.target.sql(),
            sql::list(layout.all_columns().map(|it| column(&it.column))),
            sql::properties(record::Properties::from_iter(properties)),
            view.select
        );
        Ok(plan.entering().into_iter().chain([create]).collect())
    }
}
