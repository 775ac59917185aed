//! Judges one column from its values, its name and comment, and the rule that made it.

use std::collections::BTreeMap;

use hivemask::functions::parse_rules;
use hivemask::rules::tree::Rule;
use hivemask::shape::Kind;

use super::hints::{self, Content};
use super::origin::Origin;
use super::parts;
use super::sample::Tally;
use crate::cluster::hive::{Column, SelectList};

const UNSUITED: &str = "no function takes its type";

#[derive(clap::Args)]
#[command(next_help_heading = "What counts as clear data")]
pub struct Limits {
    /// The share of a column's values that may hold personal data
    #[arg(long, value_name = "PERCENT", default_value_t = 0.1, value_parser = percent)]
    pub max_share: f64,
    /// The share of bare numbers that may look like a phone, an ID or a card by chance
    #[arg(long, value_name = "PERCENT", default_value_t = 20.0, value_parser = percent)]
    max_chance: f64,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..100.0).contains(number))
        .ok_or("give a percentage from 0 to under 100")
}

pub struct Finding {
    pub name: String,
    pub data_type: String,
    /// What it likely holds, and whether its `values`, `name` or `comment` said so.
    pub content: Option<(Content, &'static str)>,
    /// How many values were examined, and how many of them are of each kind.
    pub values: u64,
    pub kinds: BTreeMap<Kind, u64>,
    /// The share of its values, from 0 to 1, that hold personal data, chance matches aside.
    pub share: f64,
    pub is_exposed: bool,
    /// `None` if it is best left out of a copy.
    pub rule: Option<Rule>,
    /// The function without a key that the table says the column was made with.
    pub unkeyed_hash: Option<&'static str>,
    pub note: Option<String>,
}

/// What follows a rule's `=`, or why no function will do.
type Advice = Result<&'static str, &'static str>;

impl Finding {
    pub fn new(
        column: &Column,
        tallies: Option<&[Tally]>,
        origin: &Origin<'_>,
        limits: &Limits,
    ) -> Self {
        let (is_readable, tallies) = (tallies.is_some(), tallies.unwrap_or_default());
        let values: u64 = tallies.iter().map(|tally| tally.values).sum();
        let digests = tallies.iter().map(|tally| tally.digests).sum();
        // A new name must not excuse what a column holds.
        let name = origin.source.unwrap_or(&column.name);
        let judged = Column { name: name.to_owned(), ..column.clone() };
        let kinds = kinds_beyond_chance(&judged, tallies, limits);
        let share_of = |count: u64| count as f64 / values.max(1) as f64;
        let is_over = |count: u64| share_of(count) * 100.0 > limits.max_share;
        let found = kinds.values().sum();
        let content = [&judged, column]
            .into_iter()
            .find_map(|it| content(it, &kinds, values, is_over(found)));
        // Only numbers and emails are found inside text.
        let beyond_text = [Kind::Ip, Kind::Plate, Kind::Address].map(|kind| kinds.get(&kind));
        let beyond_text = beyond_text.into_iter().flatten().sum();
        let Origin { is_masked, unkeyed_hash, .. } = *origin;
        let may_be_hashed = !is_masked && share_of(digests) > 0.5;

        let advice: Advice = match content.map(|(content, _)| content) {
            _ if !is_readable => Err("SQL cannot look into its type"),
            Some(Content::Secret) => mask_for(Content::Secret),
            _ if unkeyed_hash.is_some() => Ok("pseudonym"),
            _ if is_masked && !is_over(found) => Ok("keep"),
            None => Ok("keep"),
            Some(_) if suited(column, "mask_text").is_err() => Err(UNSUITED),
            Some(_) if may_be_hashed => Ok("pseudonym"),
            Some(Content::Of(Kind::Text)) if is_over(beyond_text) => {
                Err("it holds addresses, plates or IP addresses, which mask_text does not find")
            }
            Some(content) => mask_for(content),
        };
        let hash_note = match unkeyed_hash {
            Some(function) => {
                Some(format!("made with {function}, an unkeyed hash that anyone can undo"))
            }
            None => may_be_hashed.then(|| {
                "looks hashed; if by an unkeyed hash of personal data, anyone can undo it"
                    .to_owned()
            }),
        };
        let rule = advice.and_then(|action| suited(column, action));
        Self {
            name: column.name.clone(),
            data_type: column.data_type.clone(),
            content,
            values,
            kinds,
            share: share_of(found),
            is_exposed: is_over(found),
            unkeyed_hash,
            note: rule.as_ref().err().map(|reason| format!("left out: {reason}")).or(hash_note),
            rule: rule.ok(),
        }
    }
}

/// One in fourteen random numbers of 11 digits is a mobile number, and one in ten passes Luhn.
fn kinds_beyond_chance(column: &Column, parts: &[Tally], limits: &Limits) -> BTreeMap<Kind, u64> {
    let mut kinds = BTreeMap::new();
    for tally in parts {
        let matching: u64 = tally.kinds_of_numbers.values().sum();
        let is_chance = matching as f64 * 100.0 <= limits.max_chance * tally.numbers as f64;
        let numbers = tally.kinds_of_numbers.iter().filter(|_| !is_chance);
        for (&kind, count) in tally.kinds_of_others.iter().chain(numbers) {
            *kinds.entry(kind).or_default() += count;
        }
    }
    if hints::is_version(&column.name, &column.comment) {
        kinds.remove(&Kind::Ip);
    }
    kinds
}

/// Values speak first where most of them agree, then words, and then a few values.
fn content(
    column: &Column,
    kinds: &BTreeMap<Kind, u64>,
    values: u64,
    is_exposed: bool,
) -> Option<(Content, &'static str)> {
    let commonest = kinds.iter().max_by_key(|(_, count)| **count);
    if let Some((&kind, _)) = commonest.filter(|(_, count)| **count * 2 > values) {
        return Some((Content::Of(kind), "values"));
    }
    let is_flag = matches!(&*column.data_type, "boolean" | "tinyint" | "smallint");
    let of_a_field =
        || parts::fields(&column.data_type).find_map(|name| hints::from_words(name, ""));
    match hints::from_words(&column.name, &column.comment).or_else(of_a_field).filter(|_| !is_flag)
    {
        Some((Content::Of(Kind::Text), _)) | None if is_exposed => {
            let kind = match *commonest?.0 {
                kind @ (Kind::Ip | Kind::Plate | Kind::Address) => kind,
                _ => Kind::Text,
            };
            Some((Content::Of(kind), "values"))
        }
        // A count of comments is no text.
        Some((Content::Of(Kind::Text), _)) if column.data_type.ends_with("int") => None,
        hint => hint.map(|(content, by_name)| (content, if by_name { "name" } else { "comment" })),
    }
}

/// Masks need no key, and star whatever is not of their kind.
fn mask_for(content: Content) -> Advice {
    Ok(match content {
        Content::Of(Kind::Phone) => "mask_phone",
        Content::Of(Kind::IdCard) => "mask_idcard",
        Content::Of(Kind::BankCard) => "mask_bankcard",
        Content::Of(Kind::Email) => "mask_email",
        Content::Of(Kind::Ip) => "mask_ip",
        Content::Of(Kind::Plate) => "mask_plate",
        Content::Of(Kind::Address) => "mask_address",
        Content::Of(Kind::Text) => "mask_text",
        Content::Name | Content::Of(Kind::Name) => "mask_name",
        Content::Birthday | Content::Of(Kind::Birthday) => "mask_keep(4,0)",
        Content::Document | Content::Of(Kind::Document | Kind::Device | Kind::Account) => {
            "mask_keep(1,2)"
        }
        Content::Secret | Content::Of(Kind::Secret) => return Err("it seems to hold secrets"),
    })
}

/// The rule for the column, if `copy` would take it.
fn suited(column: &Column, action: &str) -> Result<Rule, &'static str> {
    let mut rules = parse_rules(&format!("column={action}")).map_err(|_| UNSUITED)?;
    rules[0].selector.clone_from(&column.name);
    SelectList::new([column], &rules).map(|_| rules.remove(0)).map_err(|_| UNSUITED)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(name: &str, tally: Tally) -> (String, bool) {
        let column = Column { name: name.into(), data_type: "string".into(), comment: "".into() };
        let limits = Limits { max_share: 0.1, max_chance: 20.0 };
        let finding = Finding::new(
            &column,
            Some(&[Tally { values: 1000, ..tally }]),
            &Origin::default(),
            &limits,
        );
        (finding.rule.map(|rule| rule.action.to_string()).unwrap_or_default(), finding.is_exposed)
    }

