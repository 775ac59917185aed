//! Finds what follows a label, and the secrets that their first bytes give away.
//!
//! A value is either bounded in length or passed over once it is read, so the time is linear. None
//! reaches across the quote that ends a JSON string.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::found::{Found, TAKEN};
use super::labels::{Cue, next_cue};
use crate::shape::{Kind, Kinds};

macro_rules! patterns {
    ($($(#[$note:meta])* $name:ident = $pattern:expr;)*) => {$(
        $(#[$note])*
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&format!($pattern)).expect("the pattern is sound"));
    )*};
}

const ENDING: &str = "(?:号码?|號碼?|(?i-u:[_ -]?(?:id|no\\.?|number|code|key|hash|name)))?";
const OPENER: &str = "(?:[\\[(【“「]|(?i-u:bearer|basic) )?";
const MONTH: &str = "(?i-u:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";
const NUMERAL: &str = "[0-9〇零一二三四五六七八九十]";
const CHINESE_DATE: &str = "[0-9]{4} ?年(?: ?[0-9]{1,2} ?月(?: ?[0-9]{1,2} ?[日号])?)?";

patterns! {
    /// What joins a label to its value beyond doubt.
    STATED = "^{ENDING}[12]?[\"'\\])】”]?[ \t+]{{0,8}}\
        (?:=>|[:=>：＝]|(?:已?(?:修改|改|重置|设置|设|更新)|就)?[为為是成] ?[:：]?)[ \t+]{{0,32}}{OPENER}";
    /// What may stand between a label and its value otherwise.
    IMPLIED = "^{ENDING}(?:\"? ?[:：][ \t]{{0,8}}\r?\n[ \t]{{0,32}}|】?(?:[ \t+]{{1,8}}(?:(?:is|on|in) )?)?){OPENER}";
    /// What follows the quote that ends a string in JSON.
    AFTER_STRING = "^[ \t\r\n]*(?:[,:}}\\]]|$)";
    /// The next parameter or tag, after a value with no quotes.
    NEXT_ITEM = "^(?:[&,;|][A-Za-z_][A-Za-z0-9_.-]{{0,40}}[=:]|</)";
    NO_VALUE = "^(?:(?i-u:null|true|false|none|nil|undefined)|[A-Z]+_[0-9]+)$";
    /// As in `验证码120秒内有效` and `支付宝5000元`.
    QUANTITY = "^[0-9][0-9.~-]{{0,12}}(?:位|次|秒|分钟|小时|个|元|块|万)";
    ACCOUNT = "^(?:[0-9*]{{3,6}}(?:[ -][0-9*]{{3,6}}){{2,5}}|[A-Za-z0-9_*][A-Za-z0-9_.@*+-]{{0,126}}[A-Za-z0-9_*])";
    BIRTHDAY = "^(?:{CHINESE_DATE}|(?:{NUMERAL}{{2,4}}年)?{NUMERAL}{{1,2}}月(?:{NUMERAL}{{1,3}}[日号]?)?\
        |(?:[0-9]{{1,2}}[ -])?{MONTH}[ ,-]{{1,2}}[0-9]{{1,4}}(?:[a-z]{{0,2}},? [0-9]{{4}})?\
        |[0-9]{{1,4}}(?:[-/.][0-9]{{1,4}}){{1,2}}|[0-9]{{4}} [0-9]{{2}} [0-9]{{2}}|-?[0-9*]{{4,14}})";
    /// As in `1965年3月出生`.
    BORN_ON = "({CHINESE_DATE}) ?$";
    /// As in `482913是您的登录验证码`.
    CODE_FIRST = "(?-u:\\b)([0-9]{{4,8}}) ?[是为，(][一-龥]{{0,8}}$";
    DOCUMENT = "^(?:[A-Za-z]{{1,3}}[0-9]{{5,12}}|[0-9]{{7,12}})(?:\\([0-9A]\\)|[A-Za-z])?";
    DEVICE = "^[0-9A-Fa-f*]{{2,64}}(?:[:.-][0-9A-Fa-f*]{{1,12}}){{0,7}}";
    JWT = "^eyJ[A-Za-z0-9_*=-]*(?:\\.[A-Za-z0-9_*=-]*[A-Za-z0-9_*=-]){{0,4}}";
    PEM = "^-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----\
        (?:[A-Za-z0-9+/=*:,. \t\r\n]|-[A-Z0-9])*(?:-----END [A-Z0-9 ]{{11,40}}-----)?";
    /// A line of a key that came a line at a time, as OpenSSL or OpenSSH wraps it.
    PEM_LINE = "^[A-Za-z0-9+/*]{{62}}(?:[A-Za-z0-9+/*]{{6}})?[A-Za-z0-9+/=*]{{2}}$";
    /// Up to a URL's last `@` before its path.
    USER = "^[!$-.0-9;=@-Z_a-z~]{{0,128}}:[!#-.0-;=?-Z^_a-z~]{{1,128}}@";
}

