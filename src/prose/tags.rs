//! A unit's part in a name, and the order in which the parts may come.

use std::array;

pub const TAGS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tag {
    #[default]
    Outside,
    Surname,
    /// The two characters of a given name.
    GivenFirst,
    GivenSecond,
    /// A given name of one character.
    GivenOnly,
    /// Any other name: a foreign one, a nickname, or one whose surname has two characters.
    First,
    Middle,
    Last,
}

use Tag::*;

impl Tag {
    pub const ALL: [Self; TAGS] =
        [Outside, Surname, GivenFirst, GivenSecond, GivenOnly, First, Middle, Last];
    /// Those that leave no name unfinished.
    pub const CLOSED: &[Self] = &[Outside, GivenSecond, GivenOnly, Last];

    /// The tags that may come just before it.
    #[inline(always)]
    pub const fn follows(self) -> &'static [Self] {
        match self {
            Outside | Surname | First => Self::CLOSED,
            GivenFirst | GivenOnly => &[Surname],
            GivenSecond => &[GivenFirst],
            Middle | Last => &[First, Middle],
        }
    }

    #[inline(always)]
    pub fn each<T>(mut value: impl FnMut(Self) -> T) -> [T; TAGS] {
        array::from_fn(|index| value(Self::ALL[index]))
    }

    pub fn starts_name(self) -> bool {
        matches!(self, Surname | First)
    }

    pub fn ends_name(self) -> bool {
        matches!(self, GivenSecond | GivenOnly | Last)
    }
}