    fn numbers(numbers: u64, phones: u64) -> Tally {
        Tally { numbers, kinds_of_numbers: [(Kind::Phone, phones)].into(), ..Tally::default() }
    }

    fn others<const N: usize>(kinds: [(Kind, u64); N]) -> Tally {
        Tally { kinds_of_others: kinds.into(), ..Tally::default() }
    }

    #[test]
    fn chance_excuses_only_a_few_among_many_numbers() {
        assert_eq!(judge("c", numbers(1000, 200)), ("keep".into(), false));
        assert_eq!(judge("c", numbers(1000, 201)), ("mask_text".into(), true));
        // A few that slipped past a mask.
        assert_eq!(judge("c", numbers(2, 2)), ("mask_text".into(), true));
        assert_eq!(judge("c", numbers(1, 1)), ("keep".into(), false));
    }

    #[test]
    fn most_values_outweigh_the_name() {
        assert_eq!(judge("email", numbers(600, 600)).0, "mask_phone");
        assert_eq!(judge("email", numbers(400, 400)).0, "mask_email");
    }

    #[test]
    fn no_rule_is_suggested_that_would_leave_something_clear() {
        assert_eq!(judge("c", others([(Kind::Text, 900), (Kind::Address, 50)])), ("".into(), true));
        assert_eq!(judge("c", others([(Kind::Text, 10), (Kind::Address, 50)])).0, "mask_address");
    }

