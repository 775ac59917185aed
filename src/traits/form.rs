//! What a value looks like, whatever it means.

use crate::date::Written;
use crate::date::person::write_form;
use crate::shape::divisions::Divisions;

/// In characters.
const LONGEST_WORD: usize = 40;
const LONGEST_PHRASE: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// What `pseudonym_id` takes.
    Whole,
    /// Digits with separators or a leading zero, too many for a BIGINT, or an ID or its token.
    Digits,
    Fraction,
    /// A date that starts with its year.
    Day,
    /// Such as `19830715`, which is a whole number too.
    DayNumber,
    /// Such as `15/07/1983`.
    YearLast,
    /// A date with a time of day.
    Time,
    /// MD5, SHA-1, SHA-256 or SM3 in hex. A pseudonym looks like the first.
    Digest,
    /// Letters and digits enough to number people by.
    Code,
    Starred,
    /// A province, a city or a county.
    Place,
    Word,
    /// A word that names its kind and is not of it, such as `wechat`.
    Label,
    Phrase,
    Prose,
    /// An object or an array, whose members have traits of their own.
    Json,
}

const NAMES: [(Form, &str); 16] = [
    (Form::Whole, "whole"),
    (Form::Digits, "digits"),
    (Form::Fraction, "fraction"),
    (Form::Day, "day"),
    (Form::DayNumber, "day_number"),
    (Form::YearLast, "year_last"),
    (Form::Time, "time"),
    (Form::Digest, "digest"),
    (Form::Code, "code"),
    (Form::Starred, "starred"),
    (Form::Place, "place"),
    (Form::Word, "word"),
    (Form::Label, "label"),
    (Form::Phrase, "phrase"),
    (Form::Prose, "prose"),
    (Form::Json, "json"),
];

/// A value's form, and what was read on the way to it.
pub struct Reading {
    pub form: Form,
    /// How many a number has before its point, or the length of other text of ASCII letters and digits.
    pub digits: usize,
    /// A date's year, unless the date is the first of it, as stand-ins and rounded dates are.
    pub year: Option<i32>,
}

impl Form {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| *known == name).map(|(form, _)| *form)
    }
}

/// Reads a cleaned value that is not blank.
pub fn read(value: &str) -> Reading {
    date(value).or_else(|| number(value)).unwrap_or_else(|| {
        let form = of_text(value);
        let is_bare = form != Form::Digest && value.bytes().all(|it| it.is_ascii_alphanumeric());
        Reading { form, digits: if is_bare { value.len() } else { 0 }, year: None }
    })
}

fn date(value: &str) -> Option<Reading> {
    let dated = |form, digits, year, is_first: bool| {
        Some(Reading { form, digits, year: (!is_first).then_some(year) })
    };
    let Some(Written { date, signs, time, .. }) = Written::read(value.as_bytes()) else {
        let mut parts = value.split(['/', '-', '.']);
        let mut part = |length| parts.next().filter(|it| it.len() <= length)?.parse::<u16>().ok();
        let (one, other, year) = (part(2)?, part(2)?, part(4)?);
        let is_date = parts.next().is_none() && one.max(other) <= 31 && year >= 1900;
        return dated(Form::YearLast, 0, year.into(), one.max(other) == 1).filter(|_| is_date);
    };
    let has_time = time.iter().any(|byte| matches!(byte, b'1'..=b'9'));
    let (form, digits) = match (signs[0], has_time) {
        ("", _) if !(1900..2100).contains(&date.year()) => return None,
        ("", _) if time.is_empty() => (Form::DayNumber, value.len()),
        // Order numbers often start with their time.
        ("", _) if time.iter().all(u8::is_ascii_digit) => return None,
        (_, true) => (Form::Time, 0),
        (_, false) => (Form::Day, 0),
    };
    dated(form, digits, date.year(), date.ordinal() == 1)
}

fn number(value: &str) -> Option<Reading> {
    let count = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let is_id_token = matches!(value.len(), 15 | 18)
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && count(&value[..value.len() - 6]) == value.len() - 6;
    if is_id_token && count(value) < value.len() {
        return Some(Reading { form: Form::Digits, digits: value.len(), year: None });
    }
    if count(value) == 0 || !value.bytes().all(|byte| b"0123456789 .()+-E".contains(&byte)) {
        return None;
    }
    let mut plain = Vec::new();
    write_form(value.as_bytes(), &mut plain);
    let plain = str::from_utf8(&plain).ok()?;
    let (form, digits) = match plain.split_once('.') {
        _ if plain.parse::<i64>().is_ok_and(|it| it.to_string() == plain) => (Form::Whole, plain),
        Some((whole, _)) if plain.parse::<f64>().is_ok() => (Form::Fraction, whole),
        _ if plain.contains('E') => return None,
        _ => (Form::Digits, plain),
    };
    Some(Reading { form, digits: count(digits), year: None })
}

fn of_text(value: &str) -> Form {
    let length = value.chars().count();
    let words = value.split_whitespace().count();
    let foreign = value.chars().filter(|letter| !letter.is_ascii()).count();
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
    if matches!(length, 32 | 40 | 64) && value.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        Form::Digest
    } else if value.contains(['，', '。', '！', '？', '；', '\n', '{', '"', '='])
        || words >= 8
        || foreign >= 24
        || (length > LONGEST_PHRASE && words > 1)
    {
        Form::Prose
    } else if value.contains('*') {
        Form::Starred
    } else if words == 1 && foreign == 0 && (digits >= 5 || length > LONGEST_WORD) {
        Form::Code
    } else if foreign == length && is_place(value) {
        Form::Place
    // Two capitalised words may be someone's name.
    } else if length > LONGEST_WORD
        || digits >= 5
        || (words > 1 && value.split_whitespace().all(is_capitalised))
    {
        Form::Phrase
    } else {
        Form::Word
    }
}

fn is_place(value: &str) -> bool {
    ["", "市", "省"].into_iter().any(|ending| {
        let full = [value, ending].concat();
        Divisions::built_in().leading(full.as_bytes()).length == full.len()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_told_and_named() {
        for (name, values) in [
            ("whole", "7|-12|123.000|1.2345678E7|10000101|20240522083000"),
            ("digits", "007|134 2828 2152|9223372036854775808|530502197207ivj5ok|1.2.3.4"),
            ("fraction", "31.230416|-0.5|1.5E-4"),
            ("day", "1983/7/15|1983年7月15日|1983-07-15 00:00:00"),
            ("day_number", "19830715"),
            ("year_last", "15/07/1983|7-15-1983"),
            ("time", "2024-05-22 08:30:00"),
            ("digest", "7c484454939af966569116132c661778"),
            ("code", "E12345678|ev-0000012"),
            ("starred", "张*|134****2152"),
            ("place", "上海市|深圳|广东省深圳市南山区"),
            ("word", "paid|已发货|not sent|E"),
            ("phrase", "James Smith|订单 1234567"),
            ("prose", "已处理，谢谢|uid=7|{\"cut\":"),
        ] {
            for value in values.split('|') {
                assert_eq!(Some(read(value).form), Form::named(name), "{value}");
            }
        }
        assert!(NAMES.iter().all(|(form, name)| form.name() == *name));
    }
}
