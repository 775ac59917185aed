//! Any bytes as an address. What the standard library reads must be read the same.

#![no_main]

use std::net::IpAddr;

use hivemask::geo::parse_address;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let parsed = parse_address(text);
    if let Some(expected) = str::from_utf8(text).ok().and_then(|text| text.parse::<IpAddr>().ok()) {
        assert_eq!(parsed, Some(expected.to_canonical()));
    }
    if let Some(address) = parsed {
        assert_eq!(parse_address(address.to_string().as_bytes()), parsed);
    }
});