/// How one byte of the text was typed. A quote or a space that is escaped more deeply than its
/// label is part of the value.
type AsTyped<'a> = &'a dyn Fn(usize) -> &'a [u8];

pub fn find_all<'a>(text: &'a [u8], as_typed: AsTyped<'a>, kinds: Kinds, finds: &mut Vec<Found>) {
    if kinds.has(Kind::Secret) && is_key_line(text) {
        return finds.push(Found::whole(Kind::Secret, 0..text.len()));
    }
    let (reader, mut from) = (Reader { text, as_typed }, 0);
    while let Some((cue, word)) = next_cue(text, from) {
        from = word.end;
        let kind = match cue {
            Cue::Label(kind) => kind,
            Cue::WeChatId => Kind::Account,
            Cue::Jwt | Cue::Pem | Cue::Url => Kind::Secret,
        };
        let Some(place) = kinds.has(kind).then(|| reader.value(cue, word, &mut from)).flatten()
        else {
            continue;
        };
        from = from.max(place.end);
        let personal = place.start + usize::from(kind == Kind::Document)..place.end;
        if text[personal.clone()].iter().any(|byte| ![TAKEN, b'\r', b'\n'].contains(byte)) {
            finds.push(Found { kind, place, personal });
        }
    }
}

fn is_key_line(text: &[u8]) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    matches!(text.len(), 64 | 70)
        && PEM_LINE.is_match(text)
        && classes.iter().all(|class| text.iter().any(class))
        && !text.iter().all(u8::is_ascii_hexdigit)
}

struct Reader<'a> {
    text: &'a [u8],
    as_typed: AsTyped<'a>,
}

