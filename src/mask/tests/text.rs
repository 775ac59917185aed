//! What holds for the mask of free text.

use fearless_simd::Level;
use proptest::prelude::*;

use crate::find::Finder;
use crate::mask::write_text;
use crate::shape::Kinds;
use crate::testing::{JUMBLE, levels};

fn masked_at(level: Level, text: &[u8]) -> (Vec<u8>, bool) {
    let (mut finder, mut out) = (Finder::new(level, Kinds::BASIC), Vec::new());
    write_text(&mut finder, text, &mut out);
    (out, finder.find(text, |finds| !finds.all.is_empty()))
}

pub fn masked(text: &str) -> String {
    String::from_utf8(masked_at(Level::new(), text.as_bytes()).0).unwrap()
}

#[test]
fn a_match_is_found_at_every_offset_by_every_back_end() {
    for (value, expected) in [
        ("13428282152", "134****2152"),
        ("134 - 2828 - 2152", "134 - **** - 2152"),
        ("１３４２８２８２１５２", "１３４****２１５２"),
        ("11010519491231002X,6222021234567894", "110***********002X,622202******7894"),
        ("9913428282152", "9913428282152"),
        ("zs＠qq.com", "z*＠qq.com"),
    ] {
        for (level, offset) in levels().into_iter().flat_map(|l| (0..140).map(move |o| (l, o))) {
            let text = |middle| format!("{}{middle}", "#".repeat(offset)).into_bytes();
            assert_eq!(masked_at(level, &text(value)).0, text(expected));
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_stay() {
    let (result, _) = masked_at(Level::new(), b"\xB5\xE7\xBB\xB013428282152\xEF\xBC");
    assert_eq!(result, b"\xB5\xE7\xBB\xB0134****2152\xEF\xBC");
}

/// A search that went back over the text for each piece would take hours on these.
#[test]
fn a_megabyte_of_anything_is_searched_in_linear_time() {
    for (piece, expected) in [
        ("1", "1"),
        ("１", "１"),
        ("123 ", "123 "),
        ("a", "a"),
        ("a@", "a@"),
        ("13428282152a", "13428282152a"),
        ("13428282152-", "134****2152-"),
        ("134-28282152 ", "134-****2152 "),
    ] {
        let count = (1 << 20) / piece.len();
        assert!(masked(&piece.repeat(count)) == expected.repeat(count), "{piece}");
    }
    let labels = format!("a@{}", "1.".repeat(1 << 19));
    assert!(masked(&labels) == labels);
}

proptest! {
    #![proptest_config(crate::testing::seeded(6000))]

    #[test]
    fn only_stars_are_put_in_and_nothing_is_left_to_find(text in JUMBLE) {
        let (once, found) = masked_at(Level::new(), text.as_bytes());
        prop_assert!(!masked_at(Level::new(), &once).1);
        let once = String::from_utf8(once).unwrap();
        prop_assert_eq!(found, once != text);
        prop_assert_eq!(once.chars().count(), text.chars().count());
        prop_assert!(once.chars().zip(text.chars()).all(|(after, before)| after == before || after == '*'));
    }

    #[test]
    fn numbers_side_by_side_each_get_their_own_mask(
        numbers in prop::collection::vec("1[3-9][0-9]( [0-9]{4} |-[0-9]{4}-|[0-9]{4})[0-9]{4}", 2..5),
        gap in "[ -]",
    ) {
        let each: Vec<_> = numbers.iter().map(|number| masked(number)).collect();
        prop_assert!(each.iter().all(|number| number.contains("****")));
        prop_assert_eq!(masked(&numbers.join(&gap)), each.join(&gap));
    }
}
