//! Names and text as SQL. Nothing that a user or a table supplies reaches Hive any other way.

use std::fmt;
use std::str::FromStr;

pub use hivemask::rules::sql::{identifier, literal};
use percent_encoding::percent_decode_str;

use crate::failure::{Exit, Failure, Result};

/// Items with commas between.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// Such as `('a'='1', 'b'='2')`.
pub fn properties(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let pair = |name: &str, value: &str| format!("{}={}", literal(name), literal(value));
    format!(
        "({})",
        list(pairs.into_iter().map(|(name, value)| pair(name.as_ref(), value.as_ref())))
    )
}

pub fn use_database(name: &str) -> String {
    format!("USE {}", identifier(name))
}

/// What Hive calls the partition of NULL and of the empty string.
pub const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// The columns and values in a partition's name, as `SHOW PARTITIONS` prints it.
pub fn partition_values(partition: &str) -> impl Iterator<Item = (String, String)> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs = partition.split('/').filter_map(|pair| pair.split_once('='));
    pairs.map(move |(name, value)| (decode(name), decode(value)))
}

/// A partition's name as SQL, such as ``(`dt`='1')``.
pub fn partition(name: &str) -> String {
    let pair =
        |(name, value): (String, String)| format!("{}={}", identifier(&name), literal(&value));
    format!("({})", list(partition_values(name).map(pair)))
}

/// A type as `DESCRIBE` prints it, with the names of a struct's fields quoted.
pub fn data_type(described: &str) -> Result<String> {
    let mut sql = String::new();
    for part in described.split_inclusive(['<', '>', ',', ':', '(', ')']) {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "<>,()/_ ".contains(letter);
        match part.strip_suffix(':') {
            Some(field) => sql += &(identifier(field) + ":"),
            // The type of a view's bare NULL, which no table can store.
            None if part.trim_end_matches(['>', ',']) == "void" => {
                sql += &part.replace("void", "string");
            }
            None if part.chars().all(is_plain) => sql += part,
            None => {
                let problem = format!("the type {described:?} cannot be written in SQL");
                return Err(Failure::new(Exit::Input, problem));
            }
        }
    }
    Ok(sql)
}

/// In lower case, as Hive keeps names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableName {
    pub database: String,
    pub table: String,
}

impl TableName {
    /// Reads `database.table`, or a bare name if there is a database to take it from.
    pub fn parse(text: &str, database: Option<&str>) -> Result<Self> {
        let parts: Option<Vec<_>> = text.split('.').map(|part| name(part).ok()).collect();
        match (parts.as_deref(), database) {
            (Some([database, table]), _) => Ok(Self::new(database, table)),
            (Some([table]), Some(database)) => Ok(Self::new(database, table)),
            _ => Err(Failure::new(Exit::Usage, "write a table's name as database.table")),
        }
    }

    pub fn new(database: &str, table: &str) -> Self {
        Self { database: database.to_owned(), table: table.to_owned() }
    }

    pub fn sql(&self) -> String {
        format!("{}.{}", identifier(&self.database), identifier(&self.table))
    }
}

/// Reads the name of a database or a table, with or without backticks around it.
pub fn name(text: &str) -> std::result::Result<String, &'static str> {
    let text = text.trim();
    let bare = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(text);
    // Hive would take a dot as a separator even inside quotes, and strip backticks twice.
    let is_odd = |letter: char| letter.is_control() || letter == '.' || letter == '`';
    if bare.is_empty() || bare.len() > 767 || bare.contains(is_odd) {
        return Err("that cannot be a name in Hive");
    }
    Ok(bare.to_lowercase())
}

impl FromStr for TableName {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        Self::parse(text, None).map_err(|failure| failure.message)
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{}.{}", self.database, self.table)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(identifier("a`; DROP 表"), "`a``; DROP 表`");
        assert_eq!(literal("a'\\;${x}\n中"), r"'a\047\134\073\044{x}\012中'");
        assert_eq!(partition("dt=a%2Fb%27/h=7"), r"(`dt`='a/b\047', `h`='7')");
    }

    #[test]
    fn fields_of_a_struct_are_quoted() {
        assert_eq!(
            data_type("map<string,struct<date:decimal(9,2),名 字:array<void>>>").unwrap(),
            "map<string,struct<`date`:decimal(9,2),`名 字`:array<string>>>"
        );
        assert!(data_type("int comment 'x'").is_err());
    }

    #[test]
    fn a_table_has_exactly_one_database() {
        let parsed = |text, database| TableName::parse(text, database).map(|name| name.sql()).ok();
        assert_eq!(parsed(" Admin.`Select`", None).unwrap(), "`admin`.`select`");
        assert_eq!(parsed("t", Some("d")).unwrap(), "`d`.`t`");
        for wrong in ["", "a.", ".a", "a.b.c", "`a.b`", "a.``b``", "a.b\nc"] {
            assert_eq!(parsed(wrong, Some("d")), None, "{wrong}");
        }
        assert_eq!(parsed("t", None), None);
    }
}
