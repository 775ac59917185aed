//! Dates that stay dates.

use super::kernels;
use crate::Error;
use crate::date::{DATE_TYPES, MOST_DAYS, Shifts, Unit};
use crate::engine::{
    Example, Function, Input, Needs, Parameter, ParameterKind, Returns, Scalar, Takes,
};
use crate::key::{Key, Purpose};

const DATE: Input = Input { name: "d", takes: Takes::OneOf(DATE_TYPES) };

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "shift_date",
        inputs: &[DATE, Input::text("person")],
        options: &[Parameter::optional("days", ParameterKind::Count), Parameter::KEY],
        returns: Returns::LikeFirst,
        needs: Needs::Keyed,
        description: "Moves a date by 1 to `days` days, by default 30, forwards or back. The amount \
        depends only on `person`, a second column, so one person's intervals survive across \
        tables; and one known date undoes all of theirs. A DATE, a TIMESTAMP, text or an integer \
        such as `19830715` keeps its type, its spelling and its time of day. Stand-ins for no date \
        stay: up to 1900-01-01, 1970-01-01, and from 9000 on. A blank person, or a date that does \
        not exist or start with its year, gives NULL.",
        examples: &[
            Example::gives("1983-07-15", "1983-07-02").beside(&["1001"]),
            Example::gives("1983年7月15日 8:30", "1983年7月2日 8:30").beside(&["1001.0"]),
            Example::gives("19830715", "19821210").beside(&["1002"]).with(&["365"]),
            Example::gives("9999-12-31", "9999-12-31").beside(&["1001"]),
            Example::null("15/07/1983").beside(&["1001"]),
        ],
        bind: |arguments, site| {
            let days = arguments.count(0).unwrap_or(30);
            if !(1..=MOST_DAYS).contains(&days) {
                return Err(Error::call(format!("days must be from 1 to {MOST_DAYS}")));
            }
            let key = Key::load(arguments.text(1), site)?.subkey(Purpose::ShiftDate);
            let mut shifts = Shifts::new(&key, arguments.input_type(0), days as u64);
            kernels::columns(move |inputs, column| shifts.write(inputs[0], inputs[1], column))
        },
    },
    Function {
        name: "round_date",
        inputs: &[DATE],
        options: &[Parameter::required("unit", ParameterKind::Text)],
        returns: Returns::LikeFirst,
        needs: Needs::Plain,
        description: "The start of a date's `year`, `quarter`, `month`, `day` or `hour`. It takes what \
            `shift_date` takes, and keeps the type, the spelling and a zone. A date that does not \
            exist or start with its year gives NULL.",
        examples: &[
            Example::gives("1983/7/15", "1983/1/1").with(&["year"]),
            Example::gives("19830815", "19830701").with(&["quarter"]),
            Example::gives("1983-07-15 08:30:59", "1983-07-15 08:00:00").with(&["hour"]),
            Example::null("15/07/1983").with(&["year"]),
        ],
        bind: |arguments, _| {
            let unit: Unit = arguments.text(0).unwrap_or_default().parse()?;
            let kind = arguments.input_type(0);
            kernels::each(move |value, out| unit.write_start(Scalar::read(kind, value), out))
        },
    },
];
