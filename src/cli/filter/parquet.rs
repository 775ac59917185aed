//! Parquet to Parquet. Each column of each row group is a task of its own, so that every core has
//! work even in a file of one group, and memory is a few encoded groups.

use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use arrow_array::{ArrayRef, new_empty_array};
use arrow_schema::Fields;
use hivemask::arrow::{Floats, TableMasker, source_fields};
use hivemask::engine::Site;
use hivemask::json::Watch;
use hivemask::rules::projection::{Expr, OutputColumn, project};
use hivemask::rules::schema::Schema;
use hivemask::rules::tree::{Constants, Rule, all_links};

use super::args::Args;
use super::unmatched;
use crate::failure::{Failure, Result};
use crate::files::parquet::{Encoded, Encoder, Sink, Source};

struct Task {
    group: usize,
    column: usize,
    encoder: Encoder,
    done: Sender<Result<Encoded>>,
}

/// There is a watch for each thread.
pub fn mask(
    args: &Args,
    rules: &[Rule],
    site: &Site<'_>,
    watches: &mut [Watch],
    output: File,
) -> Result<()> {
    let source = Source::open(args.named_file()?, args.time_zone.as_deref())?;
    let projection = project(Schema::Table(&source_fields(source.fields())), rules)?;
    let masker = |fields: &Fields, rules: &[Rule], watch: &mut Watch| {
        TableMasker::new(fields, rules, Floats::AsInHive, site, watch)
    };
    let result_fields = |fields: &Fields| {
        let nothing = Vec::from_iter(fields.iter().map(|it| new_empty_array(it.data_type())));
        Ok::<_, Failure>(
            masker(fields, rules, &mut Watch::default())?.evaluate(&nothing)?.fields().clone(),
        )
    };
    let (given, own) = (result_fields(source.fields())?, result_fields(&source.own_fields)?);
    let has_json = all_links(rules).iter().any(|it| matches!(it.constants, Constants::Rules(_)));
    if has_json && !args.allow_unmatched && source.metadata().num_row_groups() > 0 {
        let whole = masker(source.fields(), rules, &mut Watch::default())?;
        let read = projection.columns.iter().flat_map(|it| columns_read(&it.expr)).collect();
        source.read(0, &read, |first| {
            unmatched::refuse(whole.misspelt_rule(first)?).map(|()| false)
        })?;
    }
    let origins = Vec::from_iter(projection.columns.iter().map(|it| it.expr.origin().column()));
    let mut sink = Sink::new(output, &source, &given, &own, &origins)?;

    let each_column = |watch: &mut Watch| {
        projection.columns.iter().map(|it| masker(source.fields(), &it.rules, watch)).collect()
    };
    let maskers: Vec<Vec<_>> =
        watches.iter_mut().map(each_column).collect::<hivemask::Result<_>>()?;
    let groups_at_once = 1 + maskers.len().div_ceil(projection.columns.len());
    let (tasks, waiting) = mpsc::channel();
    let waiting = Mutex::new(waiting);
    thread::scope(|scope| {
        for maskers in maskers {
            scope.spawn(|| work(&source, &projection.columns, maskers, &waiting));
        }
        let outcome = hand_out(&source, &mut sink, groups_at_once, tasks);
        // After a failure, what has not been started need not be.
        waiting.lock().iter().for_each(|left| left.try_iter().for_each(drop));
        outcome
    })?;
    sink.finish()
}

fn columns_read(expr: &Expr) -> BTreeSet<usize> {
    expr.all().into_iter().map(|it| it.origin().column()).collect()
}

fn hand_out(
    source: &Source,
    sink: &mut Sink,
    groups_at_once: usize,
    tasks: Sender<Task>,
) -> Result<()> {
    let (groups, mut started) = (source.metadata().num_row_groups(), VecDeque::new());
    for group in 0..groups {
        let start = |(column, encoder)| {
            let (done, result) = mpsc::channel();
            tasks.send(Task { group, column, encoder, done }).ok();
            result
        };
        started.push_back(Vec::from_iter(sink.encoders(group)?.into_iter().enumerate().map(start)));
        while started.len() >= groups_at_once || (group + 1 == groups && !started.is_empty()) {
            let results = started.pop_front().into_iter().flatten();
            sink.write_group(results.map(|result: Receiver<_>| {
                result.recv().unwrap_or_else(|_| Err(Failure::internal()))
            }))?;
        }
    }
    Ok(())
}

fn work(
    source: &Source,
    columns: &[OutputColumn],
    mut maskers: Vec<TableMasker>,
    waiting: &Mutex<Receiver<Task>>,
) {
    let next = || waiting.lock().ok()?.recv().ok();
    while let Some(Task { group, column, encoder, done }) = next() {
        let (expr, masker) = (&columns[column].expr, &mut maskers[column]);
        let read = columns_read(expr);
        let fill = |write: &mut dyn FnMut(&ArrayRef) -> Result<()>| {
            source.read(group, &read, |arrays| {
                write(masker.evaluate(arrays)?.column(0)).map(|()| true)
            })
        };
        let origin = (source, group, expr.origin().column());
        done.send(Failure::catching(|| {
            encoder.encode(origin, matches!(expr, Expr::Source(_)), fill)
        }))
        .ok();
    }
}
