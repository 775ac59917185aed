//! The likely cause of a line that does not fit. No message holds any of the line's content.

use hivemask::lines::{COMMON_SEPARATORS, Layout, Misfit};

/// A lone field this near the start is likely a title.
pub const TITLE_LINES: u64 = 20;

/// Says what is wrong with line `number`, and what may mend it.
pub fn explain(number: u64, misfit: Misfit, text: &[u8], layout: &Layout) -> String {
    // UTF-16 trips other checks first.
    let is_utf16 = misfit != Misfit::TooLong && layout.is_utf16(text);
    let misfit = if is_utf16 { Misfit::NulBytes } else { misfit };
    let hint = match misfit {
        Misfit::NulBytes => "pass its encoding, such as --encoding utf-16le or utf-16be".into(),
        Misfit::TooFewFields { found, needed } => match other_separator(text, layout, needed) {
            Some(hint) if found == 1 => hint,
            _ if found == 1 && number <= TITLE_LINES => format!(
                "the separator is {:?}; if the line is a title, pass --skip-lines {number}",
                layout.separator
            ),
            _ => "it may be cut short, a footer, or part of a value with a line break in it; \
                  indexes count from 0"
                .into(),
        },
        Misfit::TooManyFields { .. } => {
            let quoted = if layout.csv { "" } else { "if values are in quotes, pass --csv; " };
            format!(
                "a value may hold the separator, which would shift the fields; {quoted}if lines \
                 differ on purpose, pass --fields any"
            )
        }
        Misfit::OtherSeparator => other_separator(text, layout, 2).unwrap_or_default(),
        Misfit::QuotedSeparator => "pass --csv".into(),
        Misfit::NotUtf8 => "pass its encoding, such as --encoding gbk".into(),
        Misfit::NotJson => why_not_json(number, text),
        Misfit::TooLarge => "it has millions of values: split it into several documents".into(),
        Misfit::TooLong if layout.csv => "a quote may never be closed".into(),
        Misfit::BrokenQuote => match other_separator(text, layout, 2) {
            Some(hint) if !contains(text, &layout.separator) => hint,
            _ => "a quote inside a quoted value must be doubled".into(),
        },
        _ => return format!("line {number} {misfit}"),
    };
    format!("line {number} {misfit}; {hint}")
}

fn why_not_json(number: u64, text: &[u8]) -> String {
    match text.trim_ascii() {
        [b'{' | b'['] | [.., b','] => {
            "it seems to be part of an array or of a pretty-printed document; each document must \
             be on a line of its own, with no comma after it"
        }
        [b'{' | b'[', ..] if contains(text, "NaN") || contains(text, "Infinity") => {
            "JSON has no NaN or Infinity; write null for them"
        }
        [b'{' | b'[', .., b'}' | b']'] => {
            "look for a trailing comma, single quotes, a comment, or two documents on one line"
        }
        [b'{' | b'[', ..] => "it seems to be cut short; each document must be on one line",
        _ if number <= TITLE_LINES => {
            return format!("if it is a title or a comment, pass --skip-lines {number}");
        }
        _ => "it does not start with { or [",
    }
    .into()
}

fn contains(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

/// The separators that the input may have in place of the stated one, each with its layout.
pub fn other_layouts(layout: &Layout) -> impl Iterator<Item = Layout> {
    let others = COMMON_SEPARATORS.into_iter().map(String::from);
    others
        .filter(|other| *other != layout.separator)
        .map(|separator| Layout { separator, ..layout.clone() })
}

/// Names a separator that would give the line at least `needed` fields.
fn other_separator(text: &[u8], layout: &Layout, needed: u32) -> Option<String> {
    let start = &text[..text.len().min(1 << 16)];
    let fits = |other: &Layout| other.split(start).is_some_and(|all| all.len() >= needed as usize);
    other_layouts(layout).find(fits).map(|other| pass_separator(&other))
}

pub fn pass_separator(other: &Layout) -> String {
    let typed = other.separator.replace('\t', "\\t").replace('\u{1}', "\\001");
    let csv = if typed == "," && !other.csv { ", or --csv" } else { "" };
    format!("its separator seems to be '{typed}': pass --separator '{typed}'{csv}")
}