    #[test]
    fn each_field_of_a_struct_is_judged_by_itself() {
        let data_type = "struct<a:bigint,real_name:string>".to_owned();
        let column = Column { name: "c".into(), data_type, comment: String::new() };
        let limits = Limits { max_share: 0.1, max_chance: 20.0 };
        let parts = [numbers(10, 10), numbers(90, 0)].map(|tally| Tally { values: 90, ..tally });
        let finding = Finding::new(&column, Some(&parts), &Origin::default(), &limits);
        assert!(finding.is_exposed && finding.rule.is_none());
        assert_eq!(finding.content, Some((Content::Name, "name")));
    }

    #[test]
    fn only_rules_that_copy_takes_are_suggested() {
        let limits = Limits { max_share: 0.1, max_chance: 20.0 };
        let hashed = Origin { unkeyed_hash: Some("sm3"), ..Origin::default() };
        for (data_type, is_suggested) in
            [("decimal(9,0)", true), ("decimal(9,2)", false), ("array<string>", false)]
        {
            let column =
                Column { name: "c".into(), data_type: data_type.into(), comment: "".into() };
            let finding = Finding::new(&column, Some(&[]), &hashed, &limits);
            assert_eq!(finding.rule.is_some(), is_suggested, "{data_type}");
        }
    }

    #[test]
    fn a_renamed_column_is_judged_as_its_source() {
        let limits = Limits { max_share: 0.1, max_chance: 20.0 };
        let column =
            Column { name: "version".into(), data_type: "string".into(), comment: "".into() };
        let renamed = |source, tally| {
            let origin = Origin { source: Some(source), ..Origin::default() };
            Finding::new(&column, Some(&[Tally { values: 9, ..tally }]), &origin, &limits)
        };
        assert!(renamed("c", others([(Kind::Ip, 9)])).is_exposed);
        assert_eq!(renamed("passwd", others([])).content, Some((Content::Secret, "name")));
    }

    #[test]
    fn a_version_is_no_address() {
        assert_eq!(judge("app_version", others([(Kind::Ip, 1000)])), ("keep".into(), false));
    }
}
