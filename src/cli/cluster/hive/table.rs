//! What Hive says of a table. `DESCRIBE FORMATTED` is the one source that every version and every
//! kind of authorization allows.

use std::collections::BTreeMap;

use super::{Rows, Session, TableName, sql};
use crate::failure::{Exit, Failure, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    /// Such as `decimal(9,2)`. [`sql::data_type`] makes SQL of it.
    pub data_type: String,
    pub comment: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Managed,
    External,
    View,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Orc,
    Parquet,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub name: TableName,
    /// Without the partition columns.
    pub columns: Vec<Column>,
    pub partition_columns: Vec<Column>,
    pub kind: Kind,
    /// `None` for any other format.
    pub format: Option<Format>,
    /// Empty for a view.
    pub location: String,
    pub properties: BTreeMap<String, String>,
}

impl Table {
    /// The names of a database's tables and views.
    pub fn names(session: &mut Session, database: &str) -> Result<Vec<String>> {
        // No LIKE: its wildcards differ between versions.
        session.column(&format!("SHOW TABLES IN {}", sql::identifier(database)))
    }

    pub fn describe(session: &mut Session, name: &TableName) -> Result<Self> {
        let rows = session.query(&format!("DESCRIBE FORMATTED {}", name.sql()));
        Self::read(
            name,
            &rows.map_err(|failure| failure.during(format_args!("cannot read {name}")))?,
        )
    }

    /// Where one partition's files are. `spec` is SQL, such as ``(`dt`='1')``.
    pub fn partition_location(&self, session: &mut Session, spec: &str) -> Result<String> {
        let sql = format!("DESCRIBE FORMATTED {} PARTITION {spec}", self.name.sql());
        let rows = session.query(&sql)?;
        let location =
            cells(&rows).find(|[label, value, _]| *label == "Location:" && !value.is_empty());
        location.map(|[_, value, _]| value.to_owned()).ok_or_else(|| unreadable(&self.name))
    }

    /// Every folder that a query reads, with a `WHERE` clause or none: those of partitions and of
    /// the tables behind a view too.
    pub fn folders(&self, session: &mut Session, filter: &str) -> Result<Vec<String>> {
        let mut folders = Vec::from_iter((self.kind != Kind::View).then(|| self.location.clone()));
        if self.kind == Kind::View || !self.partition_columns.is_empty() {
            let explain =
                format!("EXPLAIN EXTENDED SELECT count(*) FROM {}{filter}", self.name.sql());
            let plan = session.column(&explain)?;
            let found = plan.iter().filter_map(|line| line.trim_start().strip_prefix("location "));
            folders.extend(found.map(str::to_owned));
        }
        folders.sort_unstable();
        folders.dedup();
        Ok(folders)
    }

    pub fn all_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().chain(&self.partition_columns)
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name).map(String::as_str)
    }

    /// Whether dropping the table, or a partition of it, deletes files.
    pub fn owns_files(&self) -> bool {
        let purge = self.property("external.table.purge");
        self.kind == Kind::Managed || purge.is_some_and(|purge| purge.eq_ignore_ascii_case("true"))
    }

    fn read(name: &TableName, rows: &Rows) -> Result<Self> {
        let (mut columns, mut partition_columns) = (Vec::new(), Vec::new());
        let (mut details, mut properties) = (BTreeMap::new(), BTreeMap::new());
        let (mut section, mut label) = ("", "");
        for [first, second, third] in cells(rows) {
            if first.starts_with("# ") && second.is_empty() {
                section = first;
            } else if matches!(section, "" | "# Partition Information") {
                if !first.is_empty() && (first, second) != ("# col_name", "data_type") {
                    let comment = if third == "from deserializer" { "" } else { third };
                    let [name, data_type, comment] = [first, second, comment].map(unescape);
                    let list =
                        if section.is_empty() { &mut columns } else { &mut partition_columns };
                    list.push(Column { name, data_type, comment });
                }
            } else if !first.is_empty() {
                label = first;
                details.entry(first).or_insert(second);
            } else if label == "Table Parameters:" && !second.is_empty() {
                properties.insert(second.to_owned(), unescape(third));
            }
        }
        // With hive.display.partition.cols.separately=false they come in both lists.
        columns.retain(|column| !partition_columns.contains(column));
        let detail = |label| details.get(label).copied().unwrap_or_default();
        let kind = match detail("Table Type:") {
            "MANAGED_TABLE" => Kind::Managed,
            "EXTERNAL_TABLE" => Kind::External,
            "VIRTUAL_VIEW" | "MATERIALIZED_VIEW" => Kind::View,
            _ => return Err(unreadable(name)),
        };
        let format = match detail("InputFormat:").rsplit('.').next() {
            Some("OrcInputFormat") => Some(Format::Orc),
            Some("MapredParquetInputFormat") => Some(Format::Parquet),
            _ => None,
        };
        let location = detail("Location:").to_owned();
        if kind != Kind::View && !location.contains('/') {
            return Err(unreadable(name));
        }
        Ok(Self {
            name: name.clone(),
            columns,
            partition_columns,
            kind,
            format,
            location,
            properties,
        })
    }
}

fn cells(rows: &Rows) -> impl Iterator<Item = [&str; 3]> {
    rows.rows.iter().map(|row| {
        [0, 1, 2].map(|at| row.get(at).and_then(Option::as_deref).unwrap_or_default().trim())
    })
}

fn unreadable(name: &TableName) -> Failure {
    Failure::new(Exit::Failed, format!("cannot make sense of Hive's description of {name}"))
}

/// Hive escapes text as Java does, which JSON reads.
fn unescape(text: &str) -> String {
    serde_json::from_str(&format!("\"{text}\"")).unwrap_or_else(|_| text.to_owned())
}
