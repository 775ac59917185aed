//! The only code that deletes data: the old after a swap that was counted, the new after a failure.

use super::journal::Method;
use super::partition::OF_NULL;
use super::run::{self, Run, rename};
use super::swap::Swap;
use crate::cluster::hive::{Session, Table, location, sql};
use crate::failure::{Exit, Failure, Result};

pub fn after_success(session: &mut Session, swap: &Swap<'_>) -> Result<()> {
    let Swap { run, journal, .. } = swap;
    let [has_target, has_staging, mut has_old] = run.present(session)?;
    if let (Method::RenameAndBack { purge }, true) = (&journal.method, has_old) {
        // From here on its folder may be the new one.
        session.execute(&run::set_purge(&run.old(), false))?;
        if !has_target && has_staging {
            session.execute(&rename(&run.old(), &run.target))?;
            has_old = false;
        } else if has_target && hand_back(session, swap)? {
            has_old = false;
        }
        if *purge && !has_old {
            session.execute(&run::set_purge(&run.target, true))?;
        }
    }
    match journal.method {
        Method::Rename { with_files: true } if has_old => {
            session.execute(&run::set_purge(&run.old(), true))?;
            run::drop_with_files(session, &run.old())?;
        }
        _ if has_old => session.execute(&format!("DROP TABLE {}", run.old().sql()))?,
        Method::Rename { .. } => {}
        Method::Overwrite { .. } => discard_staging(session, run)?,
        // It is external, and its files are the target's now.
        _ => session.execute(&format!("DROP TABLE IF EXISTS {}", run.staging().sql()))?,
    }
    delete_garbage(session, swap)
}

/// Points the former target at the new files and gives it its name back, so that its grants and
/// its owner stay. Returns false if the target is no longer this run's.
fn hand_back(session: &mut Session, swap: &Swap<'_>) -> Result<bool> {
    let Swap { run, journal, progress, .. } = swap;
    let (target, old) = (Table::describe(session, &run.target)?, run.old());
    let Some(first) = target.partition_columns.first().filter(|_| swap.has_marked(&target)) else {
        return Ok(false);
    };
    progress.step("moving the new partitions under the table's grants");
    let (first, of_null) = (sql::identifier(&first.name), sql::literal(OF_NULL));
    session.execute(&format!(
        "ALTER TABLE {} DROP IF EXISTS PARTITION ({first} != {of_null}), PARTITION ({first} = {of_null})",
        old.sql()
    ))?;
    session.execute(&run::set_location(&old, &journal.new_location))?;
    session.execute(&run::set_properties(&old, Swap::record_of(&target)))?;
    session.prefer("hive.msck.path.validation", "ignore")?;
    session.execute(&format!("MSCK REPAIR TABLE {}", old.sql()))?;
    let [found, wanted] =
        [&old, &run.target].map(|table| format!("SHOW PARTITIONS {}", table.sql()));
    if session.column(&found)? != session.column(&wanted)?
        || run::count(session, &old, "")? != journal.rows
    {
        return Err(Failure::new(
            Exit::Failed,
            format!("{old} did not take on every new partition"),
        ));
    }
    session.execute_all(&[rename(&run.target, &run.staging()), rename(&old, &run.target)])?;
    Ok(true)
}

fn delete_garbage(session: &mut Session, swap: &Swap<'_>) -> Result<()> {
    let Swap { run, journal, protected, progress, .. } = swap;
    if journal.garbage.is_empty() {
        return Ok(());
    }
    let target = Run::find(session, &run.target)?.map(|table| table.location);
    let mut partitions = Vec::new();
    for (number, folder) in journal.garbage.iter().enumerate() {
        if !run.made(folder)
            || target.iter().any(|used| location::is_within(used, folder))
            || protected.iter().any(|used| location::overlap(used, folder))
        {
            progress.note(&format!("the old files in {folder} may be in use, and were left"));
        } else {
            partitions.push(format!("PARTITION (n={number}) LOCATION {}", sql::literal(folder)));
        }
    }
    let bin = run.bin();
    session.execute(&format!(
        "CREATE EXTERNAL TABLE IF NOT EXISTS {} (unused INT) PARTITIONED BY (n INT) \
         TBLPROPERTIES ('external.table.purge'='true')",
        bin.sql()
    ))?;
    if !partitions.is_empty() {
        session.execute(&format!(
            "ALTER TABLE {} ADD IF NOT EXISTS {}",
            bin.sql(),
            partitions.join(" ")
        ))?;
    }
    run::drop_with_files(session, &bin)
}

/// Drops the staging table with its files, unless the target reads them.
pub fn discard_staging(session: &mut Session, run: &Run) -> Result<()> {
    let Some(staging) = Run::find(session, &run.staging())? else { return Ok(()) };
    // The journal would have said so, but someone may have dropped the lock table that held it.
    let used = match Run::find(session, &run.target)? {
        Some(target) => target.folders(session, "")?,
        None => Vec::new(),
    };
    if used.iter().any(|folder| location::is_within(folder, &staging.location)) {
        return session.execute(&format!("DROP TABLE {}", staging.name.sql()));
    }
    session.execute(&run::set_purge(&staging.name, true))?;
    run::drop_with_files(session, &staging.name)
}
