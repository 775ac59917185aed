//! `hivemask scan`. `docs/scan.md` says how a column is judged.

mod check;
mod file;
mod keys;
mod parts;
mod sample;
mod scanner;
mod show;

use std::path::{Path, PathBuf};

use hivemask::functions::parse_rules;

use super::copy::MARK;
use super::copy::partition::{self, Selection};
use super::copy::swap::journal;
use super::hive::{Connection, FunctionDatabases, Session, Table, TableName, sql};
use super::output::print;
use super::policy;
use super::progress::Progress;
use crate::failure::{Exit, Failure, Result};
use crate::files::named::Named;
use crate::filter::ReadOptions;
use crate::text_file;
pub use keys::{MixedKey, mixed_keys};
use scanner::Unread;
pub use scanner::{Options, Scanned, Scanner, stored_rules};

#[derive(clap::Args)]
pub struct Args {
    /// A database, one table or view as database.table, or a file
    #[arg(value_name = "DATABASE[.TABLE]|FILE", value_parser = scope)]
    scope: Scope,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Print the suggested rules, ready for `copy --rules`
    #[arg(long, conflicts_with_all = ["json", "check"])]
    rules: bool,
    /// Print the suggested rules as the draft of a policy, for `publish`
    #[arg(long, conflicts_with_all = ["json", "check", "rules"])]
    policy: bool,
    /// Exit with 4 if anything that is personal or unknown was kept, or if keys are mixed
    #[arg(long)]
    check: bool,
    /// Let --check pass columns that it cannot judge; it still names them
    #[arg(long, requires = "check")]
    allow_unjudged: bool,
    /// Look at this partition only; may be repeated for more partition columns
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = partition::choice)]
    partition: Vec<(String, String)>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    functions: FunctionDatabases,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten, next_help_heading = "A file")]
    read: ReadOptions,
    /// The rules that the file was made with, or @FILE, so that --check can tell tokens from clear values
    #[arg(long, value_name = "RULES")]
    made_with: Option<String>,
}

#[derive(Clone)]
enum Scope {
    Database(String),
    Table(TableName),
    File(PathBuf),
}

fn scope(text: &str) -> std::result::Result<Scope, String> {
    // A table may be named csv.
    let named = Named::of(Some(Path::new(text)));
    if text.contains('/') || (named != Named::default() && Path::new(text).exists()) {
        return Ok(Scope::File(text.into()));
    }
    if text.contains('.') {
        return text.parse().map(Scope::Table);
    }
    Ok(Scope::Database(sql::name(text)?))
}

pub fn run(args: &Args) -> Result<()> {
    let (tables, failures) = scan_all(args)?;
    if args.json {
        print(show::json(&tables, &failures))?;
    } else if args.policy {
        let (Scope::Database(database) | Scope::Table(TableName { database, .. })) = &args.scope
        else {
            return Err(Failure::new(
                Exit::Usage,
                "a policy is for a database; for a file, pass --rules",
            ));
        };
        let suggested = Vec::from_iter(tables.iter().map(|it| (&it.table, &it.suggestions[..])));
        print(policy::draft(database, &suggested)?)?;
    } else if args.rules {
        tables.iter().try_for_each(|table| print_rules(table, args))?;
    } else {
        print(show::text(&tables, args.check))?;
    }
    failures.iter().for_each(|(_, failure)| eprintln!("hivemask: {failure}"));
    if args.check {
        // A mistyped date must not pass an audit.
        let has_rows = tables.iter().any(|table| table.is_partition && table.rows > 0);
        if !args.partition.is_empty() && !has_rows {
            let problem = "--partition chose no rows, so nothing was checked";
            return Err(Failure::new(Exit::Usage, problem));
        }
        check::check(&tables, args.allow_unjudged)?;
    }
    match failures.len() {
        0 => Ok(()),
        count => {
            Err(Failure::new(Exit::Failed, format!("{count} of the tables could not be read")))
        }
    }
}

fn print_rules(scanned: &Scanned, args: &Args) -> Result<()> {
    let (name, suggestions) = (&scanned.table.name, &scanned.suggestions);
    let all = suggestions.iter().flat_map(|it| [it].into_iter().chain(&it.members));
    match all.filter(|it| it.for_review).count() {
        0 => {}
        count => eprintln!("hivemask: {name}: {count} left out, and marked for review"),
    }
    if matches!(args.scope, Scope::Database(_)) {
        print(format_args!("# {name}"))?;
    }
    print(show::rules(suggestions))
}

/// One broken view or forbidden table does not keep the rest of a database from being scanned.
fn scan_all(args: &Args) -> Result<(Vec<Scanned>, Vec<Unread>)> {
    if let Scope::File(path) = &args.scope {
        let rules = args
            .made_with
            .as_deref()
            .map(|it| Ok::<_, Failure>(parse_rules(&text_file::rules(it)?)?));
        let mut file = [scanner::examine_file(
            path,
            &args.read,
            rules.transpose()?.unwrap_or_default(),
            &args.options,
        )?];
        scanner::suggest(&mut file, &args.options);
        return Ok((file.into(), Vec::new()));
    }
    if args.made_with.is_some() || args.read != ReadOptions::default() {
        let problem =
            "that option is for a file, and there is none of this name; write ./NAME for one";
        return Err(Failure::new(Exit::Usage, problem));
    }
    let progress = Progress::terminal();
    progress.step("connecting");
    let session = &mut Session::open(&args.connection)?;
    let names = match &args.scope {
        Scope::Table(name) => vec![name.clone()],
        Scope::File(_) => Vec::new(),
        Scope::Database(database) => {
            if args.check && journal::is_changing_keys(session, database)? {
                let problem = "the keys are mixed: a --rekey is under way, or must be run again";
                return Err(Failure::new(Exit::Input, problem));
            }
            let tables = Table::names(session, database)?;
            let tables = tables.iter().filter(|table| !table.contains(MARK));
            tables.map(|table| TableName::new(database, table)).collect()
        }
    };
    let scanner = Scanner::prepare(session, &args.functions, &args.options)?;
    let (mut tables, mut failures) = (Vec::new(), Vec::new());
    for name in names {
        progress.step(format!("sampling {name}"));
        match scan_table(session, args, &name, &scanner) {
            Ok(table) => tables.push(table),
            Err(failure)
                if failure.exit == Exit::Failed && matches!(args.scope, Scope::Database(_)) =>
            {
                failures.push((name, failure));
            }
            Err(failure) => return Err(failure),
        }
    }
    scanner::suggest(&mut tables, &args.options);
    Ok((tables, failures))
}

fn scan_table(
    session: &mut Session,
    args: &Args,
    name: &TableName,
    scanner: &Scanner,
) -> Result<Scanned> {
    let table = Table::describe(session, name)?;
    let partition_columns = Vec::from_iter(&table.partition_columns);
    let mut choices = args.partition.clone();
    if matches!(args.scope, Scope::Database(_)) {
        choices.retain(|(name, _)| partition_columns.iter().any(|column| column.name == *name));
    }
    let selection = Selection::new(&choices, &table, &partition_columns)?;
    scanner.examine(session, &table, &selection.filter())
}
