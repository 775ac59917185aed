//! Encryption that still joins.

use zeroize::Zeroizing;

use super::kernels::{Binding, Reversible, batch, batch_or_row};
use crate::engine::{Example, Function, Input, Needs, Parameter, Returns, Type};
use crate::ff1::Direction;
use crate::key::{Key, Purpose};
use crate::simd;
use crate::siv::{Aes256, Cipher, Opener, Sm4};
use crate::token::{Decrypter, Encrypter};

const ENCRYPT: Function = Function {
    name: "encrypt",
    inputs: &[Input::exact_text("v")],
    options: &[Parameter::KEY],
    returns: Returns::Text,
    needs: Needs::Keyed,
    description: "Any value, encrypted to text that still joins (AES-256-SIV). It is not cleaned \
        first, so `hivemask reveal` gives it back byte for byte. Its length shows, in steps of \
        16 bytes.",
    examples: &[Example::gives("13428282152", "NaAuX7OltX_XhATMw526L1DrhntGOy_MVEmpZrFUEdA")],
    bind: |options, site| aes(Direction::Forward, &Key::load(options.text(0), site)?, Type::Text),
};

const ENCRYPT_SM4: Function = Function {
    name: "encrypt_sm4",
    description: "The same as `encrypt`, with the Chinese national cipher (SM4).",
    examples: &[Example::gives("13428282152", "8Fl2DkQ9_w8naADmsgcmF18NIbrX5aYzk9PhhiSqZ-k")],
    bind: |options, site| sm4(Direction::Forward, &Key::load(options.text(0), site)?, Type::Text),
    ..ENCRYPT
};

pub const FUNCTIONS: &[Function] = &[ENCRYPT, ENCRYPT_SM4];

pub const REVERSIBLE: &[Reversible] =
    &[Reversible { name: "encrypt", kernel: aes }, Reversible { name: "encrypt_sm4", kernel: sm4 }];

fn aes(direction: Direction, key: &Key, _: Type) -> Binding {
    let halves = [Purpose::EncryptMac, Purpose::Encrypt].map(|purpose| key.subkey(purpose));
    let key = Zeroizing::new([&halves[0][..], &halves[1][..]].concat());
    kernel::<Aes256>(direction, &key, Opener::new)
}

fn sm4(direction: Direction, key: &Key, _: Type) -> Binding {
    kernel::<Sm4>(direction, &*key.subkey(Purpose::EncryptSm4), Opener::new)
}

fn kernel<C: Cipher>(direction: Direction, key: &[u8], opener: fn(&[u8]) -> Opener<C>) -> Binding {
    match direction {
        Direction::Forward => batch_or_row(
            Encrypter::<C>::new(simd::level(), key),
            Encrypter::write,
            |encrypter, row, out| encrypter.write_one(row.value, out).into(),
        ),
        Direction::Back => {
            let mut decrypter = Decrypter::new(opener(key));
            batch(move |tokens, column| decrypter.write(tokens, column))
        }
    }
}
