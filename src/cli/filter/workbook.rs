//! A sheet as a codec of the record masker. Each cell has a type of its own, so functions see the
//! cells' text, and what keeps a type gets its cell's back.

use hivemask::engine::{Site, Type};
use hivemask::json::{self, Watch};
use hivemask::lines::Layout;
use hivemask::records::Masker;
use hivemask::rules::projection::{Expr, OutputColumn, Projection};
use hivemask::rules::tree::Rule;

use super::args::Args;
use super::hints::TITLE_LINES;
use super::input::{CHUNK_BYTES, FIRST_LINES};
use super::{excel, header, opening, unmatched};
use crate::failure::{Exit, Failure, Result};
use crate::files::output::{LineOutput, unwritable};
use crate::files::workbook::{self, Cell, Row, Sheet};

const BATCH_ROWS: usize = 1024;
const BATCH_BYTES: usize = 4 << 20;

/// Where the rows go.
pub enum Target {
    Workbook(std::fs::File),
    Lines(LineOutput, Layout),
}

/// Takes a row of results.
type Push<'a> = &'a mut dyn FnMut(&[Cell]) -> Result<()>;

pub fn mask(
    args: &Args,
    rules: &[Rule],
    site: &Site<'_>,
    watch: &mut Watch,
    target: Target,
) -> Result<()> {
    match target {
        Target::Workbook(file) => {
            let mut sheet = Sheet::new(rules.len())?;
            mask_rows(args, rules, site, watch, &mut |cells| sheet.push(cells))?;
            sheet.finish(file)
        }
        Target::Lines(output, layout) => {
            let mut chunk = if args.excel { excel::BOM.to_vec() } else { Vec::new() };
            let write = |chunk: &mut Vec<u8>| {
                output.write(&output.packed(&std::mem::take(chunk))).map_err(unwritable)
            };
            mask_rows(args, rules, site, watch, &mut |cells| {
                chunk.extend(line(cells, &layout, args.excel)?);
                if chunk.len() < CHUNK_BYTES { Ok(()) } else { write(&mut chunk) }
            })?;
            write(&mut chunk)
        }
    }
}

fn mask_rows(
    args: &Args,
    rules: &[Rule],
    site: &Site<'_>,
    watch: &mut Watch,
    push: Push<'_>,
) -> Result<()> {
    let (mut codec, mut rows, mut bytes) = (None::<SheetCodec>, Vec::new(), 0);
    let mut flush = |rows: &mut Vec<Row>| {
        let codec = match &mut codec {
            Some(codec) => codec,
            none => none.insert(SheetCodec::new(settle(args, rules, rows, push)?, site, watch)?),
        };
        codec.mask(rows, push).map(|()| rows.clear())
    };
    workbook::each_row(args.named_file()?, args.read.sheet.as_deref(), |row| {
        if row.number > args.read.skip_lines {
            bytes += row.size();
            rows.push(row);
        }
        if rows.len() >= BATCH_ROWS || bytes >= BATCH_BYTES {
            bytes = 0;
            flush(&mut rows)?;
        }
        Ok(true)
    })?;
    flush(&mut rows)
}

/// Settles the columns from the first rows, and moves a header among them to the output.
fn settle(args: &Args, rules: &[Rule], rows: &mut Vec<Row>, push: Push<'_>) -> Result<Projection> {
    let projection = match args.header {
        true => read_header(rules, rows).inspect(|_| drop(rows.remove(0)))?,
        false => opening::by_index(rules)?,
    };
    if !args.allow_unmatched {
        let first = |column| {
            rows.iter().filter_map(move |row| Some(row.cell(column).text()?.as_bytes().to_vec()))
        };
        unmatched::check_documents(&projection, |column| {
            Ok(first(column).take(FIRST_LINES).collect())
        })?;
    }
    if args.header {
        push(&Vec::from_iter(projection.columns.iter().map(|it| Cell::Text(it.name.clone()))))?;
    }
    Ok(projection)
}

