//! How many rows share their quasi-identifiers with how many others. One query reads the table once,
//! and only counts leave the cluster.

use serde::Serialize;

use super::quasi::Attribute;
use crate::cluster::hive::{Session, TableName, sql};
use crate::failure::{Exit, Failure, Result};

/// The smallest size of group in each band of the chart. 2, 5 and 20 must be among them.
const BANDS: [u64; 8] = [1, 2, 3, 5, 10, 20, 50, 100];

#[derive(Serialize)]
pub struct Risk {
    pub table: String,
    #[serde(flatten)]
    pub all: Groups,
    pub sizes: Vec<Band>,
    pub columns: Vec<Contribution>,
    /// `None` if no row is in a group under 20.
    pub coarsen_first: Option<String>,
}

#[derive(Serialize)]
pub struct Groups {
    pub rows: u64,
    pub groups: u64,
    /// `None` if there are no rows.
    pub smallest_group: Option<u64>,
    pub alone: Portion,
    pub under_5: Portion,
    pub under_20: Portion,
}

#[derive(Serialize)]
pub struct Portion {
    pub rows: u64,
    pub share: f64,
}

#[derive(Serialize)]
pub struct Band {
    pub from: u64,
    pub to: Option<u64>,
    pub groups: u64,
    #[serde(flatten)]
    pub portion: Portion,
}

#[derive(Serialize)]
pub struct Contribution {
    pub name: String,
    /// NULL counts as one.
    pub different_values: u64,
    /// The groups that the other columns make.
    pub without: Groups,
}

/// What the query says of the groups of one band.
#[derive(Clone, Copy, Default)]
struct Count {
    groups: u64,
    rows: u64,
    smallest: u64,
}

type Counts = [Count; BANDS.len()];

pub fn measure(session: &mut Session, table: &TableName, by: &[Attribute]) -> Result<Risk> {
    let mut groupings = vec![Counts::default(); 2 * by.len() + 1];
    for row in session.query(&query(table, by))?.rows {
        let numbers = row.iter().map(|cell| cell.as_deref()?.parse().ok());
        let stored = numbers.collect::<Option<Vec<u64>>>().and_then(|numbers| {
            let [grouping, band, groups, rows, smallest] = numbers[..] else { return None };
            let count = groupings.get_mut(grouping as usize)?.get_mut(band as usize)?;
            *count = Count { groups, rows, smallest };
            Some(())
        });
        stored.ok_or_else(|| Failure::new(Exit::Failed, "cannot make sense of Hive's counts"))?;
    }
    Ok(Risk::new(table, by, &groupings))
}

/// Grouping 0 is by all the columns. Then come one without each column, and one by each alone.
/// They are spelt out, since the ids of `GROUPING SETS` differ between releases.
fn query(table: &TableName, by: &[Attribute]) -> String {
    let count = by.len();
    let each = |spelt: &dyn Fn(usize) -> String| sql::list((1..=count).map(spelt));
    let names = each(&|at| format!("q{at}"));
    let named = each(&|at| format!("{} AS q{at}", by[at - 1].sql));
    let chosen = each(&|at| {
        format!("IF(way = {at} OR (way > {count} AND way <> {}), NULL, q{at}) AS q{at}", count + at)
    });
    let ways = sql::list((0..=2 * count).map(|way| way.to_string()));
    let bands = (0..).zip(&BANDS[1..]).map(|(at, next)| format!("WHEN n < {next} THEN {at} "));
    let (bands, last, table) = (String::from_iter(bands), BANDS.len() - 1, table.sql());
    format!(
        "SELECT way, band, count(*), sum(n), min(n) FROM (\
         SELECT way, CASE {bands}ELSE {last} END AS band, n FROM (\
         SELECT way, sum(n) AS n FROM (\
         SELECT way, {chosen}, n FROM (\
         SELECT {names}, count(*) AS n FROM (SELECT {named} FROM {table}) named GROUP BY {names}\
         ) finest LATERAL VIEW explode(array({ways})) ways AS way\
         ) chosen GROUP BY way, {names}\
         ) sized) banded GROUP BY way, band"
    )
}

