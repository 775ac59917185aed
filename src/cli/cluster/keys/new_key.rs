//! Making a key, and letting users read it.

use std::io::ErrorKind;
use std::path::Path;

use hivemask::key::Key;
use zeroize::Zeroizing;

use super::store::{REVEALS, Store, create_private_file, key_path};
use crate::cluster::hive::{Home, Session};
use crate::cluster::output::print;
use crate::failure::{Exit, Failure, Result};

/// Who may read a key.
#[derive(clap::Args)]
pub struct Readers {
    /// Let this user read the key: `hive` with doAs off, or whoever runs jobs; may be repeated
    #[arg(long, value_name = "USER", value_parser = user)]
    reader: Vec<String>,
    /// Write the key where permissions do nothing, as on S3 or OSS. The store's policy must guard it
    #[arg(long)]
    allow_open_key: bool,
}

/// A key that is in no file yet.
pub struct NewKey {
    pub key: Key,
    text: Zeroizing<String>,
}

impl NewKey {
    pub fn generate() -> Result<Self> {
        let mut bytes = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *bytes)
            .map_err(|why| Failure::new(Exit::Setup, format!("there is no randomness: {why}")))?;
        let text = Zeroizing::new(hex::encode(*bytes) + "\n");
        Ok(Self { key: Key::parse(text.as_bytes())?, text })
    }

    pub fn write(&self, store: &Store<'_>, name: &str, readers: &Readers) -> Result<()> {
        // Others can reach a key that they are let read, but cannot list the keys.
        store.make_folder(("keys", 0o711))?;
        if !store.create_private(&key_path(name), &self.text, readers.allow_open_key)? {
            return Err(not_private(&store.uri(&key_path(name))));
        }
        // Whoever may write only to `keys` must still get their key. `reveal` says what it lacks.
        let _ = store.make_folder(REVEALS);
        Ok(())
    }

    pub fn write_file(&self, path: &Path, readers: &Readers) -> Result<()> {
        let place = path.display().to_string();
        match create_private_file(path, &self.text, readers.allow_open_key) {
            Ok(true) => Ok(()),
            Ok(false) => Err(not_private(&place)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(exists(&place)),
            Err(error) => Err(Failure::new(Exit::Setup, format!("cannot write {place}: {error}"))),
        }
    }
}

/// Returns the fingerprint, or `None` if there is such a key already.
pub fn create(store: &Store<'_>, name: &str, readers: &Readers) -> Result<Option<String>> {
    if store.has(&key_path(name))? {
        // A home of an earlier release has none.
        let _ = store.make_folder(REVEALS);
        return Ok(None);
    }
    let new = NewKey::generate()?;
    new.write(store, name, readers)?;
    Ok(Some(new.key.fingerprint()))
}

impl Readers {
    pub fn are_named(&self) -> bool {
        !self.reader.is_empty()
    }

    /// Lets them read the key.
    pub fn grant(&self, session: &mut Session, home: &Home, name: &str) -> Result<()> {
        let path = key_path(name);
        let entries = home.existing(session, &path)?.admitting(&self.reader);
        entries.map_or(Ok(()), |entries| home.grant(session, &path, &entries))
    }

    /// The same, and prints all who then can, as the file system has it.
    pub fn admit(&self, session: &mut Session, home: &Home, name: &str) -> Result<()> {
        self.grant(session, home, name).map_err(|failure| {
            failure.during("the key is there, but no --reader can be let read it by an ACL")
        })?;
        let permissions = home.existing(session, &key_path(name))?;
        if permissions.is_open_to_all() && !self.allow_open_key {
            eprintln!(
                "hivemask: the permissions of {} keep nobody out. Unless a policy of the store \
                 does, whoever reads it can undo the tokens",
                home.uri(&key_path(name))
            );
        }
        print(format_args!("Readers: {}", permissions.readers().join(", ")))
    }
}

pub fn exists(place: &str) -> Failure {
    Failure::new(Exit::Refused, format!("{place} exists, and a key is never overwritten"))
}

fn not_private(place: &str) -> Failure {
    let problem = format!(
        "no key was written, since the file system would not keep {place} private. Use one with \
         permissions, such as HDFS; or guard that path with a policy of the store, and give \
         --allow-open-key"
    );
    Failure::new(Exit::Refused, problem)
}

fn user(text: &str) -> std::result::Result<String, &'static str> {
    let is_user = !text.is_empty() && !text.contains([':', ',', ' ']);
    is_user.then(|| text.to_owned()).ok_or("give one user's name")
}
