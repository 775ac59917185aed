//! Tokens and pseudonyms.

use super::kernels::{Binding, Reversible, batch, batch_or_row, constant};
use crate::engine::{
    Arguments, Example, Function, Input, Needs, Parameter, ParameterKind, Returns, Site, Type,
};
use crate::ff1::Direction;
use crate::hash::{Algorithm, Sha256, Sm3};
use crate::key::{Key, Purpose};
use crate::succession;
use crate::token::{self, DigitPseudonyms, IdTokens, IdsOfTokens, Pseudonyms};

const KIND_AND_KEY: &[Parameter] =
    &[Parameter::optional("kind", ParameterKind::Text), Parameter::KEY];

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "idcards_sensitive",
        inputs: &[Input::exact_text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "An ID with its last six characters replaced by a keyed token. No two IDs \
            share a result. County, birth year and month still show, and whoever holds the key \
            can reverse it. Another document's number (letters, hyphens, brackets and at least \
            five digits) gets its `pseudonym`. Anything else gives NULL.",
        examples: &[
            Example::gives("530502197207131215", "530502197207ivj5ok"),
            Example::gives("11010519491231002x", "110105194912zngz1v"),
            Example::gives("130503670401001", "1305036705svkvq"),
            Example::gives("E12345678", "b2a04ed30c0c9e8c050df8696da48e04"),
            Example::null("无"),
        ],
        bind: |options, site| {
            id_tokens(Direction::Forward, &Key::load(options.text(0), site)?, Type::Text)
        },
    },
    Function {
        name: "pseudonym",
        inputs: &[Input::exact_text("v")],
        options: KIND_AND_KEY,
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "A keyed hash (HMAC-SHA256) of 32 hex digits. `kind` gives the value one \
            form, so that one person gets one result: `text` (the default), `phone`, `email` or \
            `idcard`. A value of another kind gives NULL.",
        examples: &[
            Example::gives("13428282152", "7c484454939af966569116132c661778"),
            Example::gives("+86 134-2828-2152", "7c484454939af966569116132c661778")
                .with(&["phone"]),
            Example::null("134****2152").with(&["phone"]),
        ],
        bind: |options, site| pseudonyms::<Sha256>(options, site, Purpose::Pseudonym),
    },
    Function {
        name: "pseudonym_sm3",
        inputs: &[Input::exact_text("v")],
        options: KIND_AND_KEY,
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "The same as `pseudonym`, with the Chinese national hash (HMAC-SM3).",
        examples: &[Example::gives("13428282152", "2bba2ae86c17903f5c303f1ef27c0548")],
        bind: |options, site| pseudonyms::<Sm3>(options, site, Purpose::PseudonymSm3),
    },
    Function {
        name: "pseudonym_digits",
        inputs: &[Input::exact_text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "Other digits, as many and between the same separators. No two numbers share \
            a result, and whoever holds the key can reverse it. Anything but 6 to 36 digits and \
            separators gives NULL.",
        examples: &[
            Example::gives("6222 0212 3456 7890", "0086 7561 3151 4173"),
            Example::null("12345"),
        ],
        bind: |options, site| {
            digits(Direction::Forward, &Key::load(options.text(0), site)?, Type::Text)
        },
    },
    Function {
        name: "key_fingerprint",
        inputs: &[],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "Sixteen hex digits that tell keys apart. They reveal nothing of the key. \
            `'successor:OLD'` stands for the key that succeeds OLD.",
        examples: &[Example::gives("", "dd630a267d515202")],
        bind: |options, site| constant(succession::load(options.text(0), site)?.fingerprint()),
    },
];

pub const REVERSIBLE: &[Reversible] = &[
    Reversible { name: "idcards_sensitive", kernel: id_tokens },
    Reversible { name: "pseudonym_digits", kernel: digits },
];

fn id_tokens(direction: Direction, key: &Key, _: Type) -> Binding {
    match direction {
        Direction::Forward => {
            let mut tokens = IdTokens::new(key);
            batch(move |values, column| tokens.write(values, column))
        }
        Direction::Back => {
            let mut ids = IdsOfTokens::new(key);
            batch(move |tokens, column| ids.write(tokens, column))
        }
    }
}

fn digits(direction: Direction, key: &Key, _: Type) -> Binding {
    let mut pseudonyms = DigitPseudonyms::new(direction, &key.subkey(Purpose::Digits));
    batch(move |values, column| pseudonyms.write(values, column))
}

fn pseudonyms<A: Algorithm>(options: Arguments<'_>, site: &Site<'_>, purpose: Purpose) -> Binding {
    let form = token::form(options.text(0).unwrap_or("text"))?;
    let pseudonyms = Pseudonyms::<A>::new(&Key::load(options.text(1), site)?.subkey(purpose), form);
    batch_or_row(pseudonyms, Pseudonyms::write, |pseudonyms, row, out| {
        pseudonyms.write_one(row.value, out).into()
    })
}
