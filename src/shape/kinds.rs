//! A set of kinds, as a call names those that it wants.

use std::fmt;
use std::str::FromStr;

use super::kind::Kind;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u16);

impl Kinds {
    /// All that can be found in text.
    pub const ALL: Self = Self::of(&Kind::ALL).without(Kind::Text);
    /// Logs still need their IP addresses, for regions.
    pub const DEFAULT: Self = Self::ALL.without(Kind::Ip);
    /// Numbers and emails, which are the quickest to find.
    pub const BASIC: Self = Self::of(&[Kind::Phone, Kind::IdCard, Kind::BankCard, Kind::Email]);

    pub const fn of(kinds: &[Kind]) -> Self {
        match kinds {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub const fn without(self, kind: Kind) -> Self {
        Self(self.0 & !(1 << kind as u16))
    }

    #[inline(always)]
    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind as u16 & 1 != 0
    }

    #[inline(always)]
    pub fn has_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |&kind| self.has(kind))
    }
}

impl FromIterator<Kind> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u16))
    }
}

/// Names in any letter case, with commas or spaces between. A list of none would mask nothing, and
/// is refused.
impl FromStr for Kinds {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let refusal = |problem: String| {
            Error::call(format!("{problem}; write all, or some of {}", Self::ALL))
        };
        let is_between = |sign: char| matches!(sign, ',' | '，') || sign.is_whitespace();
        let mut kinds = Self::default();
        for name in list.split(is_between).filter(|name| !name.is_empty()) {
            kinds.0 |= match Self::ALL.iter().find(|kind| name.eq_ignore_ascii_case(kind.name())) {
                Some(kind) => Self::of(&[kind]).0,
                None if name.eq_ignore_ascii_case("all") => Self::ALL.0,
                None => return Err(refusal(format!("there is no kind {name:?}"))),
            };
        }
        if kinds.is_empty() { Err(refusal("no kind is named".into())) } else { Ok(kinds) }
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.write_str(&Vec::from_iter(self.iter().map(Kind::name)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_as_people_type_it() {
        assert_eq!(" Email, phone，IDCARD bankcard,".parse::<Kinds>().unwrap(), Kinds::BASIC);
        assert_eq!("ALL".parse::<Kinds>().unwrap(), Kinds::ALL);
        assert_eq!(Kinds::DEFAULT.to_string().parse::<Kinds>().unwrap(), Kinds::DEFAULT);
        for wrong in ["", " , ", "text", "phone,mobile"] {
            assert!(wrong.parse::<Kinds>().unwrap_err().to_string().contains("some of phone,"));
        }
    }
}
