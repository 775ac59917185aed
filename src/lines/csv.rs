//! RFC 4180's quoting, read strictly. A lenient reader lets a stray quote swallow the following
//! rows into one field, and a rule that keeps that field would pass them all on in clear.

use memchr::{memchr, memchr3, memmem};

pub const QUOTE: u8 = b'"';

/// The length of the quoted field that `text` starts with. `None` if its quote is never closed.
#[inline]
pub fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut end = 0;
    while text.get(end) == Some(&QUOTE) {
        end += memchr(QUOTE, &text[end + 1..])? + 2;
    }
    Some(end)
}

/// Where the record that `text` starts with ends: at the first line break outside quotes.
pub fn record_end(text: &[u8], separator: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr3(QUOTE, b'\n', b'\r', &text[at..])?;
        if text[at] != QUOTE {
            return Some(at);
        }
        let opens = at == 0 || text[..at].ends_with(separator);
        at += if opens { quoted_length(&text[at..])? } else { 1 };
    }
}

/// Reports where each separator stands. False if a field's quotes are broken.
pub fn split(record: &[u8], separator: &memmem::Finder<'_>, mut found: impl FnMut(usize)) -> bool {
    let mut at = 0;
    loop {
        let rest = &record[at..];
        let length = match quoted_length(rest) {
            Some(0) => separator.find(rest).unwrap_or(rest.len()),
            Some(length) => length,
            None => return false,
        };
        if length == rest.len() {
            return true;
        }
        if !rest[length..].starts_with(separator.needle()) {
            return false;
        }
        found(at + length);
        at += length + separator.needle().len();
    }
}

/// Whether splitting at every separator would cut a quoted field in two.
#[inline]
pub fn splits_a_quoted_field(line: &[u8], separator: u8) -> bool {
    memchr(QUOTE, line).is_some()
        && (line.split(|&byte| byte == separator))
            .any(|field| field.first() == Some(&QUOTE) && quoted_length(field).is_none())
}

/// Appends the value of a field that [`split`] found.
pub fn unquote(field: &[u8], out: &mut Vec<u8>) {
    let [QUOTE, inner @ .., QUOTE] = field else { return out.extend_from_slice(field) };
    let mut rest = inner;
    while let Some(at) = memchr(QUOTE, rest) {
        out.extend_from_slice(&rest[..=at]);
        rest = rest.get(at + 2..).unwrap_or_default();
    }
    out.extend_from_slice(rest);
}

pub fn needs_quotes(value: &[u8], separator: &memmem::Finder<'_>) -> bool {
    memchr3(QUOTE, b'\n', b'\r', value).is_some() || separator.find(value).is_some()
}

/// Appends a value, in quotes only if it needs them.
pub fn quote(value: &[u8], separator: &memmem::Finder<'_>, out: &mut Vec<u8>) {
    if !needs_quotes(value, separator) {
        return out.extend_from_slice(value);
    }
    out.push(QUOTE);
    for part in value.split_inclusive(|&byte| byte == QUOTE) {
        out.extend_from_slice(part);
        out.extend(part.last().filter(|&&last| last == QUOTE));
    }
    out.push(QUOTE);
}
