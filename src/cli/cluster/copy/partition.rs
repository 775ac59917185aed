//! Partitions by name: the ones that `--partition` chooses, and when two names mean the same.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::hive::sql::{self, NULL_PARTITION};
use crate::cluster::hive::{Column, Table};
use crate::failure::{Exit, Failure, Result};

/// Reads one `COLUMN=VALUE`. A comma, or a space other than ASCII's, is part of the value.
pub fn choice(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').unwrap_or_default();
    let value = value.trim_ascii();
    let unquoted =
        ['\'', '"'].iter().find_map(|&mark| value.strip_prefix(mark)?.strip_suffix(mark));
    match (column.trim_ascii().trim_matches('`'), unquoted.unwrap_or(value)) {
        ("", _) | (_, "") => Err("write a partition as COLUMN=VALUE, such as dt=2027-01-01"),
        (column, value) => Ok((column.to_lowercase(), value.to_owned())),
    }
}

/// Puts the source's values from `FIRST` to `LAST` in place of each `FIRST..LAST`. Either end may
/// be missing. A value that the source has is no range, whatever it looks like.
pub fn without_ranges(
    choices: &[(String, String)],
    source: &Table,
    partitions: &[String],
) -> Result<Vec<(String, String)>> {
    let mut plain = Vec::new();
    for choice @ (name, value) in choices {
        let column = source.partition_columns.iter().find(|column| column.name == *name);
        let (Some(column), Some((first, last))) = (column, value.split_once("..")) else {
            plain.push(choice.clone());
            continue;
        };
        let mut values = values_of(partitions, name);
        let is_plain = values.contains(value);
        let is_beyond = |value: &str, end: &str, side| {
            !end.is_empty() && order(value, end, column).is_none_or(|order| order == side)
        };
        values.retain(|it| match is_plain {
            true => it == value,
            false => {
                it != NULL_PARTITION
                    && !is_beyond(it, first.trim_ascii(), Ordering::Less)
                    && !is_beyond(it, last.trim_ascii(), Ordering::Greater)
            }
        });
        if values.is_empty() {
            let problem = format!("{} has no partition in {name}={value}", source.name);
            return Err(Failure::new(Exit::Refused, problem));
        }
        plain.extend(values.into_iter().map(|value| (name.clone(), value)));
    }
    Ok(plain)
}

fn values_of(partitions: &[String], column: &str) -> BTreeSet<String> {
    let all = partitions.iter().flat_map(|partition| sql::partition_values(partition));
    all.filter(|(name, _)| name == column).map(|(_, value)| value).collect()
}

/// `None` if either is not of the column's type.
fn order(one: &str, other: &str, column: &Column) -> Option<Ordering> {
    match base_type(column) {
        "string" | "varchar" | "char" | "binary" | "boolean" => {
            Some(respelt(one, column).cmp(&respelt(other, column)))
        }
        "date" | "timestamp" => {
            let parts = |text: &str| {
                let mut parts = text.split(['-', ' ', ':']).map(|part| part.parse::<f64>().ok());
                (0..6)
                    .map(|at| parts.next().unwrap_or((at > 2).then_some(0.0)))
                    .collect::<Option<Vec<_>>>()
            };
            parts(one)?.partial_cmp(&parts(other)?)
        }
        _ => match (one.parse::<i128>(), other.parse::<i128>()) {
            (Ok(one), Ok(other)) => Some(one.cmp(&other)),
            _ => one.parse::<f64>().ok()?.partial_cmp(&other.parse().ok()?),
        },
    }
}

/// The values that are chosen of one column, by their one spelling.
#[derive(Clone)]
struct Choice {
    column: Column,
    values: BTreeMap<String, String>,
}

/// The partitions that a run is confined to: those that meet all choices of any one alternative.
/// With no alternative, it is the whole table.
#[derive(Clone, Default)]
pub struct Selection(Vec<Vec<Choice>>);

