//! Masks chunks on every core. Each worker reads a chunk, masks it, and waits for its turn to
//! write, so the order is kept and memory is one chunk a worker.

use std::io;
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread;

use hivemask::lines::{Layout, Line, LineCodec, Misfit};

use super::excel;
use super::input::Input;
use super::opening::Opening;
use super::reading::{Reading, count_line_breaks};
use super::tally::{Tally, stops_at};
use crate::failure::Failure;
use crate::files::output::{LineOutput, unwritable};

const BATCH_LINES: usize = 1024;
const UNPOISONED: &str = "no other worker has panicked";

struct Shared {
    reading: Reading,
    output: LineOutput,
    /// The layout that each line is written again in, for a spreadsheet.
    for_excel: Option<Layout>,
    /// With the number of the next chunk to be read.
    input: Mutex<(Input, u64)>,
    /// With the number of the next chunk to be written.
    tally: Mutex<(Tally, u64)>,
    written: Condvar,
}

/// Why the work ended early.
enum Stop {
    Failed(Failure),
    PipeClosed,
}

impl<E: Into<Failure>> From<E> for Stop {
    fn from(failure: E) -> Self {
        Self::Failed(failure.into())
    }
}

/// Returns whether there were lines, and all of them were read.
pub fn run(
    codecs: Vec<LineCodec>,
    reading: Reading,
    input: Input,
    opening: Opening,
    (output, for_excel): (LineOutput, Option<Layout>),
) -> Result<bool, Failure> {
    let progress = input.progress.clone();
    let (input, tally) = (Mutex::new((input, 0)), Mutex::new((opening.tally, 0)));
    let shared =
        Arc::new(Shared { reading, output, for_excel, input, tally, written: Condvar::new() });
    let outcome = shared.start(opening.header).and_then(|()| {
        let (sender, outcomes) = mpsc::channel();
        for codec in codecs {
            let (shared, sender) = (shared.clone(), sender.clone());
            // Never joined: after a failure the others may wait for ever on a quiet pipe.
            thread::spawn(move || {
                sender.send(Failure::catching(|| shared.work(codec))).ok();
            });
        }
        drop(sender);
        outcomes.into_iter().collect()
    });
    progress.finish_and_clear();
    match outcome {
        Err(Stop::Failed(failure)) => return Err(failure),
        Err(Stop::PipeClosed) => return Ok(false),
        Ok(()) => {}
    }
    let (tally, chunks) = &*shared.tally.lock().expect(UNPOISONED);
    tally.report();
    Ok(*chunks > 0)
}

impl Shared {
    /// Takes the header without its line's end, or nothing.
    fn start(&self, mut header: Vec<u8>) -> Result<(), Stop> {
        if !header.is_empty() {
            self.end_line(&mut header, 0);
        }
        let mark = if self.for_excel.is_some() { excel::BOM } else { &[] };
        self.write(&self.output.packed(&[mark, &header].concat()))
    }

    #[inline(always)]
    fn end_line(&self, out: &mut Vec<u8>, start: usize) {
        if let Some(layout) = &self.for_excel {
            excel::rewrite(out, start, &self.reading.layout, layout);
        }
        out.push(b'\n');
    }

    fn write(&self, packed: &[u8]) -> Result<(), Stop> {
        self.output.write(packed).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Stop::PipeClosed,
            _ => unwritable(error).into(),
        })
    }

    fn work(&self, mut codec: LineCodec) -> Result<(), Stop> {
        let (mut buffer, mut out) = (Vec::new(), Vec::new());
        let (mut lines, mut misfits) = (Vec::new(), Vec::new());
        loop {
            let (chunk, turn) = {
                let (input, next) = &mut *self.input.lock().expect(UNPOISONED);
                *next += 1;
                (input.take(&mut buffer)?, *next - 1)
            };
            if chunk.is_empty() {
                return Ok(());
            }
            out.clear();
            self.reading.find_lines(chunk, &mut lines);
            self.mask(&mut codec, chunk, &mut lines, &mut out, &mut misfits)?;
            let (line_breaks, packed) = (count_line_breaks(chunk), self.output.packed(&out));

            let tally = self.tally.lock().expect(UNPOISONED);
            let mut guard =
                self.written.wait_while(tally, |(_, next)| *next != turn).expect(UNPOISONED);
            let (tally, next) = &mut *guard;
            self.write(&packed)?;
            for (line, misfit) in misfits.drain(..) {
                tally.refuse(chunk, &line, misfit, &self.reading)?;
            }
            tally.lines += line_breaks;
            *next += 1;
            self.written.notify_all();
        }
    }

    /// Masks a chunk, as far as the first line that stops the work.
    fn mask(
        &self,
        codec: &mut LineCodec,
        chunk: &[u8],
        lines: &mut [Line],
        out: &mut Vec<u8>,
        misfits: &mut Vec<(Line, Misfit)>,
    ) -> hivemask::Result<()> {
        for mut batch in lines.chunks_mut(BATCH_LINES) {
            codec.split(chunk, batch);
            while !batch.is_empty() {
                let (count, masked) = codec.mask(chunk, batch)?;
                for line in &batch[..count] {
                    let start = out.len();
                    let Err(misfit) = masked.write(line, out) else {
                        self.end_line(out, start);
                        continue;
                    };
                    misfits.push((*line, misfit));
                    if stops_at(&chunk[line.range()], misfit, &self.reading) {
                        return Ok(());
                    }
                }
                batch = &mut batch[count..];
            }
        }
        Ok(())
    }
}
