//! `hivemask keygen`.

use std::fs::OpenOptions;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use hivemask::key::Key;
use zeroize::Zeroizing;

use crate::cluster::hive::{Connection, Home, Session};
use crate::cluster::print;
use crate::failure::{Exit, Failure, Result};

pub const DEFAULT: &str = "default";

#[derive(clap::Args)]
pub struct Args {
    /// The key's name under the cluster's hivemask.home
    #[arg(default_value = DEFAULT, value_parser = name)]
    name: String,
    /// Write the key to this local file instead, for `filter` and Flume
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "reader"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    readers: Readers,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Args)]
pub struct Readers {
    /// Let this user read the key: `hive` with doAs off, or whoever runs jobs; may be repeated
    #[arg(long, value_name = "USER", value_parser = user)]
    reader: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let (place, fingerprint) = match &args.file {
        Some(file) => (file.display().to_string(), create_local(file)?),
        None => {
            let session = &mut Session::open(&args.connection)?;
            let home = Home::of(session)?;
            let fingerprint = create(session, &home, &args.name)?;
            if fingerprint.is_some() {
                args.readers.grant(session, &home, &args.name)?;
            }
            (home.uri(&path(&args.name)), fingerprint)
        }
    };
    let exists =
        || Failure::new(Exit::Refused, format!("{place} exists, and a key is never overwritten"));
    print(format_args!("Key: {place}\nFingerprint: {}", fingerprint.ok_or_else(exists)?))
}

pub fn path(name: &str) -> String {
    format!("keys/{name}")
}

/// Returns the fingerprint, or `None` if there is such a key already.
pub fn create(session: &mut Session, home: &Home, name: &str) -> Result<Option<String>> {
    if home.status(session, &path(name))?.is_some() {
        return Ok(None);
    }
    let (text, fingerprint) = generate()?;
    // Others can reach a key that they are let read, but cannot list the keys.
    home.make_folder(session, "keys", "711")?;
    home.create_private(session, &path(name), &text)?;
    Ok(Some(fingerprint))
}

impl Readers {
    pub fn grant(&self, session: &mut Session, home: &Home, name: &str) -> Result<()> {
        let owner = home.status(session, &path(name))?.map(|key| key.owner);
        for reader in self.reader.iter().filter(|reader| Some(*reader) != owner.as_ref()) {
            home.grant(session, &path(name), &format!("user:{reader}:r--")).map_err(|failure| {
                failure.during(format_args!(
                    "the key is there, but {reader} cannot be let read it by an ACL"
                ))
            })?;
        }
        Ok(())
    }
}

fn create_local(path: &Path) -> Result<Option<String>> {
    let (text, fingerprint) = generate()?;
    let written = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path);
    match written
        .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()))
    {
        Ok(()) => Ok(Some(fingerprint)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(error) => {
            Err(Failure::new(Exit::Setup, format!("cannot write {}: {error}", path.display())))
        }
    }
}

/// A key file's text, and its fingerprint.
fn generate() -> Result<(Zeroizing<String>, String)> {
    let mut bytes = Zeroizing::new([0; 32]);
    getrandom::fill(&mut *bytes)
        .map_err(|error| Failure::new(Exit::Setup, format!("there is no randomness: {error}")))?;
    let text = Zeroizing::new(hex::encode(*bytes) + "\n");
    let fingerprint = Key::parse(text.as_bytes())?.fingerprint();
    Ok((text, fingerprint))
}

fn name(text: &str) -> std::result::Result<String, &'static str> {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
    let is_name = !text.is_empty() && text.bytes().all(is_allowed);
    is_name
        .then(|| text.to_owned())
        .ok_or("a key's name is of a-z, 0-9, _ and -; a path goes with --file")
}

fn user(text: &str) -> std::result::Result<String, &'static str> {
    let is_user = !text.is_empty() && !text.contains([':', ',', ' ']);
    is_user.then(|| text.to_owned()).ok_or("give one user's name")
}
