//! Small databases for the unit tests. Their own search indexes are left blank; `tests/geo/` writes
//! complete files for the official searchers.

use std::collections::HashMap;
use std::ops::Range;

use proptest::prelude::*;

pub const VECTOR_INDEX: Range<usize> = 256..256 + 512 * 1024;
const FEBRUARY_28_2024: u32 = 1_709_087_558;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Legacy,
    Xdb2,
    Xdb3,
    Xdb3V6,
}

impl Kind {
    pub fn trailer(self) -> &'static [u8] {
        if self == Self::Legacy { b"Created by test at 2021/10/25" } else { b"" }
    }

    pub fn last_address(self) -> u128 {
        if self == Self::Xdb3V6 { u128::MAX } else { u32::MAX.into() }
    }
}

pub fn write(kind: Kind, ranges: &[(u128, u128, impl AsRef<str>)]) -> Vec<u8> {
    let is_legacy = kind == Kind::Legacy;
    let mut file = vec![0; if is_legacy { 8 } else { VECTOR_INDEX.end }];
    let (mut pointers, mut segments) = (HashMap::new(), Vec::new());
    for (first, last, record) in ranges {
        let record =
            [if is_legacy { &[0; 4][..] } else { &[] }, record.as_ref().as_bytes()].concat();
        let pointer = *pointers.entry(record.clone()).or_insert_with(|| {
            file.extend(&record);
            (file.len() - record.len()) as u32
        });
        for end in [first, last] {
            match kind {
                Kind::Xdb3V6 => segments.extend(end.to_be_bytes()),
                _ => segments.extend((*end as u32).to_le_bytes()),
            }
        }
        if is_legacy {
            segments.extend(((record.len() as u32) << 24 | pointer).to_le_bytes());
        } else {
            segments.extend((record.len() as u16).to_le_bytes());
            segments.extend(pointer.to_le_bytes());
        }
    }
    let first = file.len() as u32;
    let last = first + (segments.len() - segments.len() / ranges.len()) as u32;
    let header = match kind {
        Kind::Legacy => vec![first, last],
        Kind::Xdb2 => vec![1 << 16 | 2, FEBRUARY_28_2024, first, last],
        Kind::Xdb3 => vec![1 << 16 | 3, FEBRUARY_28_2024, first, last, 4 << 16 | 4],
        Kind::Xdb3V6 => vec![1 << 16 | 3, FEBRUARY_28_2024, first, last, 4 << 16 | 6],
    };
    file.splice(..header.len() * 4, header.into_iter().flat_map(u32::to_le_bytes));
    [&file, &segments, kind.trailer()].concat()
}

/// Up to `most` ranges, with and without gaps, whose ends crowd together at every depth.
pub fn ranges(most: usize) -> impl Strategy<Value = (Kind, Vec<(u128, u128, String)>)> {
    let kinds = prop::sample::select(&[Kind::Legacy, Kind::Xdb2, Kind::Xdb3, Kind::Xdb3V6]);
    let byte = prop_oneof![Just(0u8), Just(255), 31..33u8, any::<u8>()];
    let cuts = prop::collection::btree_map(prop::array::uniform4(byte), 0..8usize, 1..most);
    (kinds, cuts).prop_map(|(kind, cuts)| {
        let address = |bytes: &[u8; 4]| match kind {
            Kind::Xdb3V6 => u128::from_be_bytes(std::array::from_fn(|at| bytes[at / 4])),
            _ => u32::from_be_bytes(*bytes).into(),
        };
        let lasts = cuts.keys().skip(1).map(|next| address(next) - 1).chain([kind.last_address()]);
        let kept = cuts.iter().zip(lasts).enumerate().filter(|(at, cut)| *at == 0 || *cut.0.1 > 1);
        let ranges = kept.map(|(_, ((first, region), last))| {
            (address(first), last, format!("中国|{region}|{}|电信", "市".repeat(region * 4)))
        });
        (kind, ranges.collect())
    })
}
