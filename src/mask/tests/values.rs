//! What holds for every mask: the quick path equals the general one, and no more shows than the
//! rule allows.

use fearless_simd::{Level, dispatch};
use proptest::prelude::*;

use crate::engine::Column;
use crate::mask::paths::write_generally;
use crate::mask::window::{self, READABLE, WRITABLE};
use crate::mask::*;
use crate::shape::chars::{split_first, split_last};
use crate::testing::levels;
use crate::value::{Digits, clean_text, fold_char};

/// Values of every kind, and values that just miss being one.
const SPELLINGS: &[&str] = &[
    "1[0-9]{10}",
    "\\+?(86|0086|0)?[ -]?[0-9]{2,4}[ -]?[0-9]{1,4}[ -]?[0-9]{3,5}",
    "[0-9]{14,19}[xX]?",
    "([0-9]{4}[ -]){3,4}[0-9]{1,4}",
    "[1-9]\\.[0-9]{1,12}E1[0-5]|[0-9]{10,16}\\.0{1,2}",
    "[a-zA-Z0-9._+-]{0,9}@[a-z0-9-]{0,5}(\\.[a-zA-Z1]{0,3}){0,3}",
    "[沪粤京使港][A-Za1][·]?[A-Z0-9]{3,6}[A0学]",
    "((25[0-9]|[0-3]?[0-9]{1,2})\\.){2,4}(2[4-6][0-9]|[0-9]{1,2})",
    "(中国)?(上海|上海市|广东省?)?(深圳市?)?(普陀区|南山区)?[外海路0-9号]{0,16}",
    "[男女张三𠮷·a ]{0,6}",
    "[A-Za-z ]{0,70}",
    "(上海市普陀区|1\\.0)?[外海路号外海路号（），。、a1-]{16,48}(13428282152|zs@qq[.．]com)?[本人]{0,5}",
    "1\\.34282821520{48,60}E10",
    "[张a( ]{0,3}(13428282152|530502197207131215|6222 0212 3456 7894|zs@qq\\.com)[本人 0-9]{0,6}",
    "(86|0086)?1[2-9][0-9]{9}|(53|62|99)0502(19)?720[0-9]1[0-9]{3}([0-9][0-9X]|[0-9])|622202[0-9]{10,13}",
    "[a #号，]{0,140}1[3-9][0-9][ .（\u{3000}-]{0,3}[0-9]{4}[ ）\u{A0}-]{0,3}[0-9８]{4}[a 号]{0,70}",
    "(\\+86 |[a-f]{0,7}|张：|web-)1[2-9][0-9]([ .-][0-9]{4}[ .-]|[0-9]{4})[0-9]{4}[-a-fX 张]{0,6}",
    "(电话|卡号|size=|\\+|张|%22|%E5%8F%B7|&#64;|#011|\\\\n)?(0(21|755)|852|134|6214)?[ +_-]?[0-9]{3,8}[ -]?[0-9]{4}(号|\\.5)?",
    "[路号]{0,30}([一幺]三四[〇二八五]{8}|zs%40qq\\.com|a@2x\\.png|021-2222333|13428282152{1,2}|(13428282152){2})[路号]{0,9}",
];

fn spelling() -> impl Strategy<Value = String> {
    proptest::strategy::Union::new(SPELLINGS.iter().copied())
}

/// A spelling, perhaps with one more piece put in anywhere, even inside a character.
fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        3 => Just(Vec::new()),
        2 => "[ .@+*(x05\t\u{3000}\u{200B}１＠．，é한]".prop_map(String::into_bytes),
        1 => any::<[u8; 1]>().prop_map(Vec::from),
    ];
    (spelling(), piece, any::<prop::sample::Index>()).prop_map(|(value, piece, place)| {
        let (head, tail) = value.as_bytes().split_at(place.index(value.len() + 1));
        [head, &piece, tail].concat()
    })
}

fn general(mut mask: impl Mask, value: &[u8]) -> String {
    let mut out = Vec::new();
    write_generally(&mut mask, value, &mut out);
    String::from_utf8(out).unwrap()
}

fn quick(level: Level, mask: &impl Mask, value: &[u8], following: &[u8]) -> Option<String> {
    let bytes =
        window::pad(&[value, following].concat()[..READABLE.min(value.len() + following.len())]);
    let mut out = [0; WRITABLE];
    let length = dispatch!(level, simd => write_one(simd, mask, &bytes, value.len(), &mut out))?;
    assert!(length <= value.len());
    Some(String::from_utf8(out[..length].to_vec()).unwrap())
}

fn assert_paths_agree<M: Mask>(mask: impl Fn() -> M, value: &[u8], following: &[u8]) {
    let expected = general(mask(), value);
    for level in levels() {
        if let Some(result) = quick(level, &mask(), value, following) {
            assert_eq!(result, expected, "{}", std::any::type_name::<M>());
        }
    }
}

