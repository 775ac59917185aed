//! A session of HiveServer2 as a [`Warehouse`]: the SQL of each statement.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::step::Alter;
use super::warehouse::{Statement, Warehouse};
use crate::cluster::copy::{record, run, writing};
use crate::cluster::hive::sql::{self, NULL_PARTITION};
use crate::cluster::hive::{Kind, Session, Table, TableName};
use crate::failure::{Exit, Failure, Result};

/// How long the description of another target serves. Without that, each of a database's swaps
/// would describe all of its tables.
const REMEMBERED: Duration = Duration::from_secs(60);

/// What the sessions of one command have in common.
#[derive(Default)]
pub struct Shared {
    /// Hive rewrites all of a table's properties to change one, so a lock's writers take turns.
    turn: Mutex<()>,
    targets: Mutex<BTreeMap<String, (Instant, Table)>>,
    /// The session that renews all locks.
    pub(super) renewing: Mutex<Option<Session>>,
}

pub struct Hive<'a> {
    pub session: &'a mut Session,
    pub shared: Arc<Shared>,
    /// Whether the tables are likely to have so few rows that reading them beats a job.
    pub is_small: bool,
}

impl<'a> Hive<'a> {
    pub fn new(session: &'a mut Session) -> Self {
        Self::sharing(session, &Arc::default())
    }

    pub fn sharing(session: &'a mut Session, shared: &Arc<Shared>) -> Self {
        Self { session, shared: shared.clone(), is_small: false }
    }

    /// Also makes the settings that the statement needs.
    fn sql(&mut self, statement: &Statement) -> Result<Vec<String>> {
        Ok(match statement {
            Statement::Alter(alter) => {
                if let Alter::FindPartitions { .. } = alter {
                    self.session.prefer("hive.msck.path.validation", "ignore")?;
                }
                alter_sql(alter)
            }
            Statement::SetOwnership { table, owns_files } => self.ownership(table, *owns_files)?,
            Statement::CreateBin { bin, folders } => {
                let bin = bin.sql();
                let partitions =
                    String::from_iter(folders.iter().enumerate().map(|(n, folder)| {
                        format!(" PARTITION (n={n}) LOCATION {}", sql::literal(folder))
                    }));
                let create = format!(
                    "CREATE EXTERNAL TABLE {bin} (unused INT) PARTITIONED BY (n INT) \
                     TBLPROPERTIES ('external.table.purge'='true')"
                );
                let add = format!("ALTER TABLE {bin} ADD{partitions}");
                [create].into_iter().chain((!folders.is_empty()).then_some(add)).collect()
            }
            Statement::DropTable(table) => vec![format!("DROP TABLE {}", table.sql())],
            Statement::DropPartitions { table, partition } => {
                let which = match (partition, table.partition_columns.first()) {
                    (Some(partition), _) => sql::partition(partition),
                    (None, Some(first)) => {
                        let (first, null) =
                            (sql::identifier(&first.name), sql::literal(NULL_PARTITION));
                        format!("({first} != {null}), PARTITION ({first} = {null})")
                    }
                    (None, None) => return Ok(Vec::new()),
                };
                vec![format!("ALTER TABLE {} DROP IF EXISTS PARTITION {which}", table.name.sql())]
            }
            Statement::Overwrite { table, from, is_daily, stale } => {
                let version = self.session.major_version();
                let mut settings = writing::settings(table.is_partitioned(), *is_daily, version);
                settings.extend(
                    writing::may_have_decimal_partitions(table).then_some(writing::EXACT_DECIMALS),
                );
                writing::apply(self.session, &settings)?;
                overwrite(table, from, stale)
            }
        })
    }

    fn ownership(&mut self, table: &Table, owns_files: bool) -> Result<Vec<String>> {
        let purge = ("external.table.purge", if owns_files { "true" } else { "false" });
        let is_managed = table.kind == Kind::Managed;
        if !owns_files {
            let external = is_managed.then_some(("EXTERNAL", "TRUE"));
            return Ok(vec![set_properties(&table.name, external.into_iter().chain([purge]))]);
        }
        if !is_managed && self.session.major_version() < 4 {
            // These ignore the property, but for vendors' builds, which refuse this instead.
            let _ = self.session.attempt(&set_properties(&table.name, [("EXTERNAL", "FALSE")]))?;
        }
        Ok(Vec::from_iter((!table.owns_files()).then(|| set_properties(&table.name, [purge]))))
    }
}

