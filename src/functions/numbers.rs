//! Numbers that stay numbers.

use super::kernels::{self, Binding, Reversible};
use crate::engine::{
    Example, Function, Input, Needs, Parameter, ParameterKind, Returns, Takes, Type,
};
use crate::ff1::Direction;
use crate::key::{Key, Purpose};
use crate::number::{IdPseudonyms, Rounding, id_type, rounded_type};

const NUMBER: &[Input] = &[Input { name: "v", takes: Takes::Any }];

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "pseudonym_id",
        inputs: NUMBER,
        options: &[Parameter::KEY],
        returns: Returns::Chosen(id_type),
        needs: Needs::Keyed,
        description: "Another whole number, one to one, with the same sign and type. It stays in \
            its band: INT's range, below 10^15, or the rest of BIGINT's. 0 stays 0. Equal numbers \
            give equal results whatever their type. A TINYINT or SMALLINT becomes an INT, and a \
            DECIMAL gains the digits that its band needs. Whoever holds the key can reverse it. \
            Anything else gives NULL, as does a DOUBLE from 10^15 up, which has lost digits.",
        examples: &[
            Example::gives("123", "1179571426"),
            Example::gives("123.0", "1179571426"),
            Example::gives("13428282152", "223737989185281"),
            Example::null("007"),
        ],
        bind: |arguments, site| {
            ids(Direction::Forward, &Key::load(arguments.text(0), site)?, arguments.input_type(0))
        },
    },
    Function {
        name: "round_number",
        inputs: NUMBER,
        options: &[Parameter::required("step", ParameterKind::Text)],
        returns: Returns::Chosen(rounded_type),
        needs: Needs::Plain,
        description: "The nearest multiple of `step`, with halves to even, in exact decimal \
            arithmetic. A number keeps its type, and text gets as many places as `step` has. A \
            result that the type cannot hold is the multiple towards zero. What is no plain number \
            of up to 38 digits gives NULL.",
        examples: &[
            Example::gives("195925", "196000").with(&["1000"]),
            Example::gives("31.230416", "31.23").with(&["0.01"]),
            Example::gives("-2.5", "-2").with(&["1"]),
            Example::null("约20万").with(&["1000"]),
        ],
        bind: |arguments, _| {
            let step = arguments.text(0).unwrap_or_default();
            let rounding = Rounding::new(arguments.input_type(0), step)?;
            kernels::each(move |value, out| rounding.write(value, out))
        },
    },
];

pub const REVERSIBLE: &[Reversible] = &[Reversible { name: "pseudonym_id", kernel: ids }];

fn ids(direction: Direction, key: &Key, given: Type) -> Binding {
    let mut ids = IdPseudonyms::new(direction, &key.subkey(Purpose::Id), given)?;
    kernels::batch(move |values, column| ids.write(values, column))
}
