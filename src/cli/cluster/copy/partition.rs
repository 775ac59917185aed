//! Partitions: the ones that `--partition` chooses, and how a table is pointed at their files.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use crate::cluster::hive::{Column, Session, Table, location, sql};
use crate::failure::{Exit, Failure, Result};

/// What Hive calls the partition of NULL and of the empty string.
pub const OF_NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// Reads one `COLUMN=VALUE`.
pub fn choice(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').unwrap_or_default();
    let value = value.trim();
    let unquoted =
        ['\'', '"'].iter().find_map(|&mark| value.strip_prefix(mark)?.strip_suffix(mark));
    match (column.trim().trim_matches('`'), unquoted.unwrap_or(value)) {
        ("", _) | (_, "") => Err("write a partition as COLUMN=VALUE, such as dt=2027-01-01"),
        (column, value) => Ok((column.to_lowercase(), value.to_owned())),
    }
}

/// The partitions that a run is confined to. With no column, it is the whole table.
pub struct Selection(Vec<(Column, String)>);

impl Selection {
    /// `kept` are the source's partition columns that reach the target unmasked.
    pub fn new(choices: &[(String, String)], source: &Table, kept: &[&Column]) -> Result<Self> {
        let mut chosen: Vec<(Column, String)> = Vec::new();
        for (name, value) in choices {
            let problem = match kept.iter().find(|column| column.name == *name) {
                _ if chosen.iter().any(|(column, _)| column.name == *name) => {
                    "it is named twice".into()
                }
                Some(&column) => {
                    chosen.push((column.clone(), value.clone()));
                    continue;
                }
                None if source.partition_columns.iter().any(|column| column.name == *name) => {
                    format!("it needs the rule {name}=keep, and a rule for an ordinary column")
                }
                None => format!("{} is not partitioned by it", source.name),
            };
            let message = format!("--partition cannot choose by {name:?}: {problem}");
            return Err(Failure::new(Exit::Usage, message));
        }
        Ok(Self(chosen))
    }

    pub fn columns(&self) -> usize {
        self.0.len()
    }

    pub fn is_whole_table(&self) -> bool {
        self.0.is_empty()
    }

    /// A `WHERE` clause with a space before it, or nothing.
    pub fn filter(&self) -> String {
        let mut clause = String::new();
        for (Column { name, data_type, .. }, value) in &self.0 {
            let mut value = sql::literal(value);
            // A cast to CHAR or VARCHAR would cut the value short.
            if !data_type.contains("char") && data_type != "string" {
                value = format!("CAST({value} AS {data_type})");
            }
            let word = if clause.is_empty() { "WHERE" } else { "AND" };
            clause += &format!(" {word} {} = {value}", sql::identifier(name));
        }
        clause
    }

    /// The chosen partitions among `old` that are not in `new`.
    pub fn stale(&self, old: &[String], new: &[String]) -> Vec<String> {
        let new = BTreeSet::from_iter(new);
        old.iter().filter(|name| self.covers(name) && !new.contains(name)).cloned().collect()
    }

    /// Whether a partition, named as `SHOW PARTITIONS` does, is among the chosen.
    pub fn covers(&self, partition: &str) -> bool {
        let values = BTreeMap::from_iter(values(partition));
        self.0.iter().all(|(column, chosen)| {
            let number =
                |text: &str| text.parse::<i64>().ok().filter(|_| column.data_type.ends_with("int"));
            values.get(&column.name).is_some_and(|value| {
                value == chosen || number(value).is_some() && number(value) == number(chosen)
            })
        })
    }
}

impl std::fmt::Display for Selection {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pairs = self.0.iter().map(|(column, value)| format!("{}={value}", column.name));
        to.write_str(&Vec::from_iter(pairs).join(","))
    }
}

/// Where a partition's files are before and after a refresh. `None` where it does not exist.
#[derive(Serialize, Deserialize)]
pub struct Move {
    pub partition: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

pub fn names(session: &mut Session, table: &Table) -> Result<Vec<String>> {
    session.column(&format!("SHOW PARTITIONS {}", table.name.sql()))
}

/// Whether `MSCK REPAIR` can find all of a table's partitions. It takes NULL only as text.
pub fn can_be_found(session: &mut Session, table: &Table) -> Result<bool> {
    let is_found = |name: &String| {
        let mut with_types = values(name).zip(&table.partition_columns);
        with_types.all(|((_, value), column)| value != OF_NULL || column.data_type == "string")
    };
    Ok(names(session, table)?.iter().all(is_found))
}

/// The statements that are still needed to put each partition where `wanted` says.
pub fn statements(
    session: &mut Session,
    table: &Table,
    moves: &[Move],
    wanted: fn(&Move) -> Option<&str>,
) -> Result<Vec<String>> {
    let existing = names(session, table)?;
    let alter = format!("ALTER TABLE {}", table.name.sql());
    // Hive 2.3 looks for a partition in the current database, whatever the statement says.
    let mut statements = vec![format!("USE {}", sql::identifier(&table.name.database))];
    for step in moves {
        let spec = spec(&step.partition);
        let exists = existing.contains(&step.partition);
        let now = exists.then(|| table.partition_location(session, &spec)).transpose()?;
        match (now.as_deref(), wanted(step)) {
            (now, wanted) if now == wanted => {}
            (Some(_), Some(to)) if location::is_uri(to) => {
                statements
                    .push(format!("{alter} PARTITION {spec} SET LOCATION {}", sql::literal(to)));
            }
            (now, to) => {
                statements.extend(now.map(|_| format!("{alter} DROP PARTITION {spec}")));
                let add =
                    |to| format!("{alter} ADD PARTITION {spec} LOCATION {}", sql::literal(to));
                statements.extend(to.map(add));
            }
        }
    }
    Ok(statements)
}

/// A partition's name as SQL.
pub fn spec(partition: &str) -> String {
    let pair = |(name, value): (String, String)| {
        format!("{}={}", sql::identifier(&name), sql::literal(&value))
    };
    format!("({})", sql::list(values(partition).map(pair)))
}

fn values(partition: &str) -> impl Iterator<Item = (String, String)> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs = partition.split('/').filter_map(|pair| pair.split_once('='));
    pairs.map(move |(name, value)| (decode(name), decode(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_read_as_people_write_it() {
        for text in ["dt=a b", " DT = 'a b' ", "`dt`=\"a b\""] {
            assert_eq!(choice(text), Ok(("dt".into(), "a b".into())));
        }
        for text in ["dt", "dt=", "=1", "dt=''"] {
            assert!(choice(text).is_err());
        }
    }

    #[test]
    fn only_whole_numbers_match_in_another_spelling() {
        let selection = |data_type: &str| {
            let (name, data_type) = ("h".into(), data_type.into());
            Selection(vec![(Column { name, data_type, comment: String::new() }, "07".into())])
        };
        assert!(selection("tinyint").covers("dt=a%2Fb/h=7"));
        assert!(!selection("string").covers("dt=a%2Fb/h=7"));
        assert_eq!(spec("dt=a%2Fb%27/h=7"), r"(`dt`='a/b\047', `h`='7')");
    }
}