impl Selection {
    /// `kept` are the source's partition columns that reach the target unmasked. A column that is
    /// named again has several values.
    pub fn new(choices: &[(String, String)], source: &Table, kept: &[&Column]) -> Result<Self> {
        let mut chosen: Vec<Choice> = Vec::new();
        for (name, value) in choices {
            let problem = match kept.iter().find(|column| column.name == *name) {
                Some(&column) => {
                    let choice = Choice::of(column, value);
                    match chosen.iter_mut().find(|known| known.column == *column) {
                        Some(known) => known.values.extend(choice.values),
                        None => chosen.push(choice),
                    }
                    continue;
                }
                None if source.partition_columns.iter().any(|column| column.name == *name) => {
                    format!(
                        "the target is not partitioned by it unmasked, as by the rule {name}=keep"
                    )
                }
                None => format!("{} is not partitioned by it", source.name),
            };
            let message = format!("--partition cannot choose by {name:?}: {problem}");
            return Err(Failure::new(Exit::Usage, message));
        }
        Ok(Self(Vec::from_iter((!chosen.is_empty()).then_some(chosen))))
    }

    /// The partitions that agree with one of `partitions` in all of `columns`.
    pub fn like<'a>(partitions: impl IntoIterator<Item = &'a str>, columns: &[&Column]) -> Self {
        let mut by_outer = BTreeMap::<_, Vec<Choice>>::new();
        let Some((_, outer)) = columns.split_last() else { return Self::default() };
        for partition in partitions {
            let values = BTreeMap::from_iter(sql::partition_values(partition));
            let choices = columns.iter().map(|column| Choice::of(column, &values[&column.name]));
            let choices = Vec::from_iter(choices);
            let known = by_outer.entry(key(partition, outer)).or_insert_with(|| choices.clone());
            known[outer.len()].values.extend(choices[outer.len()].values.clone());
        }
        Self(by_outer.into_values().collect())
    }

    pub fn is_one_partition(&self, table: &Table) -> bool {
        matches!(&self.0[..], [choices] if choices.len() == table.partition_columns.len()
            && choices.iter().all(|choice| choice.values.len() == 1))
    }

    pub fn is_whole_table(&self) -> bool {
        self.0.is_empty()
    }

    /// A `WHERE` clause with a space before it, or nothing.
    pub fn filter(&self) -> String {
        let all =
            |choices: &Vec<Choice>| Vec::from_iter(choices.iter().map(Choice::sql)).join(" AND ");
        match &self.0[..] {
            [] => String::new(),
            [only] => format!(" WHERE {}", all(only)),
            several => format!(" WHERE ({})", Vec::from_iter(several.iter().map(all)).join(" OR ")),
        }
    }

    /// Whether a partition, named as `SHOW PARTITIONS` does, is among the chosen.
    pub fn covers(&self, partition: &str) -> bool {
        let values = BTreeMap::from_iter(sql::partition_values(partition));
        let is_met = |Choice { column, values: chosen }: &Choice| {
            values.get(&column.name).is_some_and(|it| chosen.contains_key(&respelt(it, column)))
        };
        self.is_whole_table() || self.0.iter().any(|choices| choices.iter().all(is_met))
    }

    /// For each value of a column that has several, the selection with only that value.
    pub fn each_value(&self) -> Vec<Self> {
        let mut each = Vec::new();
        for choices in &self.0 {
            for (at, choice) in choices.iter().enumerate().filter(|(_, it)| it.values.len() > 1) {
                for value in choice.values.values() {
                    let narrow = |(other, it): (usize, &Choice)| {
                        if other == at { Choice::of(&it.column, value) } else { it.clone() }
                    };
                    each.push(Self(vec![choices.iter().enumerate().map(narrow).collect()]));
                }
            }
        }
        each
    }

    /// The chosen partitions among `old` that are not in `new`.
    pub fn stale(&self, old: &[String], new: &[String]) -> Vec<String> {
        let new = BTreeSet::from_iter(new);
        old.iter().filter(|name| self.covers(name) && !new.contains(name)).cloned().collect()
    }
}

