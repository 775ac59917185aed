//! A source's partitions and their files, as they are before anything is copied.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::cluster::hive::{Files, Session, Table};
use crate::cluster::progress::Progress;
use crate::failure::Result;

/// A transaction's files are there before it commits, and its commit changes none of them.
const TIME_TO_COMMIT: Duration = Duration::from_secs(600);

/// A partition, or with an empty name all of a table that has none.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub folder: Option<String>,
    /// `None` if they would not tell whether its rows have changed.
    pub files: Option<Files>,
}

impl Part {
    /// A partition whose files were deleted is as gone as one that was dropped.
    pub fn is_hollow(&self) -> bool {
        !self.name.is_empty() && self.files.is_some_and(|files| files.bytes == 0)
    }
}

/// Takes two statements, however many partitions there are.
pub fn parts(session: &mut Session, table: &Table, progress: &Progress) -> Result<Vec<Part>> {
    let names =
        if table.is_partitioned() { table.partitions(session)? } else { vec![String::new()] };
    if !table.has_rows_in_its_folders() {
        return Ok(names
            .into_iter()
            .map(|name| Part { name, folder: None, files: None })
            .collect());
    }
    let folders = match table.is_partitioned() {
        true => table.partition_folders(session, &names)?,
        false => vec![table.location.clone()],
    };
    let files = measure(session, &folders)?.unwrap_or_else(|failure| {
        progress.note(&format!("the files cannot be listed, so all are copied: {failure}"));
        vec![None; folders.len()]
    });
    let is_transactional =
        table.property("transactional").is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let is_settled = |files: &Files| {
        !is_transactional
            || UNIX_EPOCH + Duration::from_millis(files.newest) + TIME_TO_COMMIT < SystemTime::now()
    };
    let part = |((name, folder), files): (_, Option<_>)| Part {
        name,
        folder: Some(folder),
        files: files.filter(is_settled),
    };
    Ok(names.into_iter().zip(folders).zip(files).map(part).collect())
}

/// A missing folder has no files, unless the server may see another file system under its name.
fn measure(session: &mut Session, folders: &[String]) -> Result<Result<Vec<Option<Files>>>> {
    let mut files = match Files::of(session, &Vec::from_iter(folders.iter().map(String::as_str)))? {
        Ok(files) => files,
        refused => return Ok(refused),
    };
    if files.iter().any(Option::is_some) {
        files.iter_mut().for_each(|files| *files = Some(files.unwrap_or_default()));
    }
    Ok(Ok(files))
}
