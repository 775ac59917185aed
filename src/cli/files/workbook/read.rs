//! Reads one sheet's values, a row at a time and within the limits.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use hivemask::functions::nearest;

use super::cell::Cell;
use crate::failure::{Exit, Failure, Result};
use crate::files::limits::{CELLS, WORKBOOK};
use crate::files::named::why_no_lines;

const MOST_COLUMNS: u32 = 16_384;
/// 32,767 characters.
const MOST_CELL_BYTES: usize = 96 << 10;

pub struct Row {
    /// As Excel shows it, from 1.
    pub number: u64,
    /// Those that are not empty, each with its column, from 0.
    pub cells: Vec<(usize, Cell)>,
    /// The columns of formulas whose value was never worked out.
    pub uncomputed: Vec<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &Cell {
        let found = self.cells.binary_search_by_key(&column, |(column, _)| *column);
        found.map_or(&Cell::Empty, |at| &self.cells[at].1)
    }

    pub fn is_blank(&self) -> bool {
        let is_blank =
            |(_, cell): &(usize, Cell)| matches!(cell, Cell::Text(text) if text.trim().is_empty());
        self.uncomputed.is_empty() && self.cells.iter().all(is_blank)
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        let text =
            |(_, cell): &(usize, Cell)| if let Cell::Text(text) = cell { text.len() } else { 0 };
        self.cells.iter().map(text).sum::<usize>() + size_of_val(&self.cells[..])
    }

    pub fn width(&self) -> usize {
        self.cells.last().map_or(0, |(column, _)| column + 1)
    }

    /// Its cells as a header.
    pub fn names(&self) -> Vec<String> {
        (0..self.width())
            .map(|column| self.cell(column).text().unwrap_or_default().trim().into())
            .collect()
    }
}

/// Visits each row that holds something, until `visit` returns false.
pub fn each_row(
    path: &Path,
    sheet: Option<&str>,
    mut visit: impl FnMut(Row) -> Result<bool>,
) -> Result<()> {
    let name = path.display();
    let refuse = |cause: &dyn std::fmt::Display| {
        Failure::new(Exit::Input, format!("cannot read {name}: {cause}"))
    };
    // The crate's messages may quote a value.
    let damaged = |_: XlsxError| refuse(&DAMAGED);
    let open = || {
        File::open(path)
            .map_err(|error| Failure::new(Exit::Usage, format!("cannot read {name}: {error}")))
    };
    let packed = check_size(open()?).map_err(|cause| refuse(&cause))?;
    let mut workbook = Xlsx::new(BufReader::new(open()?)).map_err(damaged)?;
    let sheet = choose(&workbook, sheet)?;
    let mut cells = workbook.worksheet_cells_reader(&sheet).map_err(damaged)?;

    let new_row = |number| Row { number, cells: Vec::new(), uncomputed: Vec::new() };
    let (mut row, mut unpacked) = (new_row(0), 0);
    loop {
        let cell = cells.next_cell_with_formula_metadata().map_err(damaged)?;
        let number = cell.as_ref().map_or(u64::MAX, |cell| u64::from(cell.pos.0) + 1);
        if number != row.number {
            let mut done = std::mem::replace(&mut row, new_row(number));
            done.cells.sort_by_key(|(column, _)| *column);
            unpacked += done.size() as u64;
            CELLS.check(packed, unpacked).map_err(|cause| refuse(&cause))?;
            if !done.is_blank() && !visit(done)? {
                return Ok(());
            }
        }
        let Some(cell) = cell else { return Ok(()) };
        if cell.pos.1 >= MOST_COLUMNS
            || row.cells.len() + row.uncomputed.len() > MOST_COLUMNS as usize
        {
            return Err(refuse(&DAMAGED));
        }
        let column = cell.pos.1 as usize;
        match cell.value {
            DataRef::Empty => row.uncomputed.extend(cell.formula.map(|_| column)),
            DataRef::SharedString(text) if text.len() > MOST_CELL_BYTES => {
                return Err(refuse(&DAMAGED));
            }
            value => row.cells.push((column, value.into())),
        }
    }
}

const DAMAGED: &str = "it is damaged, cut short or no .xlsx workbook";

/// Unpacks all of it once, since the sizes that it states may be false. Gives its own.
fn check_size(mut file: File) -> std::result::Result<u64, String> {
    let mut start = [0; 4];
    if file.read_exact(&mut start).is_ok()
        && start[0] == 0xD0
        && let Some(cause) = why_no_lines(&start)
    {
        return Err(format!("it {cause}"));
    }
    let packed = file.metadata().map_err(|error| error.to_string())?.len();
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(|_| DAMAGED)?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|_| DAMAGED)?;
        unpacked += io::copy(&mut part.take(WORKBOOK.most(packed) + 1), &mut io::sink())
            .map_err(|_| DAMAGED)?;
        WORKBOOK.check(packed, unpacked).map_err(|error| error.to_string())?;
    }
    Ok(packed)
}

/// A hidden sheet is read only if it is named.
fn choose(workbook: &Xlsx<BufReader<File>>, wanted: Option<&str>) -> Result<String> {
    let sheets =
        || workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let shown = Vec::from_iter(
        sheets().filter(|it| it.visible == SheetVisible::Visible).map(|it| &*it.name),
    );
    let problem = match (wanted, &shown[..]) {
        (None, [only]) => return Ok((*only).into()),
        (None, _) => format!(
            "the workbook shows {} sheets, so pass --sheet with one of {shown:?}",
            shown.len()
        ),
        (Some(wanted), _) => match sheets()
            .find(|it| it.name.trim().to_lowercase() == wanted.trim().to_lowercase())
        {
            Some(sheet) => return Ok(sheet.name.clone()),
            None => format!(
                "the workbook has no sheet {wanted:?}; the nearest is {:?}",
                nearest(wanted, shown.iter().copied()).unwrap_or_default()
            ),
        },
    };
    Err(Failure::new(Exit::Usage, problem))
}
