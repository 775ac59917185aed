//! Reads the input as runs of whole lines, in UTF-8.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use hivemask::lines::{Format, Layout, MAX_LINE_BYTES};
use indicatif::{ProgressBar, ProgressStyle};

use super::reading::{Reading, count_line_breaks};
use crate::failure::{Exit, Failure};
use crate::files::limits::Gunzip;
use crate::files::named::{Named, why_no_lines};

/// Small enough that a chunk and its output stay in a core's cache.
pub const CHUNK_BYTES: usize = 256 << 10;
const LARGE_FILE_BYTES: u64 = 64 << 20;
/// The first lines are this many, or as many as start within [`FIRST_BYTES`].
pub const FIRST_LINES: usize = 200;
const FIRST_BYTES: usize = 1 << 20;

pub struct Input {
    reader: Box<dyn Read + Send>,
    pub progress: ProgressBar,
    name: String,
    layout: Layout,
    buffer: Vec<u8>,
    /// The whole lines in the buffer that are yet to be handed out. A part of a line follows.
    ready: Range<usize>,
    /// Whether what was handed out ended with a CR, whose LF may be still to come.
    after_return: bool,
    has_ended: bool,
    /// Whether what is ready ends in a line past the limit, as far as it was read, to be refused.
    is_cut: bool,
}

impl Input {
    /// Until [`Self::read_as`] says otherwise, quotes mean nothing.
    pub fn open(path: Option<&Path>, encoding: Option<&'static Encoding>) -> Result<Self, Failure> {
        let name = path.map_or("standard input".into(), |path| path.display().to_string());
        let unreadable = |error| Failure::new(Exit::Usage, format!("cannot read {name}: {error}"));
        let (source, length): (Box<dyn Read + Send>, _) = match path {
            None => (Box::new(io::stdin()), 0),
            Some(path) => {
                let file = File::open(path).map_err(unreadable)?;
                let length = file.metadata().map_err(unreadable)?.len();
                (Box::new(file), length)
            }
        };
        let progress = progress_bar(length);
        let mut source: Box<dyn Read + Send> = Box::new(progress.wrap_read(source));
        if Named::of(path).is_gzip {
            source = Box::new(Gunzip::new(source));
        }
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .strip_bom(true)
            .utf8_passthru(encoding.is_none())
            .build_with_buffer(source, vec![0; CHUNK_BYTES])
            .map_err(unreadable)?;
        let (reader, buffer) = (Box::new(reader), Vec::new());
        Ok(Self {
            reader,
            progress,
            name,
            layout: Layout::new(Format::Text, "\t"),
            buffer,
            ready: 0..0,
            after_return: false,
            has_ended: false,
            is_cut: false,
        })
    }

    /// Refuses a file of another format.
    pub fn check_start(&mut self) -> Result<(), Failure> {
        let cause = why_no_lines(self.peek()?);
        cause.map_or(Ok(()), |cause| {
            Err(Failure::new(Exit::Input, format!("{} {cause}", self.name)))
        })
    }

    pub fn read_as(&mut self, layout: Layout) {
        self.layout = layout;
        self.find_ready();
    }

    /// The next whole lines, which stay to be taken. Empty at the end of the input.
    pub fn peek(&mut self) -> Result<&[u8], Failure> {
        while self.ready.is_empty() && self.read_more()? {}
        Ok(self.ready())
    }

    /// Like [`Self::peek`], but the same lines however the bytes arrive. It waits for them, unless
    /// `is_enough` says that the later ones could change nothing.
    pub fn first_lines(
        &mut self,
        reading: &Reading,
        mut is_enough: impl FnMut(&[u8]) -> bool,
    ) -> Result<&[u8], Failure> {
        loop {
            let ready = self.ready();
            let lines = reading.lines(ready).take_while(|line| line.range().start < FIRST_BYTES);
            let last = lines.take(FIRST_LINES).enumerate().last();
            let (count, end) = last.map_or((0, 0), |(index, line)| (index + 1, line.range().end));
            let is_full = count == FIRST_LINES || ready.len() >= FIRST_BYTES;
            if is_full || is_enough(&ready[..end]) || !self.read_more()? {
                // With its line end, without which an empty line would be none.
                return Ok(&self.ready()[..self.ready.len().min(end + 1)]);
            }
        }
    }

