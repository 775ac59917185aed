//! How far a packed file may grow. Real data stays far below, and a file made to fill the memory or
//! the disk is refused early.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use indicatif::HumanBytes;

/// A file may unpack to a fixed size, and beyond that to so many times its own.
#[derive(Clone, Copy)]
pub struct Growth {
    free_bytes: u64,
    times: u64,
}

pub const GZIP: Growth = Growth { free_bytes: 256 << 20, times: 200 };
/// A column of one value takes next to no room.
pub const PARQUET: Growth = Growth { free_bytes: 512 << 20, times: 1000 };
/// All of a workbook's texts are held in memory.
pub const WORKBOOK: Growth = Growth { free_bytes: 64 << 20, times: 50 };
/// Many of its cells may share one text.
pub const CELLS: Growth = Growth { free_bytes: 256 << 20, times: 200 };

impl Growth {
    pub fn most(self, packed: u64) -> u64 {
        self.free_bytes + self.times * packed
    }

    pub fn check(self, packed: u64, unpacked: u64) -> io::Result<()> {
        if unpacked <= self.most(packed) {
            return Ok(());
        }
        let (free, times) = (HumanBytes(self.free_bytes), self.times);
        let problem =
            format!("it unpacks to over {free} and {times} times its size, which is the limit");
        Err(io::Error::new(io::ErrorKind::InvalidData, problem))
    }
}

/// Unpacks gzip, within [`GZIP`].
pub struct Gunzip<R> {
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked: u64,
}

impl<R: Read> Gunzip<R> {
    pub fn new(packed: R) -> Self {
        // What is left of a limit that is never reached tells how much was read.
        Self { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), unpacked: 0 }
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error| {
            io::Error::new(
                io::ErrorKind::InvalidData,
                format!("it is damaged, cut short or no gzip file ({error})"),
            )
        };
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.unpacked += count as u64;
        GZIP.check(u64::MAX - self.decoder.get_ref().limit(), self.unpacked).map(|()| count)
    }
}
