//! The functions that can be reversed, and the only two uses of their ways back: `retoken`, which
//! hides each value again at once, and the program's `reveal`.

use super::kernels::Reversible;
use super::{keyed, numbers};
use crate::engine::{Bound, Type};
use crate::ff1::Direction;
use crate::key::Key;
use crate::{Error, Result};

const REVERSIBLE: &[&[Reversible]] = &[keyed::REVERSIBLE, numbers::REVERSIBLE];

fn find(name: &str) -> Result<&'static Reversible> {
    let all = || REVERSIBLE.iter().copied().flatten();
    all().find(|function| function.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = Vec::from_iter(all().map(|function| function.name)).join(", ");
        Error::call(format!("only these functions can be reversed: {names}"))
    })
}

pub fn is_reversible(name: &str) -> bool {
    find(name).is_ok()
}

/// Gives the values behind a function's tokens, as text. It takes the key itself, which no door
/// of the library does.
pub fn way_back(name: &str, key: &Key) -> Result<Bound> {
    Ok(Bound::scalar((find(name)?.kernel)(Direction::Back, key, Type::Text)?, 1))
}