fn read_header(rules: &[Rule], rows: &[Row]) -> Result<Projection> {
    let first = rows
        .first()
        .ok_or_else(|| Failure::new(Exit::Input, "the sheet has no header, nor any row"))?;
    let fit = |row: &Row| Some((row.number, header::projection(&row.names(), rules)?));
    match rows.iter().take(TITLE_LINES as usize).find_map(fit) {
        Some((number, projection)) if number == first.number => Ok(projection),
        found => {
            Err(header::misfit("row", first.number, &first.names(), rules, found.map(|it| it.0)))
        }
    }
}

struct SheetCodec {
    projection: Projection,
    masker: Masker,
    /// The masker's output for each column that is not kept.
    outputs: Vec<Option<usize>>,
}

impl SheetCodec {
    fn new(projection: Projection, site: &Site<'_>, watch: &mut Watch) -> Result<Self> {
        let mut masker = Masker::default();
        let add = |column: &OutputColumn| {
            watch.turn_to(&column.name);
            let is_masked = !matches!(column.expr, Expr::Source(_));
            let added = is_masked.then(|| {
                masker.add(&column.expr, &mut |link, types| json::bind(link, types, site, watch))
            });
            added.transpose().map_err(|error| column.rules[0].explain(error))
        };
        let outputs = projection.columns.iter().map(add).collect::<hivemask::Result<_>>()?;
        Ok(Self { projection, masker, outputs })
    }

    fn mask(&mut self, rows: &[Row], push: Push<'_>) -> Result<()> {
        self.projection.columns.iter().try_for_each(|column| check(column, rows))?;
        self.masker.gather(0..rows.len(), |column, row, out| {
            rows[row].cell(column).text().map(|text| out.extend(text.as_bytes())).is_some()
        });
        self.masker.evaluate()?;
        let columns = Vec::from_iter(self.projection.columns.iter().zip(&self.outputs).map(
            |(column, output)| {
                let keeps_type =
                    column.rules[0].links().iter().all(|link| link.function.keeps_type());
                (
                    column.expr.origin().column(),
                    output.map(|it| self.masker.results(it)),
                    keeps_type,
                )
            },
        ));
        for (index, row) in rows.iter().enumerate() {
            push(&Vec::from_iter(columns.iter().map(|&(origin, results, keeps_type)| {
                let Some(results) = results else { return row.cell(origin).clone() };
                match results
                    .span(index)
                    .map(|span| String::from_utf8_lossy(&results.bytes()[span]))
                {
                    None => Cell::Empty,
                    Some(text) if results.kind == Type::Boolean => Cell::Boolean(text == "true"),
                    Some(text) if keeps_type => row.cell(origin).like(text.into()),
                    Some(text) => Cell::Text(text.into()),
                }
            })))?;
        }
        Ok(())
    }
}

/// Refuses cells that do not hold what their author saw.
fn check(column: &OutputColumn, rows: &[Row]) -> Result<()> {
    let joining =
        column.rules[0].links().iter().map(|link| link.function).find(|it| it.makes_joins());
    for origin in column.expr.all().into_iter().map(Expr::origin) {
        for row in rows {
            let problem = match joining {
                _ if row.uncomputed.contains(&origin.column()) => {
                    "a formula that was never worked out; open the workbook in a spreadsheet and save it".into()
                }
                Some(function) if row.cell(origin.column()).has_lost_digits() => format!(
                    "a number of over 15 digits, of which a spreadsheet loses the last, so {} would make strangers join; export the column as text",
                    function.name
                ),
                _ => continue,
            };
            return Err(Failure::new(
                Exit::Input,
                format!("row {} has in {:?} {problem}", row.number, origin.to_string()),
            ));
        }
    }
    Ok(())
}

fn line(cells: &[Cell], layout: &Layout, is_for_excel: bool) -> Result<Vec<u8>> {
    let texts = Vec::from_iter(cells.iter().map(|cell| match cell.text() {
        Some(text) if is_for_excel => excel::disarmed(&text).into_owned().into(),
        text => text.unwrap_or(layout.null.as_str().into()),
    }));
    if !layout.csv
        && texts.iter().any(|text| text.contains(['\r', '\n']) || text.contains(&layout.separator))
    {
        return Err(Failure::new(
            Exit::Input,
            "a cell holds the separator or a line break; pass --csv",
        ));
    }
    let mut line = excel::joined(&texts, layout);
    line.push(b'\n');
    Ok(line)
}
