//! `hivemask report`. `docs/report.md` says what is in it.

mod facts;
mod page;
mod quasi;
mod risk;
mod text;
mod words;

use std::fs;
use std::path::PathBuf;

use super::copy::{MARK, record};
use super::hive::{Connection, FunctionDatabases, Session, Table, TableName, sql};
use super::output::print;
use super::progress::Progress;
use super::scan::{self, Scanner};
use crate::failure::{Exit, Failure, Result};
use facts::{Report, TableFacts, Unread};
use quasi::{Attribute, Quasi};
use words::Language;

#[derive(clap::Args)]
pub struct Args {
    /// The published database
    #[arg(value_parser = sql::name)]
    database: String,
    /// Measure how well these columns single out a table's rows; may be repeated
    #[arg(long, value_name = "TABLE:COLUMNS")]
    quasi: Vec<Quasi>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Write the report as a page that needs no network, and print only its summary
    #[arg(long, value_name = "FILE", value_parser = page_file)]
    html: Option<PathBuf>,
    /// The language of the text and of the page
    #[arg(long, value_enum, default_value = "en")]
    lang: Language,
    #[command(flatten)]
    scan: scan::Options,
    #[command(flatten)]
    functions: FunctionDatabases,
    #[command(flatten)]
    connection: Connection,
}

/// A slip in the path should not cost the whole scan.
fn page_file(text: &str) -> std::result::Result<PathBuf, String> {
    let file = std::path::absolute(text).map_err(|error| error.to_string())?;
    let is_usable = !file.is_dir() && file.parent().is_some_and(|folder| folder.is_dir());
    is_usable.then(|| text.into()).ok_or_else(|| "name a file in a folder that exists".into())
}

pub fn run(args: &Args) -> Result<()> {
    let report = gather(args, &Progress::terminal())?;
    if args.json {
        print(serde_json::json!(report))?;
    } else if args.html.is_some() {
        print(text::summary(&report, args.lang))?;
    } else {
        print(text::whole(&report, args.lang))?;
    }
    if let Some(file) = &args.html {
        fs::write(file, page::render(&report, args.lang)).map_err(|error| {
            Failure::new(Exit::Failed, format!("cannot write {}: {error}", file.display()))
        })?;
    }
    match report.unread.len() {
        0 => Ok(()),
        count => {
            let problem =
                format!("the report is not whole: {count} of its parts could not be read");
            Err(Failure::new(Exit::Failed, problem))
        }
    }
}

fn gather(args: &Args, progress: &Progress) -> Result<Report> {
    progress.step("connecting");
    let session = &mut Session::open(&args.connection)?;
    let wanted = args.quasi.iter().map(|quasi| attributes(session, &args.database, quasi));
    let wanted = wanted.collect::<Result<Vec<_>>>()?;
    let mut names = Table::names(session, &args.database)?;
    names.retain(|name| !name.contains(MARK));
    let scanner = Scanner::prepare(session, &args.functions, &args.scan)?;

    let (mut described, mut tables, mut risks) = (Vec::new(), Vec::new(), Vec::new());
    let mut unread = Vec::new();
    for name in names.iter().map(|table| TableName::new(&args.database, table)) {
        progress.step(format!("sampling {name}"));
        let scanned = Table::describe(session, &name).and_then(|table| {
            let scanned = scanner.examine(session, &table, "");
            described.push(table);
            scanned
        });
        tables.extend(unless_unread(scanned, &name, &mut unread)?.as_ref().map(TableFacts::new));
    }
    for (name, by) in wanted {
        progress.step(format!("grouping {name}"));
        let risk = risk::measure(session, &name, &by)
            .map_err(|failure| failure.during(format_args!("cannot group {name}")));
        risks.extend(unless_unread(risk, &name, &mut unread)?);
    }
    Ok(Report {
        database: args.database.clone(),
        time: record::now(),
        version: hivemask::VERSION,
        tables,
        mixed_keys: scan::mixed_keys(&described),
        risks,
        unread,
    })
}

fn attributes(
    session: &mut Session,
    database: &str,
    quasi: &Quasi,
) -> Result<(TableName, Vec<Attribute>)> {
    let name = TableName::parse(&quasi.table, Some(database))?;
    let table = if name.database == database { Table::find(session, &name)? } else { None };
    let table = table.ok_or_else(|| {
        Failure::new(Exit::Usage, format!("--quasi: {database} has no table {:?}", quasi.table))
    })?;
    let by = quasi.attributes(&Vec::from_iter(table.all_columns()));
    by.map_err(|failure| failure.during(format_args!("--quasi {name}"))).map(|by| (name, by))
}

/// One broken view or forbidden table is noted in the report, and does not cost the rest.
fn unless_unread<T>(
    outcome: Result<T>,
    name: &TableName,
    unread: &mut Vec<Unread>,
) -> Result<Option<T>> {
    match outcome {
        Err(Failure { exit: Exit::Failed, message }) => {
            unread.push(Unread { name: name.to_string(), error: message });
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}
