//! The kinds of personal data.

use std::ops::Range;

use super::{card, idcard, phone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Phone,
    IdCard,
    BankCard,
    Email,
    Ip,
    Plate,
    Address,
    /// A passport, or an ID or a permit of Hong Kong, Macau or Taiwan.
    Document,
    /// An IMEI or a MAC address.
    Device,
    Account,
    Birthday,
    Secret,
    Name,
    /// Holds some other kind among other text.
    Text,
}

impl Kind {
    pub const ALL: [Self; 14] = [
        Self::Phone,
        Self::IdCard,
        Self::BankCard,
        Self::Email,
        Self::Ip,
        Self::Plate,
        Self::Address,
        Self::Document,
        Self::Device,
        Self::Account,
        Self::Birthday,
        Self::Secret,
        Self::Name,
        Self::Text,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Phone => "phone",
            Self::IdCard => "idcard",
            Self::BankCard => "bankcard",
            Self::Email => "email",
            Self::Ip => "ip",
            Self::Plate => "plate",
            Self::Address => "address",
            Self::Document => "document",
            Self::Device => "device",
            Self::Account => "account",
            Self::Birthday => "birthday",
            Self::Secret => "secret",
            Self::Name => "name",
            Self::Text => "text",
        }
    }

    /// What a value is if it is one run of ASCII digits or has an ID's shape, and which of its digits
    /// are personal.
    #[inline(always)]
    pub fn of_bare_number(digits: &[u8]) -> Option<(Self, Range<usize>)> {
        if phone::before_mobile(digits).is_some() {
            let code = phone::country_code(digits);
            Some((Self::Phone, phone::personal_digits(code, digits.len())))
        } else if idcard::is_plausible(digits) {
            Some((Self::IdCard, idcard::personal_digits(digits.len())))
        } else {
            card::is_issued(digits).then(|| (Self::BankCard, card::personal_digits(digits.len())))
        }
    }
}
