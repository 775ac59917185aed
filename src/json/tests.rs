//! Masking, against the same work on a tree from `serde_json`.

use proptest::prelude::*;
use serde_json::Value;

use super::mask::DocumentCodec;
use super::samples::{damaged, document};
use super::unmatched::unmatched_rules;
use super::watch::Watch;
use crate::engine::{
    Bound, Column, Function, Input, Kernel, LocalFiles, Needs, Output, Parameter, ParameterKind,
    Returns, Site, Values,
};
use crate::functions::parse_member_rules;
use crate::rules::tree::{Action, Constants, Link, Rule};
use crate::{Error, Result};

static SUFFIX: Function = Function {
    name: "suffix",
    inputs: &[Input::text("v")],
    options: &[Parameter::required("suffix", ParameterKind::Text)],
    returns: Returns::Text,
    needs: Needs::Plain,
    description: "",
    examples: &[],
    bind: |options, _| Ok(Box::new(Suffix(options.all()[0].clone()))),
};

/// Gives a value back with a suffix, and NULL for an empty one.
struct Suffix(String);

impl Kernel for Suffix {
    fn evaluate(&mut self, inputs: &[Values<'_>], output: &mut Output) -> Result<()> {
        let values = inputs[0];
        for value in values.iter() {
            output.columns[0].push_with(|out| {
                out.extend([value, self.0.as_bytes()].concat());
                !value.is_empty()
            });
        }
        Ok(())
    }
}

/// A rule is a selector with `keep`, `drop` or a suffix.
fn masked(rules: &[(&str, &str)], documents: &[&[u8]]) -> Column {
    let action = |word: &str| match word {
        "keep" => Action::Keep { reason: None },
        "drop" => Action::Drop,
        _ => Action::Chain(vec![
            Link::new(&SUFFIX, Vec::new(), Constants::Values(vec![word.into()])).unwrap(),
        ]),
    };
    let rules = Vec::from_iter(rules.iter().map(|rule| Rule::new(rule.0, action(rule.1))));
    let site = Site::new("", &LocalFiles, &|| Err(Error::setup("no database")));
    let codec = DocumentCodec::new(&rules, &site, &mut Watch::default()).unwrap();
    let documents = Column::from_iter(documents.iter().copied());
    let mut bound = Bound::scalar(Box::new(codec), 1);
    let first = bound.evaluate_values(documents.values()).unwrap().column().clone();
    let again = bound.evaluate_values(documents.values()).unwrap().column();
    assert!(first.iter().eq(again.iter()));
    first
}

/// Does to a tree what the rules `a`, `名` and `$.b.b` do.
fn apply(value: &mut Value, inherited: Option<&'static str>, path: &[String]) {
    let suffix = match path {
        [.., last] if last == "a" => Some("\"\\\n\u{1}"),
        [.., last] if last == "名" => Some("😀"),
        _ if path == ["b", "b"] => Some("!"),
        _ => inherited,
    };
    let text = match value {
        Value::Array(all) => return all.iter_mut().for_each(|value| apply(value, suffix, path)),
        Value::Object(all) => {
            let path = |name: &str| [path, &[name.to_ascii_lowercase()]].concat();
            return all.iter_mut().for_each(|(name, value)| apply(value, suffix, &path(name)));
        }
        Value::Null => return,
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    };
    if let Some(suffix) = suffix {
        *value = if text.is_empty() { Value::Null } else { (text + suffix).into() };
    }
}

/// Does to a tree what `a=keep,名=drop,*=drop` do. Returns whether a rule keeps any of it.
fn prune(value: &mut Value, is_kept: bool) -> bool {
    let mut holds_kept = is_kept;
    let mut prune = |value: &mut Value, is_kept| {
        let is_wanted = prune(value, is_kept);
        holds_kept |= is_wanted;
        is_wanted
    };
    match value {
        Value::Array(all) => {
            all.retain_mut(|it| prune(it, is_kept) || it.is_array() || it.is_object())
        }
        Value::Object(all) => all.retain(|name, it| {
            name != "名" && prune(it, is_kept || name.eq_ignore_ascii_case("a"))
        }),
        _ => {}
    }
    holds_kept
}

#[test]
fn documents_of_any_size_may_share_a_batch() {
    let rules = [("a", "!"), ("c", "drop")];
    let array = |entry: &str, count| format!("[{}0]", entry.repeat(count));
    let counts = [1, 4000, 4000, 4000, 30_000, 0, 30_000, 2];
    let mut documents = counts.map(|count| array(r#"{"a":1,"c":2},"#, count));
    let mut expected = counts.map(|count| Some(array(r#"{"a":"1!"},"#, count)));
    (documents[6], expected[6]) = (documents[6].replace(']', "}"), None);
    let results = masked(&rules, &documents.each_ref().map(String::as_bytes));
    assert!(results.iter().eq(expected.iter().map(|it| it.as_deref().map(str::as_bytes))));

    let blank = " ".repeat(1 << 20);
    assert!(masked(&rules, &[blank.as_bytes()]).get(0) == Some(blank.as_bytes()));
}

#[test]
fn a_result_that_had_to_be_measured_is_whole() {
    let suffix = "x".repeat(250);
    let document = format!("[{}null]", "1,".repeat(80_000));
    let expected = format!("[{}null]", format!("\"1{suffix}\",").repeat(80_000));
    let results = masked(&[("$", &suffix)], &[b"[]", document.as_bytes()]);
    assert!(results.iter().eq([Some(&b"[]"[..]), Some(expected.as_bytes())]));
}

#[test]
fn a_rule_that_matches_nothing_is_told_with_a_near_name_only() {
    let documents = [
        r#"{"name":"a","userName":1,"手机号":2,"13428282152":{"tel1":null},"hotel":3}"#,
        r#"{"user":{"mail":4},"body":"{\"phone\":5}"}"#,
    ];
    for (rules, expected) in [
        ("NAME=mask_name,tel1=mask_phone,$.user=keep,*=drop", ""),
        (
            "nmae=mask_name,user_name=mask_name,手机=drop",
            "nmae name,user_name userName,手机 手机号",
        ),
        ("tel1=mask_phone,tel2=mask_phone,id=mask_name", "tel2 -,id -"),
        ("$.usr.mail=mask_email,$.mail=mask_email", "$.usr.mail user,$.mail mail"),
        ("$.user.age=keep,usr.sex=drop", "$.user.age -,usr.sex user"),
        ("body=mask_json(phon=mask_phone,name=mask_name)", "phon phone,name -"),
    ] {
        let found =
            unmatched_rules(&parse_member_rules(rules).unwrap(), documents.map(str::as_bytes));
        let found =
            found.unwrap().into_iter().map(|it| it.rule + " " + it.near.as_deref().unwrap_or("-"));
        assert_eq!(Vec::from_iter(found).join(","), expected);
    }
}

#[test]
fn keeps_every_byte_outside_the_matched_values() {
    let text =
        b"\xEF\xBB\xBF{ 7 :\t1.50 ,\"x\":\"\xFF\\u0041\\ud83d\", \"a\" : [ 1e3 , \"\xFE\" ] }\r\n";
    let expected =
        b"\xEF\xBB\xBF{ 7 :\t1.50 ,\"x\":\"\xFF\\u0041\\ud83d\", \"a\" : [ \"1e3!\" , \"\xFE!\" ] }\r\n";
    assert_eq!(masked(&[("a", "!")], &[text]).get(0), Some(&expected[..]));
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn changes_what_serde_json_finds_and_nothing_else(
        text in document(), neighbour in damaged(document())
    ) {
        let rules = [("a", "\"\\\n\u{1}"), ("名", "😀"), ("$.b.b", "!")];
        let results = masked(&rules, &[&neighbour, br#"{"a":["",1]}"#, text.as_bytes()]);
        if let (Ok(_), Some(result)) = (serde_json::from_slice::<Value>(&neighbour), results.get(0)) {
            prop_assert!(serde_json::from_slice::<Value>(result).is_ok());
        }
        let mut expected: Value = serde_json::from_str(&text).unwrap();
        if expected.is_array() || expected.is_object() {
            apply(&mut expected, None, &[]);
            prop_assert_eq!(serde_json::from_slice::<Value>(results.get(2).unwrap()).unwrap(), expected);
        } else {
            prop_assert_eq!(results.get(2), None);
        }
    }

    #[test]
    fn drops_what_serde_json_finds_and_nothing_else(text in document()) {
        // Of two members with one name `serde_json` keeps the last, so it writes the text anew.
        let mut expected: Value = serde_json::from_str(&text).unwrap();
        let respelt = serde_json::to_vec_pretty(&expected).unwrap();
        let rules = [("a", "keep"), ("名", "drop"), ("*", "drop")];
        let results = masked(&rules, &[&respelt, text.as_bytes()]);
        if expected.is_array() || expected.is_object() {
            prune(&mut expected, false);
            prop_assert_eq!(serde_json::from_slice::<Value>(results.get(0).unwrap()).unwrap(), expected);
            prop_assert!(serde_json::from_slice::<Value>(results.get(1).unwrap()).is_ok());
        }
    }

    #[test]
    fn a_value_that_its_function_does_not_change_stays_as_written(text in document()) {
        prop_assume!(!text.contains(r#""""#));
        let results = masked(&[("$", "")], &[text.as_bytes()]);
        prop_assert_eq!(results.get(0), Some(text.as_bytes()));
    }
}
