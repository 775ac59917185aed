//! A condition on rows that a user writes in SQL. It is the only text that reaches Hive as SQL, so
//! it is read word by word and written anew.

use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::failure::{Exit, Failure, Result};

const LONGEST: usize = 1 << 20;
const SIGNS: &str = "+-*/%&|^~!<>=,.:";
/// Words that bring in the clock, the session or another table.
const UNSTEADY: &str = "select current_date current_timestamp current_user current_database";
/// The words before a bracket whose result follows from the row alone.
const STEADY: &str = "and or not in like rlike regexp between case when then else div cast as \
    decimal char varchar if nvl nullif coalesce isnull isnotnull abs ceil ceiling floor round pmod \
    greatest least hash md5 length char_length lower lcase upper ucase trim ltrim rtrim lpad rpad \
    substr substring concat concat_ws instr locate replace split regexp_extract regexp_replace \
    get_json_object size array array_contains map_keys map_values to_date year quarter month day \
    hour minute second date_add date_sub datediff add_months date_format";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    words: Vec<Word>,
    sql: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Word {
    /// A keyword or a name, with its backticks if it has any.
    Name(String),
    Constant(String),
    Sign(char),
    Space,
}

impl Condition {
    /// Refuses whatever could end the statement or leave the brackets. Hive checks the rest.
    pub fn parse(text: &str) -> Result<Self> {
        let words = read(text.trim()).and_then(|words| check(&words).map(|()| words));
        let words = words.map_err(|problem| {
            Failure::new(
                Exit::Usage,
                format!("the condition must be one expression, but {problem}"),
            )
        })?;
        let sql = format!("({})", spell(&words, str::to_owned));
        Ok(Self { words, sql })
    }

    /// In brackets.
    pub fn sql(&self) -> &str {
        &self.sql
    }

    /// Whether the same rows always pass. A function that is not known to be steady is not.
    pub fn is_steady(&self) -> bool {
        let is_in =
            |list: &str, name: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(name));
        let words = Vec::from_iter(self.words.iter().filter(|word| **word != Word::Space));
        words.iter().enumerate().all(|(at, word)| match word {
            Word::Name(name) if words.get(at + 1) == Some(&&Word::Sign('(')) => {
                is_in(STEADY, name) && (at == 0 || *words[at - 1] != Word::Sign('.'))
            }
            Word::Name(name) => !is_in(UNSTEADY, name),
            _ => true,
        })
    }

    pub fn names(&self, column: &str) -> bool {
        let is_it = |name: &str| name.trim_matches('`').to_lowercase() == column;
        self.words.iter().any(|word| matches!(word, Word::Name(name) if is_it(name)))
    }

    /// For a table's properties. Its readers must not see the constants, which may name people.
    pub fn recorded(&self) -> String {
        const SHOWN: usize = 200;
        let outline = spell(&self.words, |_| "?".into());
        let digest = hex::encode(&Sha256::digest(&self.sql)[..8]);
        format!("{} #{digest}", String::from_iter(outline.chars().take(SHOWN)))
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        Self::parse(text).map_err(|failure| failure.message)
    }
}

fn spell(words: &[Word], constant: impl Fn(&str) -> String) -> String {
    String::from_iter(words.iter().map(|word| match word {
        Word::Name(name) => name.clone(),
        Word::Constant(text) => constant(text),
        Word::Sign(sign) => sign.to_string(),
        Word::Space => " ".into(),
    }))
}

fn read(mut rest: &str) -> std::result::Result<Vec<Word>, String> {
    if rest.len() > LONGEST {
        return Err("it is longer than 1 MiB".into());
    }
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (word, after) = match first {
            '\'' | '"' => text(rest, first)?,
            '`' => quoted_name(rest)?,
            _ if first.is_whitespace() => (Word::Space, rest.trim_start()),
            _ if is_plain(first) => {
                let (word, after) =
                    rest.split_at(rest.find(|it| !is_plain(it)).unwrap_or(rest.len()));
                let kind = if first.is_ascii_digit() { Word::Constant } else { Word::Name };
                (kind(word.into()), after)
            }
            _ if rest.starts_with("--") || rest.starts_with("/*") => {
                return Err("it has a comment".into());
            }
            _ if SIGNS.contains(first) || "()[]".contains(first) => (Word::Sign(first), &rest[1..]),
            _ if first.is_ascii_punctuation() => {
                return Err(format!("it has a {first} outside quotes"));
            }
            _ => {
                return Err(
                    "it has a name that needs `backticks`, or text with no ASCII quotes".into()
                );
            }
        };
        words.push(word);
        rest = after;
    }
    Ok(words)
}