impl Choice {
    fn of(column: &Column, value: &str) -> Self {
        Self { column: column.clone(), values: [(respelt(value, column), value.to_owned())].into() }
    }

    fn sql(&self) -> String {
        let (name, base) = (sql::identifier(&self.column.name), base_type(&self.column));
        let constant = |value: &String| match (base, sql::literal(value)) {
            // Before Hive 4, a plain comparison never finds a padded partition.
            ("char", text) => format!("rtrim({text})"),
            // A cast would cut the value short.
            ("string" | "varchar", text) => text,
            (_, text) => format!("CAST({text} AS {})", self.column.data_type),
        };
        let (nulls, values): (Vec<_>, Vec<_>) =
            self.values.values().partition(|value| *value == NULL_PARTITION);
        let trimmed = if base == "char" { format!("rtrim({name})") } else { name.clone() };
        let mut tests = Vec::from_iter(match &values[..] {
            [] => None,
            [only] => Some(format!("{trimmed} = {}", constant(only))),
            _ => Some(format!("{trimmed} IN ({})", sql::list(values.into_iter().map(constant)))),
        });
        if nulls.is_empty() {
            return tests.concat();
        }
        tests.push(format!("{name} IS NULL"));
        // Hive 2.3 takes the name of that partition for its value.
        tests.extend((base == "string").then(|| format!("{name} = {}", constant(nulls[0]))));
        format!("({})", tests.join(" OR "))
    }
}

/// Such as `dt=1,h=2`. Several values are counted, between the first and the last.
impl std::fmt::Display for Selection {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let spelt = |Choice { column, values }: &Choice| {
            let mut values = Vec::from_iter(values.values());
            values.sort_by_cached_key(|value| (value.len(), *value));
            match values[..] {
                [first, .., last] => {
                    format!("{}={first}..{last} ({} values)", column.name, values.len())
                }
                _ => format!("{}={}", column.name, values[0]),
            }
        };
        let first = Vec::from_iter(self.0.first().into_iter().flatten().map(spelt)).join(",");
        write!(to, "{first}{}", if self.0.len() > 1 { " and more" } else { "" })
    }
}

/// A partition's values of these columns, in one spelling. `None` if it lacks one of them.
pub fn key(partition: &str, columns: &[&Column]) -> Option<Vec<String>> {
    let values = BTreeMap::from_iter(sql::partition_values(partition));
    columns.iter().map(|column| Some(respelt(values.get(&column.name)?, column))).collect()
}

/// Those of `partitions` that none of `others` agrees with in all of `columns`.
pub fn missing<'a>(
    partitions: impl IntoIterator<Item = &'a String>,
    others: &[String],
    columns: &[&Column],
) -> Vec<&'a String> {
    let known = BTreeSet::from_iter(others.iter().filter_map(|partition| key(partition, columns)));
    let is_known =
        |partition: &str| key(partition, columns).is_some_and(|key| known.contains(&key));
    partitions.into_iter().filter(|partition| !is_known(partition)).collect()
}

/// For a message: the first few, and how many more there are.
pub fn named(partitions: &[impl AsRef<str>]) -> String {
    const NAMED: usize = 20;
    let mut names =
        Vec::from_iter(partitions.iter().take(NAMED).map(|it| format!("{:?}", it.as_ref())));
    names.extend(
        (partitions.len() > NAMED).then(|| format!("and {} more", partitions.len() - NAMED)),
    );
    names.join(", ")
}

fn base_type(column: &Column) -> &str {
    column.data_type.split('(').next().unwrap_or_default()
}

