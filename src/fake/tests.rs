//! Whole domains, the second implementation and other people's validators are in `tests/fakes`.

use proptest::prelude::*;
use sha2::{Digest, Sha256};

use super::lists::listed;
use super::*;
use crate::engine::Column;
use crate::ff1::Direction::{self, Back, Forward};
use crate::key::Subkey;
use crate::shape::divisions::Divisions;
use crate::shape::idcard::{self, Id};
use crate::shape::{card, phone};

fn texts(column: &Column) -> Vec<Option<String>> {
    column.iter().map(|text| Some(String::from_utf8(text?.to_vec()).unwrap())).collect()
}

fn permuted<N: Numbering>(direction: Direction, values: &[String]) -> Vec<Option<String>> {
    let (values, mut results) =
        (Column::from_iter(values.iter().map(String::as_bytes)), <_>::default());
    Permuted::<N>::new(direction, &Subkey::new([7; 32])).write(values.values(), &mut results);
    texts(&results)
}

/// Each value beside its result. Since the way back finds it again, no two share one.
fn there_and_back<N: Numbering>(values: Vec<String>) -> Vec<(String, String)> {
    let fakes = Vec::from_iter(permuted::<N>(Forward, &values).into_iter().map(Option::unwrap));
    assert_eq!(Vec::from_iter(permuted::<N>(Back, &fakes).into_iter().flatten()), values);
    values.into_iter().zip(fakes).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn phones_keep_their_carrier_or_area_and_come_back(
        values in prop::collection::vec(
            "1[3-9][0-9]([0-9]{8}|0{8}|9{8})|0(10|2[0-9]|[3-9][0-9]{2})-([0-9]{7,8}|[012]0{6,7}|[19]9{6,7})",
            1..150,
        ),
    ) {
        for (real, fake) in there_and_back::<Phone>(values) {
            let kept = real.find('-').unwrap_or(3);
            prop_assert_eq!((&fake[..kept], fake.len()), (&real[..kept], real.len()));
            prop_assert_eq!(phone::is_landline(fake.as_bytes()), phone::is_landline(real.as_bytes()));
        }
    }

    #[test]
    fn ids_keep_their_county_year_and_sex_and_come_back(
        bodies in prop::collection::vec(
            "(11[0-9]|65[0-9]|830|931)[0-9]{3}\
            ((1900|2099|19[0-9]{2})(0101|1231|0228|0301|0[1-9][12][0-8])|(2000|1996)0229)\
            (000|001|998|999|[0-9]{3})",
            1..150,
        ),
    ) {
        let ids = bodies.iter().map(|body| {
            format!("{body}{}", char::from(idcard::check_digit(body.as_bytes().try_into().unwrap())))
        });
        for (real, fake) in there_and_back::<IdCard>(ids.collect()) {
            prop_assert_eq!(&fake[..10], &real[..10]);
            let [real, fake] = [&real, &fake].map(|id| Id::read(id.as_bytes()).unwrap());
            prop_assert!(fake.is_valid() && fake.is_male() == real.is_male());
        }
    }

    #[test]
    fn cards_keep_their_issuer_and_come_back(
        bodies in prop::collection::vec("[0-9]{6}([0-9]{6,12}|0{6,12}|9{6,12})", 1..150),
    ) {
        let cards = bodies.iter().map(|body| format!("{body}{}", char::from(card::check_digit(body.as_bytes()))));
        for (real, fake) in there_and_back::<Card>(cards.collect()) {
            prop_assert_eq!((&fake[..6], fake.len()), (&real[..6], real.len()));
            prop_assert!(card::passes_luhn(fake.as_bytes()));
        }
    }

    #[test]
    fn a_text_is_the_same_by_the_quick_way_and_the_general(
        values in prop::collection::vec(
            "(上海市?|浙江省?)?(杭州市?|普陀区?)?(萧山区?)?[张三未知路号1aB·\u{3400}]{0,22}|[张三未知]{1,5}",
            1..150,
        ),
    ) {
        // A value with a space after it is never its own form.
        let padded = Vec::from_iter(values.iter().map(|value| format!("{value} ")));
        let trimmed = |texts: Vec<Option<String>>| Vec::from_iter(texts.into_iter().map(|text| Some(text?.trim().to_owned())));
        prop_assert_eq!(drawn::<Name>(&values), trimmed(drawn::<Name>(&padded)));
        prop_assert_eq!(drawn::<Address>(&values), trimmed(drawn::<Address>(&padded)));
    }
}

