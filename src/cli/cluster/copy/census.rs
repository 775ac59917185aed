//! Asks what the source gives and what the rules make of it, so that nothing is lost in silence.
//! No value from a row reaches a message.

use std::collections::BTreeMap;

use hivemask::engine::MOST_LOST;
use hivemask::json;
use indicatif::HumanCount;

use super::partition;
use super::plan::Plan;
use super::record::{self, Lost};
use super::refusals::refuse;
use super::request::Waivers;
use super::swap::hive::Hive;
use crate::cluster::hive::sql::{self, NULL_PARTITION};
use crate::cluster::hive::{Kind, Leaf, Session, Table};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

const SAMPLED_DOCUMENTS: u32 = 200;

#[derive(Default)]
pub struct Census {
    /// The number of rows for each combination of partition values.
    rows: BTreeMap<Vec<Option<String>>, u64>,
    pub lost: Lost,
}

/// What one rule does to its values.
struct Tally<'a> {
    leaf: &'a Leaf<'a>,
    /// Those that are not NULL, before and after.
    given: u64,
    kept: u64,
}

impl Census {
    /// Also reports the values that rules turn into NULL, and refuses if they are many.
    pub fn of_source(
        hive: &mut Hive<'_>,
        plan: &Plan,
        waivers: Waivers,
        progress: &Progress,
    ) -> Result<Self> {
        let leaves = leaves(plan);
        // The values in each collection need a query of their own. The first also counts the rows.
        let mut groups = BTreeMap::from([("", Vec::new())]);
        for leaf in &leaves {
            groups.entry(&leaf.lateral_views).or_default().push(Tally { leaf, given: 0, kept: 0 });
        }
        let (mut census, mut reports, mut is_grave) = (Self::default(), Vec::new(), false);
        for (views, mut tallies) in groups {
            let by = plan.layout.partition_columns.iter().filter(|_| views.is_empty());
            let by = Vec::from_iter(by.map(|selected| selected.sql(&plan.callable)));
            let pairs =
                tallies.iter().flat_map(|it| [it.leaf.input.clone(), it.leaf.output.clone()]);
            let values = Vec::from_iter(by.iter().cloned().chain(pairs).chain(["1".to_owned()]));
            let from = format!("({}) given", plan.query(&values, views, None));
            let names = Vec::from_iter((0..values.len() - 1).map(|at| format!("c{at}")));
            let (by, counted) = names.split_at(by.len());
            let (rows, sums) = count(hive, &from, by, counted)?;
            if views.is_empty() {
                census.rows = rows.rows;
            }
            for (tally, pair) in tallies.iter_mut().zip(sums.chunks(2)) {
                (tally.given, tally.kept) = (pair[0], pair[1]);
            }
            tallies.retain(|tally| tally.given > tally.kept);
            let different = different_lost(hive.session, plan, views, &tallies)?;
            for (Tally { leaf, given, kept }, different) in tallies.iter().zip(different) {
                census.lost.insert(leaf.name.clone(), (given - kept, *given));
                is_grave |= different > MOST_LOST;
                let many = if different > MOST_LOST { ", many of them different" } else { "" };
                let (lost, given) = (HumanCount(given - kept), HumanCount(*given));
                reports
                    .push(format!("{:?}: {lost} of {given} values become NULL{many}", leaf.name));
            }
        }
        if is_grave && !waivers.allow_lost_values {
            let reports = reports.join("; ");
            return refuse(format!("{reports}; change the rule, or give --allow-lost-values"));
        }
        reports.iter().for_each(|report| progress.note(report));
        Ok(census)
    }

    pub fn of_staging(hive: &mut Hive<'_>, staging: &Table) -> Result<Self> {
        let by = staging.partition_columns.iter().map(|column| sql::identifier(&column.name));
        Ok(count(hive, &staging.name.sql(), &Vec::from_iter(by), &[])?.0)
    }

    pub fn rows(&self) -> u64 {
        self.rows.values().sum()
    }

    pub fn add(&mut self, other: Self) {
        other
            .rows
            .into_iter()
            .for_each(|(values, rows)| *self.rows.entry(values).or_default() += rows);
        record::add_lost(&mut self.lost, other.lost);
    }

    /// Refuses unless all that the source gave was written, under its own partition values. It may
    /// have grown since it was counted.
    pub fn covers(&self, source: &Self, plan: &Plan) -> Result<()> {
        let (name, given, rows) = (&plan.source.name, source.rows(), self.rows());
        let is_short = |(values, rows)| self.rows.get(values).unwrap_or(&0) < rows;
        let problem = if rows < given {
            format!("{name} gave {} rows, but Hive wrote {}", HumanCount(given), HumanCount(rows))
        // Two samples need not be of the same partitions.
        } else if plan.limit.is_none() && source.rows.iter().any(is_short) {
            format!("Hive wrote rows under other partition values than {name} gave")
        } else {
            return Ok(());
        };
        refuse(format!(
            "{problem}; if it differs each time it is read, give --allow-changing-source"
        ))
    }
}

