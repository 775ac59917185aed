//! Finds email addresses in text.

use crate::mask::STAR;
use crate::mask::shape::email::is_label_byte;

/// Fewer than a local part may hold, so that `to=` or `请联系` before an address is no part of it.
#[inline(always)]
pub fn is_local_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'%' | b'+' | b'-' | b'\'')
}

/// Stars the local part of every address, and says whether there was one. Both ways, the search
/// stops at the next `@`, so its time is linear.
pub fn mask_all(text: &mut [u8]) -> bool {
    let (mut from, mut found) = (0, false);
    while let Some(offset) = memchr::memchr(b'@', &text[from..]) {
        let (before, after) = text[from..].split_at_mut(offset);
        let length = before.iter().rev().take_while(|&&byte| is_local_byte(byte)).count();
        let local = &mut before[offset - length..];
        // A quote or a dash in front is the sentence's.
        let first = local.iter().position(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if let Some(first) = first.filter(|_| starts_with_domain(&after[1..])) {
            local[first + usize::from(length - first > 1)..].fill(STAR);
            found = true;
        }
        from += offset + 1;
    }
    found
}

/// Labels with dots between, up to one after the first that starts with two letters. The domain is
/// kept, so where it ends does not matter.
fn starts_with_domain(mut text: &[u8]) -> bool {
    loop {
        let length = text.iter().take_while(|&&byte| is_label_byte(byte)).count();
        text = match &text[length..] {
            [b'.', rest @ ..] if length > 0 => rest,
            _ => return false,
        };
        if text.first_chunk::<2>().is_some_and(|pair| pair.iter().all(u8::is_ascii_alphabetic)) {
            return true;
        }
    }
}
