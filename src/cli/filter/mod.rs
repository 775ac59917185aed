//! `hivemask filter`: masks a file or a pipe, with no JVM. See `docs/filter.md`.

mod header;
mod hints;
mod input;
mod opening;
mod sample;
mod workers;

use std::fs;
use std::num::NonZero;
use std::path::PathBuf;

use encoding_rs::Encoding;
use hivemask::Error;
use hivemask::engine::{DEFAULT_HOME, LocalFiles, Site};
use hivemask::lines::{Format, Layout, Masker, decode_separator};

use crate::failure::{Exit, Failure};
use crate::installation;
use input::{Input, Reading};

/// Masks a file or standard input, and writes it to standard output.
#[derive(clap::Args)]
pub struct Args {
    /// The file to read; standard input if left out or "-"
    file: Option<PathBuf>,
    /// Which field gets what, such as 0=mask_name,1=mask_phone,2=keep; the rest are left out
    #[arg(long)]
    rules: Option<String>,
    /// Read the rules from a file
    #[arg(long, value_name = "FILE", conflicts_with = "rules")]
    rules_file: Option<PathBuf>,
    /// delimited, json (one document a line) or text (free text, with no rules)
    #[arg(long, default_value = "delimited")]
    format: Format,
    /// The text between fields; \t, \001 and \uXXXX are decoded [default: a tab; with --csv, a comma]
    #[arg(long, value_parser = decode_separator)]
    separator: Option<String>,
    /// Read and write quoted CSV
    #[arg(long)]
    csv: bool,
    /// The first line names the columns, and rules may use those names
    #[arg(long)]
    header: bool,
    /// How many fields a line has, or "any" [default: as many as the header, or most lines at the start]
    #[arg(long, value_name = "N", value_parser = parse_fields)]
    fields: Option<Fields>,
    /// Leave out this many lines at the start, such as a title
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip_lines: u64,
    /// Treat blank lines as rows, as Hive's TRANSFORM needs
    #[arg(long)]
    keep_blank_lines: bool,
    /// How NULL is spelt
    #[arg(long, value_name = "TEXT", default_value = Layout::NULL)]
    null: String,
    /// The input's encoding, such as gbk; the output is always UTF-8
    #[arg(long, value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// The local folder that holds keys/ and ip/
    #[arg(long, value_name = "FOLDER", default_value = DEFAULT_HOME)]
    home: String,
    /// What a line that does not fit does
    #[arg(long, value_enum, default_value_t = OnError::Stop)]
    on_error: OnError,
    /// [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum OnError {
    Stop,
    Drop,
}

#[derive(Clone, Copy)]
enum Fields {
    Any,
    Exactly(NonZero<u32>),
}

fn parse_fields(text: &str) -> Result<Fields, &'static str> {
    match text {
        "any" => Ok(Fields::Any),
        _ => text.parse().map(Fields::Exactly).or(Err("it must be a number from 1 up, or any")),
    }
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("it must be an encoding's name, such as gbk, gb18030, big5 or utf-16le")
}

pub fn run(args: Args) -> Result<(), Failure> {
    let rules = args.format.rules(args.rules_text()?.as_deref())?;
    let mut reading = args.reading()?;
    let mut input = Input::open(args.file.as_deref(), args.encoding, reading.layout.clone())?;
    let opening = opening::read(&args, &rules, &mut reading, &mut input)?;

    let site = Site::new(&args.home, &LocalFiles, &built_in_database);
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let maskers = (0..args.threads.map_or_else(cores, |threads| threads.get().into()))
        .map(|_| Masker::new(&rules, &opening.places, reading.layout.clone(), &site))
        .collect::<Result<_, _>>()?;
    workers::run(maskers, reading, input, opening)
}

impl Args {
    fn rules_text(&self) -> Result<Option<String>, Failure> {
        let Some(path) = &self.rules_file else { return Ok(self.rules.clone()) };
        let unreadable =
            |error| Failure::new(Exit::Usage, format!("cannot read {}: {error}", path.display()));
        fs::read_to_string(path).map(Some).map_err(unreadable)
    }

    fn reading(&self) -> Result<Reading, Failure> {
        let usage = |message| Err(Failure::new(Exit::Usage, message));
        let has_fields =
            self.csv || self.header || self.separator.is_some() || self.fields.is_some();
        if has_fields && self.format != Format::Delimited {
            return usage("--csv, --header, --separator and --fields are for the delimited format");
        }
        let separator = self.separator.as_deref().unwrap_or(if self.csv { "," } else { "\t" });
        if self.csv && separator.contains('"') {
            return usage("with --csv the separator cannot hold a quote");
        }
        if self.null.contains(separator) || self.null.contains(['\n', '\r', '"']) {
            return usage("--null cannot hold the separator, a quote or a line break");
        }
        let null = self.null.clone();
        Ok(Reading {
            layout: Layout { csv: self.csv, null, ..Layout::new(self.format, separator) },
            keeps_blank_lines: self.keep_blank_lines,
            is_spreadsheet: self.csv || self.header,
            drops: self.on_error == OnError::Drop,
        })
    }
}

fn built_in_database() -> hivemask::Result<Vec<u8>> {
    let path = installation::file("share/ip2region.xdb").ok_or_else(|| {
        Error::setup(
            "this copy of hivemask came without share/ip2region.xdb; use the program in the \
             release tarball, or put a database in ip/ under --home",
        )
    })?;
    fs::read(&path)
        .map_err(|error| Error::setup(format!("cannot read {}: {error}", path.display())))
}
