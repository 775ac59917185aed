//! Documents for the property tests.

use std::fmt;

use proptest::collection::vec;
use proptest::prelude::*;
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};

/// Well-formed, in many spellings, and with few enough names that paths match.
pub fn document() -> impl Strategy<Value = String> {
    let pattern = |pattern| prop::string::string_regex(pattern).unwrap().boxed();
    let string =
        r#""([a-c ,:{\]张😀]|\\["\\/bfnrt]|\\u00[0-9A-F]{2}|\\u5f20|\\ud83d\\uDE00|z{15}){0,5}""#;
    let number = r"-?(0|[1-9]|[1-9][0-9]{0,22})(\.[0-9]{1,3})?(e[+-][0-9]{1,3})?";
    let name = pattern(r#""([ab]|b|A|名|\\u540d|\\u0061|[c-z]{1,20})""#);
    let space = || prop::sample::select(&["", "", "", " ", "\r\n\t"]);
    let scalar = prop_oneof![pattern(string), pattern(number), pattern("true|false|null")];
    scalar.prop_recursive(5, 60, 2, move |value| {
        let padded = (space(), value, space()).prop_map(|(a, value, b)| format!("{a}{value}{b}"));
        let member = (space(), name.clone(), space(), padded.clone());
        let member = member.prop_map(|(a, name, b, value)| format!("{a}{name}{b}:{value}"));
        prop_oneof![
            1 => vec(padded, 0..4).prop_map(|elements| format!("[{}]", elements.join(","))),
            2 => vec(member, 0..5).prop_map(|members| format!("{{{}}}", members.join(","))),
        ]
    })
}

/// Half the time a byte is dropped, replaced or added, or the end is cut off.
pub fn damaged(document: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop::sample::select(b"{}[]\",:\\ 01-+.eu\n\0\xFF");
    (document, 0..8, any::<prop::sample::Index>(), byte).prop_map(|(text, how, at, byte)| {
        let (at, mut text) = (at.index(text.len()), text.into_bytes());
        match how {
            0 => drop(text.remove(at)),
            1 => text[at] = byte,
            2 => text.insert(at, byte),
            3 => text.truncate(at),
            _ => {}
        }
        text
    })
}

/// Whether an object has more members than the map that `serde_json` makes of it.
pub fn has_repeated_top_names(object: &[u8]) -> bool {
    struct Count;
    impl<'de> Visitor<'de> for Count {
        type Value = usize;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<usize, A::Error> {
            let next = || map.next_entry::<IgnoredAny, IgnoredAny>().unwrap();
            Ok(std::iter::from_fn(next).count())
        }
    }
    let members = serde_json::Deserializer::from_slice(object).deserialize_map(Count).unwrap();
    members > serde_json::from_slice::<serde_json::Map<_, _>>(object).unwrap().len()
}
