//! A home, in a local folder or on the cluster. Paths are relative to it, and modes are octal.

use std::cell::RefCell;
use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, chown};
use std::path::Path;

use hivemask::engine::{FileInfo, Files, LocalFiles};
use hivemask::succession::Keys;

use crate::cluster::hive::{Connection, Home, Session, file_user, read_text};
use crate::failure::{Exit, Failure, Result};

/// Anyone can add a record there. Only its owner can list them, or remove another's.
pub const REVEALS: (&str, u32) = ("reveals", 0o1733);

/// The options that say which home is meant.
#[derive(clap::Args)]
pub struct Place {
    /// A local folder that holds keys/, as for `filter` and Flume [default: the cluster's home]
    #[arg(long, value_name = "FOLDER")]
    home: Option<String>,
    #[command(flatten)]
    connection: Connection,
}

impl Place {
    pub fn open<T>(&self, work: impl FnOnce(&Store<'_>) -> Result<T>) -> Result<T> {
        if let Some(folder) = &self.home {
            return work(&Store::local(folder.strip_prefix("file://").unwrap_or(folder))?);
        }
        let session = &mut Session::open(&self.connection)?;
        let home = Home::of(session)?;
        work(&Store::on_cluster(session, &home))
    }
}

pub struct Store<'a> {
    /// The home's path or URI, with a `/` at its end.
    root: String,
    cluster: Option<(RefCell<&'a mut Session>, &'a Home)>,
}

pub fn key_path(name: &str) -> String {
    format!("keys/{name}")
}

impl<'a> Store<'a> {
    fn local(folder: &str) -> Result<Self> {
        if folder.is_empty() || folder.contains("://") {
            let problem = "--home is a local folder; for the cluster's home, give --url alone";
            return Err(Failure::new(Exit::Usage, problem));
        }
        Ok(Self { root: format!("{}/", folder.trim_end_matches('/')), cluster: None })
    }

    pub fn on_cluster(session: &'a mut Session, home: &'a Home) -> Self {
        Self { root: home.uri(""), cluster: Some((RefCell::new(session), home)) }
    }

    pub fn uri(&self, path: &str) -> String {
        format!("{}{path}", self.root)
    }

    pub fn keys(&self) -> Keys<'_> {
        Keys { home: &self.root, files: self }
    }

    /// `None` for a local folder.
    pub fn at_cluster<T>(&self, work: impl FnOnce(&mut Session, &Home) -> T) -> Option<T> {
        self.cluster.as_ref().map(|(session, home)| work(&mut session.borrow_mut(), home))
    }

    fn work_on<T>(
        &self,
        path: &str,
        on_cluster: impl FnOnce(&mut Session, &Home) -> Result<T>,
        here: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Result<T> {
        let uri = self.uri(path);
        self.at_cluster(on_cluster).unwrap_or_else(|| {
            here(Path::new(&uri))
                .map_err(|why| Failure::new(Exit::Setup, format!("cannot work on {uri}: {why}")))
        })
    }

    pub fn has(&self, path: &str) -> Result<bool> {
        self.work_on(path, |session, home| home.has(session, path), Path::try_exists)
    }

    pub fn names_in(&self, path: &str) -> Result<Vec<String>> {
        let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        let here = |folder: &Path| fs::read_dir(folder)?.map(|entry| entry.map(name)).collect();
        self.work_on(path, |session, home| home.list(session, path), here)
    }

    /// Makes the home too. A folder that is there keeps its mode.
    pub fn make_folder(&self, (path, mode): (&str, u32)) -> Result<()> {
        let here = |folder: &Path| match folder.try_exists()? {
            true => Ok(()),
            false => fs::create_dir_all(folder)
                .and_then(|()| fs::set_permissions(folder, Permissions::from_mode(mode))),
        };
        self.work_on(
            path,
            |session, home| home.make_folder(session, path, &format!("{mode:o}")),
            here,
        )
    }

    /// Writes a new file for its owner alone. False if it would not be so, unless it `may_be_open`.
    pub fn create_private(&self, path: &str, text: &str, may_be_open: bool) -> Result<bool> {
        let here = |file: &Path| create_private_file(file, text, may_be_open);
        self.work_on(path, |it, home| home.create_private(it, path, text, may_be_open), here)
    }

    /// Writes a new file that anyone can read.
    pub fn create_public(&self, path: &str, text: &str) -> Result<()> {
        let here = |file: &Path| {
            create_private_file(file, text, true)?;
            fs::set_permissions(file, Permissions::from_mode(0o644))
        };
        self.work_on(path, |session, home| home.create_public(session, path, text), here)
    }

    /// Gives a private file the readers of another, unless that is everyone.
    pub fn imitate(&self, path: &str, model: &str) -> Result<()> {
        let here = |file: &Path| {
            let model = fs::metadata(self.uri(model))?;
            chown(file, Some(model.uid()), Some(model.gid()))?;
            fs::set_permissions(file, Permissions::from_mode(model.mode() & 0o770))
        };
        self.work_on(path, |session, home| home.imitate(session, path, model), here)
    }

    /// Never replaces a file. From here on Ctrl-C lets the work finish.
    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        let on_cluster = |session: &mut Session, home: &Home| {
            session.set_interruptible(false);
            home.rename(session, from, to)
        };
        let here = |file: &Path| match fs::exists(self.uri(to))? {
            true => Err(io::ErrorKind::AlreadyExists.into()),
            false => fs::rename(file, self.uri(to)),
        };
        self.work_on(from, on_cluster, here)
    }

    pub fn delete(&self, path: &str) -> Result<()> {
        self.work_on(path, |session, home| home.delete(session, path), |it| fs::remove_file(it))
    }

    /// Whom the file system takes the caller for.
    pub fn user(&self) -> Result<String> {
        // A container's user may have no name. The record's owner still says who it was.
        let here = || Ok(whoami::username().unwrap_or_else(|_| "unnamed".to_owned()));
        self.at_cluster(|session, _| file_user(session)).unwrap_or_else(here)
    }
}

impl Files for Store<'_> {
    fn list(&self, _: &str) -> hivemask::Result<Option<Vec<FileInfo>>> {
        Err(hivemask::Error::setup("only keys are read here"))
    }

    fn read(&self, uri: &str, limit: u64) -> hivemask::Result<Option<Vec<u8>>> {
        match self.at_cluster(|session, _| read_text(session, uri, limit)) {
            Some(Ok(text)) => Ok(text.map(String::into_bytes)),
            Some(Err(failure)) => Err(hivemask::Error::setup(failure.message)),
            None => LocalFiles.read(uri, limit),
        }
    }
}

/// [`Store::create_private`], for any local file.
pub fn create_private_file(path: &Path, text: &str, may_be_open: bool) -> io::Result<bool> {
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
    let mut fill = || {
        // FAT and many network mounts ignore the mode.
        if file.metadata()?.mode() & 0o077 != 0 && !may_be_open {
            return Ok(false);
        }
        file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).map(|()| true)
    };
    let filled = fill();
    if !matches!(filled, Ok(true)) {
        // What is left of a key would never be overwritten.
        let _ = fs::remove_file(path);
    }
    filled
}
