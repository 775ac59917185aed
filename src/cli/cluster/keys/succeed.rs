//! Makes a key's successor. The new key waits under its fingerprint until the record is written,
//! so no token is ever made with a successor that `retoken` does not know.

use hivemask::key::Key;
use hivemask::succession::Record;

use super::new_key::{NewKey, Readers, exists};
use super::store::{Store, key_path};
use crate::failure::{Exit, Failure, Result};

/// Returns the old fingerprint and the new. It takes up a run that was cut short.
pub fn succeed(store: &Store<'_>, old: &str, name: &str, readers: &Readers) -> Result<[String; 2]> {
    let keys = store.keys();
    let (old_name, old) = (old, keys.old(old)?);
    let old_fingerprint = old.fingerprint();
    let holder = Key::read(&store.uri(&key_path(name)), store)?.map(|key| key.fingerprint());
    let record = keys.record(&old_fingerprint)?;
    if let Some(Record { successor_name, successor_fingerprint, .. }) = &record {
        let is_waiting = store.has(&key_path(successor_fingerprint))?
            && keys.record(successor_fingerprint)?.is_none();
        if !is_waiting || successor_name != name {
            let problem = format!(
                "the key {old_fingerprint} has a successor already: {successor_fingerprint}, \
                 made as {successor_name}"
            );
            return Err(Failure::new(Exit::Refused, problem));
        }
    }
    if holder.as_ref().is_some_and(|holder| *holder != old_fingerprint) {
        return Err(exists(&store.uri(&key_path(name))));
    }
    let new_fingerprint = match record {
        Some(_) => keys.successor(&old)?.fingerprint(),
        None => prepare(store, (old_name, &old), name, readers)?,
    };
    let step_aside = || store.rename(&key_path(name), &key_path(&old_fingerprint));
    (if holder.is_some() { step_aside() } else { Ok(()) })
        .and_then(|()| store.rename(&key_path(&new_fingerprint), &key_path(name)))
        .map_err(|failure| {
            let again = format!("hivemask keygen {name} --succeeds {old_fingerprint}");
            failure.during(format_args!("the new key is not in place; to finish, run `{again}`"))
        })?;
    Ok([old_fingerprint, new_fingerprint])
}

/// Writes the new key and the record, and returns the fingerprint.
fn prepare(store: &Store<'_>, old: (&str, &Key), name: &str, readers: &Readers) -> Result<String> {
    let new = NewKey::generate()?;
    let (fingerprint, old_fingerprint) = (new.key.fingerprint(), old.1.fingerprint());
    let waiting = key_path(&fingerprint);
    new.write(store, &fingerprint, readers)?;
    // Queries must be able to read it from the moment that it has the name.
    let admitted = match readers.are_named() {
        true => {
            store.at_cluster(|it, home| readers.grant(it, home, &fingerprint)).unwrap_or(Ok(()))
        }
        false => store.imitate(&waiting, &key_path(old.0)).map_err(|failure| {
            failure.during("cannot give the new key the old one's readers; name them with --reader")
        }),
    };
    let recorded = admitted.and_then(|()| {
        let record = serde_json::json!(Record::new(old, (name, &new.key)));
        let path = key_path(&Record::file_name(&old_fingerprint));
        store.create_public(&path, &format!("{record}\n"))
    });
    // A write can succeed though its answer is lost, and the key must then stay.
    if recorded.is_err()
        && let Ok(record) = store.keys().record(&old_fingerprint)
        && record.is_none_or(|record| record.successor_fingerprint != fingerprint)
    {
        let _ = store.delete(&waiting);
    }
    recorded.map(|()| fingerprint)
}