impl Reader<'_> {
    fn matched(&self, pattern: &Regex, start: usize) -> Option<Range<usize>> {
        pattern.find(&self.text[start..]).map(|found| start..start + found.end())
    }

    /// Moves `from` past whatever long stretch it reads in vain.
    fn value(&self, cue: Cue, word: Range<usize>, from: &mut usize) -> Option<Range<usize>> {
        match cue {
            Cue::Label(kind) => {
                self.after_label(kind, word.clone(), from).or_else(|| self.before_label(word))
            }
            Cue::WeChatId => self.matched(&ACCOUNT, word.start),
            Cue::Pem => self.matched(&PEM, word.start),
            Cue::Jwt => {
                let token = self.matched(&JWT, word.start)?;
                *from = token.end;
                self.text[token.clone()].contains(&b'.').then_some(token)
            }
            Cue::Url => {
                let user = self.matched(&USER, word.end)?;
                Some(user.start + memchr::memchr(b':', &self.text[user.clone()])? + 1..user.end - 1)
            }
        }
    }

    fn before_label(&self, word: Range<usize>) -> Option<Range<usize>> {
        let pattern = match str::from_utf8(&self.text[word.clone()]).ok()? {
            "出生" => &BORN_ON,
            "验证码" => &CODE_FIRST,
            _ => return None,
        };
        let start = word.start.saturating_sub(48);
        let value = pattern.captures(&self.text[start..word.start])?.get(1)?;
        Some(start + value.start()..start + value.end())
    }

    fn after_label(
        &self,
        kind: Kind,
        word: Range<usize>,
        from: &mut usize,
    ) -> Option<Range<usize>> {
        let (text, label) = (self.text, &self.text[word.clone()]);
        let is_open = |joint: &Range<usize>| !matches!(text.get(joint.end), Some(b'\r' | b'\n'));
        let stated = self.matched(&STATED, word.end).filter(is_open);
        let is_stated = stated.is_some() || label == b"Bearer";
        let joint = stated.or_else(|| self.matched(&IMPLIED, word.end))?;
        let key_quote = joint.clone().find(|&at| text[at] == b'"');
        let first = *text.get(joint.end)?;
        // An English word that goes on is another word, but for the likes of `QQ12345`.
        if joint.is_empty() && label.is_ascii() && !(label.len() <= 4 && first.is_ascii_digit()) {
            return None;
        }
        // A quote with no colon after it ends a string, and is no key's.
        if key_quote.is_some() && !text[joint.clone()].iter().any(|byte| b":=".contains(byte)) {
            return None;
        }
        let is_quoted = matches!(first, b'"' | b'\'');
        let start = joint.end + usize::from(is_quoted);
        let value = match kind {
            Kind::Birthday => self.matched(&BIRTHDAY, start)?,
            Kind::Document => self.matched(&DOCUMENT, start)?,
            Kind::Device => self.matched(&DEVICE, start).filter(|value| value.len() >= 12)?,
            _ if is_quoted => {
                let value = self.quoted(joint.end, key_quote)?;
                return Some(value).filter(|value| !self.is_placeholder(value));
            }
            Kind::Account => self.matched(&ACCOUNT, start)?,
            _ => self.unquoted(start, key_quote.is_some(), text[start - 1] == b'='),
        };
        let bytes = &text[value.clone()];
        if !matches!(kind, Kind::Secret | Kind::Account) {
            return Some(value.clone())
                .filter(|_| !matches!(text.get(value.end), Some(b'0'..=b'9' | &TAKEN)));
        }
        // After a bare English label, a word such as `reset` is the sentence's.
        let is_odd = |byte: &u8| byte.is_ascii_digit() || b"@#$%^&*_".contains(byte);
        let fewest = if kind == Kind::Account { 5 } else { 3 };
        let is_likely =
            is_stated || (bytes.len() >= fewest && (!label.is_ascii() || bytes.iter().any(is_odd)));
        if bytes.len() > 64 {
            *from = value.end;
        }
        let is_quantity = self.matched(&QUANTITY, start).is_some();
        (is_likely && !is_quantity && !self.is_nothing(&value)).then_some(value)
    }

    /// Whether a value with no quotes says that there is none, or is `redact_text`'s placeholder.
    fn is_nothing(&self, value: &Range<usize>) -> bool {
        let bytes = &self.text[value.clone()];
        NO_VALUE.is_match(bytes) && (!bytes.contains(&b'_') || self.text[value.start - 1] == b'[')
    }

    fn is_placeholder(&self, value: &Range<usize>) -> bool {
        matches!(self.text[value.clone()], [b'[', .., b']'])
            && self.is_nothing(&(value.start + 1..value.end - 1))
    }

    /// What stands between the quote at `opening` and its like, or else the line's end.
    fn quoted(&self, opening: usize, key_quote: Option<usize>) -> Option<Range<usize>> {
        let width = |at: usize| (self.as_typed)(at).len();
        let ends_string =
            |at: usize| self.text[at] == b'"' && AFTER_STRING.is_match(&self.text[at + 1..]);
        let depth = width(opening);
        // In `{"a":"password=","b":1}` the quote opens nothing.
        if key_quote.is_none_or(|key| width(key) != depth) && ends_string(opening) {
            return None;
        }
        let is_end = |&at: &usize| match self.text[at] {
            b'\r' | b'\n' => width(at) == 1,
            quote if quote == self.text[opening] => width(at) <= depth,
            _ => ends_string(at),
        };
        Some(opening + 1..(opening + 1..self.text.len()).find(is_end).unwrap_or(self.text.len()))
    }

    /// A secret up to the next space, quote, parameter or Chinese character. One that is assigned
    /// may start in Chinese.
    fn unquoted(&self, start: usize, is_in_json: bool, is_assigned: bool) -> Range<usize> {
        let text = self.text;
        let depth = |at: usize| {
            Some((self.as_typed)(at)).filter(|typed| typed.starts_with(b"%")).map_or(1, <[u8]>::len)
        };
        let (label_depth, takes_chinese) = (depth(start - 1), is_assigned && text[start] >= 0xE4);
        let is_end = |&at: &usize| {
            let ends = match text[at] {
                b',' | b'{' | b'}' | b'[' | b']' if is_in_json => true,
                b'&' | b',' | b';' | b'|' | b'<' => NEXT_ITEM.is_match(&text[at..]),
                0xE4..=0xE9 => !takes_chinese,
                byte => matches!(byte, 0..=b' ' | b'"' | 0xE0..),
            };
            ends && depth(at) <= label_depth
        };
        let end = (start..text.len()).find(is_end).unwrap_or(text.len());
        let closers =
            text[start..end].iter().rev().take(4).take_while(|byte| b",;')]}".contains(byte));
        start..end - closers.count()
    }
}
