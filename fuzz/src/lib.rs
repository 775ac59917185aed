//! What the fuzz targets share: files in memory, and calls on a few values.

use std::sync::atomic::{AtomicI64, Ordering};

use hivemask::Result;
use hivemask::engine::{Bound, Column, FileInfo, Files, Site};

const KEY: &[u8] = b"000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

/// The key `old`, the record of its successor, and under every other name that successor.
pub fn key_file(path: &str) -> &'static [u8] {
    match path.rsplit('/').next() {
        Some("old") => include_bytes!("../../tests/keys/old"),
        Some("352f1b5bea3a2779.successor") => include_bytes!("../../tests/keys/352f1b5bea3a2779.successor"),
        _ => KEY,
    }
}

/// Every path under `keys/` is a key, and any other the database.
struct Memory<'a>(&'a [u8]);

impl Files for Memory<'_> {
    fn list(&self, _: &str) -> Result<Option<Vec<FileInfo>>> {
        // A new time of change, so that an earlier database is not taken from the cache.
        static CLOCK: AtomicI64 = AtomicI64::new(0);
        let modified = CLOCK.fetch_add(1, Ordering::Relaxed);
        Ok(Some(vec![FileInfo { uri: "db".into(), length: self.0.len() as u64, modified }]))
    }

    fn read(&self, path: &str, _: u64) -> Result<Option<Vec<u8>>> {
        Ok(Some(if path.contains("keys/") { key_file(path) } else { self.0 }.to_vec()))
    }
}

/// Has the key, and no database of a site's own.
pub struct OnlyKeys;

impl Files for OnlyKeys {
    fn list(&self, _: &str) -> Result<Option<Vec<FileInfo>>> {
        Ok(None)
    }

    fn read(&self, path: &str, _: u64) -> Result<Option<Vec<u8>>> {
        Ok(Some(key_file(path).to_vec()))
    }
}

pub fn with_site<T>(database: &[u8], bind: impl FnOnce(&Site<'_>) -> T) -> T {
    bind(&Site::new("home", &Memory(database), &|| Ok(database.to_vec())))
}

pub fn bind(name: &str, options: &[&str], database: &[u8]) -> Result<Bound> {
    let options: Vec<String> = options.iter().map(|&option| option.into()).collect();
    with_site(database, |site| hivemask::functions::bind(name, &options, site))
}

/// The first column of the result.
pub fn evaluate<'a>(
    call: &mut Bound,
    values: impl IntoIterator<Item = &'a [u8]>,
) -> Vec<Option<Vec<u8>>> {
    let values: Column = values.into_iter().collect();
    let output = call.evaluate_values(values.values()).expect("bad data is never an error");
    output.column().iter().map(|value| value.map(<[u8]>::to_vec)).collect()
}
