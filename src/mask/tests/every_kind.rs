//! What holds for free text with every kind, and through escapes.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::find::Finder;
use crate::mask::{write_redacted, write_text};
use crate::shape::Kinds;
use crate::testing::MEDLEY;

fn written(write: fn(&mut Finder, &[u8], &mut Vec<u8>), kinds: Kinds, text: &str) -> String {
    let mut out = Vec::new();
    write(&mut Finder::of(kinds), text.as_bytes(), &mut out);
    String::from_utf8(out).unwrap()
}

fn masked(text: &str) -> String {
    written(write_text, Kinds::ALL, text)
}

/// As Python's `json.dumps` spells a string, less its quotes.
fn dumped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(ascii @ ..0x80) => char::from(ascii).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    quoted[1..quoted.len() - 1].encode_utf16().map(spell).collect()
}

fn url_encoded(text: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"*-._".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(spell).collect()
}

fn as_entities(text: &str) -> String {
    let spell = |sign: char| match sign.is_ascii_alphanumeric() || sign == '*' {
        true => sign.to_string(),
        false => format!("&#{};", u32::from(sign)),
    };
    text.chars().map(spell).collect()
}

/// The names of a document's members and the lengths of its arrays, without its scalars.
fn outline(value: &Value) -> Value {
    match value {
        Value::Array(elements) => elements.iter().map(outline).collect(),
        Value::Object(members) => members.values().map(outline).collect(),
        _ => Value::Null,
    }
}

#[test]
fn each_kind_is_found_at_every_offset() {
    for (value, expected) in [
        ("沪A12345", "沪A***45"),
        ("E12345678", "E********"),
        ("1234567(8)", "1*********"),
        ("aa:bb:cc:dd:ee:ff", "*****************"),
        ("490154203237518", "***************"),
        ("10.2.3.4", "10.2.*.*"),
        ("fe80:0:0::1", "fe80:0:*::*"),
        ("生日三月五日", "生日****"),
        ("+33 1 23 45 67 89", "+33 1 ** ** 67 89"),
        ("zs%40qq.com", "z*%40qq.com"),
    ] {
        for offset in 0..130 {
            let text = |middle| format!("{}{middle}", " ".repeat(offset));
            assert_eq!(masked(&text(value)), text(expected));
        }
    }
}

/// A search that went back over the text for each piece would take minutes on these.
#[test]
fn worst_cases_are_searched_in_linear_time() {
    const BYTES: usize = 1 << 15;
    let nested = format!("zs%{}40qq.com", "25".repeat(BYTES));
    assert!(masked(&nested) == nested.replacen('s', "*", 1));
    let nested = format!("zs{}u0040qq.com", "\\".repeat(BYTES));
    assert!(masked(&nested) == nested.replacen('s', "*", 1));
    for piece in
        ["%", "%2", "&amp;", "&#", "\\\"", "eyJ", "eyJ-", "://a:", "token ", "pin", "aa:", "é@"]
    {
        let text = piece.repeat(BYTES / piece.len());
        assert!(masked(&text) == text, "{piece}");
    }
    for piece in [
        "pwd=",
        "pwd='",
        "pwd=[",
        "pwd=[a,",
        "qq12345、",
        "tel=[1234567,",
        "cookie: a; ",
        "://a:b@",
        "qq1",
        "-----BEGIN PRIVATE KEY-----",
        "13428282152",
        "+1 ",
    ] {
        let text = piece.repeat(BYTES / piece.len());
        assert_eq!(masked(&text).len(), text.len());
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn masking_twice_changes_nothing_more(text in MEDLEY) {
        for kinds in [Kinds::BASIC, Kinds::DEFAULT, Kinds::ALL] {
            let once = written(write_text, kinds, &text);
            prop_assert_eq!(written(write_text, kinds, &once), once);
        }
    }

    #[test]
    fn json_stays_json_of_the_same_outline(
        (key, first, second) in (MEDLEY, MEDLEY, MEDLEY),
        label in "password|qq|生日|tel|imei|护照",
        number in prop_oneof![Just(13428282152), Just(-13428282152), 0..i64::MAX, 0..99999999i64],
    ) {
        let inner = json!({&label: first, "n": number}).to_string();
        let document = json!([{key: [first, second, number]}, {&label: number}, {&label: [inner, null]}]);
        for text in [document.to_string(), format!("{document:#}")] {
            for write in [write_text, write_redacted] {
                let result = written(write, Kinds::ALL, &text);
                let read = serde_json::from_str(&result).map(|read| outline(&read));
                prop_assert_eq!(read.ok(), Some(outline(&document)), "{}", result);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn the_mask_of_an_escaped_text_is_its_mask_escaped(
        before in "[\u{4E00}-\u{9FA5}]{1,4}",
        value in "1[3-9][0-9]{9}|134 2828 2152|zhang97@example\\.com|530502197207131215|\
            6222021234567894|，密码是Abc532658|，客户张伟|护照E12345678",
        ways in prop::collection::vec(0..3usize, 1..4),
    ) {
        let escape = |text: String| {
            ways.iter().fold(text, |text, &way| [dumped, url_encoded, as_entities][way](&text))
        };
        let text = format!("{before}{value}，谢谢");
        prop_assert!(!masked(&text).contains(&value));
        prop_assert_eq!(masked(&escape(text.clone())), escape(masked(&text)));
    }
}
