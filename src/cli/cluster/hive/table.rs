//! What Hive says of a table. `DESCRIBE FORMATTED` is the one source that every version and every
//! kind of authorization allows.

use std::collections::{BTreeMap, BTreeSet};

use super::session::{Rows, Session};
use super::sql::{self, TableName};
use crate::failure::{Exit, Failure, Result};

/// Starts the names under which a table's storage is kept among its properties.
const STORAGE: &str = "storage ";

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

    /// The table, if it exists.
    pub fn find(session: &mut Session, name: &TableName) -> Result<Option<Self>> {
        let exists = Self::names(session, &name.database)?.contains(&name.table);
        exists.then(|| Self::describe(session, name)).transpose()
    }

    /// The names of its partitions, such as `dt=1/city=a%2Fb`.
    pub fn partitions(&self, session: &mut Session) -> Result<Vec<String>> {
        if !self.is_partitioned() {
            return Ok(Vec::new());
        }
        session.column(&format!("SHOW PARTITIONS {}", self.name.sql()))
    }

    pub fn partition_folder(&self, session: &mut Session, partition: &str) -> Result<String> {
        let (table, partition) = (self.name.sql(), sql::partition(partition));
        let rows = session.query(&format!("DESCRIBE FORMATTED {table} PARTITION {partition}"))?;
        let folder = cells(&rows)
            .find(|[label, value, _]| label.trim_ascii() == "Location:" && value.contains(":/"));
        folder.map(|[_, value, _]| unpadded(value).to_owned()).ok_or_else(|| unreadable(&self.name))
    }

    /// The folder of each of `partitions`. Only one that a query's plan lacks takes a statement.
    pub fn partition_folders(
        &self,
        session: &mut Session,
        partitions: &[String],
    ) -> Result<Vec<String>> {
        let plan = if partitions.len() > 1 { self.explain(session, "")? } else { Vec::new() };
        let planned = folders_by_values(&plan, self.partition_columns.len());
        let folder = |partition: &String| {
            let values =
                sql::partition_values(partition).map(|(name, value)| format!("{name} {value}"));
            match planned.get(&BTreeSet::from_iter(values)) {
                Some(folder) => Ok(folder.to_string()),
                None => self.partition_folder(session, partition),
            }
        };
        partitions.iter().map(folder).collect()
    }

    /// The folders that hold the rows: the table's own, those of the tables behind a view, or those
    /// of `partitions`, which the `WHERE` clause `filter` chooses. `None` if Hive does not say.
    pub fn folders(
        &self,
        session: &mut Session,
        partitions: &[String],
        filter: &str,
    ) -> Result<Option<Vec<String>>> {
        if self.kind == Kind::View {
            let folders = folders_in(&self.explain(session, "")?);
            return Ok(Some(folders).filter(|folders| !folders.is_empty()));
        }
        if !self.is_partitioned() {
            return Ok(Some(vec![self.location.clone()]));
        }
        if partitions.len() > 1 {
            // One statement for all, but trusted only if it names a folder for each.
            let mut folders = folders_in(&self.explain(session, filter)?);
            folders.retain(|folder| *folder != self.location);
            if folders.len() >= partitions.len() {
                return Ok(Some(folders));
            }
        }
        let each = partitions.iter().map(|partition| self.partition_folder(session, partition));
        each.collect::<Result<_>>().map(Some)
    }

    /// The plan of a query on it, or no lines if Hive refuses.
    pub fn explain(&self, session: &mut Session, filter: &str) -> Result<Vec<String>> {
        let explain = format!("EXPLAIN EXTENDED SELECT count(*) FROM {}{filter}", self.name.sql());
        Ok(session.attempt(&explain)?.map(Rows::first_column).unwrap_or_default())
    }

    pub fn is_partitioned(&self) -> bool {
        !self.partition_columns.is_empty()
    }

    pub fn all_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().chain(&self.partition_columns)
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name).map(String::as_str)
    }

    /// The settings by which the same files give other rows.
    pub fn storage(&self) -> Vec<(&String, &String)> {
        let starts = [STORAGE, "skip.", "serialization.", "field.", "input.", "timestamp."];
        self.properties
            .iter()
            .filter(|(name, _)| starts.iter().any(|it| name.starts_with(it)))
            .collect()
    }

    /// False if they are kept outside Hive, or in files that its own only name.
    pub fn has_rows_in_its_folders(&self) -> bool {
        let input = self.property(&format!("{STORAGE}InputFormat:")).unwrap_or_default();
        self.kind != Kind::View
            && self.property("storage_handler").is_none()
            && !input.ends_with("SymlinkTextInputFormat")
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
        for row in cells(rows) {
            let [first, second, third] = [row[0].trim_ascii(), unpadded(row[1]), unpadded(row[2])];
            if first.starts_with("# ") && second.is_empty() {
                section = first;
            } else if matches!(section, "" | "# Partition Information") {
                if !first.is_empty() && (first, second) != ("# col_name", "data_type") {
                    // A type never ends in a space, so it shows whether the row is padded.
                    let first = if row[1] == second { row[0] } else { first };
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
            } else if label == "Storage Desc Params:" && !second.is_empty() {
                properties.insert(format!("{STORAGE}{second}"), third.to_owned());
            }
        }
        // With hive.display.partition.cols.separately=false they come in both lists.
        columns.retain(|column| !partition_columns.contains(column));
        let detail = |label| details.get(label).copied().unwrap_or_default();
        let classes = ["SerDe Library:", "InputFormat:"];
        properties.extend(classes.map(|it| (format!("{STORAGE}{it}"), detail(it).to_owned())));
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
    let rows = rows.rows.iter();
    rows.map(|row| [0, 1, 2].map(|at| row.get(at).and_then(Option::as_deref).unwrap_or_default()))
}

/// Hive fills a short cell with spaces. Any other space belongs to the name or the value.
fn unpadded(cell: &str) -> &str {
    const WIDTH: usize = 20;
    if cell.encode_utf16().count() == WIDTH { cell.trim_end_matches(' ') } else { cell }
}

fn folders_in(plan: &[String]) -> Vec<String> {
    let found = plan.iter().filter_map(|line| line.trim_start().strip_prefix("location "));
    let found = BTreeSet::from_iter(found.filter(|folder| folder.contains(":/")));
    found.into_iter().map(str::to_owned).collect()
}

/// A plan gives each partition a line for each of its values, and after them its own properties.
fn folders_by_values(plan: &[String], columns: usize) -> BTreeMap<BTreeSet<String>, &str> {
    let blocks = plan.split(|line| line.trim_start() == "partition values:").skip(1);
    let found = blocks.filter_map(|block| {
        let mut lines = block.iter().map(|line| line.trim_start());
        let values = lines.by_ref().take(columns).map(str::to_owned).collect();
        let mut own = lines.take_while(|line| !line.starts_with("serde:"));
        Some((values, own.find_map(|line| line.strip_prefix("location "))?))
    });
    found.collect()
}

fn unreadable(name: &TableName) -> Failure {
    Failure::new(Exit::Failed, format!("cannot make sense of Hive's description of {name}"))
}

/// Hive escapes text as Java does, which JSON reads.
fn unescape(text: &str) -> String {
    serde_json::from_str(&format!("\"{text}\"")).unwrap_or_else(|_| text.to_owned())
}
