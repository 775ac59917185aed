//! What `publish` puts in its queries and views beside the rules.

use super::kernels;
use crate::Error;
use crate::engine::{Example, Function, Input, Needs, Parameter, ParameterKind, Returns};
use crate::key::{self, Key, Purpose};
use crate::token::{Sampler, Share};

pub const FUNCTIONS: &[Function] = &[IN_SAMPLE, REQUIRE_KEY];

pub const IN_SAMPLE: Function = Function {
    name: "in_sample",
    inputs: &[Input::text("person")],
    options: &[Parameter::required("percent", ParameterKind::Text), Parameter::KEY],
    returns: Returns::Boolean,
    needs: Needs::Keyed,
    description: "Tells whether a person is in a keyed sample of about `percent` of all people. \
        `person` is compared as in `shift_date`, so every table gives the same people, and a \
        larger sample holds each smaller one. A blank person gives NULL.",
    examples: &[
        Example::gives("1001", "true").with(&["35"]),
        Example::gives("1002", "false").with(&["35"]),
    ],
    bind: |arguments, site| {
        let share = Share::of_percent(arguments.text(0).unwrap_or_default())?;
        let key = Key::load(arguments.text(1), site)?.subkey(Purpose::Sample);
        let mut sampler = Sampler::new(&key, share);
        kernels::batch(move |ids, column| sampler.write(ids, column))
    },
};

pub const REQUIRE_KEY: Function = Function {
    name: "require_key",
    inputs: &[],
    options: &[Parameter::required("fingerprint", ParameterKind::Text), Parameter::KEY],
    returns: Returns::Text,
    needs: Needs::Keyed,
    description: "Gives the key's fingerprint if it is this one, and otherwise fails the query. \
        With `WHERE require_key('…') IS NOT NULL`, a view cannot give tokens of another key.",
    examples: &[Example::gives("", "dd630a267d515202").with(&["dd630a267d515202"])],
    bind: |arguments, site| {
        let pinned = arguments.text(0).unwrap_or_default();
        if !key::is_fingerprint(pinned) {
            return Err(Error::call("a fingerprint is 16 hex digits, as key_fingerprint gives it"));
        }
        let found = Key::load(arguments.text(1), site)?.fingerprint();
        if found != pinned {
            return Err(Error::setup(format!(
                "the key has changed from {pinned} to {found}, so its tokens would join with no \
                 earlier one. Put the old key back, or run `hivemask publish --rekey`"
            )));
        }
        kernels::constant(found)
    },
};
