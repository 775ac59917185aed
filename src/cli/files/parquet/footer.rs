//! Mends the footer for Hive. The crate gives every float a sort order that Hive does not know, and
//! Hive then cannot find the column. The order is about statistics, of which the file has none.

use std::fs::File;
use std::io::{self, Write};

/// In Thrift's compact form.
const TOTAL_ORDER: [u8; 3] = [0x2C, 0, 0];
const ORDER_OF_ITS_TYPE: [u8; 3] = [0x1C, 0, 0];
/// What follows the columns' orders: the footer's end, its length, and `PAR1`.
const LAST_BYTES: usize = 9;

/// Passes all on, but for what comes after [`Self::hold`].
pub struct Footed {
    file: File,
    footer: Option<Vec<u8>>,
}

impl Footed {
    pub fn new(file: File) -> Self {
        Self { file, footer: None }
    }

    pub fn hold(&mut self) {
        self.footer = Some(Vec::new());
    }

    pub fn finish(mut self, leaves: usize) -> io::Result<()> {
        let mut footer = self.footer.unwrap_or_default();
        let end = footer.len() - LAST_BYTES;
        for order in footer[..end].as_rchunks_mut().1.iter_mut().rev().take(leaves) {
            if *order == TOTAL_ORDER {
                *order = ORDER_OF_ITS_TYPE;
            }
        }
        self.file.write_all(&footer)
    }
}

impl Write for Footed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.footer {
            Some(footer) => footer.write(bytes),
            None => self.file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
