//! What the rules make of the source's columns: the target's definition. It is pure.

use std::collections::{BTreeMap, BTreeSet};

use hivemask::engine::Function;
use hivemask::rules::tree::{self, Rule};

use super::record::Keys;
use crate::cluster::hive::{Column, Format, Kind, SelectList, Selected, Table, TableName, sql};
use crate::failure::Result;

/// The fingerprint of each key, by its name. `None` is the default key.
pub type Fingerprints = BTreeMap<Option<String>, String>;

#[derive(Clone)]
pub struct Layout {
    pub columns: Vec<Selected>,
    pub partition_columns: Vec<Selected>,
    pub format: Format,
    /// In one spelling, whatever the letter case that they were given in.
    pub rules: Vec<Rule>,
    pub left_out: Vec<String>,
    /// Where the target is partitioned otherwise than the source.
    pub notes: Vec<String>,
}

impl Layout {
    pub fn new(source: &Table, rules: &[Rule]) -> Result<Self> {
        let (list, mut notes) = (SelectList::new(source.all_columns(), rules)?, Vec::new());
        let (columns, partition_columns) = split(source, list.columns, &mut notes);
        let rules = columns.iter().chain(&partition_columns).flat_map(|it| &it.output.rules);
        Ok(Self {
            format: source.format.unwrap_or(Format::Orc),
            rules: rules.chain(&list.dropped).cloned().collect(),
            left_out: list.left_out.iter().map(|left| left.place.to_string()).collect(),
            columns,
            partition_columns,
            notes,
        })
    }

    pub fn functions(&self) -> impl Iterator<Item = &'static Function> {
        self.all_columns().flat_map(Selected::functions)
    }

    /// `known` has all keys that the rules name.
    pub fn keys(&self, known: &Fingerprints) -> Keys {
        let of_column = |Selected { column, output }: &Selected| {
            let names = tree::keys(&output.rules).into_iter();
            let used = names.filter_map(|name| known.get(&name).cloned());
            let used = BTreeSet::from_iter(used);
            (!used.is_empty()).then(|| (column.name.clone(), used))
        };
        self.all_columns().filter_map(of_column).collect()
    }

    /// The source's partition columns that the target has unmasked.
    pub fn kept_partition_columns(&self) -> Vec<&Column> {
        self.partition_columns.iter().filter(|it| it.is_kept()).map(|it| &it.column).collect()
    }

    pub fn all_columns(&self) -> impl Iterator<Item = &Selected> {
        self.columns.iter().chain(&self.partition_columns)
    }

    /// Whether the target is partitioned by this column of the source, unmasked.
    pub fn keeps_partitions_by(&self, name: &str) -> bool {
        self.partition_columns.iter().any(|it| it.column.name == name && it.is_kept())
    }

    /// The table that [`Self::create`] makes.
    pub fn table(&self, name: &TableName, location: &str) -> Table {
        let columns = |list: &[Selected]| list.iter().map(|it| it.column.clone()).collect();
        Table {
            name: name.clone(),
            columns: columns(&self.columns),
            partition_columns: columns(&self.partition_columns),
            kind: Kind::External,
            format: Some(self.format),
            location: location.to_owned(),
            properties: BTreeMap::new(),
        }
    }

    /// Without a location Hive chooses one from the table's name, which no earlier run has used.
    pub fn create(&self, name: &TableName, location: Option<&str>) -> Result<String> {
        let table = self.table(name, "");
        let mut sql = format!("CREATE EXTERNAL TABLE {} ({})", name.sql(), define(&table.columns)?);
        if table.is_partitioned() {
            sql += &format!(" PARTITIONED BY ({})", define(&table.partition_columns)?);
        }
        sql += match table.format {
            Some(Format::Parquet) => " STORED AS PARQUET",
            _ => " STORED AS ORC",
        };
        sql.extend(location.map(|location| format!(" LOCATION {}", sql::literal(location))));
        // A site may make every external table own its files, unless it says otherwise.
        Ok(sql + " TBLPROPERTIES ('external.table.purge'='false')")
    }
}

/// Columns as `CREATE TABLE` lists them.
pub fn define(columns: &[Column]) -> Result<String> {
    let one = |Column { name, data_type, comment }: &Column| {
        let sql = format!("{} {}", sql::identifier(name), sql::data_type(data_type)?);
        Ok(if comment.is_empty() {
            sql
        } else {
            format!("{sql} COMMENT {}", sql::literal(comment))
        })
    };
    columns.iter().map(one).collect::<Result<Vec<_>>>().map(sql::list)
}

/// The target's ordinary columns and its partition columns.
fn split(
    source: &Table,
    all: Vec<Selected>,
    notes: &mut Vec<String>,
) -> (Vec<Selected>, Vec<Selected>) {
    let (mut columns, mut partition_columns) = (all, Vec::new());
    for (at, Column { name, .. }) in (source.columns.len()..).zip(&source.partition_columns) {
        match columns.iter().position(|selected| selected.output.own == Some(at)) {
            None => notes.push(format!(
                "the partition column {name:?} has no rule, so it is left out and the target is \
                 not partitioned by it"
            )),
            Some(_) if name.starts_with(['_', '.']) => notes.push(format!(
                "Hive would hide the folders of the partition column {name:?}, so it is an \
                 ordinary column of the target"
            )),
            Some(place) => partition_columns.push(columns.remove(place)),
        }
    }
    if columns.is_empty() {
        // A table cannot consist of partition columns alone.
        notes.push("only partition columns have rules, so the target is not partitioned".into());
        return (partition_columns, columns);
    }
    (columns, partition_columns)
}
