//! Reads IP addresses as logs have them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::value::{Digits, clean, fold};

/// What proxies put in an X-Forwarded-For list in place of an address.
const PLACEHOLDERS: [&[u8]; 3] = [b"", b"-", b"unknown"];

/// The address in a value: padded, in full width, with a port, a zone or leading zeros, or first
/// in an X-Forwarded-For list. IPv4 inside IPv6 (`::ffff:1.2.3.4`) comes back as IPv4.
#[inline]
pub fn parse_address(value: &[u8]) -> Option<IpAddr> {
    parse_bare_address(value).or_else(|| parse_logged(value))
}

/// An address with nothing around it. IPv4 inside IPv6 comes back as IPv4.
#[inline]
pub fn parse_bare_address(text: &[u8]) -> Option<IpAddr> {
    // An IPv6 address has a colon in its first five bytes.
    if text.iter().take(5).any(|&byte| byte == b':') {
        ipv6(text).map(|bits| Ipv6Addr::from_bits(bits).to_canonical())
    } else {
        ipv4(text).map(|bits| Ipv4Addr::from_bits(bits).into())
    }
}

#[inline(never)]
fn parse_logged(value: &[u8]) -> Option<IpAddr> {
    let mut spare = Vec::new();
    for entry in fold(value, &mut spare).split(|&byte| byte == b',') {
        let mut digits = Digits::default();
        let entry = clean(entry, &mut digits);
        if !PLACEHOLDERS.iter().any(|word| entry.eq_ignore_ascii_case(word)) {
            return parse_bare_address(without_zone(without_port(entry)?)?);
        }
    }
    None
}

fn without_port(entry: &[u8]) -> Option<&[u8]> {
    let (host, port) = if let Some(inside) = entry.strip_prefix(b"[") {
        let close = inside.iter().position(|&byte| byte == b']')?;
        (&inside[..close], &inside[close + 1..])
    } else {
        // Without brackets, only a colon that follows a dot can start a port.
        match entry.iter().rposition(|&byte| byte == b':') {
            Some(colon) if entry[..colon].contains(&b'.') => entry.split_at(colon),
            _ => return Some(entry),
        }
    };
    match port {
        [] => Some(host),
        [b':', digits @ ..] => decimal(digits, u16::MAX.into()).map(|_| host),
        _ => None,
    }
}

fn without_zone(host: &[u8]) -> Option<&[u8]> {
    let Some(percent) = host.iter().position(|&byte| byte == b'%') else { return Some(host) };
    let (address, zone) = (&host[..percent], &host[percent + 1..]);
    let is_name = !zone.is_empty() && zone.iter().all(u8::is_ascii_graphic);
    (is_name && address.contains(&b':')).then_some(address)
}

#[inline]
fn decimal(digits: &[u8], most: u32) -> Option<u32> {
    digits.first()?;
    digits.iter().try_fold(0, |number, digit| {
        let number = number * 10 + u32::from(digit.wrapping_sub(b'0'));
        (digit.is_ascii_digit() && number <= most).then_some(number)
    })
}

#[inline]
fn ipv4(text: &[u8]) -> Option<u32> {
    let mut parts = text.split(|&byte| byte == b'.');
    let bits = (0..4).try_fold(0, |bits, _| Some(bits << 8 | decimal(parts.next()?, 255)?))?;
    parts.next().is_none().then_some(bits)
}

const NOT_HEX: u8 = 16;
static HEX: [u8; 256] = {
    let mut table = [NOT_HEX; 256];
    let mut byte = 0;
    while byte < table.len() {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            table[byte] = digit as u8;
        }
        byte += 1;
    }
    table
};