impl Risk {
    fn new(table: &TableName, by: &[Attribute], groupings: &[Counts]) -> Self {
        let all = Groups::new(&groupings[0]);
        let band = |(at, count): (usize, &Count)| Band {
            from: BANDS[at],
            to: BANDS.get(at + 1).map(|next| next - 1),
            groups: count.groups,
            portion: Portion::new(count.rows, all.rows),
        };
        let contribution = |(at, attribute): (usize, &Attribute)| Contribution {
            name: attribute.name.clone(),
            different_values: Groups::new(&groupings[by.len() + at]).groups,
            without: Groups::new(&groupings[at]),
        };
        let columns = Vec::from_iter((1..).zip(by).map(contribution));
        let best =
            columns.iter().min_by_key(|Contribution { without, different_values, .. }| {
                let left = [&without.under_5, &without.alone, &without.under_20].map(|it| it.rows);
                (left, std::cmp::Reverse(*different_values))
            });
        Self {
            table: table.to_string(),
            sizes: groupings[0].iter().enumerate().map(band).collect(),
            coarsen_first: best.filter(|_| all.under_20.rows > 0).map(|it| it.name.clone()),
            columns,
            all,
        }
    }
}

impl Groups {
    fn new(counts: &Counts) -> Self {
        let rows = counts.iter().map(|count| count.rows).sum();
        let under = |size| {
            let smaller = counts.iter().zip(BANDS).filter(|(_, from)| *from < size);
            Portion::new(smaller.map(|(count, _)| count.rows).sum(), rows)
        };
        Self {
            rows,
            groups: counts.iter().map(|count| count.groups).sum(),
            smallest_group: counts.iter().find(|count| count.rows > 0).map(|count| count.smallest),
            alone: under(2),
            under_5: under(5),
            under_20: under(20),
        }
    }
}

impl Portion {
    fn new(rows: u64, of: u64) -> Self {
        Self { rows, share: rows as f64 / of.max(1) as f64 }
    }
}

impl Band {
    /// Such as `5–9`.
    pub fn label(&self) -> String {
        match self.to {
            Some(to) if to == self.from => to.to_string(),
            Some(to) => format!("{}–{to}", self.from),
            None => format!("{}+", self.from),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `groups` groups of `size` rows each.
    fn even(groups: u64, size: u64) -> Counts {
        let mut counts = Counts::default();
        let band = BANDS.partition_point(|&from| from <= size) - 1;
        counts[band] = Count { groups, rows: groups * size, smallest: size };
        counts
    }

    fn risk(names: &[&str], groupings: &[Counts]) -> Risk {
        let by = names.iter().map(|&name| Attribute { name: name.into(), sql: String::new() });
        Risk::new(&TableName::new("d", "t"), &Vec::from_iter(by), groupings)
    }

    #[test]
    fn where_no_one_column_helps_the_finest_goes_first() {
        let (alone, halves) = (even(100, 1), even(2, 50));
        let risk = risk(&["sex", "a", "b"], &[alone, alone, alone, alone, halves, alone, alone]);
        assert_eq!(risk.coarsen_first.as_deref(), Some("a"));
    }

    #[test]
    fn large_groups_and_no_rows_need_no_coarsening() {
        let large = risk(&["a"], &[even(5, 20), even(1, 100), even(5, 20)]);
        assert_eq!((large.all.smallest_group, large.coarsen_first), (Some(20), None));
        let empty = risk(&["a"], &[Counts::default(); 3]);
        assert_eq!((empty.all.smallest_group, empty.coarsen_first), (None, None));
        assert_eq!(empty.all.alone.share, 0.0);
    }
}
