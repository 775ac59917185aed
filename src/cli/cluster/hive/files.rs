//! What the file system says of a table's folders. The metastore misses files that Flume or Spark
//! write.

use serde::Deserialize;

use super::session::Session;
use crate::failure::{Exit, Result};

/// Each request must end within `--hive-timeout`.
const FOLDERS_AT_ONCE: usize = 100;

/// Those in a folder and under it, but for the hidden ones that Hive skips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Files {
    pub count: u64,
    pub bytes: u64,
    /// In milliseconds since 1970.
    pub newest: u64,
}

impl Files {
    /// `None` for a folder that is not there. The inner error is the file system's refusal, and the
    /// outer the session's end.
    pub fn of(session: &mut Session, folders: &[&str]) -> Result<Result<Vec<Option<Self>>>> {
        let mut all = Vec::new();
        for some in folders.chunks(FOLDERS_AT_ONCE) {
            match session.files::<Vec<Option<Self>>>(&[&["measure"], some].concat()) {
                Ok(files) => all.extend(files),
                Err(failure) if failure.exit == Exit::Setup => return Ok(Err(failure)),
                Err(failure) => return Err(failure),
            }
        }
        Ok(Ok(all))
    }
}