    /// Passes over the first bytes of what is ready. Returns how many lines end in them.
    pub fn skip(&mut self, mut length: usize) -> u64 {
        let ready = self.ready();
        length +=
            usize::from(ready[..length].ends_with(b"\r") && ready[length..].starts_with(b"\n"));
        let lines = count_line_breaks(&ready[..length]);
        self.pass(length);
        lines
    }

    /// The same, to the end of the line that the byte at `offset` is in.
    pub fn skip_through(&mut self, offset: usize) -> u64 {
        let rest = memchr::memchr2(b'\n', b'\r', &self.ready()[offset..]);
        self.skip(rest.map_or(self.ready.len(), |end| offset + end + 1))
    }

    /// Hands over the next whole lines in exchange for a spare buffer.
    pub fn take<'a>(&mut self, spare: &'a mut Vec<u8>) -> Result<&'a [u8], Failure> {
        self.peek()?;
        let ready = self.ready.clone();
        self.pass(ready.len());
        self.ready = 0..0;
        spare.clear();
        spare.extend_from_slice(&self.buffer[ready.end..]);
        std::mem::swap(&mut self.buffer, spare);
        Ok(&spare[ready])
    }

    fn ready(&self) -> &[u8] {
        &self.buffer[self.ready.clone()]
    }

    fn pass(&mut self, length: usize) {
        if length > 0 {
            self.ready.start += length;
            self.after_return = self.buffer[self.ready.start - 1..] == *b"\r";
        }
    }

    /// False if there is no more to read.
    fn read_more(&mut self) -> Result<bool, Failure> {
        if self.has_ended || self.is_cut {
            return Ok(false);
        }
        self.fill().map_err(|error| {
            let exit =
                if error.kind() == io::ErrorKind::InvalidData { Exit::Input } else { Exit::Failed };
            Failure::new(exit, format!("cannot read {}: {error}", self.name))
        })?;
        Ok(true)
    }

    fn fill(&mut self) -> io::Result<()> {
        let (held, part) =
            (self.buffer.len() - self.ready.start, self.buffer.len() - self.ready.end);
        self.buffer.drain(..self.ready.start);
        let added = if part < CHUNK_BYTES {
            // One read only, so that the lines of a slow pipe come out as they come in.
            self.buffer.resize(held + CHUNK_BYTES, 0);
            let added = self.reader.read(&mut self.buffer[held..]);
            self.buffer.truncate(held + added.as_ref().unwrap_or(&0));
            added
        } else {
            // Doubling keeps the search for a long line's end linear.
            self.reader.by_ref().take(part as u64).read_to_end(&mut self.buffer)
        };
        self.has_ended = matches!(added, Ok(0));
        let after_return = std::mem::take(&mut self.after_return);
        self.ready.start = usize::from(after_return && self.buffer.starts_with(b"\n"));
        self.find_ready();
        added.map(drop)
    }

    fn find_ready(&mut self) {
        let whole = self.ready.start + self.layout.whole_lines(&self.buffer[self.ready.start..]);
        self.is_cut = self.buffer.len() - whole > MAX_LINE_BYTES;
        self.ready.end = if self.has_ended || self.is_cut { self.buffer.len() } else { whole };
    }
}

/// Draws on standard error, and only if that is a terminal which the output does not share.
fn progress_bar(length: u64) -> ProgressBar {
    if length < LARGE_FILE_BYTES || io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left");
    ProgressBar::new(length).with_style(style.expect("the template is well formed"))
}
