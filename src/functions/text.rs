//! Free text, and telling what a value is.

use super::kernels::{self, Binding};
use crate::engine::{
    Arguments, Example, Function, Input, Needs, Parameter, ParameterKind, Returns, Shortcut,
};
use crate::find::{Classifier, Finder};
use crate::mask;
use crate::shape::{Kind, Kinds};
use crate::value::{Digits, clean_text};

const KINDS: Parameter = Parameter::optional("kinds", ParameterKind::Text);

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "mask_text",
        inputs: &[Input::text("v")],
        options: &[KINDS],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Stars the personal data in free text, also where escapes spell it. It finds \
            `phone`, `idcard`, `bankcard`, `email`, `plate`, `document`, `device`, `account`, \
            `birthday`, `secret`, `name` and `address`, or the `kinds` that are named: these, `ip` \
            or `all`. All else stays byte for byte, and JSON stays valid. Not every name and \
            address is found.",
        examples: &[
            Example::gives(
                "客户张伟，请联系13428282152或zhangsan%40example.com",
                "客户张*，请联系134****2152或z*******%40example.com",
            ),
            Example::gives(
                "ts=1700000000000 password=hunter2",
                "ts=1700000000000 password=*******",
            ),
            Example::gives("客户张伟 13428282152", "客户张伟 134****2152").with(&["phone,email"]),
        ],
        bind: |options, _| searching(options, Kinds::DEFAULT, mask::write_text),
    },
    Function {
        name: "redact_text",
        inputs: &[Input::text("v")],
        options: &[KINDS],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Puts a placeholder in place of each find in free text. It finds all the \
            kinds of `mask_text`, `ip` too, or the `kinds` that are named. Each kind is numbered \
            within the value, and the same find gets the same number, however it is spelt.",
        examples: &[Example::gives(
            "张伟说,请打13428282152找张伟",
            "[NAME_1]说,请打[PHONE_1]找[NAME_1]",
        )],
        bind: |options, _| searching(options, Kinds::ALL, mask::write_redacted),
    },
    Function {
        name: "pii_kind",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Tells what a value is: one of `mask_text`'s kinds, `text` (it holds \
            something that `mask_text` masks) or NULL. Numbers are tested as strictly as in \
            `mask_text`, so a landline needs its area code set apart. One short word can be taken \
            for a name, so judge a column by its share.",
        examples: &[
            Example::gives("13428282152", "phone"),
            Example::gives("E12345678", "document"),
            Example::gives("请联系13428282152", "text"),
            Example::null("2024-05-22"),
            Example::null("134****2152"),
        ],
        bind: |_, _| classifying(),
    },
];

fn searching(
    options: Arguments<'_>,
    default: Kinds,
    write: impl Fn(&mut Finder, &[u8], &mut Vec<u8>) + Send + 'static,
) -> Binding {
    let mut finder = Finder::of(options.text(0).map_or(Ok(default), str::parse)?);
    kernels::batch(move |values, column| {
        for text in values.iter() {
            column.push_with(|out| {
                write(&mut finder, text, out);
                true
            });
        }
    })
}

fn classifying() -> Binding {
    #[inline(always)]
    fn name(classifier: &mut Classifier, value: &str) -> Option<&'static [u8]> {
        let kind = classifier.kind(clean_text(value, &mut Digits::default()));
        kind.map(Kind::name).map(str::as_bytes)
    }
    kernels::batch_or_row(
        Classifier::default(),
        |classifier, values, column| {
            values.for_each_text(|value| match name(classifier, value) {
                Some(name) => column.push(name),
                None => column.push_null(),
            });
        },
        |classifier, row, out| match str::from_utf8(row.value) {
            Ok(value) => Shortcut::copy(name(classifier, value), out),
            Err(_) => Shortcut::Declined,
        },
    )
}
