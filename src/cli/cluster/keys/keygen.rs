//! `hivemask keygen`.

use std::path::PathBuf;

use hivemask::key::{self, DEFAULT_NAME};

use super::new_key::{NewKey, Readers, create, exists};
use super::store::{Place, Store, key_path};
use super::succeed::succeed;
use crate::cluster::output::print;
use crate::failure::Result;

#[derive(clap::Args)]
#[command(mut_arg("home", |home| home.conflicts_with("reader")))]
pub struct Args {
    /// The key's name under the home
    #[arg(default_value = DEFAULT_NAME, value_parser = name)]
    name: String,
    /// Let `retoken` move this key's tokens to the new one, which gets its readers. If the new key
    /// takes its name, it is kept under its fingerprint
    #[arg(long, value_name = "OLD", requires = "name")]
    succeeds: Option<String>,
    /// Write the key to this local file instead, for `filter` and Flume
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "reader", "succeeds", "home"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    readers: Readers,
    #[command(flatten)]
    place: Place,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(file) = &args.file else { return args.place.open(|store| in_home(args, store)) };
    let new = NewKey::generate()?;
    new.write_file(file, &args.readers)?;
    announce(&file.display().to_string(), &new.key.fingerprint())
}

fn in_home(Args { name, succeeds, readers, .. }: &Args, store: &Store<'_>) -> Result<()> {
    let place = store.uri(&key_path(name));
    match succeeds {
        Some(old) => {
            let [old, new] = succeed(store, old, name, readers)?;
            announce(&place, &new)?;
            print(format_args!("Succeeds: {old}"))?;
        }
        None => announce(&place, &create(store, name, readers)?.ok_or_else(|| exists(&place))?)?,
    }
    store.at_cluster(|session, home| readers.admit(session, home, name)).unwrap_or(Ok(()))
}

fn announce(place: &str, fingerprint: &str) -> Result<()> {
    print(format_args!("Key: {place}\nFingerprint: {fingerprint}"))
}

fn name(text: &str) -> std::result::Result<String, &'static str> {
    key::is_name(text)
        .then(|| text.to_owned())
        .ok_or("a key's name is of a-z, 0-9, _ and -; a path goes with --file")
}
