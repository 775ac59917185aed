//! A file's bytes, for many threads at once, with a look at each page's size before it is unpacked.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::Result;
use parquet::file::reader::{ChunkReader, Length};

/// Writers aim at 1 MiB, and a value may be half of this.
const MOST_PAGE_BYTES: u64 = 256 << 20;
pub const PAGE_TOO_LARGE: &str = "a page unpacks to over 256 MiB, which is the limit";

#[derive(Clone)]
pub struct Pages {
    file: Arc<File>,
    length: u64,
    /// Where it reads next.
    place: u64,
}

impl Pages {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { length: file.metadata()?.len(), file: file.into(), place: 0 })
    }
}

impl Length for Pages {
    fn len(&self) -> u64 {
        self.length
    }
}

impl Read for Pages {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.place).inspect(|&count| self.place += count as u64)
    }
}

impl ChunkReader for Pages {
    type T = BufReader<Self>;

    /// The crate reads each page's header this way, and has no limit of its own.
    fn get_read(&self, place: u64) -> Result<Self::T> {
        let mut start = [0; 8];
        self.file.read_at(&mut start, place)?;
        // In Thrift's compact form: the page's type, and then twice its size, seven bits at a time.
        if let [0x15, _, 0x15, size @ ..] = start {
            let size =
                &size[..size.iter().position(|byte| byte & 0x80 == 0).map_or(5, |at| at + 1)];
            let twice = size.iter().rev().fold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7F));
            // The footer's last eight bytes are read this way too.
            if twice / 2 > MOST_PAGE_BYTES && place + 8 < self.length {
                return Err(io::Error::other(PAGE_TOO_LARGE).into());
            }
        }
        Ok(BufReader::with_capacity(1024, Self { place, ..self.clone() }))
    }

    fn get_bytes(&self, place: u64, length: usize) -> Result<Bytes> {
        if place.saturating_add(length as u64) > self.length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = vec![0; length];
        self.file.read_exact_at(&mut bytes, place)?;
        Ok(bytes.into())
    }
}
