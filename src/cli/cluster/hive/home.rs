//! The folder on the cluster that holds the jar, the keys and the IP databases.

use std::fs;
use std::path::{Path, PathBuf};

use hivemask::engine::DEFAULT_HOME;
use sha2::{Digest, Sha256};

use super::connection::Connection;
use super::permissions::{Imitation, Permissions};
use super::session::Session;
use crate::cluster::id::unique_id;
use crate::failure::{Exit, Failure, Result};

/// This installation's jar.
pub struct Jar {
    pub local: PathBuf,
    /// Under the home. Each build has its own name, so an upgrade disturbs no running query.
    pub path: String,
}

/// Paths given to its methods are relative to it, and modes are octal.
pub struct Home {
    uri: String,
}

impl Jar {
    pub fn of(connection: &Connection) -> Result<Self> {
        let local = connection.jar()?;
        let content = fs::read(&local).map_err(|error| Failure::unreadable(&local, &error))?;
        let hash = hex::encode(&Sha256::digest(content)[..6]);
        Ok(Self { local, path: format!("lib/hivemask-{}-{hash}.jar", env!("CARGO_PKG_VERSION")) })
    }

    /// Copies the jar to the home, unless it is there.
    pub fn upload(&self, session: &mut Session, home: &Home) -> Result<()> {
        if !home.has(session, &self.path)? {
            home.make_folder(session, "lib", "755")?;
            home.upload(session, &self.local, &self.path)?;
        }
        Ok(())
    }
}

impl Default for Home {
    fn default() -> Self {
        Self { uri: format!("hdfs://{DEFAULT_HOME}") }
    }
}

impl Home {
    /// The home that the server's functions use.
    pub fn of(session: &mut Session) -> Result<Self> {
        let mut uri = session.setting("hivemask.home")?.unwrap_or_else(|| DEFAULT_HOME.to_owned());
        if uri.starts_with('/') {
            let system = session.setting("fs.defaultFS")?.unwrap_or_default();
            uri.insert_str(0, system.strip_suffix('/').unwrap_or(&system));
        }
        Ok(Self { uri: uri.trim_end_matches('/').to_owned() })
    }

    pub fn uri(&self, path: &str) -> String {
        format!("{}/{path}", self.uri)
    }

    pub fn has(&self, session: &mut Session, path: &str) -> Result<bool> {
        self.request(session, "exists", path, &[])
    }

    /// `None` if there is no such file.
    pub fn permissions(&self, session: &mut Session, path: &str) -> Result<Option<Permissions>> {
        self.request(session, "permissions", path, &[])
    }

    /// The permissions of a file that was there a moment ago.
    pub fn existing(&self, session: &mut Session, path: &str) -> Result<Permissions> {
        let gone = || Failure::new(Exit::Setup, format!("{} has gone", self.uri(path)));
        self.permissions(session, path)?.ok_or_else(gone)
    }

    /// The names in a folder.
    pub fn list(&self, session: &mut Session, path: &str) -> Result<Vec<String>> {
        self.request(session, "list", path, &[])
    }

    /// Makes the home too. A folder that is there keeps its mode.
    pub fn make_folder(&self, session: &mut Session, path: &str, mode: &str) -> Result<()> {
        for (folder, mode) in [("", "755"), (path, mode)] {
            if !self.has(session, folder)? {
                self.request::<()>(session, "mkdir", folder, &[mode])?;
            }
        }
        Ok(())
    }

    /// Writes a new file for its owner alone, and returns whether it did. Before any of the text
    /// is in it, the file system must show that it is private, unless it `may_be_open`.
    pub fn create_private(
        &self,
        session: &mut Session,
        path: &str,
        text: &str,
        may_be_open: bool,
    ) -> Result<bool> {
        let draft = format!("{path}{}", draft());
        self.request::<()>(session, "begin", &draft, &["600"])?;
        // An object store has no file at all until it is closed.
        let shown = self.permissions(session, &draft)?;
        if !may_be_open && !shown.is_some_and(|shown| shown.is_private()) {
            self.request::<()>(session, "finish", &draft, &[""])?;
            self.delete(session, &draft)?;
            return Ok(false);
        }
        self.request::<()>(session, "finish", &draft, &[text])?;
        self.publish(session, &draft, path, false).map(|()| true)
    }

    /// Writes a new file that anyone can read.
    pub fn create_public(&self, session: &mut Session, path: &str, text: &str) -> Result<()> {
        let draft = format!("{path}{}", draft());
        self.request::<()>(session, "begin", &draft, &["644"])?;
        self.request::<()>(session, "finish", &draft, &[text])?;
        self.publish(session, &draft, path, false)
    }

    /// Gives a private file the owner, the group and the ACL of another.
    pub fn imitate(&self, session: &mut Session, path: &str, model: &str) -> Result<()> {
        let (own, model) = (self.existing(session, path)?, self.existing(session, model)?);
        let Imitation { owner, group, mode, acl } = own.imitating(&model);
        self.request::<()>(session, "own", path, &[owner, group, &format!("{mode:o}")])?;
        acl.map_or(Ok(()), |entries| self.grant(session, path, &entries))
    }

    pub fn delete(&self, session: &mut Session, path: &str) -> Result<()> {
        self.request::<bool>(session, "delete", path, &[]).map(drop)
    }

    /// Writes or replaces a file that anyone can read.
    pub fn upload(&self, session: &mut Session, local: &Path, path: &str) -> Result<()> {
        let draft = draft();
        self.request::<()>(session, "upload", &draft, &["644", &local.to_string_lossy()])?;
        self.publish(session, &draft, path, true)
    }

    pub fn rename(&self, session: &mut Session, from: &str, to: &str) -> Result<()> {
        self.request(session, "rename", from, &[&self.uri(to), "false"])
    }

    /// Adds or changes entries of a file's ACL, such as `user:hive:r--,group::---`.
    pub fn grant(&self, session: &mut Session, path: &str, entries: &str) -> Result<()> {
        self.request(session, "grant", path, &[entries])
    }

    /// A rename, so that nobody ever reads half a file.
    fn publish(&self, session: &mut Session, draft: &str, path: &str, replace: bool) -> Result<()> {
        let renamed =
            self.request(session, "rename", draft, &[&self.uri(path), &replace.to_string()]);
        renamed.inspect_err(|_| drop(self.delete(session, draft)))
    }

    fn request<T: serde::de::DeserializeOwned>(
        &self,
        session: &mut Session,
        verb: &str,
        path: &str,
        more: &[&str],
    ) -> Result<T> {
        let uri = self.uri(path);
        let answer = session.files(&[&[verb, &uri], more].concat());
        answer.map_err(|failure| failure.during(format_args!("cannot work on {uri}")))
    }
}

/// The start of a text file anywhere on the cluster. `None` if there is no such file.
pub fn read_text(session: &mut Session, uri: &str, limit: u64) -> Result<Option<String>> {
    session.files(&["read", uri, &limit.to_string()])
}

/// Whom the file system takes this program for, which need not be Hive's user.
pub fn file_user(session: &mut Session) -> Result<String> {
    session.files(&["user"])
}

fn draft() -> String {
    format!(".draft-{}", unique_id())
}
