//! What the lines look like.

use std::ops::Range;
use std::str::FromStr;

use memchr::{memmem, memrchr2};

use super::blocks::blocks;
use super::csv;
use crate::functions::{self, parse_member_rules, parse_rules};
use crate::rules::tree::{Action, Constants, Link, Rule};
use crate::shape::Kinds;
use crate::{Error, Result};

/// What exports are separated by: a hint for when the stated separator is not there.
pub const COMMON_SEPARATORS: [char; 6] = ['\t', '\u{1}', ',', ';', '|', '，'];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Delimited,
    /// Each line goes through `mask_json`.
    Json,
    /// Each line goes through `mask_text`.
    Text,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "delimited" => Ok(Self::Delimited),
            "json" => Ok(Self::Json),
            "text" => Ok(Self::Text),
            _ => Err(Error::call("the formats are delimited, json and text")),
        }
    }
}

impl Format {
    /// The rules for a line's fields. A line of JSON or text is one field, with the index 0.
    /// `kinds` are for the text format.
    pub fn rules(self, text: Option<&str>, kinds: Option<Kinds>) -> Result<Vec<Rule>> {
        let whole_line = |function, constants| {
            let link = Link::new(functions::find(function)?, Vec::new(), constants)?;
            Ok(vec![Rule::new("0", Action::Chain(vec![link]))])
        };
        match (self, text) {
            (Self::Delimited, Some(text)) => parse_rules(text),
            (Self::Json, Some(text)) => {
                whole_line("mask_json", Constants::Rules(parse_member_rules(text)?))
            }
            (Self::Text, None) => {
                let kinds = Vec::from_iter(kinds.as_ref().map(Kinds::to_string));
                whole_line("mask_text", Constants::Values(kinds))
            }
            (Self::Text, Some(_)) => {
                Err(Error::call("the text format takes no rules: it masks whatever it finds"))
            }
            (_, None) => Err(Error::call("rules are needed, such as 0=mask_name,1=keep")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub format: Format,
    /// Between the fields of a delimited line, on the way in and on the way out. Never empty.
    pub separator: String,
    /// Whether fields may be in quotes.
    pub csv: bool,
    /// How NULL is spelt.
    pub null: String,
    /// How many fields a line must have. Without it, any number that holds the rules' fields.
    pub fields: Option<usize>,
}

impl Layout {
    /// The NULL of Hive's text tables.
    pub const NULL: &str = "\\N";

    pub fn new(format: Format, separator: &str) -> Self {
        let (separator, null) = (separator.into(), Self::NULL.into());
        Self { format, separator, csv: false, null, fields: None }
    }

    /// Visits each line, without its end: an LF, a CRLF or a CR that is not in quotes.
    #[inline(always)]
    pub fn each_line(&self, text: &[u8], mut visit: impl FnMut(Range<usize>)) {
        let after = |end: usize| end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
        let mut start = 0;
        if self.has_quotes(text) {
            while let Some(length) = csv::record_end(&text[start..], self.separator.as_bytes()) {
                visit(start..start + length);
                start = after(start + length);
            }
        } else {
            for block in blocks(text, 0..text.len()) {
                block.each(
                    block.find(*b"\r\n"),
                    #[inline(always)]
                    |end| {
                        if end >= start {
                            visit(start..end);
                            start = after(end);
                        }
                    },
                );
            }
        }
        if start < text.len() {
            visit(start..text.len());
        }
    }

    fn has_quotes(&self, text: &[u8]) -> bool {
        self.csv && memchr::memchr(csv::QUOTE, text).is_some()
    }

    /// Whether a line may be UTF-16 that was read as UTF-8. A delimited field may be padded with
    /// NUL bytes, so there they count only between characters.
    pub fn is_utf16(&self, line: &[u8]) -> bool {
        if self.format != Format::Delimited {
            return line.contains(&0);
        }
        let alternates = |bytes: &[u8]| matches!(bytes, [0, 1..=255, 0, 1..=255, 0, 1..=255, 0]);
        !self.separator.contains('\0') && line.windows(7).any(alternates)
    }

    /// The length of the whole lines that `text` starts with.
    pub fn whole_lines(&self, text: &[u8]) -> usize {
        if !self.has_quotes(text) {
            return memrchr2(b'\n', b'\r', text).map_or(0, |last| last + 1);
        }
        csv::whole_records(text, self.separator.as_bytes())
    }

    /// The fields of one line, such as a header. `None` if its quotes are broken.
    pub fn split(&self, line: &[u8]) -> Option<Vec<String>> {
        let separator = memmem::Finder::new(&self.separator);
        let past = self.separator.len();
        let mut starts = vec![0];
        if !self.csv {
            starts.extend(separator.find_iter(line).map(|at| (at + past) as u32));
        } else if !csv::split(line, 0..line.len(), &separator, &mut starts) {
            return None;
        }
        starts.push((line.len() + past) as u32);
        let fields = starts.windows(2).map(|pair| {
            let (field, mut value) = (pair[0] as usize..pair[1] as usize - past, Vec::new());
            if self.csv {
                csv::unquote(line, field, &mut value)
            } else {
                value.extend(&line[field])
            }
            String::from_utf8_lossy(&value).into_owned()
        });
        Some(fields.collect())
    }

    /// The line that [`Self::split`] would read as these fields.
    pub fn join<'a>(&self, fields: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
        let separator = memmem::Finder::new(&self.separator);
        let mut line = Vec::new();
        for field in fields.into_iter().map(str::as_bytes) {
            if self.csv {
                csv::quote(field, &separator, &mut line)
            } else {
                line.extend(field)
            }
            line.extend(separator.needle());
        }
        line.truncate(line.len().saturating_sub(self.separator.len()));
        line
    }
}

/// Decodes `\t`, `\u0009`, `\x09`, `\011` and an escaped sign such as `\|`.
pub fn decode_separator(typed: &str) -> Result<String> {
    let mut separator = String::new();
    let mut rest = typed;
    while let Some((before, escape)) = rest.split_once('\\').filter(|(_, after)| !after.is_empty())
    {
        let (character, length) = decode_escape(escape).ok_or_else(|| {
            Error::call("a separator is literal text, with the escapes \\t, \\uXXXX, \\001 and \\| only; it cannot be a regular expression")
        })?;
        separator += before;
        separator.push(character);
        rest = &escape[length..];
    }
    separator += rest;
    if separator.is_empty() || separator.contains(['\n', '\r']) {
        return Err(Error::call(
            "a separator cannot be empty or a line break; a tab is \\u0009 and a space \\u0020",
        ));
    }
    Ok(separator)
}

/// The character that follows a backslash stands for, and how many bytes spell it.
fn decode_escape(escape: &str) -> Option<(char, usize)> {
    let number = |digits: Range<usize>, radix| {
        let end = digits.end;
        Some((char::from_u32(u32::from_str_radix(escape.get(digits)?, radix).ok()?)?, end))
    };
    match escape.chars().next()? {
        't' => Some(('\t', 1)),
        'u' => number(1..5, 16),
        'x' => number(1..3, 16),
        '0' => number(0..3, 8),
        sign => (!sign.is_ascii_alphanumeric()).then_some((sign, sign.len_utf8())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn separators_are_decoded() {
        for (typed, meant) in [
            (r"\u0009", "\t"),
            (r"\t", "\t"),
            (r"\|\|", "||"),
            (r"\001", "\u{1}"),
            (r"a\x01，", "a\u{1}，"),
            (r"\\", "\\"),
            ("\\", "\\"),
        ] {
            assert_eq!(decode_separator(typed).unwrap(), meant);
        }
        for typed in ["", r"\s+", r"\u00", r"\u000a", r"\ud800", r"\u00中"] {
            assert!(decode_separator(typed).is_err(), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn csv_reads_what_it_wrote(fields in prop::collection::vec("[a,\"\r\n中]{0,4}", 1..4)) {
            let layout = Layout { csv: true, ..Layout::new(Format::Delimited, ",") };
            let line = layout.join(fields.iter().map(String::as_str));
            prop_assert_eq!(layout.whole_lines(&[&line[..], b"\n\"\n"].concat()), line.len() + 1);
            prop_assert_eq!(layout.split(&line), Some(fields));
        }
    }
}
