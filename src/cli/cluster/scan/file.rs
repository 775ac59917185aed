//! Counts the traits of a file's values, as `sample` has Hive count a table's.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use arrow_array::{Array, ArrayRef, UInt32Array};
use arrow_select::take::take;
use hivemask::arrow::{source_fields, texts_at};
use hivemask::engine::Type;
use hivemask::rules::schema::{Field, Shape};
use hivemask::traits::{Describer, Label, Traits};

use super::sample::Sampling;
use crate::cluster::hive::HiveType;
use crate::failure::{Failure, Result};
use crate::files::named::{FileFormat, Named};
use crate::files::parquet::Source;
use crate::filter::{ReadOptions, records};
use crate::judge::{self, Counts, Part, Profile};

/// In bytes.
const LONGEST_LABEL: usize = 24;

/// The number of rows examined, and each column with what was seen in it.
pub fn take_sample(
    file: &Path,
    read: &ReadOptions,
    sampling: Sampling,
) -> Result<(u64, Vec<judge::Column>)> {
    match read.chosen.or(Named::of(Some(file)).format) {
        Some(FileFormat::Parquet) => of_parquet(file, sampling),
        _ => of_records(file, read, sampling),
    }
}

/// Every column is text. One with no name of its own goes by its index, as rules may.
fn of_records(
    file: &Path,
    read: &ReadOptions,
    sampling: Sampling,
) -> Result<(u64, Vec<judge::Column>)> {
    let (most, mut rows, mut seen) = (sampling.sample as usize, Vec::new(), 0);
    let mut first = Vec::new();
    let names = records::each(file, read, |values| {
        seen += 1;
        if seen == 1 {
            first = values();
        }
        // A reservoir: each row so far is as likely to be in it.
        match rows.len() < most {
            true => rows.push(values()),
            false => {
                rows.get_mut(fastrand::usize(..seen)).into_iter().for_each(|row| *row = values())
            }
        }
        !(sampling.quick && seen == most)
    })?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0).max(names.len());
    let mut times = HashMap::<_, usize>::new();
    names.iter().for_each(|name| *times.entry(name.to_lowercase()).or_default() += 1);
    let column = |index: usize| {
        // A first row that looks like data may yet be a header, with `2024` among its names.
        let warns = |cell: &String| {
            names.is_empty()
                && cell.len() <= LONGEST_LABEL
                && Label::read(cell).is_some_and(Label::is_personal)
        };
        let cell = || first.get(index)?.clone().filter(warns);
        let label = names.get(index).cloned().or_else(cell).unwrap_or_default();
        let is_own = !label.is_empty()
            && !label.contains(char::is_control)
            && times.get(&label.to_lowercase()) == Some(&1);
        let (name, comment) = if is_own {
            (label, String::new())
        } else {
            (index.to_string(), label.replace(['\r', '\n'], ""))
        };
        let mut counter = Counter::default();
        rows.iter().filter_map(|row| row.get(index)?.as_deref()).for_each(|text| counter.add(text));
        let field = Field { name, shape: Shape::Value(Type::Text) };
        examined(index, field, comment, [Some(counter)])
    };
    Ok((rows.len() as u64, (0..width).map(column).collect()))
}

fn of_parquet(file: &Path, sampling: Sampling) -> Result<(u64, Vec<judge::Column>)> {
    let source = Source::open(file, None)?;
    let fields = source_fields(source.fields());
    let parts = |(index, field)| {
        judge::parts(index, field).into_iter().map(|(place, _)| (place, Some(Counter::default())))
    };
    let mut counters =
        Vec::from_iter(fields.iter().enumerate().map(|it| Vec::from_iter(parts(it))));
    let groups = source.metadata().row_groups();
    let all = groups.iter().fold(0, |all: u64, group| all.saturating_add(group.num_rows() as u64));
    let rows = all.min(sampling.sample.into());
    // One from each of as many equal stretches.
    let edge = |stretch: u64| (u128::from(stretch) * u128::from(all) / u128::from(rows)) as u64;
    let draw = |stretch| {
        if sampling.quick { stretch } else { fastrand::u64(edge(stretch)..edge(stretch + 1)) }
    };
    let (chosen, mut first) = (BTreeSet::from_iter((0..rows).map(draw)), 0u64);
    for (number, group) in groups.iter().enumerate() {
        let (mut next, end) = (first, first.saturating_add(group.num_rows() as u64));
        if chosen.range(first..end).next().is_some() && !fields.is_empty() {
            source.read(number, &(0..fields.len()).collect(), |arrays| {
                let (start, count) = (next, arrays[0].len() as u64);
                next += count;
                let picked = UInt32Array::from_iter_values(
                    chosen.range(start..next).map(|row| (row - start) as u32),
                );
                let pick =
                    |array: &ArrayRef| take(array, &picked, None).map_err(|_| Failure::internal());
                let arrays = arrays.iter().map(pick).collect::<Result<Vec<_>>>()?;
                for (place, counter) in counters.iter_mut().flatten() {
                    match (texts_at(&arrays, place)?, &mut *counter) {
                        (Some(texts), Some(counter)) => {
                            texts.iter().for_each(|text| counter.add(text))
                        }
                        _ => *counter = None,
                    }
                }
                Ok(chosen.range(next..).next().is_some())
            })?;
        }
        first = end;
    }
    let column = |((index, field), parts): (_, Vec<(_, _)>)| {
        examined(index, field, String::new(), parts.into_iter().map(|it| it.1))
    };
    Ok((rows, fields.into_iter().enumerate().zip(counters).map(column).collect()))
}

/// There is a counter for each of the column's parts that could be read.
fn examined(
    index: usize,
    field: Field,
    comment: String,
    counters: impl IntoIterator<Item = Option<Counter>>,
) -> judge::Column {
    let part = |((place, shape), counter): (_, Option<Counter>)| {
        let data_type = match shape {
            Shape::Value(of) => HiveType::of(of).to_string(),
            _ => if counter.is_some() { "float" } else { "other" }.into(),
        };
        Part { place, shape, data_type, profile: counter.and_then(Counter::profile) }
    };
    let parts = judge::parts(index, &field).into_iter().zip(counters).map(part).collect();
    judge::Column { parts, field, comment }
}

#[derive(Default)]
struct Counter {
    describer: Describer,
    /// For each member and its traits, how often each value occurs. `None` is any that is not counted.
    seen: BTreeMap<(Option<String>, Traits), HashMap<Option<String>, u64>>,
}

impl Counter {
    fn add(&mut self, text: &str) {
        self.describer.describe(text, |member, traits, value| {
            let words = self.seen.entry((member.map(String::from), traits)).or_default();
            *words.entry(traits.is_counted().then(|| value.into())).or_default() += 1;
        });
    }

    fn profile(self) -> Option<Profile> {
        let mut profile = Profile::default();
        for ((member, traits), words) in self.seen {
            let counts = words.into_iter().map(|(word, values)| match word {
                Some(_) => Counts { values, different: 1, alone: u64::from(values == 1) },
                None => Counts { values, different: values, alone: values },
            });
            profile.add(
                member.as_deref(),
                traits,
                counts.fold(Counts::default(), |sum, it| sum + it),
            )?;
        }
        Some(profile)
    }
}
