//! RFC 4180's quoting, read strictly. A lenient reader lets a stray quote swallow the following
//! rows into one field, and a rule that keeps that field would pass them all on in clear.
//!
//! Text whose quotes are all regular is read by blocks, and any other from quote to quote.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem::Finder};

use super::blocks::{Block, append, blocks, holds_any};

pub const QUOTE: u8 = b'"';

/// Follows quotes from block to block. Each member is the last bit of the block before.
#[derive(Default)]
struct Quotes {
    is_inside: u64,
    is_mid_field: u64,
    has_closed: u64,
}

/// What stands outside quotes in a block. It holds only up to the first irregular byte.
struct Outside {
    separators: u64,
    breaks: u64,
    /// An opening quote in the middle of a field, or text after a closing one.
    irregular: u64,
}

impl Quotes {
    #[inline(always)]
    fn read(&mut self, block: &Block, separator: u8) -> Outside {
        let quotes = block.find([QUOTE]);
        // Whether the quotes up to each byte are odd in number.
        let odd = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift);
        let inside = odd ^ self.is_inside.wrapping_neg();
        let (separators, breaks) =
            (block.find([separator]) & !inside, block.find(*b"\r\n") & !inside);
        let (text, closing) = (block.wanted & !(quotes | separators | breaks), quotes & !inside);
        let irregular = quotes & inside & (text << 1 | self.is_mid_field)
            | text & (closing << 1 | self.has_closed);
        *self =
            Self { is_inside: inside >> 63, is_mid_field: text >> 63, has_closed: closing >> 63 };
        Outside { separators, breaks, irregular }
    }
}

/// The length of the quoted field that `text` starts with. `None` if its quote is never closed.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut end = 0;
    while text.get(end) == Some(&QUOTE) {
        end += memchr(QUOTE, &text[end + 1..])? + 2;
    }
    Some(end)
}

/// Where the record that `text` starts with ends: at the first line break outside quotes.
pub fn record_end(text: &[u8], separator: &[u8]) -> Option<usize> {
    let &[byte] = separator else { return irregular_record_end(text, separator) };
    let mut quotes = Quotes::default();
    for block in blocks(text, 0..text.len()) {
        let Outside { breaks, irregular, .. } = quotes.read(&block, byte);
        if irregular.trailing_zeros() < breaks.trailing_zeros() {
            return irregular_record_end(text, separator);
        }
        if breaks != 0 {
            return Some(block.start + breaks.trailing_zeros() as usize);
        }
    }
    None
}