/// One spelling for a value that Hive names in several, such as `07` and `7`, or `1.50` and `1.5`.
fn respelt(value: &str, column: &Column) -> String {
    match base_type(column) {
        "string" | "varchar" | "binary" => value.to_owned(),
        "char" => value.trim_end_matches(' ').to_owned(),
        "float" | "double" => {
            value.parse::<f64>().map_or(value.into(), |number| number.to_string())
        }
        _ => {
            let (whole, fraction) = value.split_once('.').unwrap_or((value, ""));
            let parts = whole.split_inclusive(['-', ' ', ':']);
            let whole = String::from_iter(parts.map(|part| part.trim_start_matches(['+', '0'])));
            format!("{}.{}", whole.to_lowercase(), fraction.trim_end_matches('0'))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::hive::{Kind, TableName};

    fn column(name: &str, data_type: &str) -> Column {
        Column { name: name.into(), data_type: data_type.into(), comment: "".into() }
    }

    #[test]
    fn a_range_follows_the_order_of_its_type() {
        let chosen = |data_type, range: &str, values: &str| {
            let source = Table {
                name: TableName::new("d", "t"),
                columns: Vec::new(),
                partition_columns: vec![column("p", data_type)],
                kind: Kind::External,
                format: None,
                location: String::new(),
                properties: BTreeMap::new(),
            };
            let all = values.split(',').chain([NULL_PARTITION]).map(|value| format!("p={value}"));
            let plain =
                without_ranges(&[("p".into(), range.into())], &source, &Vec::from_iter(all));
            plain.ok().map(|plain| Vec::from_iter(plain.into_iter().map(|it| it.1)).join(","))
        };
        assert_eq!(chosen("int", "-1..10", "-2,9,10,11").unwrap(), "10,9");
        assert_eq!(chosen("string", "10..", "1,10,9").unwrap(), "10,9");
        assert_eq!(chosen("date", "..2027-1-9", "2027-01-09,2027-01-10").unwrap(), "2027-01-09");
        assert_eq!(chosen("string", "a..c", "a..c,b").unwrap(), "a..c");
        assert_eq!(
            [chosen("int", "3..1", "2"), chosen("date", "2027..", "2027-01-01")],
            [None, None]
        );
    }

    #[test]
    fn a_selection_covers_just_the_partitions_that_it_was_made_like() {
        let (day, hour) = (column("dt", "string"), column("h", "int"));
        let null = format!("dt=2/h={NULL_PARTITION}");
        let selection = Selection::like(["dt=1/h=1", "dt=1/h=02", &null], &[&day, &hour]);
        assert_eq!(
            selection.filter(),
            " WHERE (`dt` = '1' AND `h` IN (CAST('1' AS int), CAST('02' AS int)) \
             OR `dt` = '2' AND (`h` IS NULL))"
        );
        let covered = ["dt=1/h=2", &null, "dt=2/h=1"].map(|name| selection.covers(name));
        assert_eq!(covered, [true, true, false]);
    }

    #[test]
    fn a_choice_is_read_as_people_write_it() {
        for text in ["dt=a b", " DT = 'a b' ", "`dt`=\"a b\""] {
            assert_eq!(choice(text), Ok(("dt".into(), "a b".into())));
        }
        assert_eq!(choice("p=a,b\u{3000}"), Ok(("p".into(), "a,b\u{3000}".into())));
        for text in ["dt", "dt=", "=1", "dt=''"] {
            assert!(choice(text).is_err());
        }
    }

    #[test]
    fn a_value_matches_in_the_spellings_of_its_type() {
        let covers = |data_type: &str, chosen: &str, named: &str| {
            let choice = Choice::of(&column("h", data_type), chosen);
            Selection(vec![vec![choice]]).covers(&format!("dt=a%2Fb/h={named}"))
        };
        assert!(covers("tinyint", "07", "7") && !covers("string", "07", "7"));
        assert!(!covers("int", "70", "7") && !covers("int", "-7", "7"));
        assert!(covers("char(4)", "ab", "ab  ") && !covers("varchar(4)", "ab", "ab  "));
        assert!(covers("decimal(5,2)", "1.50", "1.5") && !covers("decimal(5,2)", "1.05", "1.5"));
        assert!(covers("timestamp", "2027-1-1 01:02:03.0", "2027-01-01 01%3A02%3A03"));
        assert!(covers("double", "1e3", "1000.0") && covers("boolean", "TRUE", "true"));
    }
}
