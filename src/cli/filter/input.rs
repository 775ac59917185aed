//! Reads the input as runs of whole lines, in UTF-8.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use hivemask::lines::{Format, Layout, Line, MAX_LINE_BYTES, Misfit};
use indicatif::{ProgressBar, ProgressStyle};
use memchr::memchr_iter;

use crate::failure::{Exit, Failure};

/// Small enough that a chunk and its output stay in a core's cache.
const CHUNK_BYTES: usize = 256 << 10;
const LARGE_FILE_BYTES: u64 = 64 << 20;

/// How the input's lines are to be taken.
pub struct Reading {
    pub layout: Layout,
    pub keeps_blank_lines: bool,
    /// A spreadsheet saves a blank row as a row of separators.
    pub is_spreadsheet: bool,
    pub drops: bool,
}

impl Reading {
    pub fn lines(&self, chunk: &[u8]) -> impl Iterator<Item = Line> + use<> {
        let mut lines = Vec::new();
        self.find_lines(chunk, &mut lines);
        lines.into_iter()
    }

    /// Lists the lines of a chunk that are not blank, with those that are not UTF-8 marked.
    pub fn find_lines(&self, chunk: &[u8], lines: &mut Vec<Line>) {
        lines.clear();
        self.layout.each_line(
            chunk,
            #[inline(always)]
            |range| {
                let line = Line::new(chunk, range);
                if line.misfit.is_some()
                    || self.keeps_blank_lines
                    || !self.is_blank(&chunk[line.range()])
                {
                    lines.push(line);
                }
            },
        );
        let is_utf8 = |bytes| simdutf8::basic::from_utf8(bytes).is_ok();
        if !is_utf8(chunk) {
            for line in lines.iter_mut().filter(|line| !is_utf8(&chunk[line.range()])) {
                line.misfit.get_or_insert(Misfit::NotUtf8);
            }
        }
    }

    #[inline(always)]
    fn is_blank(&self, text: &[u8]) -> bool {
        let separator = self.layout.separator.as_bytes();
        if text.first().is_some_and(|first| *first > b' ' && Some(first) != separator.first()) {
            return false;
        }
        let is_delimited = self.layout.format == Format::Delimited;
        text.iter().all(|byte| match is_delimited && separator.contains(byte) {
            true => self.is_spreadsheet,
            false => byte.is_ascii_whitespace(),
        })
    }
}

/// How many lines end in the text, as an editor counts them.
pub fn count_line_breaks(text: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

pub struct Input {
    reader: Box<dyn Read + Send>,
    pub progress: ProgressBar,
    name: String,
    layout: Layout,
    buffer: Vec<u8>,
    /// The whole lines in the buffer that are yet to be handed out. A part of a line follows.
    ready: Range<usize>,
    /// Whether the last chunk ended with a CR, whose LF may be still to come.
    after_return: bool,
    has_ended: bool,
}

impl Input {
    pub fn open(
        path: Option<&Path>,
        encoding: Option<&'static Encoding>,
        layout: Layout,
    ) -> Result<Self, Failure> {
        let path = path.filter(|path| *path != Path::new("-"));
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
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .strip_bom(true)
            .utf8_passthru(encoding.is_none())
            .build_with_buffer(progress.wrap_read(source), vec![0; CHUNK_BYTES])
            .map_err(unreadable)?;
        let (reader, buffer) = (Box::new(reader), Vec::new());
        Ok(Self {
            reader,
            progress,
            name,
            layout,
            buffer,
            ready: 0..0,
            after_return: false,
            has_ended: false,
        })
    }

    /// The next whole lines, which stay to be taken. Empty at the end of the input.
    pub fn peek(&mut self) -> Result<&[u8], Failure> {
        while self.ready.is_empty() && !self.has_ended {
            self.fill().map_err(|error| {
                Failure::new(Exit::Failed, format!("cannot read {}: {error}", self.name))
            })?;
        }
        Ok(&self.buffer[self.ready.clone()])
    }

    /// What [`Self::peek`] gave, and as much of the next line as has been read.
    pub fn held(&self) -> &[u8] {
        &self.buffer[self.ready.start..]
    }

    /// Passes over the first bytes of what [`Self::peek`] gave, to the end of their line. Returns
    /// how many lines that was.
    pub fn skip_through(&mut self, offset: usize) -> u64 {
        let ready = &self.buffer[self.ready.clone()];
        let rest = ready[offset..].iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let mut length = rest.map_or(ready.len(), |end| offset + end + 1);
        length +=
            usize::from(ready[..length].ends_with(b"\r") && ready[length..].starts_with(b"\n"));
        self.ready.start += length;
        count_line_breaks(&ready[..length])
    }

    /// Hands over the next whole lines in exchange for a spare buffer.
    pub fn take<'a>(&mut self, spare: &'a mut Vec<u8>) -> Result<&'a [u8], Failure> {
        self.peek()?;
        let ready = std::mem::take(&mut self.ready);
        spare.clear();
        spare.extend_from_slice(&self.buffer[ready.end..]);
        std::mem::swap(&mut self.buffer, spare);
        Ok(&spare[ready])
    }

    fn fill(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.ready).end);
        let held = self.buffer.len();
        let added = if held < CHUNK_BYTES {
            // One read only, so that the lines of a slow pipe come out as they come in.
            self.buffer.resize(held + CHUNK_BYTES, 0);
            let added = self.reader.read(&mut self.buffer[held..]);
            self.buffer.truncate(held + added.as_ref().unwrap_or(&0));
            added?
        } else {
            // Doubling keeps the search for a long line's end linear.
            self.reader.by_ref().take(held as u64).read_to_end(&mut self.buffer)?
        };
        let whole = self.layout.whole_lines(&self.buffer);
        // A line past the limit is handed out as far as it was read, to be refused.
        self.has_ended = added == 0 || self.buffer.len() - whole > MAX_LINE_BYTES;
        let end = if self.has_ended { self.buffer.len() } else { whole };
        if end > 0 {
            self.ready = usize::from(self.after_return && self.buffer[0] == b'\n')..end;
            self.after_return = self.buffer[end - 1] == b'\r';
        }
        Ok(())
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
