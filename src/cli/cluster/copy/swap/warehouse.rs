//! All that a swap can see and do. Hive is one warehouse, and the tests' model another.

use super::step::Alter;
use crate::cluster::hive::{Table, TableName};
use crate::failure::Result;

pub trait Warehouse {
    fn tables(&mut self, database: &str) -> Result<Vec<String>>;
    fn describe(&mut self, table: &TableName) -> Result<Table>;
    fn partitions(&mut self, table: &Table) -> Result<Vec<String>>;
    fn partition_folder(&mut self, table: &Table, partition: &str) -> Result<String>;
    /// Every folder that holds rows of the table. `None` if that cannot be told.
    fn folders(&mut self, table: &Table) -> Result<Option<Vec<String>>>;
    fn count(&mut self, table: &TableName, filter: &str) -> Result<u64>;
    /// Whether the user may name a location. Changes nothing.
    fn may_locate(&mut self, table: &Table) -> Result<bool>;
    /// Runs statements up to the first that fails, even if this program is killed meanwhile.
    fn run(&mut self, statements: &[Statement]) -> Result<()>;

    /// Another table of the target's database, as it is or was a moment ago.
    fn neighbour(&mut self, table: &TableName) -> Result<Table> {
        self.describe(table)
    }

    fn find(&mut self, name: &TableName) -> Result<Option<Table>> {
        let exists = self.tables(&name.database)?.contains(&name.table);
        exists.then(|| self.describe(name)).transpose()
    }
}

/// Only the door makes any but `Alter`.
#[derive(Clone, Debug)]
pub enum Statement {
    Alter(Alter),
    /// Makes the table own its files, or not, whatever the site's defaults have made of it.
    SetOwnership {
        table: Box<Table>,
        owns_files: bool,
    },
    /// A table that owns these folders, since Hive deletes files only by dropping their owner.
    CreateBin {
        bin: TableName,
        folders: Vec<String>,
    },
    DropTable(TableName),
    /// One partition, or with `None` all.
    DropPartitions {
        table: Box<Table>,
        partition: Option<String>,
    },
    Overwrite {
        table: Box<Table>,
        from: TableName,
        is_daily: bool,
        stale: Vec<String>,
    },
}
