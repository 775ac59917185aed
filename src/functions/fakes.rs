//! Made-up values that pass validators.

use super::kernels::{Binding, Reversible, batch};
use crate::engine::{Arguments, Example, Function, Input, Needs, Parameter, Returns, Site};
use crate::fake::{Address, Card, Drawn, Email, IdCard, Name, Numbering, Permuted, Phone, Text};
use crate::ff1::Direction::{self, Forward};
use crate::key::{Key, Purpose};

pub const REVERSIBLE: &[Reversible] = &[
    Reversible { name: "fake_phone", kernel: |direction, key, _| phones(direction, key) },
    Reversible { name: "fake_idcard", kernel: |direction, key, _| ids(direction, key) },
    Reversible { name: "fake_bankcard", kernel: |direction, key, _| cards(direction, key) },
];

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "fake_phone",
        inputs: &[Input::text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "A mobile number with the same first three digits, or a landline with the \
            same area code. It may be a real stranger's. Every spelling of a number gives one \
            result, no two numbers share one, and whoever holds the key can reverse it. Anything \
            but a mainland mobile number, or a landline with its area code, gives NULL.",
        examples: &[
            Example::gives("13428282152", "13460892893"),
            Example::gives("+86 134-2828-2152", "13460892893"),
            Example::gives("(021) 6234 5678", "021-73756719"),
            Example::null("62345678"),
        ],
        bind: |options, site| phones(Forward, &Key::load(options.text(0), site)?),
    },
    Function {
        name: "fake_idcard",
        inputs: &[Input::text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "An ID of 18 characters with the same county, year of birth and sex, a real \
            date and the right check digit. It may be a real stranger's. A person's 15- and \
            18-digit IDs give one result, no two people share one, and whoever holds the key can \
            reverse it. The source's check digit is ignored. Anything but an ID with a province \
            and a real date from 1900 to 2099 gives NULL.",
        examples: &[
            Example::gives("11010519491231002X", "110105194912040189"),
            Example::gives("110105491231002", "110105194912040189"),
            Example::null("110105194902310021"),
        ],
        bind: |options, site| ids(Forward, &Key::load(options.text(0), site)?),
    },
    Function {
        name: "fake_bankcard",
        inputs: &[Input::text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "A card number with the same length and first six digits, and Luhn's check \
            digit. It may be a real stranger's. No two cards share a result, and whoever holds the \
            key can reverse it. Anything but 13 to 19 digits that pass Luhn's check, with any \
            separators, gives NULL.",
        examples: &[
            Example::gives("6222 0212 3456 7894", "6222029718162959"),
            Example::null("6222021234567890"),
        ],
        bind: |options, site| cards(Forward, &Key::load(options.text(0), site)?),
    },
    Function {
        name: "fake_email",
        inputs: &[Input::text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "An address of twenty letters at `example.com`. Letter case does not matter, \
            and in effect no two addresses share a result. Anything but one address gives NULL.",
        examples: &[
            Example::gives("Zhang.San@163.com", "zcfkqtvccbelyymxennr@example.com"),
            Example::null("无"),
        ],
        bind: |options, site| drawn::<Email>(options, site, Purpose::FakeEmail),
    },
    Function {
        name: "fake_name",
        inputs: &[Input::text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "A plausible name of the same script and length: Chinese, Latin, Korean or \
            Cyrillic. Letter case and padding do not matter. Many names share a result, and it \
            may not suit the person's sex. A single character, a placeholder such as `未知`, mixed \
            scripts or anything else gives NULL.",
        examples: &[
            Example::gives("张三丰", "尹桂思"),
            Example::gives("阿依古丽·买买提", "格卢尤伊·丹克西"),
            Example::gives("John Smith", "Neil Lewis"),
            Example::null("张**"),
        ],
        bind: |options, site| drawn::<Name>(options, site, Purpose::FakeName),
    },
    Function {
        name: "fake_address",
        inputs: &[Input::text("v")],
        options: &[Parameter::KEY],
        returns: Returns::Text,
        needs: Needs::Keyed,
        description: "The real divisions that `mask_address` keeps, then a made-up street, door \
            and room. Spaces and punctuation do not matter, and are dropped. Two addresses may \
            share a result. Anything but a Chinese address gives NULL.",
        examples: &[
            Example::gives("上海市普陀区外海路110号", "上海市普陀区金穗大街160号1801室"),
            Example::gives("幸福小区3栋", "秋月路79号1004室"),
            Example::null("不详"),
        ],
        bind: |options, site| drawn::<Address>(options, site, Purpose::FakeAddress),
    },
];

fn phones(direction: Direction, key: &Key) -> Binding {
    permuted::<Phone>(direction, key, Purpose::FakePhone)
}

fn ids(direction: Direction, key: &Key) -> Binding {
    permuted::<IdCard>(direction, key, Purpose::FakeIdcard)
}

fn cards(direction: Direction, key: &Key) -> Binding {
    permuted::<Card>(direction, key, Purpose::FakeBankcard)
}

fn permuted<N: Numbering>(direction: Direction, key: &Key, purpose: Purpose) -> Binding {
    let mut numbers = Permuted::<N>::new(direction, &key.subkey(purpose));
    batch(move |values, column| numbers.write(values, column))
}

fn drawn<T: Text>(options: Arguments<'_>, site: &Site<'_>, purpose: Purpose) -> Binding {
    let mut texts = Drawn::<T>::new(&Key::load(options.text(0), site)?.subkey(purpose));
    batch(move |values, column| texts.write(values, column))
}
