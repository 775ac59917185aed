//! The command line.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use hivemask::engine::DEFAULT_HOME;
use hivemask::lines::{Format, Layout, decode_separator};
use hivemask::shape::Kinds;

use super::reading::Reading;
use crate::failure::{Exit, Failure};
use crate::files::named::FileFormat;
use crate::text_file;

/// Masks lines of text, Parquet or a workbook, from a file or standard input.
#[derive(Default, clap::Args)]
pub struct Args {
    /// The file to read; standard input if left out or "-"
    pub file: Option<PathBuf>,
    /// The file to write, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Which field gets what, such as 0=mask_name,1=mask_phone,2=keep, or @FILE; the rest are left out
    #[arg(long)]
    pub rules: Option<String>,
    /// Read the rules from a file
    #[arg(long, value_name = "FILE", conflicts_with = "rules")]
    pub rules_file: Option<PathBuf>,
    #[command(flatten)]
    pub read: ReadOptions,
    /// Of its lines, once that is settled.
    #[arg(skip)]
    pub format: Format,
    /// Write CSV for a spreadsheet: with a BOM, empty cells for NULL, and no formula
    #[arg(long)]
    pub excel: bool,
    /// The zone in which Parquet's UTC times are seen, such as Asia/Shanghai [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    pub time_zone: Option<String>,
    /// What the text format masks, such as phone,email or all [default: every kind but ip]
    #[arg(long, value_name = "LIST")]
    pub kinds: Option<Kinds>,
    /// The first line names the columns, and rules may use those names
    #[arg(long)]
    pub header: bool,
    /// How many fields a line has, or "any" [default: as many as the header, or most of the first 200 lines]
    #[arg(long, value_name = "N", value_parser = parse_fields)]
    pub fields: Option<Fields>,
    /// Treat blank lines as rows, as Hive's TRANSFORM needs
    #[arg(long)]
    pub keep_blank_lines: bool,
    /// How NULL is spelt
    #[arg(long, value_name = "TEXT", default_value = Layout::NULL)]
    pub null: String,
    /// The local folder that holds keys/ and ip/
    #[arg(long, value_name = "FOLDER", default_value = DEFAULT_HOME)]
    pub home: String,
    /// Go on when a JSON rule matches nothing in the first lines, though a member has a near name
    #[arg(long)]
    pub allow_unmatched: bool,
    /// Write the file of -o although a rule turns more than 20 different values into NULL
    #[arg(long)]
    pub allow_lost_values: bool,
    /// What a line that does not fit does
    #[arg(long, value_enum, default_value_t = OnError::Stop)]
    pub on_error: OnError,
    /// [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<u8>>,
}

/// How a file is read, where its name does not say enough. `scan` takes these too.
#[derive(Clone, Default, PartialEq, clap::Args)]
pub struct ReadOptions {
    /// What the input holds [default: what its name says, or else delimited]
    #[arg(long = "format", value_name = "FORMAT", ignore_case = true)]
    pub chosen: Option<FileFormat>,
    /// The sheet to read, of a workbook that shows several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The text between fields; \t, \001 and \uXXXX are decoded [default: a tab; with --csv, a comma]
    #[arg(long, value_parser = decode_separator)]
    pub separator: Option<String>,
    /// Fields may be in quotes
    #[arg(long)]
    pub csv: bool,
    /// Leave out this many lines at the start, such as a title
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub skip_lines: u64,
    /// The input's encoding, such as gbk; the output is always UTF-8
    #[arg(long, value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OnError {
    #[default]
    Stop,
    Drop,
}

#[derive(Clone, Copy)]
pub enum Fields {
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

impl Args {
    /// `None` for standard input.
    pub fn input(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| *path != Path::new("-"))
    }

    pub fn named_file(&self) -> Result<&Path, Failure> {
        let problem =
            "Parquet and workbooks are read from their ends, so name a file; a pipe will not do";
        self.input().ok_or_else(|| Failure::new(Exit::Usage, problem))
    }

    pub fn rules_text(&self) -> Result<Option<String>, Failure> {
        let text = match &self.rules_file {
            Some(path) => Some(text_file::read(path)),
            None => self.rules.as_deref().map(text_file::rules),
        };
        text.transpose().map_err(|failure| Failure::new(Exit::Usage, failure.message))
    }

    /// `stated` is the separator that the input itself names.
    pub fn reading(&self, stated: Option<&str>) -> Result<Reading, Failure> {
        let usage = |message| Err(Failure::new(Exit::Usage, message));
        let has_fields =
            self.read.csv || self.header || self.read.separator.is_some() || self.fields.is_some();
        if has_fields && self.format != Format::Delimited {
            return usage("--csv, --header, --separator and --fields are for the delimited format");
        }
        if self.kinds.is_some() && self.format != Format::Text {
            return usage(
                "--kinds is for --format text; a rule names its own, as in mask_text('phone,email')",
            );
        }
        let given = self.read.separator.as_deref();
        if given.zip(stated).is_some_and(|(given, stated)| given != stated) {
            return usage("the input's sep= line names another separator; leave out --separator");
        }
        let separator = given.or(stated).unwrap_or(if self.read.csv { "," } else { "\t" });
        if self.read.csv && separator.contains('"') {
            return usage("with --csv the separator cannot hold a quote");
        }
        if self.null.contains(separator) || self.null.contains(['\n', '\r', '"']) {
            return usage("--null cannot hold the separator, a quote or a line break");
        }
        let null = self.null.clone();
        Ok(Reading {
            layout: Layout { csv: self.read.csv, null, ..Layout::new(self.format, separator) },
            keeps_blank_lines: self.keep_blank_lines,
            is_spreadsheet: self.read.csv || self.header,
            drops: self.on_error == OnError::Drop,
        })
    }
}