#[test]
fn usual_values_take_the_quick_path() {
    fn assert_quick(mask: impl Mask, values: &[&str]) {
        for value in values {
            assert!(quick(Level::new(), &mask, value.as_bytes(), b"1").is_some(), "{value}");
        }
    }
    let any = [
        "13428282152",
        "男",
        "叶问",
        "上海普陀区外海110号",
        "上海普陀区（近地铁）",
        "530502197207131215",
        "11010519491231002X",
        "6222021234567894",
        "1700000000000",
        "+86 134-2828-2152",
        "13428282152 张三",
        "zhangsan@example.com",
        "1983/7/15",
        "2024-05-22 10:31:07",
    ];
    assert_quick(Replace::default(), &any);
    assert_quick(Cut::default(), &any);
    assert_quick(Keep { first: 1, last: 1 }, &any);
    assert_quick(Name, &["张三丰", "John Smith"]);
    assert_quick(Phone, &["13428282152", "+86 134-2828-2152", "021-62345678"]);
    assert_quick(IdCard, &["11010519491231002x", "130503670401001"]);
    assert_quick(BankCard, &["6222021234567894", "6222 0212 3456 7894"]);
    assert_quick(Email::default(), &["zhang_san.1@mail-2.example.com"]);
    assert_quick(Plate, &["沪A12345", "粤BD12345"]);
    assert_quick(Ip, &["124.236.223.255", "8.8.8.8"]);
    let addresses = [
        "上海市普陀区外海路110号",
        "上海市普陀区长寿路街道外海路110号幸福小区3栋2单元501室（北门）",
    ];
    assert_quick(Address::default(), &addresses);
    assert_quick(Replace::default(), &addresses);
}

