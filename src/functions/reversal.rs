//! The functions that can be reversed, and the only two uses of their ways back: `retoken`, which
//! hides each value again at once, and the program's `reveal`.

use super::kernels::{Binding, Reversible};
use super::{ciphers, fakes, keyed, numbers};
use crate::engine::{
    Arguments, Batch, Bound, Example, Function, Input, Kernel, Needs, Output, Parameter,
    ParameterKind, Returns, Site, Takes, Type, Values,
};
use crate::ff1::Direction;
use crate::key::Key;
use crate::number::id_type;
use crate::{Error, Result, succession};

const REVERSIBLE: &[&[Reversible]] =
    &[keyed::REVERSIBLE, fakes::REVERSIBLE, numbers::REVERSIBLE, ciphers::REVERSIBLE];

pub const FUNCTIONS: &[Function] = &[Function {
    name: "retoken",
    inputs: &[Input { name: "token", takes: Takes::Any }],
    options: &[
        Parameter::required("function", ParameterKind::Text),
        Parameter::required("old_key", ParameterKind::OldKey),
    ],
    returns: Returns::Chosen(id_type),
    needs: Needs::Keyed,
    description: "What `function` would have given under the successor of `old_key`, without the \
        source. `old_key` is a name or a fingerprint, and only `hivemask keygen --succeeds` says \
        what succeeds it. A function that cannot be reversed is refused, and a token that cannot \
        be gives NULL. In the example, the default key succeeds `old`.",
    examples: &[Example::gives("53050219720730g60f", "530502197207ivj5ok")
        .with(&["idcards_sensitive", "old"])],
    bind: retoken,
}];

fn find(name: &str) -> Result<&'static Reversible> {
    let all = || REVERSIBLE.iter().copied().flatten();
    all().find(|function| function.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = Vec::from_iter(all().map(|function| function.name)).join(", ");
        Error::call(format!("only these functions can be reversed: {names}"))
    })
}

/// The function's own spelling, or else why it will not do.
pub fn reversible(name: &str) -> Result<&'static str> {
    find(name).map(|function| function.name)
}

pub fn is_reversible(name: &str) -> bool {
    find(name).is_ok()
}

/// Gives the values behind a function's tokens, as text. It takes the key itself, which no door
/// of the library does.
pub fn way_back(name: &str, key: &Key) -> Result<Bound> {
    Ok(Bound::scalar((find(name)?.kernel)(Direction::Back, key, Type::Text)?, 1))
}

fn retoken(arguments: Arguments<'_>, site: &Site<'_>) -> Binding {
    let Reversible { name, kernel } = find(arguments.text(0).unwrap_or_default())?;
    let given = arguments.input_type(0);
    if given != Type::Text && numbers::REVERSIBLE.iter().all(|other| other.name != *name) {
        return Err(Error::call(format!("a token of {name} is text, not {given}")));
    }
    let [old, new] = succession::load_both(arguments.text(1).unwrap_or_default(), site)?;
    Ok(Box::new(Retoken {
        back: Bound::scalar(kernel(Direction::Back, &old, given)?, 1),
        forward: Bound::scalar(kernel(Direction::Forward, &new, given)?, 1),
        present: Vec::new(),
    }))
}

/// The kernels know their types, so their executors pass on the bytes as they are.
struct Retoken {
    back: Bound,
    forward: Bound,
    present: Vec<u8>,
}

impl Kernel for Retoken {
    fn evaluate(&mut self, inputs: &[Values<'_>], output: &mut Output) -> Result<()> {
        let values = self.back.evaluate_values(inputs[0])?.column();
        let values = Batch::text(values.values(), values.validity(&mut self.present));
        for token in self.forward.evaluate(&[values])?.column().iter() {
            match token {
                Some(token) => output.columns[0].push(token),
                None => output.columns[0].push_null(),
            }
        }
        Ok(())
    }
}