impl Warehouse for Hive<'_> {
    fn tables(&mut self, database: &str) -> Result<Vec<String>> {
        Table::names(self.session, database)
    }

    fn describe(&mut self, table: &TableName) -> Result<Table> {
        Table::describe(self.session, table)
    }

    fn neighbour(&mut self, name: &TableName) -> Result<Table> {
        let known = held(&self.shared.targets).get(&name.to_string()).cloned();
        if let Some((_, table)) = known.filter(|(seen, _)| seen.elapsed() < REMEMBERED) {
            return Ok(table);
        }
        let table = self.describe(name)?;
        // A swap only ever points it at another folder of its own.
        if record::is_own(&table) && record::has_own_folder(&table) {
            held(&self.shared.targets).insert(name.to_string(), (Instant::now(), table.clone()));
        }
        Ok(table)
    }

    fn partitions(&mut self, table: &Table) -> Result<Vec<String>> {
        table.partitions(self.session)
    }

    fn partition_folder(&mut self, table: &Table, partition: &str) -> Result<String> {
        table.partition_folder(self.session, partition)
    }

    fn folders(&mut self, table: &Table) -> Result<Option<Vec<String>>> {
        let partitions = table.partitions(self.session)?;
        table.folders(self.session, &partitions, "")
    }

    fn count(&mut self, table: &TableName, filter: &str) -> Result<u64> {
        if self.is_small
            && let Some(rows) =
                self.session.few_rows(&format!("SELECT 1 FROM {}{filter}", table.sql()))?
        {
            return Ok(rows.len() as u64);
        }
        let answer =
            self.session.column(&format!("SELECT count(*) FROM {}{filter}", table.sql()))?;
        // Some versions give no row at all when no partition is read.
        let count = answer.first().map_or(Ok(0), |count| count.parse());
        count.map_err(|_| Failure::new(Exit::Failed, format!("cannot count {table}")))
    }

    fn may_locate(&mut self, table: &Table) -> Result<bool> {
        let (name, folder) = (table.name.sql(), sql::literal(&table.location));
        Ok(self.session.attempt(&format!("ALTER TABLE {name} SET LOCATION {folder}"))?.is_ok())
    }

    fn run(&mut self, statements: &[Statement]) -> Result<()> {
        let shared = self.shared.clone();
        let writes_a_lock = |statement: &Statement| match statement {
            Statement::Alter(Alter::SetProperties { table, .. }) => {
                run::is_bookkeeping(&table.table)
            }
            Statement::SetOwnership { table, .. } => run::is_bookkeeping(&table.name.table),
            _ => false,
        };
        let _turn = statements.iter().any(writes_a_lock).then(|| held(&shared.turn));
        let all = statements.iter().map(|one| self.sql(one)).collect::<Result<Vec<_>>>()?.concat();
        if all.is_empty() { Ok(()) } else { self.session.execute_all(&all) }
    }
}

pub(super) fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a table that holds only properties. `door::release` drops it.
pub fn create_notes(table: &TableName, properties: record::Properties) -> String {
    let purge = ("external.table.purge".into(), "true".into());
    let properties = sql::properties(properties.into_iter().chain([purge]));
    format!("CREATE EXTERNAL TABLE {} (unused INT) TBLPROPERTIES {properties}", table.sql())
}

pub fn set_properties(
    table: &TableName,
    pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> String {
    format!("ALTER TABLE {} SET TBLPROPERTIES {}", table.sql(), sql::properties(pairs))
}

fn alter_sql(alter: &Alter) -> Vec<String> {
    let change = |table: &TableName, partition: &Option<String>, change: String| match partition {
        None => vec![format!("ALTER TABLE {} {change}", table.sql())],
        // Hive 2.3 looks for a partition in the current database, whatever the statement says.
        Some(partition) => vec![
            sql::use_database(&table.database),
            format!("ALTER TABLE {} PARTITION {} {change}", table.sql(), sql::partition(partition)),
        ],
    };
    match alter {
        Alter::Rename { from, to } => change(from, &None, format!("RENAME TO {}", to.sql())),
        Alter::SetProperties { table, properties } => vec![set_properties(table, properties)],
        Alter::SetLocation { table, partition, folder } => {
            change(table, partition, format!("SET LOCATION {}", sql::literal(folder)))
        }
        Alter::ForgetStatistics { table, partition } => {
            change(table, partition, "UPDATE STATISTICS SET ('numRows'='-1')".into())
        }
        Alter::AddPartition { table, partition, folder } => {
            let (partition, folder) = (sql::partition(partition), sql::literal(folder));
            change(table, &None, format!("ADD PARTITION {partition} LOCATION {folder}"))
        }
        Alter::FindPartitions { table } => vec![format!("MSCK REPAIR TABLE {}", table.sql())],
    }
}

fn overwrite(target: &Table, from: &TableName, stale: &[String]) -> Vec<String> {
    let (table, from) = (target.name.sql(), from.sql());
    let all = format!("SELECT * FROM {from}");
    let mut statements = vec![writing::insert(&target.name, &target.partition_columns, &all)];
    let columns = sql::list(target.columns.iter().map(|column| sql::identifier(&column.name)));
    for name in stale {
        let partition = sql::partition(name);
        // Dropping alone would leave its files.
        statements.extend((!name.contains(NULL_PARTITION)).then(|| {
            format!("INSERT OVERWRITE TABLE {table} PARTITION {partition} SELECT {columns} FROM {from} WHERE false")
        }));
        statements.push(format!("ALTER TABLE {table} DROP IF EXISTS PARTITION {partition}"));
    }
    statements
}
