//! What personal data a column can hold: the kinds that a value can show, and those that only a
//! label or many values can.

/// In the order in which they win over each other in one label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    Secret,
    Health,
    Ethnicity,
    Religion,
    Finances,
    Whereabouts,
    Minors,
    Biometrics,
    /// Politics, a criminal record or sexual orientation.
    Private,
    Name,
    Email,
    Ip,
    Device,
    IdCard,
    Document,
    BankCard,
    Phone,
    Account,
    Plate,
    Coordinate,
    Address,
    Birthday,
    /// What tables join a person by.
    Key,
    Text,
}

const NAMES: [(Content, &str); 24] = [
    (Content::Secret, "secret"),
    (Content::Health, "health"),
    (Content::Ethnicity, "ethnicity"),
    (Content::Religion, "religion"),
    (Content::Finances, "finances"),
    (Content::Whereabouts, "whereabouts"),
    (Content::Minors, "minors"),
    (Content::Biometrics, "biometrics"),
    (Content::Private, "private"),
    (Content::Name, "name"),
    (Content::Email, "email"),
    (Content::Ip, "ip"),
    (Content::Device, "device"),
    (Content::IdCard, "idcard"),
    (Content::Document, "document"),
    (Content::BankCard, "bankcard"),
    (Content::Phone, "phone"),
    (Content::Account, "account"),
    (Content::Plate, "plate"),
    (Content::Coordinate, "coordinate"),
    (Content::Address, "address"),
    (Content::Birthday, "birthday"),
    (Content::Key, "key"),
    (Content::Text, "text"),
];

impl Content {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| *known == name).map(|(content, _)| *content)
    }

    /// Whether even a part of it, or a flag about it, says too much.
    pub fn is_sensitive(self) -> bool {
        self <= Self::Private
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Kind;

    #[test]
    fn every_content_has_its_name_and_every_kind_its_content() {
        assert!(NAMES.iter().all(|(content, name)| content.name() == *name));
        assert!(Kind::ALL.iter().all(|kind| Content::named(kind.name()).is_some()));
    }
}
