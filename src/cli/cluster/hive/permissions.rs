//! Who can read a file, by its mode and its ACL.

use std::collections::BTreeMap;

use serde::Deserialize;

const READ: u16 = 0o4;
const RIGHTS: [(char, u16); 3] = [('r', READ), ('w', 0o2), ('x', 0o1)];

#[derive(Deserialize)]
pub struct Permissions {
    owner: String,
    group: String,
    /// With an ACL, the group's bits are a mask over all its entries.
    mode: u16,
    /// Such as `user:hive:r--`, and `group::r-x` for the file's own group.
    acl: Vec<String>,
}

/// The owner and the group are empty where they stay.
#[derive(Debug, PartialEq)]
pub(super) struct Imitation<'a> {
    pub owner: &'a str,
    pub group: &'a str,
    pub mode: u16,
    pub acl: Option<String>,
}

impl Permissions {
    /// Only the exact mode counts: a store that keeps none makes one up, which may be 700.
    pub fn is_private(&self) -> bool {
        self.mode == 0o600 && self.acl.is_empty()
    }

    pub fn is_open_to_all(&self) -> bool {
        self.mode & READ != 0
    }

    /// The owner first.
    pub fn readers(&self) -> Vec<String> {
        if self.is_open_to_all() {
            return vec!["everyone".to_owned()];
        }
        let reading = self.in_force().into_iter().filter(|(_, rights)| rights & READ != 0);
        let named = reading.map(|(holder, _)| match holder.split_once(':') {
            Some(("user", name)) => name.to_owned(),
            Some((_, "")) => format!("the group {}", self.group),
            _ => format!("the group {}", holder.trim_start_matches("group:")),
        });
        [self.owner.clone()].into_iter().chain(named).collect()
    }

    /// The ACL entries that let these users read too, and nobody else. `None` if they all can.
    ///
    /// Any change to an ACL widens its mask to fit every entry. That would wake those inherited
    /// from a folder's default ACL, so each is first cut down to what it gives now.
    pub fn admitting(&self, users: &[String]) -> Option<String> {
        if self.is_open_to_all() {
            return None;
        }
        let mut entries = self.in_force();
        for user in users.iter().filter(|user| **user != self.owner) {
            *entries.entry(format!("user:{user}")).or_default() |= READ;
        }
        (entries != self.in_force()).then(|| spell(&entries))
    }

    /// What gives a private file the readers of `model`, but never opens it to everyone.
    pub(super) fn imitating<'a>(&self, model: &'a Self) -> Imitation<'a> {
        let changed = |own: &str, wanted: &'a str| if own == wanted { "" } else { wanted };
        // With an ACL the group's bits are its mask, and must wait for its entries.
        let kept = if model.acl.is_empty() { 0o770 } else { 0o700 };
        Imitation {
            owner: changed(&self.owner, &model.owner),
            group: changed(&self.group, &model.group),
            mode: model.mode & kept,
            acl: (!model.acl.is_empty()).then(|| spell(&model.in_force())),
        }
    }

    /// What the group, and each user and group that the ACL names, may do under the mask.
    fn in_force(&self) -> BTreeMap<String, u16> {
        let mask = self.mode >> 3 & 0o7;
        let entries = self.acl.iter().filter_map(|entry| entry.rsplit_once(':'));
        let masked = entries.map(|(holder, letters)| {
            let given = RIGHTS.iter().filter(|(letter, _)| letters.contains(*letter));
            (holder.to_owned(), given.map(|(_, bit)| bit).sum::<u16>() & mask)
        });
        [("group:".to_owned(), mask)].into_iter().chain(masked).collect()
    }
}

fn spell(entries: &BTreeMap<String, u16>) -> String {
    let spelt = entries.iter().map(|(holder, rights)| {
        let letters = RIGHTS.map(|(letter, bit)| if rights & bit == 0 { '-' } else { letter });
        format!("{holder}:{}", String::from_iter(letters))
    });
    Vec::from_iter(spelt).join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(mode: u16, acl: &[&str]) -> Permissions {
        let acl = acl.iter().map(|entry| entry.to_string()).collect();
        Permissions { owner: "admin".into(), group: "staff".into(), mode, acl }
    }

    #[test]
    fn entries_under_an_empty_mask_stay_asleep() {
        let inherited = file(0o600, &["user:bob:r-x", "group::r-x", "group:all users:rwx"]);
        assert!(!inherited.is_private());
        assert_eq!(inherited.readers(), ["admin"]);
        assert_eq!(
            inherited.admitting(&["etl".into()]).unwrap(),
            "group::---,group:all users:---,user:bob:---,user:etl:r--"
        );
    }

    #[test]
    fn an_imitation_admits_nobody_new() {
        let private = file(0o600, &[]);
        let shared = file(0o640, &["user:bob:rwx", "group::---"]);
        let acl = Some("group::---,user:bob:r--".to_owned());
        assert_eq!(
            private.imitating(&shared),
            Imitation { owner: "", group: "", mode: 0o600, acl }
        );
        let open = Permissions { owner: "hive".into(), ..file(0o644, &[]) };
        let expected = Imitation { owner: "hive", group: "", mode: 0o640, acl: None };
        assert_eq!(private.imitating(&open), expected);
    }

    #[test]
    fn those_who_can_read_still_can() {
        let shared = file(0o640, &["user:bob:rwx", "group::r-x", "group:etl:r--"]);
        assert_eq!(shared.readers(), ["admin", "the group staff", "the group etl", "bob"]);
        assert_eq!(shared.admitting(&["bob".into(), "admin".into()]), None);
        assert_eq!(file(0o640, &[]).admitting(&["a".into()]).unwrap(), "group::r--,user:a:r--");
        assert_eq!(file(0o666, &[]).readers(), ["everyone"]);
        assert_eq!(file(0o666, &[]).admitting(&["hive".into()]), None);
    }
}
