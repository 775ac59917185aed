use fpe::ff1::{FF1, FlexibleNumeralString};
use proptest::prelude::*;

use super::*;

fn encrypt_all(key: &[u8; 32], radix: u8, inputs: &[(String, Vec<u8>)]) -> String {
    let plain = String::from_iter(inputs.iter().map(|(digits, _)| &**digits));
    let mut text = plain.clone().into_bytes();
    let [encrypted, decrypted] = [Direction::Forward, Direction::Back].map(|direction| {
        let (mut ff1, mut place) = (Ff1::going(direction, key, radix), 0);
        for (digits, tweak) in inputs {
            ff1.add(&mut text, place, digits.len(), tweak);
            place += digits.len();
        }
        ff1.finish(&mut text);
        String::from_utf8(text.clone()).unwrap()
    });
    assert_eq!(decrypted, plain.to_lowercase());
    encrypted
}

fn by_the_fpe_crate(key: &[u8; 32], radix: u32, inputs: &[(String, Vec<u8>)]) -> String {
    let ff1 = FF1::<Aes256>::new(key, radix).unwrap();
    let encrypted = inputs.iter().flat_map(|(digits, tweak)| {
        let digits: Vec<u16> =
            digits.chars().map(|digit| digit.to_digit(radix).unwrap() as u16).collect();
        Vec::from(ff1.encrypt(tweak, &FlexibleNumeralString::from(digits)).unwrap())
    });
    encrypted.map(|digit: u16| char::from_digit(digit.into(), radix).unwrap()).collect()
}

#[test]
fn equals_the_aes_256_samples_of_nist() {
    let key =
        hex::decode("2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94").unwrap();
    for (radix, tweak, plain, encrypted) in [
        (10, "", "0123456789", "6657667009"),
        (10, "39383736353433323130", "0123456789", "1001623463"),
        (36, "3737373770717273373737", "0123456789abcdefghi", "xs8a0azh2avyalyzuwd"),
    ] {
        let input = (plain.to_owned(), hex::decode(tweak).unwrap());
        assert_eq!(encrypt_all(key[..].try_into().unwrap(), radix, &[input]), encrypted);
    }
}

fn inputs(digits: &'static str) -> impl Strategy<Value = Vec<(String, Vec<u8>)>> {
    prop::collection::vec((digits, prop::collection::vec(any::<u8>(), 0..34)), 0..150)
}

#[test]
fn groups_that_fill_equal_the_fpe_crate() {
    let id =
        |number: usize| (format!("{:06}", number * 1009), vec![number as u8; 9 + number % 2 * 3]);
    let ids = Vec::from_iter((0..300).map(id));
    assert_eq!(encrypt_all(&[7; 32], 36, &ids), by_the_fpe_crate(&[7; 32], 36, &ids));
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn equals_the_fpe_crate(key: [u8; 32], decimal in inputs("[0-9]{6,36}"), letters in inputs("[0-9a-zX]{6,24}")) {
        prop_assert_eq!(encrypt_all(&key, 10, &decimal), by_the_fpe_crate(&key, 10, &decimal));
        prop_assert_eq!(encrypt_all(&key, 36, &letters), by_the_fpe_crate(&key, 36, &letters));
    }
}
