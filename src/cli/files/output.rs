//! Where a result goes: standard output, or a file that appears whole or not at all.

use std::borrow::Cow;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempPath;

use crate::failure::{Exit, Failure, Result};

pub struct Output {
    file: File,
    /// The file's name so far, and the one that it gets when it is whole.
    names: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// `None` stands for the standard stream.
    pub fn create(path: Option<&Path>, input: Option<&Path>) -> Result<Self> {
        let own = |stream: &dyn AsFd| stream.as_fd().try_clone_to_owned().map(File::from);
        let source = input.map_or_else(|| own(&io::stdin())?.metadata(), fs::metadata);
        let there = path.map_or_else(|| own(&io::stdout())?.metadata(), fs::metadata).ok();
        let identity = |file: &Metadata| (file.dev(), file.ino());
        if there
            .as_ref()
            .zip(source.ok())
            .is_some_and(|(to, from)| to.is_file() && identity(to) == identity(&from))
        {
            return Err(Failure::new(Exit::Usage, "the output is the input, which would be lost"));
        }
        let Some(path) = path else {
            return Ok(Self { file: own(&io::stdout()).map_err(unwritable)?, names: None });
        };
        Self::beside(path, there).map_err(|error| {
            Failure::new(Exit::Usage, format!("cannot write {}: {error}", path.display()))
        })
    }

    fn beside(path: &Path, there: Option<Metadata>) -> io::Result<Self> {
        // A device or a pipe must not be replaced.
        if there.as_ref().is_some_and(|it| !it.is_file()) {
            return Ok(Self { file: File::options().write(true).open(path)?, names: None });
        }
        let path =
            if there.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        let mode = there.map_or(Permissions::from_mode(0o666), |it| it.permissions());
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
        // Hive and Spark pass over a name that starts with a dot.
        let made = tempfile::Builder::new()
            .prefix(".hivemask-")
            .permissions(mode)
            .tempfile_in(path.parent().unwrap_or(&path))?;
        let (file, name) = made.into_parts();
        let unfinished = name.to_path_buf();
        thread::spawn(move || {
            signals.forever().next();
            fs::remove_file(unfinished).ok();
            std::process::exit(Exit::Interrupted as i32);
        });
        Ok(Self { file, names: Some((name, path)) })
    }

    pub fn writer(&self) -> Result<File> {
        self.file.try_clone().map_err(unwritable)
    }

    /// Unless this is called, a file does not appear.
    pub fn finish(self) -> Result<()> {
        let Some((name, path)) = self.names else { return Ok(()) };
        self.file.sync_all().and_then(|()| Ok(name.persist(path)?)).map_err(unwritable)
    }
}

pub fn unwritable(error: impl std::fmt::Display) -> Failure {
    Failure::new(Exit::Failed, format!("cannot write the output: {error}"))
}

/// Lines are written a chunk at a time. With gzip each is packed by itself, so on any thread.
pub struct LineOutput {
    pub file: File,
    pub is_gzip: bool,
}

impl LineOutput {
    pub fn packed<'a>(&self, chunk: &'a [u8]) -> Cow<'a, [u8]> {
        if !self.is_gzip {
            return chunk.into();
        }
        let mut packer = GzEncoder::new(Vec::new(), Compression::new(3));
        packer
            .write_all(chunk)
            .and_then(|()| packer.finish())
            .expect("memory takes any write")
            .into()
    }

    pub fn write(&self, packed: &[u8]) -> io::Result<()> {
        (&self.file).write_all(packed)
    }
}
