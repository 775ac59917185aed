//! How a bind reaches keys and IP databases: the host reads the files, and Rust parses them.

use std::cell::RefCell;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::time::UNIX_EPOCH;

use crate::{Error, Result};

/// Where keys and IP databases are kept unless a host says otherwise.
pub const DEFAULT_HOME: &str = "/apps/hivemask";

/// What tells one version of a file from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileInfo {
    pub uri: String,
    pub length: u64,
    /// The time of the last change, in any unit.
    pub modified: i64,
}

/// A file system. An error holds the host's reason, and the caller adds what it was looking for.
pub trait Files {
    /// A file itself, or the files directly in a folder. `None` if there is no such path.
    fn list(&self, path: &str) -> Result<Option<Vec<FileInfo>>>;

    /// The first `limit` bytes of a file. `None` if there is no such path.
    fn read(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>>;
}

/// Reads the IP database that came with this build.
pub type BuiltInDatabase<'a> = &'a dyn Fn() -> Result<Vec<u8>>;

/// Where one bind finds its files.
pub struct Site<'a> {
    /// The folder that holds `keys/` and `ip/`.
    pub home: &'a str,
    pub files: &'a dyn Files,
    pub built_in_database: BuiltInDatabase<'a>,
    /// The fingerprints of the keys read so far, so that a host can prove that the task which
    /// runs a query has the keys that the query was compiled with.
    pub fingerprints: RefCell<Vec<String>>,
}

impl<'a> Site<'a> {
    pub fn new(
        home: &'a str,
        files: &'a dyn Files,
        built_in_database: BuiltInDatabase<'a>,
    ) -> Self {
        Self { home, files, built_in_database, fingerprints: RefCell::default() }
    }

    /// The path of something under the home.
    pub fn under_home(&self, path: &str) -> String {
        format!("{}/{path}", self.home.trim_end_matches('/'))
    }
}

/// This machine's own disks, by path or `file:` URI.
pub struct LocalFiles;

impl Files for LocalFiles {
    fn list(&self, path: &str) -> Result<Option<Vec<FileInfo>>> {
        let path = local_path(path)?;
        let Some(metadata) = found(fs::metadata(path))? else { return Ok(None) };
        found(if metadata.is_dir() {
            list_folder(path)
        } else {
            describe(path).map(Vec::from_iter)
        })
    }

    fn read(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        found(fs::File::open(local_path(path)?).and_then(|file| {
            let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
            file.take(limit).read_to_end(&mut bytes)?;
            Ok(bytes)
        }))
    }
}

fn local_path(path: &str) -> Result<&Path> {
    let path = path.strip_prefix("file://").or(path.strip_prefix("file:")).unwrap_or(path);
    if path.contains("://") {
        return Err(Error::setup("only local files can be read here"));
    }
    Ok(Path::new(path))
}

fn list_folder(folder: &Path) -> io::Result<Vec<FileInfo>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        // A dangling link must not make the whole folder look absent.
        files.extend(describe(&entry?.path()).map_err(io::Error::other)?);
    }
    Ok(files)
}

fn describe(path: &Path) -> io::Result<Option<FileInfo>> {
    let metadata = fs::metadata(path)?;
    let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let uri = std::path::absolute(path)?.to_string_lossy().into_owned();
    let info = FileInfo { uri, length: metadata.len(), modified: modified.as_nanos() as i64 };
    Ok(metadata.is_file().then_some(info))
}

fn found<T>(result: io::Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::setup(error.to_string())),
    }
}
