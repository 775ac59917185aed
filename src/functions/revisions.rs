//! When a function began to give other results. `publish` writes a table anew after such a release.

use crate::VERSION;
use crate::engine::Function;

/// A line for each release that changed a function's results, or the data that is built into it.
const CHANGES: &[(&str, &[&str])] = &[(
    "0.4.0",
    &["cut_sensitive", "mask_address", "mask_json", "mask_text", "pii_kind", "replace_sensitive"],
)];

/// Equal for two releases in which the function gives the same results. Of a release after this
/// one nothing is known.
pub fn revision(function: &Function, release: &str) -> String {
    match numbers(release).filter(|release| Some(release) <= numbers(VERSION).as_ref()) {
        None => release.to_owned(),
        known => {
            let changes = CHANGES.iter().filter(|(_, names)| names.contains(&function.name));
            changes.filter(|(changed, _)| numbers(changed) <= known).count().to_string()
        }
    }
}

fn numbers(release: &str) -> Option<Vec<u32>> {
    release.split('.').map(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::functions::find;

    #[test]
    fn only_a_release_that_is_listed_or_unknown_makes_a_revision() {
        let of = |name, release| revision(find(name).unwrap(), release);
        assert_eq!(of("pseudonym", "0.2.0"), of("pseudonym", VERSION));
        assert_ne!(of("pseudonym", "99.0.0"), of("pseudonym", VERSION));
        for (release, names) in CHANGES {
            names.iter().for_each(|name| assert_ne!(of(name, "0.2.0"), of(name, release)));
        }
    }
}
