//! The registry: one entry for each SQL function, in a file for each family.

mod ciphers;
mod dates;
mod fakes;
mod families;
mod geo;
mod hashes;
mod idcards;
mod json;
mod kernels;
mod keyed;
mod masks;
mod nested;
mod numbers;
mod publishing;
mod reversal;
mod revisions;
mod spelling;
mod text;
mod traits;
mod version;

use crate::engine::{Bound, Function, Site};
use crate::rules::read;
use crate::rules::tree::Rule;
use crate::{Error, Result};
use families::{Family, OF_VALUES};
pub use nested::MASK_NESTED;
pub use publishing::{IN_SAMPLE, REQUIRE_KEY};
pub use reversal::{is_reversible, reversible, way_back};
pub use revisions::revision;

pub use crate::nearest::{nearest, not_found};

fn families() -> impl Iterator<Item = &'static Family> {
    OF_VALUES.iter().chain(&[
        ("JSON", json::FUNCTIONS),
        ("Samples and views", publishing::FUNCTIONS),
        ("Scanning", traits::FUNCTIONS),
        ("This build", version::FUNCTIONS),
    ])
}

/// The functions that have a kernel.
pub fn all() -> impl Iterator<Item = &'static Function> {
    families().flat_map(|(_, functions)| *functions)
}

/// Reads a rule list or a rule file, and checks it against the registry.
pub fn parse_rules(text: &str) -> Result<Vec<Rule>> {
    read::list(text, &Vec::from_iter(all()))
}

/// The same for the rules of a JSON document's members.
pub fn parse_member_rules(text: &str) -> Result<Vec<Rule>> {
    read::members(text, &Vec::from_iter(all()))
}

/// Finds a function by name, in any letter case.
pub fn find(name: &str) -> Result<&'static Function> {
    all().find(|function| function.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let nearest = nearest(name, all().map(|function| function.name)).unwrap_or_default();
        Error::call(format!("there is no function {name:?}; the nearest is {nearest}"))
    })
}

/// Makes a call ready for batches.
pub fn bind(name: &str, options: &[String], site: &Site<'_>) -> Result<Bound> {
    find(name)?.bound(options, site)
}

/// The Java class that Hive loads, such as `io.hivemask.udf.ReplaceSensitive`.
pub fn class_name(function: &Function) -> String {
    let words = function.name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
    format!("io.hivemask.udf.{}", words.collect::<String>())
}

/// The whole registry as JSON, for the programs that generate code and docs from it.
pub fn describe() -> String {
    let entry = |family: &str, function: &Function| {
        let mut entry = serde_json::json!(function);
        entry["value"] = function.inputs.first().map(|input| input.name).into();
        entry["family"] = family.into();
        entry["class"] = class_name(function).into();
        entry["signature"] = function.signature().into();
        entry
    };
    let entries = families().flat_map(|(family, all)| all.iter().map(|it| entry(family, it)));
    let mut nested = entry("Nested columns", MASK_NESTED);
    nested["returns"] = "nested".into();
    serde_json::Value::from_iter(entries.chain([nested])).to_string()
}