/// With octal escapes for whatever a layer between here and Hive's parser could act on.
fn text(rest: &str, quote: char) -> std::result::Result<(Word, &str), String> {
    let (mut spelt, mut letters) = (String::from("'"), rest[1..].chars());
    loop {
        let letter = match letters.next() {
            Some(letter) if letter == quote => {
                return Ok((Word::Constant(spelt + "'"), letters.as_str()));
            }
            Some('\\') => letters.next().inspect(|&next| {
                // Such as \n, \u4e2d and LIKE's \%, which Hive reads.
                spelt.extend(
                    (next.is_ascii_alphanumeric() || next == '%' || next == '_').then_some('\\'),
                );
            }),
            letter => letter,
        };
        let quoted = super::sql::literal(&letter.ok_or("a quote is not closed")?.to_string());
        spelt += &quoted[1..quoted.len() - 1];
    }
}

fn quoted_name(rest: &str) -> std::result::Result<(Word, &str), String> {
    let (name, after) = rest[1..].split_once('`').ok_or("a backtick is not closed")?;
    // Hive strips comments before it parses, and knows no backticks while it does.
    let is_odd = |letter: char| letter.is_control() || "'\"\\;".contains(letter);
    if name.is_empty() || name.contains(is_odd) || name.contains("--") {
        return Err("a name in backticks is empty, or has a quote, a backslash, ; or --".into());
    }
    Ok((Word::Name(format!("`{name}`")), after))
}

fn check(words: &[Word]) -> std::result::Result<(), String> {
    let mut open = Vec::new();
    for word in words {
        match *word {
            Word::Sign('(') => open.push(')'),
            Word::Sign('[') => open.push(']'),
            Word::Sign(sign @ (')' | ']')) if open.pop() != Some(sign) => {
                return Err("it closes a bracket that it did not open".into());
            }
            Word::Sign(',') if open.is_empty() => return Err("it is a list".into()),
            _ => {}
        }
    }
    match (words, &open[..]) {
        ([], _) => Err("it is empty".into()),
        (_, []) => Ok(()),
        _ => Err("a bracket is not closed".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn condition(text: &str) -> Condition {
        Condition::parse(text).unwrap()
    }

    #[test]
    fn nothing_ends_the_statement_or_leaves_the_brackets() {
        for text in [
            " ",
            "a = 1; DROP TABLE t",
            "a = 1) OR (1 = 1",
            "a = 1) UNION ALL SELECT phone FROM t WHERE (true",
            "a[0) = (1]",
            "(a = 1",
            "a = 1 -- )",
            "a = 1 /* ) */",
            "a = 'x",
            r"a = 'x\'",
            "`a = 1",
            "`a'` = ') OR ('",
            "a = ${x}",
            "a = 1, b = 2",
            "a = ‘x’",
        ] {
            assert_eq!(Condition::parse(text).unwrap_err().exit, Exit::Usage, "{text}");
        }
    }

    #[test]
    fn text_in_quotes_stays_text() {
        let text =
            "`状态` <> \"a';)--${x}\"\r\n  AND b LIKE 'c\\'\\\\\\%\\n' AND m['k'] IN (1.5, -2)";
        assert_eq!(
            condition(text).sql(),
            r"(`状态` <> 'a\047\073)--\044{x}' AND b LIKE 'c\047\134\%\n' AND m['k'] IN (1.5, -2))"
        );
    }

    #[test]
    fn the_clock_a_subquery_and_a_strange_function_are_not_steady() {
        for text in ["a IN (1) AND NOT (substr(b, 1, 2) = 'select rand()')", "`select` = 1"] {
            assert!(condition(text).is_steady(), "{text}");
        }
        for text in
            ["d > CURRENT_DATE", "a IN (select b FROM t)", "rand () < 1", "db.trim(a)", "`f`(a)"]
        {
            assert!(!condition(text).is_steady(), "{text}");
        }
    }

    #[test]
    fn the_record_tells_conditions_apart_and_shows_no_constant() {
        let [one, same, other] =
            ["id <> 17 AND n <> '张三'", "id <> 17\nAND n <> \"张三\"", "id <> 18 AND n <> '张三'"]
                .map(|text| condition(text).recorded());
        assert!(one.starts_with("id <> ? AND n <> ? #") && one == same && one != other);
    }
}
