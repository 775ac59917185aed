//! `hivemask reveal`.

use std::io::{self, BufWriter, Write};

use hivemask::engine::{Bound, Column};
use hivemask::functions;
use hivemask::key::{self, DEFAULT_NAME, Key};
use serde::Serialize;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::store::{Place, REVEALS, Store};
use super::tokens::Tokens;
use crate::cluster::id::unique_id;
use crate::failure::{Exit, Failure, Result};

const BATCH_ROWS: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// The function that made the tokens, which are read from standard input, one a line
    #[arg(value_parser = function)]
    function: String,
    /// The key that they were made with, from the table's property hivemask.keys
    #[arg(long, value_name = "HEX", value_parser = fingerprint)]
    fingerprint: String,
    /// Why, for the record
    #[arg(long, value_name = "TEXT", value_parser = reason)]
    reason: String,
    /// That key's name or path, if you may not list the home's keys or it is not among them
    #[arg(long)]
    key: Option<String>,
    #[command(flatten)]
    place: Place,
}

/// What is written to `reveals/`.
#[derive(Serialize)]
struct Record<'a> {
    user: String,
    time: String,
    reason: &'a str,
    function: &'a str,
    fingerprint: &'a str,
    tokens: usize,
}

#[derive(Serialize)]
struct Line<'a> {
    token: &'a str,
    value: Option<&'a str>,
    /// In place of `value`, for bytes that are not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    value_hex: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut way_back, tokens, record) = args.place.open(|store| {
        let way_back = functions::way_back(&args.function, &find_key(args, store)?)?;
        let tokens = Tokens::read(io::stdin())?;
        let record = write_record(args, store, tokens.iter().count())
            .map_err(|failure| failure.during("nothing was revealed, for want of a record"))?;
        Ok((way_back, tokens, record))
    })?;
    let (mut rest, mut out) = (tokens.iter().peekable(), BufWriter::new(io::stdout().lock()));
    let (mut given, mut failed) = (0, 0);
    while rest.peek().is_some() {
        let batch = Column::from_iter(rest.by_ref().take(BATCH_ROWS));
        given += batch.len();
        failed += reveal(&mut way_back, &batch, &mut out)?;
    }
    eprintln!(
        "hivemask: {given} tokens, of which {failed} could not be reversed. Record: {record}"
    );
    Ok(())
}

/// Returns how many have no value.
fn reveal(way_back: &mut Bound, tokens: &Column, out: &mut impl Write) -> Result<usize> {
    let values = way_back.evaluate_values(tokens.values())?.column();
    let written = tokens.values().iter().zip(values.iter()).try_for_each(|(token, bytes)| {
        let value = bytes.and_then(|bytes| str::from_utf8(bytes).ok());
        let value_hex = bytes.filter(|_| value.is_none()).map(hex::encode);
        let line = Line { token: &String::from_utf8_lossy(token), value, value_hex };
        serde_json::to_writer(&mut *out, &line)?;
        writeln!(out)
    });
    written
        .and_then(|()| out.flush())
        .map_err(|error| Failure::new(Exit::Failed, format!("cannot write the output: {error}")))?;
    Ok(values.nulls().len())
}

/// Only the fingerprint decides: under any other key, most tokens would name an innocent person.
fn find_key(Args { fingerprint, key, .. }: &Args, store: &Store<'_>) -> Result<Key> {
    let keys = store.keys();
    let mut names = Vec::from_iter(key.clone());
    names.extend([fingerprint.clone(), DEFAULT_NAME.to_owned()]);
    names.extend(keys.record(fingerprint).ok().flatten().map(|record| record.name));
    names.extend(store.names_in("keys").into_iter().flatten().filter(|name| key::is_name(name)));
    let mut obstacle = None;
    for name in names {
        match key::path(keys.home, &name).and_then(|path| Key::read(&path, store)) {
            Ok(Some(key)) if key.fingerprint() == *fingerprint => return Ok(key),
            Ok(_) => {}
            Err(error) => obstacle = obstacle.or(Some(error)),
        }
    }
    let problem = format!(
        "no key that you can read has the fingerprint {fingerprint}. If it is not in {}, or you \
         may not list that, name it with --key{}",
        store.uri("keys"),
        obstacle.map(|error| format!(" ({error})")).unwrap_or_default()
    );
    Err(Failure::new(Exit::Setup, problem))
}

/// Returns where it is.
fn write_record(args: &Args, store: &Store<'_>, tokens: usize) -> Result<String> {
    let Args { function, fingerprint, reason, .. } = args;
    let now = OffsetDateTime::now_utc();
    let time = now.truncate_to_second().format(&Rfc3339).unwrap_or_default();
    let record = Record { user: store.user()?, time, reason, function, fingerprint, tokens };
    let path = format!("{}/{}-{}.json", REVEALS.0, now.date(), unique_id());
    store.make_folder(REVEALS)?;
    store.create_public(&path, &format!("{}\n", serde_json::json!(record)))?;
    Ok(store.uri(&path))
}

fn function(text: &str) -> hivemask::Result<String> {
    functions::reversible(text).map(str::to_owned)
}

fn fingerprint(text: &str) -> std::result::Result<String, &'static str> {
    Some(text.trim().to_ascii_lowercase())
        .filter(|text| key::is_fingerprint(text))
        .ok_or("a fingerprint is 16 hex digits")
}

fn reason(text: &str) -> std::result::Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("give a reason")
}
