//! The rule syntax: which column gets which function. See `docs/rules.md`.
//!
//! This module only reads and writes rules. [`crate::functions::resolve`] gives them meaning.

mod scan;

use std::collections::HashSet;
use std::fmt;

use crate::{Error, Result};
use scan::{is_blank, quoted, split_outside, unquoted};

/// The function name that passes a column on as it is.
pub const KEEP: &str = "keep";
/// The longest rule list.
pub const MAX_RULES_BYTES: usize = 1 << 20;

/// What the `N` of `column_N` stands for.
const NUMBERED: [&str; 5] =
    [KEEP, "replace_sensitive", "cut_sensitive", "md5_sensitive", "idcards_sensitive"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// A name, an index or a `$.a.b` path, as it was written but for its quotes.
    pub column: String,
    /// In lower case. It may be [`KEEP`].
    pub function: String,
    pub options: Vec<String>,
}

/// Reads a rule list or a rule file. The list is never empty, and no column is in it twice.
pub fn parse(text: &str) -> Result<Vec<Rule>> {
    if text.len() > MAX_RULES_BYTES {
        return Err(Error::call("the rules are over the limit of 1 MiB"));
    }
    let lines: Vec<&str> = text.split(['\n', '\r']).filter(|line| !is_comment(line)).collect();
    let rules = list(&lines.join("\n"))?.map(parse_rule).collect::<Result<Vec<_>>>()?;
    if rules.is_empty() {
        return Err(Error::call("there are no rules; write some such as phone=mask_phone,id=keep"));
    }
    let mut seen = HashSet::new();
    match rules.iter().find(|rule| !seen.insert(&rule.column)) {
        Some(rule) => Err(named_twice(&rule.column)),
        None => Ok(rules),
    }
}

/// The error for a column that has two rules.
pub fn named_twice(column: &str) -> Error {
    Error::call(format!("the rules name the column {column:?} twice"))
}

fn is_comment(line: &str) -> bool {
    // `#text` may be a column's name, and skipping its rule could leave it in clear.
    let rest = line.trim_start_matches(is_blank).strip_prefix('#');
    rest.is_some_and(|rest| rest.trim_start_matches('#').chars().next().is_none_or(is_blank))
}

fn list(text: &str) -> Result<impl Iterator<Item = &str>> {
    Ok(split_outside(text, &[',', '\n'])?.into_iter().filter(|item| !item.is_empty()))
}

fn parse_rule(text: &str) -> Result<Rule> {
    let wrong = |problem: &str| Error::call(format!("the rule {} {problem}", scan::excerpt(text)));
    let (column, call) = match split_outside(text, &['='])?[..] {
        [column, call] => (column, call),
        [_] => numbered(text).ok_or_else(|| {
            wrong("must be written column=function, or column_N with N from 0 to 4")
        })?,
        _ => return Err(wrong("has more than one =; put commas between rules")),
    };
    let column = unquoted(column);
    if column.is_empty() {
        return Err(wrong("names no column"));
    }
    let (function, options) = match call.split_once(['(', '（']) {
        Some((function, rest)) => match rest.strip_suffix([')', '）']) {
            Some(options) => (function.trim_end_matches(is_blank), options),
            None => return Err(wrong("goes on after its closing bracket")),
        },
        None => (call, ""),
    };
    let function: String = function
        .chars()
        .map(|letter| crate::value::fold_char(letter).to_ascii_lowercase())
        .collect();
    if function.is_empty() || !function.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_') {
        return Err(wrong("needs one function's name after the =, such as mask_phone or keep"));
    }
    Ok(Rule { column, function, options: list(options)?.map(unquoted).collect() })
}

fn numbered(text: &str) -> Option<(&str, &'static str)> {
    let (column, number) = text.rsplit_once('_')?;
    let &[digit @ b'0'..=b'4'] = number.trim_matches(is_blank).as_bytes() else { return None };
    Some((column.trim_matches(is_blank), NUMBERED[usize::from(digit - b'0')]))
}

impl Rule {
    /// The column as a field's index, if it is all digits.
    pub fn index(&self) -> Option<usize> {
        self.column.parse().ok().filter(|_| !self.column.starts_with('+'))
    }

    /// Writes the rule with `options`, already spelt, in its brackets.
    pub(crate) fn write(&self, options: &str, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{}={}", quoted(&self.column), self.function)?;
        if options.is_empty() { Ok(()) } else { write!(to, "({options})") }
    }
}

/// One spelling for each rule, which [`parse`] reads back.
impl fmt::Display for Rule {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options: Vec<_> = self.options.iter().map(|option| quoted(option)).collect();
        self.write(&options.join(","), to)
    }
}

/// One spelling for a list of rules, parsed or resolved. That of resolved rules is the one to
/// compare and store, since it also settles nested lists and numbers.
pub fn canonical(rules: &[impl fmt::Display]) -> String {
    rules.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn respelt(text: &str) -> String {
        canonical(&parse(text).unwrap())
    }

    #[test]
    fn reads_both_forms() {
        assert_eq!(
            respelt("user_name_1,a_0,b_2,c_3,d_4,card=mask_keep(6,4),$.u[0].tel=mask_phone()"),
            "user_name=replace_sensitive,a=keep,b=cut_sensitive,c=md5_sensitive,\
             d=idcards_sensitive,card=mask_keep(6,4),$.u[0].tel=mask_phone"
        );
    }

    #[test]
    fn reads_rules_as_people_type_and_save_them() {
        for text in [
            " 卡号 = MASK_KEEP ( 6 , '4' ) ，\u{3000}id_0, ",
            "\u{FEFF}# it's a (comment\r\n卡号＝mask_keep（6，4）\r\n\r\n`id`=keep,\r\n",
            "\"卡号\"=mask_keep(\r6,\r4\r)\rid=keep",
        ] {
            assert_eq!(respelt(text), "卡号=mask_keep(6,4),id=keep");
        }
    }

    #[test]
    fn a_column_may_hold_any_character() {
        let rules = parse("金额（元）=keep,'a,b=''c'=keep,#text=keep,owner's name_1").unwrap();
        let columns: Vec<_> = rules.iter().map(|rule| rule.column.as_str()).collect();
        assert_eq!(columns, ["金额（元）", "a,b='c", "#text", "owner's name"]);
    }

    #[test]
    fn nested_rules_stay_whole() {
        let rules = parse("j=mask_json(a=mask_keep(1,2), 'b)'=keep)").unwrap();
        assert_eq!(rules[0].options, ["a=mask_keep(1,2)", "'b)'=keep"]);
    }

    #[test]
    fn says_what_is_wrong() {
        for (text, problem) in [
            (" ,\n", "no rules"),
            ("phone", "column=function"),
            ("phone_5", "from 0 to 4"),
            ("a=keep;b=keep", "commas between"),
            ("=keep", "names no column"),
            ("a=", "function's name"),
            ("a=f(1)x", "after its closing"),
            ("a=f(1", "bracket"),
            ("a=f(1)(2)", "bracket"),
            ("'a=keep", "quote"),
            ("a=keep,a_1", "\"a\" twice"),
            (&"a=f(".repeat(99), "nested"),
            (&"a".repeat(MAX_RULES_BYTES + 1), "1 MiB"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(problem), "{message}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn the_canonical_spelling_reads_back(
            text in "([a'\"`#$.,=()（ \\[\\]_1\n]{1,5}(=f|_1|=f\\([a',=() \n]{0,5}\\)),?){1,2}"
        ) {
            if let Ok(rules) = parse(&text) {
                prop_assert_eq!(parse(&canonical(&rules)), Ok(rules));
            }
        }
    }
}
