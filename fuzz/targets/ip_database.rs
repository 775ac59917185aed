//! Databases of each format, whole and damaged. An xdb is over 512 KiB long, too much to find by
//! chance, so the input is a description of one.

#![no_main]

use std::net::{Ipv4Addr, Ipv6Addr};

use arbitrary::Arbitrary;
use hivemask_fuzz::{bind, evaluate};

const RECORDS: [&str; 3] =
    ["中国|0|云南省|保山市|电信", "美国|0|0|0|Level3", "0|0|0|内网IP|内网IP"];
const XDB_HEADER: usize = 256;
const XDB_STRINGS: usize = XDB_HEADER + 256 * 256 * 8;

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Legacy,
    XdbV4,
    XdbV6,
}

#[derive(Arbitrary, Debug)]
struct Description {
    kind: Kind,
    /// The place and the new value of each damaged byte.
    damage: Vec<(u16, u8)>,
    cut: u8,
    /// The last address of each range, as a number and how far it is shifted, and its record.
    ranges: Vec<(u32, u8, u8)>,
}

struct Range {
    first: u128,
    last: u128,
    record: usize,
}

fn ranges(description: &Description) -> Vec<Range> {
    let widen = |number: u32, shift: u8| match description.kind {
        // Past `::ffff:0:0/96`, whose addresses are IPv4's.
        Kind::XdbV6 => u128::from(number) << (shift % 94) | 1 << 125,
        _ => number.into(),
    };
    let ends =
        description.ranges.iter().map(|&(number, shift, record)| (widen(number, shift), record));
    let mut ends: Vec<_> = ends.collect();
    ends.sort_unstable();
    ends.dedup_by_key(|end| end.0);
    let mut next = 0;
    let range = |(last, record): (u128, u8)| {
        let first = std::mem::replace(&mut next, last + 1);
        Range { first, last, record: usize::from(record) % RECORDS.len() }
    };
    ends.into_iter().map(range).collect()
}

fn write(kind: Kind, ranges: &[Range]) -> Vec<u8> {
    let mut file = vec![0; if kind == Kind::Legacy { 8 } else { XDB_STRINGS }];
    let records = RECORDS.map(|record| {
        let start = file.len();
        file.extend(if kind == Kind::Legacy { &[0; 4][..] } else { &[] });
        file.extend(record.bytes());
        (start as u32, (file.len() - start) as u16)
    });
    let (first, mut last) = (file.len() as u32, 0);
    for range in ranges {
        last = file.len() as u32;
        for address in [range.first, range.last] {
            match kind {
                Kind::XdbV6 => file.extend(address.to_be_bytes()),
                _ => file.extend((address as u32).to_le_bytes()),
            }
        }
        match (kind, records[range.record]) {
            (Kind::Legacy, (start, length)) => {
                file.extend((start | u32::from(length) << 24).to_le_bytes())
            }
            (_, (start, length)) => {
                file.extend([&length.to_le_bytes()[..], &start.to_le_bytes()].concat())
            }
        }
    }
    let header = match kind {
        Kind::Legacy => vec![first, last],
        Kind::XdbV4 => vec![0x1_0002, 1_700_000_000, first, last],
        Kind::XdbV6 => vec![0x1_0003, 1_700_000_000, first, last, 0x4_0006],
    };
    file.splice(..4 * header.len(), header.iter().flat_map(|word| word.to_le_bytes()));
    file
}

libfuzzer_sys::fuzz_target!(|description: Description| {
    let (kind, ranges) = (description.kind, ranges(&description));
    let mut file = write(kind, &ranges);
    // Damage skips the vector index, which is never read.
    let index = if kind == Kind::Legacy { 0..0 } else { 20..XDB_STRINGS };
    for &(place, byte) in &description.damage {
        let place = usize::from(place) % (file.len() - index.len());
        file[if place < index.start { place } else { place + index.len() }] = byte;
    }
    file.truncate(file.len().saturating_sub(description.cut.saturating_sub(200).into()));
    let is_whole = description.damage.is_empty() && description.cut <= 200 && !ranges.is_empty();

    let spell = |address: u128| match kind {
        Kind::XdbV6 => Ipv6Addr::from(address).to_string(),
        _ => Ipv4Addr::from(address as u32).to_string(),
    };
    let probes: Vec<_> =
        ranges.iter().flat_map(|range| [range.first, range.last].map(spell)).collect();
    let probes = || probes.iter().map(String::as_bytes);
    if let Ok(mut call) = bind("ip2region", &["db"], &file) {
        evaluate(&mut call, probes());
    }
    if is_whole {
        let found = evaluate(&mut bind("ip_record", &["db"], &file).unwrap(), probes());
        let expected = ranges.iter().flat_map(|range| [Some(RECORDS[range.record].as_bytes()); 2]);
        assert!(found.iter().map(Option::as_deref).eq(expected));
    }
});
