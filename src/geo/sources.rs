//! Finds the databases that a call means, and parses each file once for the whole process.
//!
//! Only a bind comes here. It lists the path and takes one short lock; a kernel then holds its
//! databases itself.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use once_cell::sync::OnceCell;

use super::database::{Database, MAX_DATABASE_BYTES, check_length};
use crate::engine::{FileInfo, Site};
use crate::{Error, Result};

const MAX_CACHED_FILES: usize = 8;
const FOLDER_RULE: &str = "a folder may hold one IPv4 file, one IPv6 file and nothing else";

pub(super) static CACHE: Cache = Cache::new();

/// Where the default databases come from and what they are, on one line.
pub fn describe_default_databases(site: &Site<'_>) -> Result<String> {
    let sources = CACHE.open(None, site)?;
    let described = sources.iter().map(|Source { origin, database }| match origin {
        Origin::BuiltIn => format!("built-in ({})", database.summary),
        Origin::File(file) => format!("{} ({})", file.uri, database.summary),
    });
    Ok(Vec::from_iter(described).join(" and "))
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Origin {
    BuiltIn,
    File(FileInfo),
}

pub(super) struct Source {
    pub origin: Origin,
    pub database: Arc<Database>,
}

struct Entry {
    origin: Origin,
    /// The path that last led here. When it no longer does, the file has been replaced.
    path: String,
    database: Arc<OnceCell<Arc<Database>>>,
}

/// The most recently used entry is last.
pub(super) struct Cache(Mutex<Vec<Entry>>);

impl Cache {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// One or two databases, IPv4 first: those at `named`, else the home's, else the built-in one.
    pub fn open(&self, named: Option<&str>, site: &Site<'_>) -> Result<Vec<Source>> {
        if named.is_some_and(|path| path.trim().is_empty()) {
            return Err(Error::call("db must be the path of a file or a folder"));
        }
        let path = named.map_or_else(|| site.under_home("ip"), str::to_owned);
        let unusable = |why: &dyn fmt::Display| {
            Error::setup(format!("cannot use the IP database {path}: {why}"))
        };
        let listed = site.files.list(&path).map_err(|error| unusable(&error))?;
        let exists = listed.is_some();
        let origins = match listed {
            Some(files) => visible(files, &path),
            None if named.is_none() => vec![Origin::BuiltIn],
            None => Vec::new(),
        };
        self.entries().retain(|entry| entry.path != path || origins.contains(&entry.origin));
        match origins.len() {
            0 if exists => return Err(unusable(&"the folder holds no file")),
            0 => return Err(unusable(&"there is no such file or folder")),
            1 | 2 => {}
            count => return Err(unusable(&format!("it holds {count} files, and {FOLDER_RULE}"))),
        }

        let sources = origins.into_iter().map(|origin| self.source(origin, &path, site));
        let mut sources = sources.collect::<Result<Vec<_>>>()?;
        sources.sort_by_key(|source| source.database.summary.ip_version);
        if let [one, other] = &sources[..]
            && let version = one.database.summary.ip_version
            && version == other.database.summary.ip_version
        {
            let (one, other) = (&one.origin, &other.origin);
            let why = format!("{one} and {other} are both for IPv{version}, and {FOLDER_RULE}");
            return Err(Error::setup(why));
        }
        Ok(sources)
    }

    fn source(&self, origin: Origin, path: &str, site: &Site<'_>) -> Result<Source> {
        let cell = self.cell(&origin, path);
        // Threads that want this file wait here, and those that want another do not. A failure is
        // not kept: the next user may be allowed to read the file.
        let loaded = cell.get_or_try_init(|| Database::parse(&origin.read(site)?).map(Arc::new));
        let mut entries = self.entries();
        match loaded {
            Ok(database) => {
                let excess = entries.len().saturating_sub(MAX_CACHED_FILES);
                entries.drain(..excess);
                Ok(Source { origin, database: Arc::clone(database) })
            }
            Err(error) => {
                entries.retain(|entry| entry.origin != origin || entry.database.get().is_some());
                Err(Error::setup(format!("cannot use {origin}: {error}")))
            }
        }
    }

    fn cell(&self, origin: &Origin, path: &str) -> Arc<OnceCell<Arc<Database>>> {
        let mut entries = self.entries();
        let known = entries.iter().find(|entry| entry.origin == *origin);
        let database = known.map(|entry| Arc::clone(&entry.database)).unwrap_or_default();
        entries.retain(|entry| entry.origin.uri() != origin.uri());
        let (origin, path) = (origin.clone(), path.to_owned());
        entries.push(Entry { origin, path, database: Arc::clone(&database) });
        database
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Leaves out what Hadoop hides in a folder, and a file that `hdfs dfs -put` is still writing.
fn visible(mut files: Vec<FileInfo>, path: &str) -> Vec<Origin> {
    fn name(path: &str) -> &str {
        path.rsplit('/').next().unwrap_or(path)
    }
    let is_hidden = |name: &str| name.starts_with(['.', '_']) || name.ends_with("._COPYING_");
    files.retain(|file| !is_hidden(name(&file.uri)) || name(&file.uri) == name(path));
    files.sort_by(|one, other| one.uri.cmp(&other.uri));
    files.into_iter().map(Origin::File).collect()
}

impl Origin {
    fn uri(&self) -> Option<&str> {
        match self {
            Self::BuiltIn => None,
            Self::File(file) => Some(&file.uri),
        }
    }

    fn read(&self, site: &Site<'_>) -> Result<Vec<u8>> {
        let Self::File(file) = self else { return (site.built_in_database)() };
        check_length(file.length)?;
        let bytes = site.files.read(&file.uri, MAX_DATABASE_BYTES + 1)?;
        bytes.ok_or_else(|| Error::setup("it has just been removed; run the query again"))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.uri() {
            None => formatter.write_str("the built-in IP database"),
            Some(uri) => write!(formatter, "the IP database {uri}"),
        }
    }
}

#[cfg(test)]
mod tests;
