//! Binds calls under a made-up key, since only a function itself knows which constants it takes.

use hivemask::engine::{Bound, FileInfo, Files, Site, Type};
use hivemask::functions::IN_SAMPLE;
use hivemask::rules::tree::Link;
use hivemask::{Error, ErrorKind, Result};

pub struct AnyKey;

impl Files for AnyKey {
    fn list(&self, _: &str) -> Result<Option<Vec<FileInfo>>> {
        Ok(None)
    }

    fn read(&self, _: &str, _: u64) -> Result<Option<Vec<u8>>> {
        Ok(Some(vec![b'0'; 64]))
    }
}

pub fn link(link: &Link, types: &[Type]) -> Result<()> {
    try_out(|site| link.bind(types, site))
}

pub fn sample(percent: &str) -> Result<()> {
    try_out(|site| IN_SAMPLE.bound(&[percent.to_owned()], site))
}

fn try_out(bind: impl FnOnce(&Site<'_>) -> Result<Bound>) -> Result<()> {
    match bind(&Site::new("", &AnyKey, &|| Err(Error::setup("it is in the jar")))) {
        Err(error) if error.kind() == ErrorKind::Call => Err(error),
        // Any other is about a file, which only the cluster has.
        _ => Ok(()),
    }
}
