//! The one door for whatever can delete a file. Before one goes, the guard must show that no live
//! table or partition reads its folder. What it cannot read counts as in use.

use super::step::{Files, Removal};
use super::warehouse::{Statement, Warehouse};
use crate::cluster::copy::record;
use crate::cluster::copy::run::{self, Run};
use crate::cluster::hive::{Kind, Table, TableName, location};
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

pub struct Door<'a> {
    pub run: &'a Run,
    pub source: &'a TableName,
    /// Whether a table that cannot be read is taken to read nothing.
    pub allow_unchecked: bool,
    pub progress: &'a Progress,
}

struct Reader {
    name: TableName,
    /// A partitioned table reads nothing from its own folder, but it must not lose it.
    root: Option<String>,
    /// `None` if they cannot be told.
    folders: Option<Vec<String>>,
}

impl Door<'_> {
    /// Looks at the tables as they stand, and gives the statements that are safe to run next.
    pub fn admit(
        &self,
        warehouse: &mut dyn Warehouse,
        removal: &Removal,
    ) -> Result<Vec<Statement>> {
        match removal {
            Removal::Table { table, files } => self.table(warehouse, table, *files),
            Removal::Folders(folders) => self.folders(warehouse, folders),
            Removal::Partitions { table, partition } => {
                let table = Box::new(disown(warehouse, table)?);
                Ok(vec![Statement::DropPartitions { table, partition: partition.clone() }])
            }
            Removal::Overwrite { filter, stale } => {
                let table = Box::new(warehouse.describe(&self.run.target)?);
                let mut readers = self.readers(warehouse, &table.name)?;
                readers.retain(|reader| reader.name != self.run.staging());
                if let Some(reason) = objection(&readers, warehouse.folders(&table)?.as_deref()) {
                    let problem = format!("{} cannot be overwritten, since {reason}", table.name);
                    return Err(Failure::new(Exit::Refused, problem));
                }
                let (from, is_daily, stale) =
                    (self.run.staging(), !filter.is_empty(), stale.clone());
                Ok(vec![Statement::Overwrite { table, from, is_daily, stale }])
            }
        }
    }

    fn table(
        &self,
        warehouse: &mut dyn Warehouse,
        name: &TableName,
        files: Files,
    ) -> Result<Vec<Statement>> {
        if files != Files::None {
            let table = warehouse.describe(name)?;
            let mut folders = warehouse.folders(&table)?;
            folders.iter_mut().for_each(|folders| folders.push(table.location.clone()));
            let is_outside = |folder: &String| !location::is_within(folder, &table.location);
            let reason = if files == Files::OwnFolder && folders.iter().flatten().any(is_outside) {
                Some("some of that table's partitions were put elsewhere".to_owned())
            } else {
                objection(&self.readers(warehouse, name)?, folders.as_deref())
            };
            match reason {
                None => return Ok(with_files(table)),
                Some(reason) => self.leave(&table.location, &reason),
            }
        }
        disown(warehouse, name)?;
        Ok(vec![Statement::DropTable(name.clone())])
    }

    fn folders(&self, warehouse: &mut dyn Warehouse, folders: &[String]) -> Result<Vec<Statement>> {
        let bin = self.run.bin();
        // What a dead run put into the bin has not passed this guard.
        if warehouse.tables(&bin.database)?.contains(&bin.table) {
            disown(warehouse, &bin)?;
            warehouse.run(&[Statement::DropTable(bin.clone())])?;
        }
        let readers = self.readers(warehouse, &bin)?;
        let mut folders = folders.to_vec();
        folders.retain(|folder| {
            let reason = match self.run.made(folder) {
                true => objection(&readers, Some(std::slice::from_ref(folder))),
                false => Some("hivemask did not make that folder".to_owned()),
            };
            reason.inspect(|reason| self.leave(folder, reason)).is_none()
        });
        warehouse.run(&[Statement::CreateBin { bin: bin.clone(), folders }])?;
        Ok(with_files(warehouse.describe(&bin)?))
    }

    /// The source, and all tables of the target's database but `except`.
    fn readers(&self, warehouse: &mut dyn Warehouse, except: &TableName) -> Result<Vec<Reader>> {
        let database = &self.run.target.database;
        let tables = warehouse.tables(database)?;
        let neighbours = tables.iter().filter(|table| !run::is_bookkeeping(table));
        let neighbours = neighbours.map(|table| TableName::new(database, table));
        let neighbours = neighbours.filter(|name| name != except && name != self.source);
        let mut readers = Vec::new();
        for name in neighbours.chain([self.source.clone()]) {
            match self.reader(warehouse, &name) {
                Ok(reader) => readers.push(reader),
                Err(failure) if failure.exit != Exit::Failed => return Err(failure),
                // Other runs make and drop tables all the time.
                Err(_) if !warehouse.tables(&name.database)?.contains(&name.table) => {}
                Err(_) => readers.push(Reader { name, root: None, folders: None }),
            }
        }
        readers.retain(|reader| reader.folders.is_some() || !self.allow_unchecked);
        Ok(readers)
    }

    fn reader(&self, warehouse: &mut dyn Warehouse, name: &TableName) -> Result<Reader> {
        let is_involved = name == self.source || *name == self.run.target;
        let table = if is_involved { warehouse.describe(name) } else { warehouse.neighbour(name) }?;
        let is_view = table.kind == Kind::View;
        let folders = match name {
            _ if is_involved => warehouse.folders(&table)?,
            // A view follows its tables.
            _ if is_view => Some(Vec::new()),
            // Another target keeps all its partitions in its folder, and may have thousands.
            _ if record::is_own(&table) && record::has_own_folder(&table) => {
                Some(vec![table.location.clone()])
            }
            _ => warehouse.folders(&table)?,
        };
        Ok(Reader { name: name.clone(), root: (!is_view).then_some(table.location), folders })
    }

    fn leave(&self, folder: &str, reason: &str) {
        self.progress.note(&format!("the files in {folder} were left, since {reason}"));
    }
}

