//! Reads files through a C caller's callbacks.

use std::ffi::CString;
use std::ptr;

use super::borrow;
use super::types::{HM_NOT_FOUND, HM_OK, hm_site};
use hivemask::engine::{DEFAULT_HOME, FileInfo, Files, LocalFiles, Site};
use hivemask::{Error, Result};

/// # Safety
/// The site's members are null or as the header describes them.
pub unsafe fn with_site<T>(
    site: Option<&hm_site>,
    bind: impl FnOnce(&Site<'_>) -> Result<T>,
) -> Result<T> {
    let (home, database) =
        site.map_or((ptr::null(), ptr::null()), |site| (site.home, site.built_in_database));
    // SAFETY: both are null or C strings that outlive the bind.
    let (home, database) = unsafe {
        (
            borrow::optional_text(home, "home")?,
            borrow::optional_text(database, "built_in_database")?,
        )
    };
    let built_in_database = || {
        let bytes = database.map(|path| LocalFiles.read(path, u64::MAX)).transpose()?.flatten();
        bytes.ok_or_else(|| {
            Error::setup("set the site's built_in_database to the path of share/ip2region.xdb")
        })
    };
    let callbacks = site.filter(|site| site.list.is_some() || site.read.is_some()).map(Callbacks);
    let files = callbacks.as_ref().map_or(&LocalFiles as &dyn Files, |callbacks| callbacks);
    bind(&Site::new(home.unwrap_or(DEFAULT_HOME), files, &built_in_database))
}

/// Made only by [`with_site`], whose caller vouches for the callbacks.
struct Callbacks<'a>(&'a hm_site);

impl Files for Callbacks<'_> {
    fn list(&self, path: &str) -> Result<Option<Vec<FileInfo>>> {
        let list = self.0.list.ok_or_else(|| borrow::null("list"))?;
        let (path, mut files, mut count) = (c_path(path)?, ptr::null(), 0);
        // SAFETY: the callback gets what the header promises it, and what it points to is copied
        // before the next callback.
        unsafe {
            if !was_found(list(self.0.context, path.as_ptr(), &mut files, &mut count))? {
                return Ok(None);
            }
            let files = borrow::slice(files, count, "files")?.iter().map(|file| {
                let uri = borrow::text(file.uri, "uri")?.to_owned();
                Ok(FileInfo { uri, length: file.size, modified: file.modified })
            });
            files.collect::<Result<_>>().map(Some)
        }
    }

    fn read(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let read = self.0.read.ok_or_else(|| borrow::null("read"))?;
        let (path, mut bytes, mut size) = (c_path(path)?, ptr::null(), 0);
        // SAFETY: as for `list`.
        unsafe {
            if !was_found(read(self.0.context, path.as_ptr(), limit, &mut bytes, &mut size))? {
                return Ok(None);
            }
            Ok(Some(borrow::slice(bytes, limit.min(size as u64) as usize, "bytes")?.to_vec()))
        }
    }
}

fn c_path(path: &str) -> Result<CString> {
    CString::new(path).map_err(|_| Error::setup("the path holds a NUL"))
}

fn was_found(status: i32) -> Result<bool> {
    match status {
        HM_OK | HM_NOT_FOUND => Ok(status == HM_OK),
        _ => Err(Error::setup(format!("the host's callback failed with {status}"))),
    }
}
