//! Which key succeeds which. The record is sealed with the old key, so only someone who can read
//! that key can say where its tokens may move. A stored format, described in `docs/keys.md`.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::engine::{Files, Site};
use crate::key::{self, Key, MAX_FILE_BYTES, Purpose};
use crate::{Error, Result};

const SUCCESSOR_OF: &str = "successor:";

/// The names only say where to look. A key whose name has passed to its successor is kept under
/// its fingerprint.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub successor_name: String,
    pub successor_fingerprint: String,
    seal: String,
}

impl Record {
    pub fn new((name, old): (&str, &Key), (successor_name, new): (&str, &Key)) -> Self {
        Self {
            name: name.to_owned(),
            successor_name: successor_name.to_owned(),
            successor_fingerprint: new.fingerprint(),
            seal: hex::encode(seal(old, new).finalize().into_bytes()),
        }
    }

    /// Its name in the folder of keys. No key's name has a dot.
    pub fn file_name(old_fingerprint: &str) -> String {
        format!("{old_fingerprint}.successor")
    }

    fn joins(&self, old: &Key, new: &Key) -> bool {
        hex::decode(&self.seal).is_ok_and(|given| seal(old, new).verify_slice(&given).is_ok())
    }
}

fn seal(old: &Key, new: &Key) -> Hmac<Sha256> {
    Hmac::new_from_slice(&*old.subkey(Purpose::Predecessor))
        .expect("HMAC takes a key of any length")
        .chain_update(new.subkey(Purpose::Successor))
}

/// The keys under one home.
pub struct Keys<'a> {
    pub home: &'a str,
    pub files: &'a dyn Files,
}

impl Keys<'_> {
    /// The key of this name, or else the replaced key of this fingerprint.
    pub fn old(&self, argument: &str) -> Result<Key> {
        let path = self.path(argument)?;
        let mut key = Key::read(&path, self.files)?;
        if key.is_none()
            && key::is_fingerprint(argument)
            && let Some(record) = self.record(argument)?
        {
            key = self.find(argument, &record.name)?;
        }
        key.ok_or_else(|| Error::setup(format!("there is no key at {path}")))
    }

    /// The record of what succeeds the key of this fingerprint, if anything does.
    pub fn record(&self, fingerprint: &str) -> Result<Option<Record>> {
        let home = self.home.trim_end_matches('/');
        let path = format!("{home}/keys/{}", Record::file_name(fingerprint));
        let unusable = |why: &dyn ToString| {
            Error::setup(format!("cannot use the record at {path}: {}", why.to_string()))
        };
        let file = self.files.read(&path, MAX_FILE_BYTES).map_err(|error| unusable(&error))?;
        // The parser's own error could quote a key that was saved under this name.
        file.map(|file| serde_json::from_slice(&file).map_err(|_| unusable(&"it is damaged")))
            .transpose()
    }

    pub fn successor(&self, old: &Key) -> Result<Key> {
        let fingerprint = old.fingerprint();
        let record = self.record(&fingerprint)?.ok_or_else(|| {
            Error::setup(format!(
                "the key {fingerprint} has no successor. Make one with `hivemask keygen NEW \
                 --succeeds OLD`. Where NEW took OLD's name, give the old key's fingerprint"
            ))
        })?;
        let problem = match self.find(&record.successor_fingerprint, &record.successor_name)? {
            Some(new) if record.joins(old, &new) => return Ok(new),
            Some(_) => "was not recorded by a holder of that key".to_owned(),
            None => format!("is no longer at {}", self.path(&record.successor_name)?),
        };
        Err(Error::setup(format!("the successor of the key {fingerprint} {problem}")))
    }

    /// The key of this fingerprint, which once had that name.
    fn find(&self, fingerprint: &str, name: &str) -> Result<Option<Key>> {
        for name in [fingerprint, name] {
            let key = Key::read(&self.path(name)?, self.files)?;
            if let Some(key) = key.filter(|key| key.fingerprint() == fingerprint) {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    fn path(&self, name: &str) -> Result<String> {
        if key::is_path(name) {
            return Err(Error::call("give the old key's name or fingerprint, never a path"));
        }
        key::path(self.home, name)
    }
}

/// The argument of `key_fingerprint` that means the successor of this key.
pub fn successor_of(old: &str) -> String {
    format!("{SUCCESSOR_OF}{old}")
}

/// Reads an old key and its successor, for a call.
pub fn load_both(old: &str, site: &Site<'_>) -> Result<[Key; 2]> {
    let keys = Keys { home: site.home, files: site.files };
    let old = keys.old(old)?;
    let new = keys.successor(&old)?;
    site.fingerprints.borrow_mut().extend([old.fingerprint(), new.fingerprint()]);
    Ok([old, new])
}

/// Like [`Key::load`], and also reads what [`successor_of`] writes.
pub fn load(argument: Option<&str>, site: &Site<'_>) -> Result<Key> {
    match argument.and_then(|argument| argument.strip_prefix(SUCCESSOR_OF)) {
        Some(old) => load_both(old, site).map(|[_, new]| new),
        None => Key::load(argument, site),
    }
}