/// Drops a lock or another table of notes, whose folder is its own and always empty.
pub fn release(warehouse: &mut dyn Warehouse, lock: &TableName) -> Result<()> {
    let statements = with_files(warehouse.describe(lock)?);
    warehouse.run(&statements)
}

/// The guard: why the `doomed` folders must stay, if they must.
fn objection(readers: &[Reader], doomed: Option<&[String]>) -> Option<String> {
    let Some(doomed) = doomed else { return Some("Hive does not say where they all are".into()) };
    // A table's partitions are mostly in its folder, and need no look of their own.
    let is_inner = |folder: &str| {
        doomed.last().is_some_and(|last| last != folder && location::is_within(folder, last))
    };
    let doomed = Vec::from_iter(doomed.iter().filter(|folder| !is_inner(folder)));
    readers.iter().find_map(|Reader { name, root, folders }| {
        let Some(folders) = folders else {
            return Some(format!(
                "Hive does not say which files {name} reads; --allow-unchecked takes it to read none"
            ));
        };
        let reads = |doomed: &&String| {
            root.iter().any(|root| location::is_within(root, doomed))
                || folders.iter().any(|folder| location::overlap(folder, doomed))
        };
        doomed.iter().any(reads).then(|| format!("{name} reads files there"))
    })
}

fn with_files(table: Table) -> Vec<Statement> {
    let drop = Statement::DropTable(table.name.clone());
    vec![Statement::SetOwnership { table: Box::new(table), owns_files: true }, drop]
}

/// Makes sure that dropping the table, or its partitions, deletes nothing.
fn disown(warehouse: &mut dyn Warehouse, name: &TableName) -> Result<Table> {
    let mut table = warehouse.describe(name)?;
    if table.owns_files() {
        warehouse.run(&[Statement::SetOwnership { table: Box::new(table), owns_files: false }])?;
        table = warehouse.describe(name)?;
    }
    if table.owns_files() {
        let problem = format!("{name} cannot be dropped without its files, which must stay");
        return Err(Failure::new(Exit::Failed, problem));
    }
    Ok(table)
}
