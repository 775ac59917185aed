//! Any text as rules. What is accepted must have a spelling that reads back, and bind or refuse.

#![no_main]

use hivemask::functions::resolve::resolve;
use hivemask::rules::{canonical, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(parsed) = parse(text) else { return };
    assert_eq!(parse(&canonical(&parsed)), Ok(parsed));
    let Ok(resolved) = resolve(text) else { return };
    let spelling = canonical(&resolved);
    assert_eq!(resolve(&spelling).map(|again| canonical(&again)), Ok(spelling));
    hivemask_fuzz::with_site(b"", |site| resolved.iter().for_each(|rule| drop(rule.bind(site))));
});
