//! One line of a `columns` section: a name, a path or a pattern, and its rule.

use std::slice;

use hivemask::functions::parse_rules;
use hivemask::rules::tree::{self, Action, Constants, Link, Rule};
use hivemask::{Error, Result};
use hivemask::{key, succession};

use super::document::Setting;
use super::keyed;

/// The functions that give some values back as they came.
pub const PASSING: &[&str] = &[
    "cut_sensitive",
    "decimal_text",
    "idcard_to18",
    "mask_text",
    "redact_text",
    "replace_sensitive",
    "round_date",
    "round_number",
];

pub struct Entry {
    pub line: usize,
    pub rule: Rule,
    pub is_pattern: bool,
}

/// `key` is for the keyed rules that name none.
pub fn read_all(columns: Setting<'_>, key: Option<&str>) -> Vec<Entry> {
    let mut entries = Vec::new();
    read_under("", columns, key, &mut entries);
    entries
}

/// To TOML, a path with no quotes around it is a table inside a table.
fn read_under(path: &str, section: Setting<'_>, key: Option<&str>, entries: &mut Vec<Entry>) {
    for setting in section.section().0 {
        let dot = if path.is_empty() || setting.key.starts_with('[') { "" } else { "." };
        let selector = format!("{path}{dot}{}", setting.key);
        if setting.is_section() {
            read_under(&selector, setting, key, entries);
            continue;
        }
        let is_pattern = !selector.starts_with('`') && selector.replace("[*]", "").contains('*');
        let read =
            setting.text().and_then(|text| setting.take(rule(&selector, text, key, is_pattern)));
        // The policy will be refused. This stand-in suits any column, and so adds no other fault.
        let stand_in = || Rule::new(selector, Action::Keep { reason: Some(String::new()) });
        let rule = read.map_or_else(stand_in, |rule| rule.value);
        entries.push(Entry { line: setting.line, rule, is_pattern });
    }
}

fn rule(selector: &str, text: &str, key: Option<&str>, is_pattern: bool) -> Result<Rule> {
    let rules = parse_rules(&format!("'{}'={}", selector.replace('\'', "''"), text.trim()))?;
    let Ok([mut rule]) = <[Rule; 1]>::try_from(rules) else {
        return Err(Error::call(format!(
            "{selector:?} must have one rule; chain functions with |"
        )));
    };
    // Names go to the server, and a key that was pasted in must not.
    for name in tree::keys(slice::from_ref(&rule)).into_iter().flatten() {
        let name = name.strip_prefix(&succession::successor_of("")).unwrap_or(&name);
        key::path("", name).map_err(|error| rule.explain(error))?;
    }
    if let Some(key) = key {
        keyed::fill(&mut rule, key)?;
    }
    if is_pattern && selector.contains(['.', '[']) {
        return Err(Error::call("a pattern matches columns, not their parts"));
    }
    if is_pattern && (rule.source.is_some() || can_pass(&rule)) {
        return Err(Error::call(format!(
            "the pattern {selector:?} also matches columns that no one has seen yet, so its rule \
             must never give a value back as it came; name each column, or choose another function"
        )));
    }
    Ok(rule)
}

fn can_pass(rule: &Rule) -> bool {
    let passes = |link: &Link| match &link.constants {
        Constants::Values(_) => PASSING.contains(&link.function.name),
        Constants::Rules(members) => {
            !members.iter().any(Rule::drops_the_rest) || members.iter().any(can_pass)
        }
    };
    rule.action != Action::Drop && rule.links().iter().all(passes)
}

/// Whether a pattern, in which `*` is any run of characters, covers a name. Letter case is ignored.
pub fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let between = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let rest =
        between.and_then(|all| pieces.try_fold(all, |rest, it| Some(rest.split_once(it)?.1)));
    rest.is_some()
}
