//! CSV that a spreadsheet opens safely.

use std::borrow::Cow;

use hivemask::lines::{Format, Layout};

/// Without it, Excel reads a file in the system's own encoding.
pub const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// Lines as `from` has them, in a spreadsheet's CSV.
pub fn layout(from: &Layout) -> Layout {
    let separator = if from.csv { &from.separator } else { "," };
    Layout { csv: true, null: String::new(), ..Layout::new(Format::Delimited, separator) }
}

/// Writes the line that ends the buffer again.
pub fn rewrite(out: &mut Vec<u8>, start: usize, from: &Layout, to: &Layout) {
    let fields = from.split(&out[start..]).expect("a line that was just written can be read");
    let cells = Vec::from_iter(
        fields.iter().map(|field| if *field == from.null { "".into() } else { disarmed(field) }),
    );
    out.truncate(start);
    out.extend(joined(&cells, to));
}

/// Readers of CSV skip an empty line, so a lone empty cell is in quotes.
pub fn joined(cells: &[Cow<'_, str>], layout: &Layout) -> Vec<u8> {
    let line = layout.join(cells.iter().map(|cell| &**cell));
    if layout.csv && line.is_empty() { b"\"\"".into() } else { line }
}

/// With an apostrophe before what could run as a formula. A number keeps its sign.
pub fn disarmed(text: &str) -> Cow<'_, str> {
    let is_number = || text.bytes().any(|it| it.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let may_run = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if may_run && !(text.starts_with('-') && is_number()) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
