//! Counts the traits of a table's values, in one query. No value leaves the cluster.

use hivemask::rules::schema::{Field, Step};
use hivemask::traits::{Content, Form, Traits};

use super::parts::{self, SEPARATOR};
use crate::cluster::hive::{Column, HiveType, Session, Table, sql};
use crate::failure::{Exit, Failure, Result};
use crate::judge::{self, Counts, Part, Profile};

/// What the query calls one sampled value.
pub const VALUE: &str = "`cell`";
const ROWS: u32 = 10_000;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Sample")]
pub struct Sampling {
    /// How many rows of each table to examine
    #[arg(long, value_name = "ROWS", default_value_t = ROWS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..1 << 31))]
    pub sample: u32,
    /// Take the first rows that are found, instead of drawing from the whole table
    #[arg(long)]
    pub quick: bool,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { sample: ROWS, quick: false }
    }
}

/// The number of rows examined, and each column with what was seen in it. `described` is the call
/// of `pii_traits` on [`VALUE`].
pub fn take(
    session: &mut Session,
    table: &Table,
    filter: &str,
    sampling: Sampling,
    described: &str,
) -> Result<(u64, Vec<judge::Column>)> {
    // The first cell is in every row, and so counts them.
    let (mut cells, mut counter) = (vec!["'1'".to_owned()], Profile::default());
    let columns = table.all_columns().enumerate().map(|(at, it)| unexamined(at, it, &mut cells));
    let mut columns = Vec::from_iter(columns);
    let is_entry = |step: &Step| !matches!(step, Step::Field { .. });
    let has_lists =
        columns.iter().flat_map(|it| &it.parts).any(|it| it.place.steps.iter().any(is_entry));

    let source = format!("{}{filter}", table.name.sql());
    let answer = session.query(&query(&source, &cells, has_lists, sampling, described))?;
    let parts = columns.iter_mut().flat_map(|column| &mut column.parts);
    let profiles = [&mut counter].into_iter().chain(parts.filter_map(|it| it.profile.as_mut()));
    let mut profiles = Vec::from_iter(profiles);
    for row in &answer.rows {
        add(row, &mut profiles)
            .ok_or_else(|| Failure::new(Exit::Failed, "cannot make sense of Hive's counts"))?;
    }
    Ok((counter.own.values(), columns))
}

/// Adds to `cells` the SQL for each part that can be read.
fn unexamined(index: usize, column: &Column, cells: &mut Vec<String>) -> judge::Column {
    let of = HiveType::read(&column.data_type);
    let field = Field { name: column.name.clone(), shape: of.shape() };
    let parts = judge::parts(index, &field).into_iter().map(|(place, shape)| {
        let steps = &place.steps[1..];
        let data_type = of.at(steps).to_string();
        let profile = (!data_type.contains('<')).then(|| {
            cells.push(parts::text(&sql::identifier(&column.name), &of, steps));
            Profile::default()
        });
        Part { place, shape, data_type, profile }
    });
    judge::Column { parts: parts.collect(), field, comment: column.comment.clone() }
}

fn add(row: &[Option<String>], profiles: &mut [&mut Profile]) -> Option<()> {
    let text = |at: usize| row.get(at)?.as_deref();
    let number = |at: usize| text(at)?.parse::<u64>().ok();
    // A word that this release does not know must not pass for nothing.
    let kind = text(2).map_or(Some(None), |kind| Content::named(kind).map(Some))?;
    let traits = Traits { kind, form: Form::named(text(3)?)?, digits: text(4)?.parse().ok()? };
    let counts = Counts { values: number(5)?, different: number(6)?, alone: number(7)? };
    profiles.get_mut(number(0)? as usize)?.add(text(1), traits, counts)
}

fn query(
    source: &str,
    cells: &[String],
    has_lists: bool,
    sampling: Sampling,
    described: &str,
) -> String {
    let names = sql::list((0..cells.len()).map(|place| format!("c{place}")));
    let named = (0..).zip(cells).map(|(place, cell): (usize, _)| format!("{cell} AS c{place}"));
    let (named, rows) = (sql::list(named), sampling.sample);
    // The first rows are all from one partition, and often from one day of it.
    let sample = match sampling.quick {
        true => format!("SELECT {named} FROM {source} LIMIT {rows}"),
        false => format!("SELECT {named}, rand() AS draw FROM {source} ORDER BY draw LIMIT {rows}"),
    };
    let (cell, separator) = (if has_lists { "cells" } else { VALUE }, sql::literal(SEPARATOR));
    let entries = match has_lists {
        true => format!(" LATERAL VIEW explode(split({cell}, {separator})) entries AS {VALUE}"),
        false => String::new(),
    };
    let traits = "place, path, kind, form, digits";
    format!(
        "SELECT {traits}, sum(n), sum(IF(word IS NULL, n, 1)), sum(IF(word IS NULL OR n = 1, n, 0)) \
         FROM (SELECT {traits}, word, count(*) AS n \
         FROM (SELECT posexplode(array({names})) AS (place, {cell}) FROM ({sample}) sampled) placed\
         {entries} LATERAL VIEW {described} traits AS path, kind, form, digits, word \
         GROUP BY {traits}, word) counted GROUP BY {traits}"
    )
}
