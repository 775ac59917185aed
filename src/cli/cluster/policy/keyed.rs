//! A keyed call with all of its arguments written out.

use hivemask::engine::ParameterKind;
use hivemask::key::DEFAULT_NAME;
use hivemask::rules::tree::{Action, Constants, Link, Rule};
use hivemask::{Error, Result};

/// What the arguments that stand before a key mean when they are left out.
const DEFAULTS: &[(&str, &str)] = &[("kind", "text"), ("days", "30")];

/// Gives the key to each call in the rule that takes one and names none.
pub fn fill(rule: &mut Rule, key: &str) -> Result<()> {
    let Action::Chain(links) = &mut rule.action else { return Ok(()) };
    links.iter_mut().try_for_each(|link| fill_link(link, key))
}

fn fill_link(link: &mut Link, key: &str) -> Result<()> {
    let (place, function) = (place_of_key(link), link.function);
    match &mut link.constants {
        Constants::Rules(members) => members.iter_mut().try_for_each(|member| fill(member, key))?,
        Constants::Values(values) => {
            let Some(place) = place.filter(|&place| place >= values.len()) else { return Ok(()) };
            for parameter in &function.options[values.len()..place] {
                let default = DEFAULTS.iter().find(|(name, _)| *name == parameter.name);
                let missing =
                    || Error::call(format!("give {} its {}", function.name, parameter.name));
                values.push(default.ok_or_else(missing)?.1.to_owned());
            }
            values.push(key.to_owned());
        }
    }
    Ok(())
}

pub fn place_of_key(link: &Link) -> Option<usize> {
    link.function.options.iter().position(|parameter| parameter.kind == ParameterKind::Key)
}

/// The keyed calls of a chain, spelt alike wherever their results join. `None` if it has none.
pub fn signature(links: &[Link]) -> Option<String> {
    let spelt = |link: &Link| {
        let (place, mut link) = (place_of_key(link)?, link.clone());
        link.columns.clear();
        let _ = fill_link(&mut link, DEFAULT_NAME);
        if let Constants::Values(values) = &mut link.constants {
            values.iter_mut().take(place).for_each(|value| value.make_ascii_lowercase());
        }
        Some(link.to_string())
    };
    let calls = Vec::from_iter(links.iter().filter_map(spelt));
    (!calls.is_empty()).then(|| calls.join("|"))
}
