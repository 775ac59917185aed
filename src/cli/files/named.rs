//! What a file's name says that it holds.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum FileFormat {
    /// Fields between separators
    Delimited,
    /// One document a line
    Json,
    /// Free text, with no rules
    Text,
    Parquet,
    Xlsx,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Named {
    pub format: Option<FileFormat>,
    pub is_csv: bool,
    pub is_gzip: bool,
}

impl Named {
    pub fn of(path: Option<&Path>) -> Self {
        let name = path.map(|path| path.to_string_lossy().to_lowercase()).unwrap_or_default();
        let unpacked = name.strip_suffix(".gz");
        let ending = unpacked.unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending);
        let format = match ending {
            Some("csv" | "tsv") => Some(FileFormat::Delimited),
            Some("jsonl" | "ndjson") => Some(FileFormat::Json),
            Some("parquet" | "parq") => Some(FileFormat::Parquet),
            Some("xlsx" | "xlsm") => Some(FileFormat::Xlsx),
            _ => None,
        };
        Self { format, is_csv: ending == Some("csv"), is_gzip: unpacked.is_some() }
    }
}

/// Why a file that starts so cannot be read as lines.
pub fn why_no_lines(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        [b'P', b'A', b'R', b'1', 0x15 | 0x19, ..] => {
            "is Parquet: name it .parquet, or pass --format parquet"
        }
        [b'P', b'K', 3, 4, ..] => {
            "is a workbook or a zip: name it .xlsx, pass --format xlsx, or unpack it"
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            "is an old .xls workbook, or has a password: save it as .xlsx with none"
        }
        [0x1F, 0x8B, ..] => "is packed with gzip: name it .gz, or pipe it through zcat",
        [b'O', b'R', b'C', ..b' ', ..] if !matches!(start[3], b'\t' | b'\n' | b'\r' | 1) => {
            "is ORC: mask it in Hive or Spark"
        }
        _ => return None,
    })
}