fn drawn<T: Text>(values: &[String]) -> Vec<Option<String>> {
    let mut values = Column::from_iter(values.iter().map(String::as_bytes));
    let mut results = Column::default();
    Drawn::<T>::new(&Subkey::new([7; 32])).write(values.padded().values(), &mut results);
    texts(&results)
}

#[test]
fn the_way_back_takes_only_what_could_be_a_result() {
    let refused = |results: Vec<Option<String>>| results.iter().all(Option::is_none);
    let phones = ["+8613428282152", "02162345678", "1.3428282152E10"].map(String::from);
    assert!(refused(permuted::<Phone>(Back, &phones)));
    let ids = ["110105194912310021", "110105491231002"].map(String::from);
    assert!(refused(permuted::<IdCard>(Back, &ids)));
    let cards = ["6222021234567890", "6222021234567894.00"].map(String::from);
    assert!(refused(permuted::<Card>(Back, &cards)));
}

#[test]
fn every_length_of_word_has_a_stand_in_of_that_length() {
    let names = ["a", "я", "张", "김"]
        .into_iter()
        .flat_map(|letter| (2..=64).map(move |length| letter.repeat(length)));
    let pairs =
        (1..=20).flat_map(|length| ["a", "я"].map(|it| vec![it.repeat(length); 2].join(" ")));
    let names = Vec::from_iter(names.chain(pairs));
    for (real, fake) in names.iter().zip(drawn::<Name>(&names)) {
        let fake = fake.unwrap();
        assert_eq!((fake.len(), fake.chars().count()), (real.len(), real.chars().count()));
        assert_ne!(&fake.to_lowercase(), real);
    }
}

#[test]
fn no_made_up_street_reads_as_a_division_or_hides_one() {
    let streets = listed("streets").flat_map(|name| listed("ways").map(move |way| [name, way]));
    for [name, way] in streets {
        for divisions in ["", "宁波", "杭州萧山", "浙江省", "北京市"] {
            let address = format!("{divisions}{name}{way}1号");
            let leading = Divisions::built_in().leading(address.as_bytes());
            assert_eq!(leading.length, divisions.len(), "{address}");
        }
    }
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}

fn digest(parts: impl Iterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = parts.fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update(" "));
    hex::encode(&hash.finalize()[..8])
}

const STORED: &str = "This changes results that users have stored. Do not update the digest";

#[test]
fn the_lists_never_change() {
    assert_eq!(digest(words(lists::LISTS)), "fbf8751b4a2198d1", "{STORED}.");
}

/// Tries every listed name, whole and short, and every character after a short name.
#[test]
fn the_divisions_that_an_address_keeps_never_change() {
    let advice = "to mend mask_address, first give fake_address a copy of today's list and reader";
    let list = include_str!("../shape/divisions.txt");
    assert_eq!(digest(words(list)), "ba3becde556505c8", "{STORED}: {advice}.");

    let mut addresses = Vec::new();
    let mut province = "";
    for line in list.lines().filter(|line| !line.starts_with('#')) {
        let mut names = line.split([' ', '/']).map(|name| name.trim_start_matches('~'));
        let city = names.clone().find(|name| !name.is_empty()).unwrap();
        province = if line.starts_with(' ') { province } else { city };
        while let Some(name) = names.find(|name| !name.is_empty()) {
            let short = &name[..name.len() - 3];
            for before in ["", province, city] {
                addresses.extend([name, short].map(|name| format!("{before}{name}人民路")));
            }
        }
    }
    for character in ('\u{4E00}'..='\u{9FFF}').chain(['1', 'a']) {
        addresses.push(format!("宁波人民{character}1号"));
        addresses.push(format!("杭州萧山东{character}路"));
        addresses.push(format!("杭州萧山{character}民路"));
    }
    for count in 0..8 {
        for (before, after) in ["中国宁波", "杭州萧山", "杭州市杭州市", "曹县"]
            .into_iter()
            .flat_map(|it| [(it, ""), (it, "路")])
        {
            addresses.extend(["人", "东"].map(|it| format!("{before}{}{after}", it.repeat(count))));
        }
    }
    let kept =
        addresses.iter().map(|it| [Divisions::built_in().leading(it.as_bytes()).length as u8]);
    assert_eq!(digest(kept), "afc99782b375f418", "{STORED}: {advice}.");
}