fn ipv6(text: &[u8]) -> Option<u128> {
    // The groups before a `::` are in `head`, already in place. Those since are in `tail`.
    let (mut head, mut tail, mut groups) = (None, 0u128, 0);
    let mut rest = text;
    if let Some(after) = text.strip_prefix(b"::") {
        (head, rest) = (Some(0), after);
    }
    while !rest.is_empty() && groups < 8 {
        let digits = rest.iter().take(4).map(|&byte| HEX[usize::from(byte)]);
        let (length, group) = digits
            .take_while(|&digit| digit != NOT_HEX)
            .fold((0, 0u32), |(length, group), digit| (length + 1, group << 4 | u32::from(digit)));
        let after = &rest[length..];
        if after.first() == Some(&b'.') {
            (tail, groups, rest) = (tail << 32 | u128::from(ipv4(rest)?), groups + 2, &[]);
            break;
        }
        (tail, groups) = (tail << 16 | u128::from(group), groups + 1);
        rest = match after {
            _ if length == 0 => return None,
            [] => after,
            [b':', b':', after @ ..] if head.is_none() => {
                (head, tail) = (Some(tail << (128 - 16 * groups)), 0);
                after
            }
            [b':', after @ ..] if !after.is_empty() => after,
            _ => return None,
        };
    }
    let is_whole = if head.is_some() { groups < 8 } else { groups == 8 };
    (rest.is_empty() && is_whole).then_some(head.unwrap_or(0) | tail)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_every_spelling() {
        for (spelt, plain) in [
            (" 1.2.3.4\r\n", "1.2.3.4"),
            ("1.2.3.4:80", "1.2.3.4"),
            ("010.001.000.255", "10.1.0.255"),
            ("１．２．３．４：８０", "1.2.3.4"),
            ("::FFFF:1.2.3.4", "1.2.3.4"),
            ("::ffff:102:304", "1.2.3.4"),
            ("::ffff:001.2.3.4:8080", "1.2.3.4"),
            ("[::ffff:1.2.3.4]:80", "1.2.3.4"),
            ("1.2.3.4:80, 10.0.0.1", "1.2.3.4"),
            ("Unknown, -,1.2.3.4，10.0.0.1", "1.2.3.4"),
            ("[::1]:443", "::1"),
            ("[::1]", "::1"),
            ("::1:443", "::1:443"),
            ("fe80::1%eth0.100", "fe80::1"),
            ("[fe80::1%25eth0]:80 , ::2", "fe80::1"),
        ] {
            assert_eq!(parse_address(spelt.as_bytes()), Some(plain.parse().unwrap()), "{spelt}");
        }
    }

    #[test]
    fn refuses_what_only_looks_like_an_address() {
        let others = "|unknown|1.2.3|1.2.3.4.5|1.2.3.256|1..3.4|1.2.3.4:|1.2.3.4:65536|1.2.3.4/24|\
            1.2.3.4%eth0|1.2.3.4 5|x, 1.2.3.4|16909060|12:30:45|[::1|[::1]80|::1%|1::2::3|+1.2.3.4";
        for other in others.split('|') {
            assert_eq!(parse_address(other.as_bytes()), None, "{other}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(5000))]

        #[test]
        fn agrees_with_the_standard_library(
            text in ":{0,2}([0-9a-fA-F]{1,4}::?|[0-9a-g]{1,4}:|[0-9]{1,5}:){0,9}([0-9a-f]{0,4}|([1-9][0-9]?\\.){2,4}[1-3][0-9]{0,2})"
        ) {
            let expected = text.parse::<IpAddr>().ok().map(|address| address.to_canonical());
            prop_assert_eq!(parse_bare_address(text.as_bytes()), expected);
        }

        #[test]
        fn reads_what_the_standard_library_writes(
            groups in prop::array::uniform8(prop_oneof![Just(0), any::<u16>()])
        ) {
            let address = Ipv6Addr::from(groups);
            let full = groups.map(|group| format!("{group:04X}")).join(":");
            for text in [address.to_string(), format!("[{full}]:80")] {
                prop_assert_eq!(parse_address(text.as_bytes()), Some(address.to_canonical()));
            }
        }
    }
}
