use ::base64::Engine;
use ::base64::engine::general_purpose::URL_SAFE_NO_PAD;
use aes::cipher::KeyInit;
use aes_siv::siv::{Aes128Siv, CmacSiv};
use fearless_simd::dispatch;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::{levels, seeded};

fn bytes(digits: &str) -> Vec<u8> {
    hex::decode(digits.replace(' ', "")).unwrap()
}

/// The RFC's examples have associated data, so they check the crate, and the crate checks [`Sealer`].
#[test]
fn the_crate_gives_the_vectors_of_rfc_5297() {
    for (key, data, plain, sealed) in [
        (
            "fffefdfc fbfaf9f8 f7f6f5f4 f3f2f1f0 f0f1f2f3 f4f5f6f7 f8f9fafb fcfdfeff",
            &["10111213 14151617 18191a1b 1c1d1e1f 20212223 24252627"][..],
            "11223344 55667788 99aabbcc ddee",
            "85632d07 c6e8f37f 950acd32 0a2ecc93 40c02b96 90c4dc04 daef7f6a fe5c",
        ),
        (
            "7f7e7d7c 7b7a7978 77767574 73727170 40414243 44454647 48494a4b 4c4d4e4f",
            &[
                "00112233 44556677 8899aabb ccddeeff deaddada deaddada ffeeddcc bbaa9988 \
                 77665544 33221100",
                "10203040 50607080 90a0",
                "09f91102 9d74e35b d84156c5 635688c0",
            ],
            "74686973 20697320 736f6d65 20706c61 696e7465 78742074 6f20656e 63727970 \
             74207573 696e6720 5349562d 414553",
            "7bdb6e3b 432667eb 06f4d14b ff2fbd0f cb900f2f ddbe4043 26601965 c889bf17 \
             dba77ceb 094fa663 b7a3f748 ba8af829 ea64ad54 4a272e9c 485b62a3 fd5c0d",
        ),
    ] {
        let (mut siv, mut text) = (Aes128Siv::new_from_slice(&bytes(key)).unwrap(), bytes(plain));
        let iv =
            siv.encrypt_inout_detached(data.iter().map(|it| bytes(it)), (&mut text[..]).into());
        assert_eq!([&iv.unwrap()[..], &text].concat(), bytes(sealed));
    }
}

#[test]
fn sm4_gives_the_standards_example_in_every_lane() {
    let example = bytes("01234567 89abcdef fedcba98 76543210");
    for level in levels() {
        let mut blocks = [example[..].try_into().unwrap(); 75];
        Sm4::new(level, &example).encrypt(&mut blocks);
        assert_eq!(blocks.as_flattened(), bytes("681edf34 d206965e 86b3e94f 536e4246").repeat(75));
    }
}

fn check<C: Cipher>(key: &[u8], values: &[Vec<u8>])
where
    CmacSiv<C::Plain>: KeyInit,
{
    let mut siv = CmacSiv::<C::Plain>::new_from_slice(key).unwrap();
    let expected = Vec::from_iter(values.iter().map(|value| {
        let lacking = 16 - value.len() % 16;
        let mut text = [&value[..], &vec![lacking as u8; lacking]].concat();
        let iv = siv.encrypt_inout_detached([[0; 0]; 0], (&mut text[..]).into()).unwrap();
        [&iv[..], &text].concat()
    }));
    for level in levels() {
        let mut sealer = Sealer::<C>::new(level, key);
        dispatch!(level, simd => {
            for (value, expected) in values.iter().zip(&expected) {
                let mut alone = vec![[0; BLOCK]; sealed_length(value.len()) / BLOCK];
                sealer.seal_one(simd, value, &mut alone);
                assert_eq!(alone.as_flattened(), expected);
                let mut text = [0; 512];
                let length = write_base64(simd, &alone, &mut text);
                assert_eq!(&text[..length], URL_SAFE_NO_PAD.encode(expected).as_bytes());
                sealer.add(simd, value);
            }
            assert_eq!(Vec::from_iter(sealer.finish(simd).map(<[_]>::as_flattened)), expected);
        });
    }
    let mut opener = Opener::<C>::new(key);
    for (index, (value, mut sealed)) in values.iter().zip(expected).enumerate() {
        assert_eq!(opener.open(&mut sealed.clone()), Some(&value[..]));
        let place = index % sealed.len();
        sealed[place] ^= 1 << (index % 8);
        assert_eq!(opener.open(&mut sealed), None);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn sealing_agrees_with_the_crate(
        key in vec(any::<u8>(), 64),
        values in vec(prop_oneof![9 => vec(any::<u8>(), 0..40), 1 => vec(any::<u8>(), 0..300)], 0..150),
    ) {
        check::<Aes256>(&key, &values);
        check::<Sm4>(&key[..32], &values);
    }
}
