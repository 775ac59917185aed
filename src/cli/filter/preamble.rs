//! What stands above the data: the lines of `--skip-lines`, and Excel's `sep=;`.

use hivemask::lines::{Format, MAX_LINE_BYTES, Misfit};

use super::args::Args;
use super::input::Input;
use super::tally::Tally;
use crate::failure::{Exit, Failure};

/// Passes over those lines, in which quotes mean nothing. Returns the separator that they name.
pub fn skip(args: &Args, input: &mut Input, tally: &mut Tally) -> Result<Option<String>, Failure> {
    // In Hive's TRANSFORM every line is a row.
    let may_name_separator = args.format == Format::Delimited && !args.keep_blank_lines;
    let mut separator = None;
    loop {
        let chunk = input.peek()?;
        let line = &chunk[..memchr::memchr2(b'\n', b'\r', chunk).unwrap_or(chunk.len())];
        let named = named_separator(line).filter(|_| may_name_separator && separator.is_none());
        if chunk.is_empty() || (named.is_none() && tally.lines >= args.read.skip_lines) {
            return Ok(separator);
        }
        if line.len() > MAX_LINE_BYTES {
            let message = format!("line {} {}", tally.lines + 1, Misfit::TooLong);
            return Err(Failure::new(Exit::Input, message));
        }
        separator = separator.or(named);
        tally.lines += input.skip_through(0);
    }
}

/// The line may be in quotes, and padded with its separator to the width of the table.
fn named_separator(line: &[u8]) -> Option<String> {
    let line = str::from_utf8(line).ok()?;
    let (word, rest) = line.strip_prefix('"').unwrap_or(line).split_at_checked(4)?;
    let mut signs = rest.chars().filter(|&sign| sign != '"');
    let separator = signs.next().filter(|sign| !sign.is_alphanumeric())?;
    let is_all = signs.all(|sign| sign == separator || sign == ' ');
    (word.eq_ignore_ascii_case("sep=") && is_all).then(|| separator.into())
}