fn irregular_record_end(text: &[u8], separator: &[u8]) -> Option<usize> {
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

/// The length of the whole records that `text` starts with.
pub fn whole_records(text: &[u8], separator: &[u8]) -> usize {
    let mut length = 0;
    if let &[byte] = separator {
        let mut quotes = Quotes::default();
        for block in blocks(text, 0..text.len()) {
            match quotes.read(&block, byte) {
                Outside { irregular: 1.., .. } => break,
                Outside { breaks: 0, .. } => {}
                Outside { breaks, .. } => length = block.start + breaks.ilog2() as usize + 1,
            }
        }
    }
    while let Some(end) = record_end(&text[length..], separator) {
        length += end + 1;
    }
    length
}

/// Adds the start of each of the record's fields but the first. False if its quotes are broken.
#[inline]
pub fn split(
    data: &[u8],
    record: Range<usize>,
    separator: &Finder<'_>,
    starts: &mut Vec<u32>,
) -> bool {
    if let &[byte] = separator.needle() {
        let (before, mut quotes, mut irregular) = (starts.len(), Quotes::default(), 0);
        for block in blocks(data, record.clone()) {
            let outside = quotes.read(&block, byte);
            irregular |= outside.irregular;
            block.each(outside.separators, |at| starts.push(at as u32 + 1));
        }
        if irregular | quotes.is_inside == 0 {
            return true;
        }
        starts.truncate(before);
    }
    split_irregular(data, record, separator, starts)
}

fn split_irregular(
    data: &[u8],
    mut record: Range<usize>,
    separator: &Finder<'_>,
    starts: &mut Vec<u32>,
) -> bool {
    loop {
        let rest = &data[record.clone()];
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
        record.start += length + separator.needle().len();
        starts.push(record.start as u32);
    }
}

/// Whether splitting at every separator would cut a quoted field in two.
pub fn splits_a_quoted_field(line: &[u8], separator: u8) -> bool {
    let mut fields = line.split(|&byte| byte == separator);
    fields.any(|field| field.first() == Some(&QUOTE) && quoted_length(field).is_none())
}

/// What lies between the quotes of a field that [`split`] found, if it has them.
#[inline(always)]
fn inner(data: &[u8], field: Range<usize>) -> Option<Range<usize>> {
    matches!(data[field.clone()], [QUOTE, .., QUOTE]).then(|| field.start + 1..field.end - 1)
}

/// Appends a field's value.
#[inline(always)]
pub fn unquote(data: &[u8], field: Range<usize>, out: &mut Vec<u8>) {
    match inner(data, field.clone()) {
        Some(mut rest) if holds_any(data, rest.clone(), [QUOTE]) => {
            while let Some(at) = memchr(QUOTE, &data[rest.clone()]) {
                append(out, data, rest.start..rest.start + at + 1);
                rest.start = rest.end.min(rest.start + at + 2);
            }
            append(out, data, rest);
        }
        inner => append(out, data, inner.unwrap_or(field)),
    }
}

/// Appends a field with only the quotes that it needs.
#[inline(always)]
pub fn requote(data: &[u8], field: Range<usize>, separator: &Finder<'_>, out: &mut Vec<u8>) {
    let value = inner(data, field.clone()).unwrap_or(field.clone());
    if !needs_quotes(data, value.clone(), separator) {
        append(out, data, value);
    } else if value == field {
        quote(&data[value], separator, out);
    } else {
        append(out, data, field);
    }
}

#[inline(always)]
pub fn needs_quotes(data: &[u8], value: Range<usize>, separator: &Finder<'_>) -> bool {
    match *separator.needle() {
        [byte] => holds_any(data, value, [QUOTE, b'\n', b'\r', byte]),
        _ => holds_any(data, value.clone(), *b"\"\n\r") || separator.find(&data[value]).is_some(),
    }
}

/// Appends a value, in quotes only if it needs them.
pub fn quote(value: &[u8], separator: &Finder<'_>, out: &mut Vec<u8>) {
    if !needs_quotes(value, 0..value.len(), separator) {
        return out.extend_from_slice(value);
    }
    out.push(QUOTE);
    for part in value.split_inclusive(|&byte| byte == QUOTE) {
        out.extend_from_slice(part);
        out.extend(part.last().filter(|&&last| last == QUOTE));
    }
    out.push(QUOTE);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn blocks_and_quote_to_quote_agree(
            text in "((a{0,40}|\"[a,\n]{0,40}(\"\")?\")[,\n]){0,6}[a,\"\n]{0,6}"
        ) {
            let (text, separator) = (text.as_bytes(), Finder::new(","));
            let mut start = 0;
            loop {
                let end = record_end(&text[start..], b",");
                prop_assert_eq!(end, irregular_record_end(&text[start..], b","));
                let record = start..end.map_or(text.len(), |end| start + end);
                let (mut quickly, mut slowly) = (Vec::new(), Vec::new());
                prop_assert_eq!(
                    split(text, record.clone(), &separator, &mut quickly),
                    split_irregular(text, record.clone(), &separator, &mut slowly)
                );
                prop_assert_eq!(quickly, slowly);
                if end.is_none() {
                    break;
                }
                start = record.end + 1;
            }
            prop_assert_eq!(whole_records(text, b","), start);
        }
    }
}
