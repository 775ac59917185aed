//! Which format goes to which, by the options and else by the files' names.

use std::io::{self, IsTerminal};

use hivemask::functions::parse_rules;
use hivemask::lines::Format;
use hivemask::rules::schema::index;
use hivemask::rules::tree::Rule;

use super::args::{Args, OnError};
use crate::failure::{Exit, Failure, Result};
use crate::files::named::{FileFormat, Named};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Lines,
    Parquet,
    Workbook,
    WorkbookToLines,
}

/// Also sets the options that the names imply.
pub fn settle(args: &mut Args, rules: Option<&str>) -> Result<Route> {
    let (from, to) = (Named::of(args.file.as_deref()), Named::of(args.output.as_deref()));
    let columns = rules.and_then(|rules| parse_rules(rules).ok());
    let are_indexes =
        columns.is_some_and(|all| all.iter().flat_map(Rule::columns).all(|it| index(it).is_some()));
    let format = match (args.read.chosen, from.format) {
        (Some(chosen), _) => chosen,
        // Taken for members' names, indexes would match nothing and leave all in clear.
        (None, Some(FileFormat::Json)) if are_indexes => FileFormat::Delimited,
        (None, named) => named.unwrap_or(FileFormat::Delimited),
    };
    let is_by_name = args.read.chosen.is_none() && from.format == Some(FileFormat::Delimited);
    args.read.csv |= is_by_name && from.is_csv && args.read.separator.is_none();
    args.header |= (is_by_name || format == FileFormat::Xlsx) && !are_indexes;
    args.format = match format {
        FileFormat::Json => Format::Json,
        FileFormat::Text => Format::Text,
        _ => Format::Delimited,
    };
    let wants_lines = args.read.csv || args.excel || args.read.separator.is_some();
    let route = match (format, to.format) {
        (FileFormat::Parquet, None | Some(FileFormat::Parquet)) => Route::Parquet,
        (FileFormat::Xlsx, None | Some(FileFormat::Xlsx)) if !wants_lines => Route::Workbook,
        (FileFormat::Xlsx, None | Some(FileFormat::Delimited)) => Route::WorkbookToLines,
        (FileFormat::Parquet | FileFormat::Xlsx, _)
        | (_, Some(FileFormat::Parquet | FileFormat::Xlsx)) => {
            return usage("the output has the input's format, but that a workbook can become CSV");
        }
        _ => Route::Lines,
    };
    args.read.csv |= route == Route::WorkbookToLines && to.is_csv;
    check_options(args, route, from.is_gzip, to.is_gzip).map(|()| route)
}

pub fn check_output(args: &Args, route: Route) -> Result<()> {
    if matches!(route, Route::Parquet | Route::Workbook)
        && args.output.is_none()
        && io::stdout().is_terminal()
    {
        return usage("the result is no text, so name a file for it with -o");
    }
    Ok(())
}

fn check_options(args: &Args, route: Route, from_gzip: bool, to_gzip: bool) -> Result<()> {
    let (reads_lines, is_parquet) = (route == Route::Lines, route == Route::Parquet);
    let writes_lines = reads_lines || route == Route::WorkbookToLines;
    let unsuited = [
        ("--sheet", args.read.sheet.is_some() && (reads_lines || is_parquet)),
        ("--time-zone", args.time_zone.is_some() && !is_parquet),
        ("--excel", args.excel && (is_parquet || args.format != Format::Delimited)),
        ("--csv or --separator", is_parquet && (args.read.csv || args.read.separator.is_some())),
        ("--header or --skip-lines", is_parquet && (args.header || args.read.skip_lines > 0)),
        (
            "--encoding or --fields",
            !reads_lines && (args.read.encoding.is_some() || args.fields.is_some()),
        ),
        (
            "--on-error or --keep-blank-lines",
            !reads_lines && (args.on_error == OnError::Drop || args.keep_blank_lines),
        ),
        ("gzip", (from_gzip && !reads_lines) || (to_gzip && !writes_lines)),
    ];
    if let Some((option, _)) = unsuited.into_iter().find(|(_, is_given)| *is_given) {
        return usage(&format!("{option} does not go with this file's format"));
    }
    Ok(())
}

fn usage<T>(problem: &str) -> Result<T> {
    Err(Failure::new(Exit::Usage, problem))
}
