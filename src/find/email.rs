//! Finds email addresses in text, in any script.

use std::ops::Range;

use super::found::{Found, TAKEN};
use super::pieces::{AsTyped, url_depth};
use crate::shape::Kind;
use crate::shape::email::is_label_byte;

/// Chinese has no spaces, so a local part in it is taken to start after one of these, or else to be
/// no longer than a long name.
const BEFORE_ADDRESS: &str = "箱件系是为给到至或和及送";
const LONGEST_NAME: usize = 6;
/// In scripts without spaces only a list can tell a top-level domain from the rest of a sentence.
const UNSPACED_DOMAINS: &str = "中国 中國 公司 网络 網絡 网址 网站 网店 香港 澳门 澳門 台湾 台灣 新加坡 \
    广东 佛山 集团 企业 商城 商店 商标 政务 政府 机构 公益 在线 中文网 我爱你 コム みんな 한국 닷컴 닷넷";

/// Fewer than a local part may hold, so that `to=` or `请联系` before an address is no part of it.
#[inline(always)]
fn is_local_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'%' | b'+' | b'-' | b'\'')
}

/// Finds every address, and marks its personal part as taken: the local part, less the first of two
/// or more characters. Both ways, the search stops at the next `@`, so its time is linear. Says
/// whether all that it took was ASCII.
pub fn take_all(text: &mut [u8], as_typed: AsTyped<'_>, found: &mut Vec<Found>) -> bool {
    let (mut from, mut is_ascii) = (0, true);
    while let Some(offset) = memchr::memchr(b'@', &text[from..]) {
        let at = from + offset;
        let mut start = at - local_length(&text[from..at]);
        if text[start..at].contains(&b'+') {
            start = after_other_words(text, as_typed, start..at);
        }
        // A quote or a dash in front is the sentence's.
        let start = (start..at).find(|&i| !b".%+-'".contains(&text[i]));
        from = at + 1;
        if let Some(start) = start
            && let Some(domain) = domain_length(&text[from..])
        {
            let second = start + first_letter(&text[start..]).map_or(1, char::len_utf8);
            let personal = if second < at { second } else { start }..at;
            is_ascii &= text[personal.clone()].is_ascii();
            text[personal.clone()].fill(TAKEN);
            found.push(Found { kind: Kind::Email, place: start..from + domain, personal });
        }
    }
    is_ascii
}

/// Where a local part starts if a `+` in it is a form's space. That is so where it is encoded less
/// deeply than the `@`, or ends a MAC or IPv6 address.
#[cold]
fn after_other_words(text: &[u8], as_typed: AsTyped<'_>, local: Range<usize>) -> usize {
    let ends_group = |end: usize| {
        let digits = text[..end].iter().rev().take(4).take_while(|byte| byte.is_ascii_hexdigit());
        end.checked_sub(digits.count() + 1).filter(|&at| text[at] == b':')
    };
    let depth = |at: usize| url_depth(as_typed(at..at + 1));
    let sign_depth = depth(local.end);
    let is_space = |&at: &usize| {
        text[at] == b'+'
            && at + 1 < local.end
            && (depth(at) < sign_depth || ends_group(at).and_then(ends_group).is_some())
    };
    local.clone().rfind(is_space).map_or(local.start, |space| space + 1)
}

/// How many bytes at the end of the text are a local part.
#[inline]
fn local_length(text: &[u8]) -> usize {
    let (mut start, mut chinese) = (text.len(), 0);
    while let Some(letter) = last_letter(&text[..start]).filter(|&letter| is_unspaced(letter)) {
        if chinese == LONGEST_NAME || (chinese > 1 && BEFORE_ADDRESS.contains(letter)) {
            return text.len() - start;
        }
        (start, chinese) = (start - letter.len_utf8(), chinese + 1);
    }
    loop {
        start -= text[..start].iter().rev().take_while(|&&byte| is_local_byte(byte)).count();
        match last_letter(&text[..start]) {
            Some(letter) if !is_unspaced(letter) => start -= letter.len_utf8(),
            _ => return text.len() - start,
        }
    }
}

/// Labels with dots between, up to the last one after the first that can end a domain.
#[inline]
fn domain_length(text: &[u8]) -> Option<usize> {
    let (mut start, mut length) = (0, None);
    loop {
        let rest = &text[start..];
        let mut label = label_length(rest, false);
        if start > 0 {
            length = top_level_length(rest, label).map(|top| start + top).or(length);
        }
        if label == 0 || (length.is_none() && rest.get(label) != Some(&b'.')) {
            label = label_length(rest, true);
        }
        if label == 0 || rest.get(label) != Some(&b'.') {
            return length;
        }
        start += label + 1;
    }
}

#[inline(always)]
fn label_length(text: &[u8], takes_unspaced: bool) -> usize {
    let mut length = 0;
    loop {
        length += text[length..].iter().take_while(|&&byte| is_label_byte(byte)).count();
        match first_letter(&text[length..]) {
            Some(letter) if takes_unspaced || !is_unspaced(letter) => length += letter.len_utf8(),
            _ => return length,
        }
    }
}

/// Of the text's first label, whose part in spaced scripts has this length.
#[inline(always)]
fn top_level_length(text: &[u8], spaced: usize) -> Option<usize> {
    if spaced == 0 {
        let is_there = |domain: &&str| text.starts_with(domain.as_bytes());
        return first_letter(text)
            .and_then(|_| UNSPACED_DOMAINS.split(' ').find(is_there))
            .map(str::len);
    }
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    (spaced >= 2 && text[..2].iter().all(is_letter) && !is_file_type(&text[..spaced]))
        .then_some(spaced)
}

/// As in `logo@2x.png`. None of these is a top-level domain.
#[inline]
pub fn is_file_type(label: &[u8]) -> bool {
    const TYPES: [&[u8]; 12] = [
        b"png", b"jpg", b"jpeg", b"gif", b"svg", b"webp", b"avif", b"ico", b"bmp", b"css", b"js",
        b"json",
    ];
    label != b"com" && TYPES.iter().any(|known| label.eq_ignore_ascii_case(known))
}

/// Chinese, Japanese and Korean, whose words touch an address without being part of it.
fn is_unspaced(letter: char) -> bool {
    letter >= '\u{3000}'
}

/// The first character, if it is a letter or an accent outside ASCII.
#[inline(always)]
fn first_letter(text: &[u8]) -> Option<char> {
    let width = text.first()?.leading_ones() as usize;
    // Most often it is Chinese punctuation, which starts with EF.
    (width > 1 && text[0] != 0xEF).then_some(())?;
    let character = str::from_utf8(text.get(..width)?).ok()?.chars().next()?;
    // The scripts of India and Thailand join their letters with marks that are not alphabetic.
    let is_known = matches!(character, '\u{300}'..='\u{36F}' | '\u{900}'..='\u{EFF}' | '\u{4E00}'..='\u{9FFF}');
    (is_known || character.is_alphabetic()).then_some(character)
}

#[inline(always)]
fn last_letter(text: &[u8]) -> Option<char> {
    let trails = text.iter().rev().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count();
    let last = &text[text.len().checked_sub(trails + 1)?..];
    first_letter(last).filter(|letter| letter.len_utf8() == last.len())
}
