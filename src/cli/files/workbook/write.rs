//! Writes a new workbook of one sheet, which holds nothing but values.

use std::fs::File;
use std::io::BufWriter;

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

use super::cell::Cell;
use crate::failure::{Exit, Failure, Result};
use crate::files::output::unwritable;

/// Wide enough for an ID or a timestamp, which a narrow column would show as `###`.
const COLUMN_WIDTH: f64 = 20.0;

pub struct Sheet {
    workbook: Workbook,
    rows: u32,
    /// Excel's own would show a long whole number as `1.3E+10`.
    whole: Format,
    /// It stays text when someone edits it.
    text: Format,
    day: Format,
    moment: Format,
    span: Format,
}

impl Sheet {
    pub fn new(columns: usize) -> Result<Self> {
        let mut workbook = Workbook::new();
        let last = u16::try_from(columns - 1).unwrap_or(u16::MAX);
        workbook
            .add_worksheet_with_constant_memory()
            .and_then(|sheet| sheet.set_column_range_width(0, last, COLUMN_WIDTH))
            .map_err(unwritable)?;
        let [whole, text, day, moment, span] =
            ["0", "@", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss"]
                .map(|it| Format::new().set_num_format(it));
        Ok(Self { workbook, rows: 0, whole, text, day, moment, span })
    }

    pub fn push(&mut self, cells: &[Cell]) -> Result<()> {
        let (row, sheet) = (self.rows, self.workbook.worksheet_from_index(0).map_err(unwritable)?);
        for (column, cell) in (0..).zip(cells) {
            let written = match cell {
                Cell::Empty => continue,
                Cell::Text(text) => sheet.write_string_with_format(row, column, text, &self.text),
                Cell::Boolean(truth) => sheet.write_boolean(row, column, *truth),
                Cell::Number(number) if number.fract() == 0.0 => {
                    sheet.write_number_with_format(row, column, *number, &self.whole)
                }
                Cell::Number(number) => sheet.write_number(row, column, *number),
                Cell::Span(days) => sheet.write_number_with_format(row, column, *days, &self.span),
                Cell::Date(text) => match ExcelDateTime::parse_from_str(text) {
                    Ok(moment) => sheet.write_datetime_with_format(
                        row,
                        column,
                        moment,
                        if text.contains(':') { &self.moment } else { &self.day },
                    ),
                    // Excel has no date before 1900.
                    Err(_) => sheet.write_string_with_format(row, column, text, &self.text),
                },
            };
            written.map_err(|error| match error {
                XlsxError::MaxStringLengthExceeded => Failure::new(
                    Exit::Input,
                    "a result is over a cell's 32,767 characters; write CSV",
                ),
                other => unwritable(other),
            })?;
        }
        self.rows += 1;
        Ok(())
    }

    pub fn finish(mut self, file: File) -> Result<()> {
        let mut file = BufWriter::new(file);
        self.workbook.save_to_writer(&mut file).map_err(unwritable)?;
        file.into_inner().map(drop).map_err(unwritable)
    }
}
