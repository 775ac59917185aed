//! Any bytes as free text. A mask holds nothing more to mask, UTF-8 stays UTF-8, and JSON stays JSON.
//!
//! Some inputs are also repeated to a quarter of a megabyte, side by side or as the layers of one
//! escape. A search that is not linear then runs into libFuzzer's timeout.

#![no_main]

use hivemask::find::Finder;
use hivemask::mask::{write_redacted, write_text};
use hivemask::shape::Kinds;
use serde_json::Value;

const STRETCHED_BYTES: usize = 1 << 18;

fn written(write: fn(&mut Finder, &[u8], &mut Vec<u8>), kinds: Kinds, text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    write(&mut Finder::of(kinds), text, &mut out);
    out
}

fn is_document(text: &[u8]) -> bool {
    serde_json::from_slice(text).is_ok_and(|value: Value| value.is_array() || value.is_object())
}

fn check(kinds: Kinds, text: &[u8]) {
    let masked = written(write_text, kinds, text);
    assert_eq!(written(write_text, kinds, &masked), masked);
    for result in [masked, written(write_redacted, kinds, text)] {
        assert!(str::from_utf8(&result).is_ok() || str::from_utf8(text).is_err());
        assert!(is_document(&result) || !is_document(text));
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, text @ ..] = input else { return };
    let kinds = [Kinds::BASIC, Kinds::DEFAULT, Kinds::ALL][usize::from(*choice) % 3];
    check(kinds, text);
    let pieces = String::from_utf8_lossy(text);
    check(kinds, Value::from_iter(pieces.split('|')).to_string().as_bytes());
    // Only for one input in many, since it takes a thousand times as long.
    if input.iter().map(|&byte| usize::from(byte)).sum::<usize>() % 1024 == 0 && !text.is_empty() {
        let stretched = match choice / 3 % 4 {
            0 => [b"%", &b"25".repeat(STRETCHED_BYTES / 2)[..], text].concat(),
            1 => [b"&", &b"amp;".repeat(STRETCHED_BYTES / 4)[..], text].concat(),
            _ => text.repeat(STRETCHED_BYTES / text.len()),
        };
        written(write_text, kinds, &stretched);
    }
});