fn assert_batch_agrees<M: Mask>(mask: impl Fn() -> M, values: &[Vec<u8>]) {
    let column: Column = values.iter().map(Vec::as_slice).collect();
    let expected = values.iter().map(|value| general(mask(), value).into_bytes());
    let expected = Vec::from_iter(expected);
    for level in levels() {
        let mut results = Column::default();
        write_all(level, &mut mask(), column.clone().padded().values(), &mut results);
        assert_eq!(Vec::from_iter(results.values().iter()), expected);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn a_batch_gives_what_its_values_give_alone_though_results_grow(
        values in prop::collection::vec(
            prop_oneof![damaged(), Just(b"::".into()), "(叶问|13428282152|\u{3000}|) {1,3}\r?".prop_map(String::into_bytes), Just(vec![0xFF; 200]), Just(Vec::new())],
            0..40,
        ),
    ) {
        assert_batch_agrees(Replace::default, &values);
        assert_batch_agrees(|| Ip, &values);
    }

    #[test]
    fn postal_addresses_do_not_run_into_the_next_value(
        values in prop::collection::vec(
            "(中国)?(上海市?|广东省?|广西壮族自治区)?(深圳市?|市辖区|南宁市| )?(普陀区?|南山区?|横县)?[区市路1 东民]{0,4}"
                .prop_map(String::into_bytes),
            0..80,
        ),
    ) {
        assert_batch_agrees(Address::default, &values);
    }

    #[test]
    fn ip_addresses_that_share_a_vector_do_not_run_together(
        values in prop::collection::vec(
            prop_oneof![
                12 => "((25[0-5]|[01]?[0-9]{1,2})\\.){3}(2[0-4][0-9]|[0-9]{1,2})",
                1 => "([1-3]?[0-9]{0,3}\\.){2,4}(25[4-7]|[0-9]{0,2})",
                1 => "|1\\.2\\.3\\.|\\.1\\.2\\.3|1\\.2\\.3\\.(256|0001)",
            ].prop_map(String::into_bytes),
            4..12,
        ),
    ) {
        assert_batch_agrees(|| Ip, &values);
    }
}

/// The characters that a mask of one star for each left as they were, with their places.
fn shown(value: &str, masked: &str) -> Vec<(usize, char)> {
    assert_eq!(value.chars().count(), masked.chars().count(), "{masked}");
    let pairs = value.chars().zip(masked.chars()).enumerate();
    let unstarred = pairs.filter(|(_, (_, after))| *after != '*');
    unstarred
        .inspect(|(_, (before, after))| assert_eq!(before, after))
        .map(|(at, (c, _))| (at, c))
        .collect()
}

fn digits_in(text: &str) -> usize {
    text.chars().filter(|&character| fold_char(character).is_ascii_digit()).count()
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn the_quick_path_equals_the_general_one(
        value in damaged(),
        following in "[1x@.张 ]{0,8}",
        (first, last) in (0..8usize, 0..8usize),
    ) {
        let following = following.as_bytes();
        assert_paths_agree(Replace::default, &value, following);
        assert_paths_agree(Cut::default, &value, following);
        assert_paths_agree(|| Keep { first, last }, &value, following);
        assert_paths_agree(|| Name, &value, following);
        assert_paths_agree(|| Phone, &value, following);
        assert_paths_agree(|| IdCard, &value, following);
        assert_paths_agree(|| BankCard, &value, following);
        assert_paths_agree(Email::default, &value, following);
        assert_paths_agree(|| Plate, &value, following);
        assert_paths_agree(|| Ip, &value, following);
        assert_paths_agree(Address::default, &value, following);
    }

    #[test]
    fn replace_and_cut_hide_the_typed_masks_part_of_a_value_anywhere_and_the_last_four(
        before in "([张三电话：，=#]{0,50}|tel |卡号)",
        planted in prop_oneof![
            "(\\+86 )?1[3-9][0-9]( [0-9]{4} |-[0-9]{4}-|[0-9０-９]{4})[0-9]{4}"
                .prop_map(|value| (general(Phone, value.as_bytes()), value)),
            "530502(19[0-9]{2}0[1-9]1[0-9]{4}[0-9X]|[0-9]{2}0[1-9]1[0-9]{4})"
                .prop_map(|value| (general(IdCard, value.as_bytes()), value)),
            "6222 0212 3456 7894|6222021234567894|4111-1111-1111-1111"
                .prop_map(|value| (general(BankCard, value.as_bytes()), value)),
            "([a-z][a-z0-9._]{0,12}|13428282152)[@＠](qq\\.com|a\\.cn|mail\\.example\\.org)"
                .prop_map(|value| (general(Email::default(), value.as_bytes()), value)),
        ],
        after in "( ?[本人（）!]{1,6})?",
    ) {
        let (masked, planted) = planted;
        let value = format!("{before}{planted}{after}");
        let masked = format!("{before}{masked}{after}");
        let head = split_last(&masked, 4).0;
        let expected = match (value.chars().count(), digits_in(&value)) {
            (11, 11) => (masked.clone(), split_last(&value, 4).0.to_owned()),
            _ => (format!("{head}****"), head.to_owned()),
        };
        let value = value.as_bytes();
        assert_eq!((general(Replace::default(), value), general(Cut::default(), value)), expected);
        assert_paths_agree(Replace::default, value, b"1");
        assert_paths_agree(Cut::default, value, b"1");
    }

    #[test]
    fn no_mask_shows_more_than_its_rule_allows(
        raw in damaged(),
        (first, last) in (0..8usize, 0..8usize),
    ) {
        let text = String::from_utf8_lossy(&raw);
        let value = &clean_text(&text, &mut Digits::default()).to_owned();
        prop_assume!(!value.is_empty() && !["男", "女"].contains(&value.as_str()));
        let length = value.chars().count();
        let shows_only = |masked: &str, is_allowed: &dyn Fn(usize, char) -> bool| {
            shown(value, masked).into_iter().all(|(at, typed)| is_allowed(at, fold_char(typed)))
        };

        let head = length.saturating_sub(4).max(1);
        let is_mobile = length == 11 && digits_in(value) == 11;
        let replaced = general(Replace::default(), &raw);
        let but_the_middle = is_mobile && shows_only(&replaced, &|at, _| !(3..7).contains(&at));
        assert!(but_the_middle || shows_only(&replaced, &|at, _| at < head));
        shown(split_first(value, head).0, &general(Cut::default(), &raw));

        let is_at_an_end = |at, _| length > first + last && (at < first || at >= length - last);
        let kept = general(Keep { first, last }, &raw);
        assert!(shows_only(&kept, &is_at_an_end));
        let name = general(Name, &raw);
        assert!(shows_only(&name, &|at, c| (at == 0 && length > 1) || " ·\u{A0}\u{3000}".contains(c)));

        let (phone, id, card) = (general(Phone, &raw), general(IdCard, &raw), general(BankCard, &raw));
        let digits: String = value.chars().map(fold_char).filter(char::is_ascii_digit).collect();
        let code = ["86", "0086"].iter().find(|code| digits.starts_with(*code)).map_or(0, |code| code.len());
        assert!(digits_in(&phone) <= (code + 7).min(digits.len().saturating_sub(4)));
        assert!(digits_in(&id) <= 7 && digits_in(&card) <= 10);
        for masked in [&phone, &id, &card] {
            assert!(shows_only(masked, &|_, c| "0123456789xX+ -.()[]\u{A0}\u{3000}".contains(c)));
        }

        let email = general(Email::default(), &raw);
        let at_sign = value.chars().position(|c| fold_char(c) == '@').unwrap_or(length);
        assert!(shows_only(&email, &|at, _| at >= at_sign || (at == 0 && (2..length).contains(&at_sign))));
        let plate = general(Plate, &raw);
        assert!(shows_only(&plate, &|at, c| at < 2 || at + 2 >= length || (at == 2 && !c.is_alphanumeric())));
        let address = general(Address::default(), &raw);
        assert!(shows_only(&address, &|_, c| "中国上海市广东省深圳普陀区南山 ,-\u{3000}".contains(c)));
        let ip = general(Ip, &raw);
        assert!(ip.split(|c| ".:".contains(fold_char(c))).skip(2).all(|part| part == "*"));

        // Nothing comes back as it was, unless it was masked already.
        for masked in [&kept, &name, &phone, &id, &card, &email, &plate, &ip] {
            assert!(masked != value || value.contains('*'));
        }
        assert!(&address != value || !value.contains(['外', '路', '号', '1']));
    }
}