/// Hive may misread a partition's value in every query, so the source's names are the witness.
pub fn check_partitions(session: &mut Session, plan: &Plan, staged: &[String]) -> Result<()> {
    let kept = plan.layout.kept_partition_columns();
    if kept.is_empty() || plan.source.kind == Kind::View {
        return Ok(());
    }
    let unknown = partition::missing(staged, &plan.source_partitions, &kept);
    // They may have been added while the copy ran.
    if unknown.is_empty()
        || partition::missing(unknown, &plan.source.partitions(session)?, &kept).is_empty()
    {
        return Ok(());
    }
    refuse(format!("Hive wrote other partition values than {} has", plan.source.name))
}

/// Tries each `mask_json` on the first documents. A rule that misses by a letter would publish
/// what it was meant to hide.
pub fn try_member_rules(
    session: &mut Session,
    plan: &Plan,
    waivers: Waivers,
    progress: &Progress,
) -> Result<()> {
    for leaf in leaves(plan) {
        for (document, rules) in &leaf.documents {
            let all =
                plan.query(&[format!("CAST({document} AS STRING)")], &leaf.lateral_views, None);
            let first = format!(
                "SELECT c0 FROM ({all}) given WHERE c0 LIKE '%{{%' LIMIT {SAMPLED_DOCUMENTS}"
            );
            let documents = session.column(&first)?;
            for unmatched in json::unmatched_rules(rules, documents.iter().map(String::as_bytes))? {
                let report = format!("in the first rows of {:?}, {unmatched}", leaf.name);
                if unmatched.near.is_some() && !waivers.allow_unmatched {
                    return refuse(format!("{report}; mend the rule, or give --allow-unmatched"));
                }
                progress.note(&report);
            }
        }
    }
    Ok(())
}

fn leaves(plan: &Plan) -> Vec<Leaf<'_>> {
    plan.layout.all_columns().flat_map(|selected| selected.leaves(&plan.callable)).collect()
}

/// The rows for each value of `by`, and how many values each of `counted` has in all.
fn count(
    hive: &mut Hive<'_>,
    from: &str,
    by: &[String],
    counted: &[String],
) -> Result<(Census, Vec<u64>)> {
    let select = |rows: &str, each: fn(&String) -> String| {
        let list = by.iter().cloned().chain([rows.to_owned()]).chain(counted.iter().map(each));
        format!("SELECT {} FROM {from}", sql::list(list))
    };
    let one_by_one = select("1", |value| format!("IF({value} IS NULL, 0, 1)"));
    let rows = match hive.is_small.then(|| hive.session.few_rows(&one_by_one)).transpose()? {
        Some(Some(rows)) => rows,
        _ => {
            let group =
                if by.is_empty() { String::new() } else { format!(" GROUP BY {}", by.join(", ")) };
            hive.session
                .query(&(select("count(*)", |value| format!("count({value})")) + &group))?
                .rows
        }
    };
    let (mut census, mut sums) = (Census::default(), vec![0; counted.len()]);
    for mut values in rows {
        let counts = numbers(&values.split_off(by.len()))?;
        // Hive keeps NULL and the empty string in one partition.
        for value in &mut values {
            value.take_if(|value| value.is_empty() || value == NULL_PARTITION);
        }
        *census.rows.entry(values).or_default() += counts[0];
        sums.iter_mut().zip(&counts[1..]).for_each(|(sum, count)| *sum += count);
    }
    Ok((census, sums))
}

/// For each tally, how many different values it lost, or a number that is on the same side of
/// [`MOST_LOST`].
fn different_lost(
    session: &mut Session,
    plan: &Plan,
    views: &str,
    tallies: &[Tally<'_>],
) -> Result<Vec<u64>> {
    let lost = Vec::from_iter(tallies.iter().map(|tally| tally.given - tally.kept));
    if lost.iter().all(|lost| *lost <= MOST_LOST) {
        return Ok(lost);
    }
    // A few thousand buckets bound the memory, and the values stay in Hive.
    let bucket = |Tally { leaf: Leaf { input, output, .. }, .. }: &Tally<'_>| {
        format!("IF({input} IS NOT NULL AND {output} IS NULL, pmod(hash({input}), 4093), -1)")
    };
    let buckets = plan.query(&Vec::from_iter(tallies.iter().map(bucket)), views, None);
    let each = || 0..tallies.len();
    let sizes =
        sql::list(each().map(|at| format!("size(collect_set(IF(c{at} < 0, NULL, c{at})))")));
    let any = Vec::from_iter(each().map(|at| format!("c{at} >= 0"))).join(" OR ");
    let answer = session.query(&format!("SELECT {sizes} FROM ({buckets}) given WHERE {any}"))?;
    answer.rows.first().map_or(Ok(lost), |row| numbers(row))
}

fn numbers(cells: &[Option<String>]) -> Result<Vec<u64>> {
    let numbers = cells.iter().map(|cell| cell.as_deref()?.parse().ok()).collect::<Option<_>>();
    numbers.ok_or_else(|| Failure::new(Exit::Failed, "Hive gave a count that is no number"))
}
