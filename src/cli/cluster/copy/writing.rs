//! The statement that writes a table's rows, and the settings that it needs.

use crate::cluster::hive::{Column, Kind, Session, Table, TableName, sql};
use crate::failure::Result;

/// With 64-bit decimals, Hive 4 reads the partition 1.5 as 0.01.
pub const EXACT_DECIMALS: (&str, &str) = ("hive.vectorized.input.format.supports.enabled", "none");

/// Whether reading the table may need [`EXACT_DECIMALS`].
pub fn may_have_decimal_partitions(table: &Table) -> bool {
    let is_decimal = |column: &Column| column.data_type.starts_with("decimal");
    table.kind == Kind::View || table.partition_columns.iter().any(is_decimal)
}

pub fn insert(table: &TableName, partition_columns: &[Column], select: &str) -> String {
    let names = sql::list(partition_columns.iter().map(|column| sql::identifier(&column.name)));
    let partitions = if names.is_empty() { names } else { format!(" PARTITION ({names})") };
    format!("INSERT OVERWRITE TABLE {}{partitions} {select}", table.sql())
}

/// `is_daily` says that it writes few partitions.
pub fn settings(
    is_partitioned: bool,
    is_daily: bool,
    major_version: u32,
) -> Vec<(&'static str, &'static str)> {
    // Column statistics would cost a second pass over the rows, and stay with the staging table.
    let mut settings = vec![("hive.stats.column.autogather", "false")];
    if is_partitioned {
        settings.extend([
            ("hive.exec.dynamic.partition", "true"),
            ("hive.exec.dynamic.partition.mode", "nonstrict"),
            ("hive.exec.max.dynamic.partitions", "100000"),
            ("hive.exec.max.dynamic.partitions.pernode", "100000"),
        ]);
    }
    if is_partitioned && !is_daily {
        // A task that writes hundreds of partitions at once runs out of memory.
        let (name, [_, sorted]) = sorting_by_partition(major_version);
        settings.push((name, sorted));
    }
    settings
}

/// Also takes back what an earlier table of the session needed, and would slow this one.
pub fn apply(session: &mut Session, settings: &[(&str, &str)]) -> Result<()> {
    let (name, [usual, sorted]) = sorting_by_partition(session.major_version());
    if session.has_preferred(name) && !settings.contains(&(name, sorted)) {
        session.prefer(name, usual)?;
    }
    settings.iter().try_for_each(|(name, value)| session.prefer(name, value))
}

/// The setting by which one task writes all of a partition, with its values for off and on.
fn sorting_by_partition(major_version: u32) -> (&'static str, [&'static str; 2]) {
    match major_version {
        ..4 => ("hive.optimize.sort.dynamic.partition", ["false", "true"]),
        _ => ("hive.optimize.sort.dynamic.partition.threshold", ["0", "1"]),
    }
}
