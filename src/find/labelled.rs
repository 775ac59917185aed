//! Finds what follows a label, and the secrets that their first bytes give away.
//!
//! A value is either bounded in length or passed over once it is read, so the time is linear. None
//! reaches across the quote that ends a JSON string.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::found::{Found, TAKEN};
use super::labels::{Cue, next_cue};
use super::pieces::{AsTyped, url_depth};
use crate::shape::{Kind, Kinds};

macro_rules! patterns {
    ($($(#[$note:meta])* $name:ident = $pattern:expr;)*) => {$(
        $(#[$note])*
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&format!($pattern)).expect("the pattern is sound"));
    )*};
}

const ENDING: &str = "(?:号码?|號碼?| ?[码碼]|(?i-u:[_ -]?\
    (?:id|no\\.?|num(?:ber)?|code|key|hash|name|value|str|new|old|again|confirm(?:ation)?)))?";
/// What HTML and Markdown put between a label and its value.
const TAG: &str = "</?(?:b|strong|span|label|td)>";
const OPENER: &str = "(?:[\\[(【“「]|(?i-u:bearer|basic|negotiate|ntlm|\\*\\*) )?";
const DASH: &str = " {0,8}\r?\n {0,64}- ";
const MONTH: &str = "(?i-u:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";
const NUMERAL: &str = "[0-9〇零一二三四五六七八九十]";
const CHINESE_DATE: &str = "[0-9]{4} ?年(?: ?[0-9]{1,2} ?月(?: ?[0-9]{1,2} ?[日号])?)?";

patterns! {
    /// What joins a label to its value beyond doubt.
    STATED = "^{ENDING}[12]?(?:\\\\{{0,3}}[\"']|[\\])】”]|\\([一-龥]{{1,8}}\\)|\\*\\*|{TAG})?[ \t+]{{0,8}}\
        (?:=>|[:=>：＝]|(?:已?(?:修改|改|重置|设置|设|更新)|默认|[就还也])?[为為是成]了? ?[:：]?)\
        (?:{TAG}){{0,3}}[ \t+]{{0,32}}{OPENER}";
    /// What may stand between a label and its value otherwise.
    IMPLIED = "^{ENDING}(?:\"? ?[:：][ \t]{{0,8}}\r?\n[ \t]{{0,32}}\
        |】?(?:{TAG}){{0,3}}(?:[ \t+]{{1,8}}(?:(?:is|was|on|in) )?)?){OPENER}";
    /// What joins a label to a list in brackets, a tuple or a list in YAML.
    LIST = "^{ENDING}(?:s|_?[Ll]ist|列表)?(?:\\\\{{0,3}}[\"'])?[ +]{{0,8}}(?:=>|[:=：])\
        (?:[ \t\r\n+]{{0,64}}\\[|[ +]?\\([\"']|{DASH})";
    NEXT_DASH = "^{DASH}";
    /// An element with no quotes.
    ELEMENT = r#"^(?-u:[^\x00-\x20\x80-\xFF,"'\[\]{{}}]+(?: [^\x00-\x20\x80-\xFF,"'\[\]{{}}]+)*)"#;
    /// What follows the quote that ends a string in JSON.
    AFTER_STRING = "^[ \t\r\n]*(?:[,:}}\\]]|$)";
    /// The next parameter or tag, after a value with no quotes.
    NEXT_ITEM = "^(?:[&,;|][A-Za-z_][A-Za-z0-9_.-]{{0,40}}[=:]|</)";
    NO_VALUE = "^(?i-u:null|true|false|none|nil|undefined)$";
    /// What `redact_text` wrote. A joint may have taken its bracket.
    PLACEHOLDER = "^(?-u:.)?\\[[A-Z]{{2,8}}_[0-9]{{1,9}}\\]";
    /// As in `验证码120秒内有效` and `支付宝5000元`.
    QUANTITY = "^(?:[0-9]{{1,3}}(?:[~-][0-9]{{1,3}})?(?:位|次|秒|分钟|小时|个|万)|[0-9][0-9.]{{0,8}}[元块])";
    ACCOUNT = "^(?:[0-9*]{{3,6}}(?:[ -][0-9*]{{3,6}}){{2,5}}[0-9*]{{0,16}}\
        |[A-Za-z0-9_*][A-Za-z0-9_.@*+-]{{0,126}}[A-Za-z0-9_*])";
    BIRTHDAY = "^(?:{CHINESE_DATE}|(?:{NUMERAL}{{2,4}}年)?{NUMERAL}{{1,2}}月(?:{NUMERAL}{{1,3}}[日号]?)?\
        |(?:[0-9]{{1,2}}[a-z]{{0,2}}[ -])?{MONTH}[ ,-]{{1,2}}[0-9]{{1,4}}(?:[a-z]{{0,2}},? [0-9]{{4}})?\
        |[0-9]{{1,4}}(?:[-/.][0-9]{{1,4}}){{1,2}}|[0-9]{{4}} [0-9]{{2}} [0-9]{{2}}|-?[0-9*]{{4,14}})";
    /// As in `1965年3月出生`.
    BORN_ON = "({CHINESE_DATE}|[0-9]{{4}}(?:[-/.][0-9]{{1,2}}){{1,2}}) ?$";
    /// As in `482913是您的登录验证码`.
    CODE_FIRST = "(?-u:\\b)([0-9]{{4,8}}) ?[是为，(][一-龥]{{0,8}}$";
    DOCUMENT = "^(?:[A-Za-z]{{1,3}}[0-9]{{5,12}}|[0-9]{{7,12}})(?:\\([0-9A]\\)|[A-Za-z])?";
    DEVICE = "^[0-9A-Fa-f*]{{2,64}}(?:[:.-][0-9A-Fa-f*]{{1,12}}){{0,7}}";
    JWT = "^eyJ[A-Za-z0-9_*=-]*(?:\\.[A-Za-z0-9_*=-]*[A-Za-z0-9_*=-]){{0,4}}";
    PEM = "^-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----\
        (?:[A-Za-z0-9+/=*:,. \t\r\n]|-[A-Z0-9])*(?:-----END [A-Z0-9 ]{{11,40}}-----)?";
    /// A line of a key that came a line at a time, as OpenSSL or OpenSSH wraps it.
    PEM_LINE = "^[A-Za-z0-9+/*]{{62}}(?:[A-Za-z0-9+/*]{{6}})?[A-Za-z0-9+/=*]{{2}}$";
    /// Its last line is shorter, and is told by its padding, before which the spare bits are zeros.
    LAST_PEM_LINE = "^(?:[A-Za-z0-9+/*]{{2}})+(?:[AEIMQUYcgkosw048*]=|==)$";
    /// As in `userIds=`.
    EMPTY_SETTING = "^[A-Z]?[a-z]+(?:[A-Z][a-z]+)*[0-9]*=$";
}

/// The end of a value is searched again, since it may be the label of the next, as in
/// `微信access_token=…` and `Authorization: Token …`.
const LONGEST_LABEL: usize = 32;
const LONGEST_AUTHORITY: usize = 512;

pub fn find_all<'a>(text: &'a [u8], as_typed: AsTyped<'a>, kinds: Kinds, finds: &mut Vec<Found>) {
    if kinds.has(Kind::Secret) && is_key_line(text.trim_ascii()) {
        let indent = text.len() - text.trim_ascii_start().len();
        return finds.push(Found::whole(Kind::Secret, indent..text.trim_ascii_end().len()));
    }
    let (reader, mut from, mut listed_to) = (Reader { text, as_typed }, 0, 0);
    while let Some((cue, word)) = next_cue(text, from) {
        from = word.end;
        let kind = match cue {
            Cue::Label(kind) => kind,
            Cue::WeChatId => Kind::Account,
            Cue::Jwt | Cue::Pem | Cue::Url => Kind::Secret,
        };
        if !kinds.has(kind) {
            continue;
        }
        let mut add = |place: Range<usize>| {
            let personal = place.start + usize::from(kind == Kind::Document)..place.end;
            if text[personal.clone()].iter().any(|byte| ![TAKEN, b'\r', b'\n'].contains(byte)) {
                finds.push(Found { kind, place, personal });
            }
        };
        let is_label = cue == Cue::Label(kind);
        if is_label
            && word.start >= listed_to
            && let Some(joint) = reader.matched(&LIST, word.end)
        {
            listed_to = reader.list(kind, joint, &mut add);
        }
        let mut value = reader.value(cue, word, &mut from);
        while let Some(place) = value {
            from = from.max(place.start).max(place.end.saturating_sub(LONGEST_LABEL));
            value = is_label.then(|| reader.enumerated(kind, place.end, &mut from)).flatten();
            add(place);
        }
    }
}

fn is_key_line(text: &[u8]) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    let is_last = || LAST_PEM_LINE.is_match(text) && !EMPTY_SETTING.is_match(text);
    (matches!(text.len(), 64 | 70) && PEM_LINE.is_match(text)
        || text.len() < 70 && text.ends_with(b"=") && is_last())
        && classes.iter().all(|class| text.iter().any(class))
        && !text.iter().all(u8::is_ascii_hexdigit)
}

struct Reader<'a> {
    text: &'a [u8],
    /// A quote or a space that is escaped more deeply than its label is part of the value.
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
            Cue::Url => self.url_password(word),
        }
    }

    /// From the first `:` after `://` to the last `@` before the path.
    fn url_password(&self, word: Range<usize>) -> Option<Range<usize>> {
        let text = &self.text[..self.text.len().min(word.end + LONGEST_AUTHORITY)];
        let is_end = |&at: &usize| match text[at] {
            0..=b' ' | b'/' | b'<' | b'>' | 0x80.. => {
                self.depth(at) <= self.depth(word.start).max(self.depth(word.end - 1))
            }
            byte => byte == b'"',
        };
        let authority = &text[word.end..(word.end..text.len()).find(is_end).unwrap_or(text.len())];
        let user = &authority[..memchr::memrchr(b'@', authority)?];
        let colon = user.iter().position(|byte| b":?#[".contains(byte))?;
        (user[colon] == b':' && !PLACEHOLDER.is_match(&user[colon..]))
            .then_some(word.end + colon + 1..word.end + user.len())
    }

    /// How many times the character that starts here was URL-encoded.
    fn depth(&self, at: usize) -> usize {
        let end = self.text.len().min(at + (self.text[at].leading_ones() as usize).max(1));
        url_depth((self.as_typed)(at..end))
    }

    fn before_label(&self, word: Range<usize>) -> Option<Range<usize>> {
        let pattern = match str::from_utf8(&self.text[word.clone()]).ok()? {
            "出生" | "出生于" | "生于" => &BORN_ON,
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
        // Python prints JSON that holds JSON with `\\"` for its inner quotes.
        let slashes = text[joint.end..].iter().take(3).take_while(|&&byte| byte == b'\\').count();
        let is_quoted = matches!(text.get(joint.end + slashes), Some(b'"' | b'\''));
        let start = if is_quoted { joint.end + slashes + 1 } else { joint.end };
        let value = match kind {
            Kind::Birthday | Kind::Document | Kind::Device => return self.shaped(kind, start),
            _ if is_quoted => {
                let mut value = self.quoted(start - 1, key_quote)?;
                if text[value.clone()].ends_with(&text[joint.end..start - 1]) {
                    value.end -= slashes;
                }
                let placeholder = self.matched(&PLACEHOLDER, start);
                return Some(value).filter(|value| placeholder.as_ref() != Some(value));
            }
            Kind::Account => self.matched(&ACCOUNT, start)?,
            _ => self.unquoted(joint, key_quote.is_some(), label.eq_ignore_ascii_case(b"cookie")),
        };
        let bytes = &text[value.clone()];
        // After a bare English label, a word such as `reset` is the sentence's.
        let is_odd = |byte: &u8| byte.is_ascii_digit() || b"@#$%^&*_".contains(byte);
        let fewest = if kind == Kind::Account { 5 } else { 3 };
        let is_likely =
            is_stated || (bytes.len() >= fewest && (!label.is_ascii() || bytes.iter().any(is_odd)));
        *from = word.end.max(value.end.saturating_sub(LONGEST_LABEL));
        let is_nothing = NO_VALUE.is_match(bytes)
            || QUANTITY.is_match(&text[start..])
            || PLACEHOLDER.is_match(&text[start - 1..]);
        (is_likely && !is_nothing).then_some(value)
    }

    /// A value of a kind that has a shape of its own.
    fn shaped(&self, kind: Kind, start: usize) -> Option<Range<usize>> {
        let value = match kind {
            Kind::Birthday => self.matched(&BIRTHDAY, start),
            Kind::Document => self.matched(&DOCUMENT, start),
            _ => self.matched(&DEVICE, start).filter(|value| value.len() >= 12),
        };
        value.filter(|value| !matches!(self.text.get(value.end), Some(b'0'..=b'9' | &TAKEN)))
    }

    /// The value after a `、`, which stands for the label, unless it is a label itself.
    fn enumerated(&self, kind: Kind, at: usize, from: &mut usize) -> Option<Range<usize>> {
        self.text[at..].starts_with("、".as_bytes()).then_some(())?;
        let value = self.after_label(kind, at..at + "、".len(), from)?;
        (!matches!(self.text[value.end..], [b':' | b'=', ..] | [0xEF, 0xBC, 0x9A, ..]))
            .then_some(value)
    }

    /// Adds each element of the list that `joint` opens, and says how far it read.
    fn list(&self, kind: Kind, joint: Range<usize>, add: &mut dyn FnMut(Range<usize>)) -> usize {
        let (text, last) = (self.text, joint.end - 1);
        let key_quote = joint.clone().find(|&at| text[at] == b'"');
        let mut depth = usize::from(text[last] != b' ');
        let mut at = if matches!(text[last], b'"' | b'\'') { last } else { joint.end };
        let skip = |at: usize, bytes: &[u8]| {
            at + text[at..].iter().take_while(|byte| bytes.contains(byte)).count()
        };
        loop {
            while depth > 0
                && let Some(
                    byte @ (b'\t'..=b'\r' | b' ' | b'+' | b',' | b'\\' | b'[' | b']' | b')'),
                ) = text.get(at)
            {
                depth = depth + usize::from(*byte == b'[') - usize::from(b"])".contains(byte));
                at += 1;
                if depth == 0 {
                    return at;
                }
            }
            let is_quoted = matches!(text.get(at), Some(b'"' | b'\''));
            let element =
                if is_quoted { self.quoted(at, key_quote) } else { self.matched(&ELEMENT, at) };
            let Some(mut element) = element else { return at };
            let width = |at: usize| (self.as_typed)(at..at + 1).len();
            let is_closed = is_quoted
                && text.get(element.end) == Some(&text[at])
                && width(element.end) == width(at);
            let end = element.end + usize::from(is_closed);
            let next = text.get(skip(end, b" \t\r\n+"));
            let goes_on = match depth {
                0 => matches!(text.get(end), None | Some(b'\r' | b'\n')),
                _ => matches!(next, Some(b',' | b']' | b')')),
            };
            if text[at - 1] == b'\\' {
                element.end -=
                    text[element.clone()].iter().rev().take_while(|&&byte| byte == b'\\').count();
            }
            let bytes = &text[element.clone()];
            let is_placeholder = PLACEHOLDER
                .find(&text[element.start - 1..])
                .is_some_and(|found| found.end() > bytes.len());
            // With no quotes, it may be the rest of a sentence, or a member of an object in YAML.
            let is_value = is_quoted
                || goes_on
                    && !NO_VALUE.is_match(bytes)
                    && memchr::memmem::find(bytes, b": ").is_none();
            if is_value && !is_placeholder {
                match kind {
                    Kind::Secret | Kind::Account => add(element),
                    _ => self.shaped(kind, element.start).into_iter().for_each(&mut *add),
                }
            }
            at = match (goes_on && is_quoted == is_closed, depth) {
                (false, _) => return end,
                (_, 0) => match self.matched(&NEXT_DASH, end) {
                    Some(dash) => dash.end,
                    None => return end,
                },
                _ => end,
            };
        }
    }

    /// What stands between the quote at `opening` and its like, or else the line's end.
    fn quoted(&self, opening: usize, key_quote: Option<usize>) -> Option<Range<usize>> {
        let width = |at: usize| (self.as_typed)(at..at + 1).len();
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
    /// may start in Chinese, and a list of cookies is one secret.
    fn unquoted(&self, joint: Range<usize>, is_in_json: bool, is_list: bool) -> Range<usize> {
        let (text, start) = (self.text, joint.end);
        // A `+` is a space that was encoded once more.
        let depth = |at: usize| self.depth(at) + usize::from(text[at] == b'+');
        let before = joint.start.min(start.saturating_sub("码".len()))..start;
        let label_depth =
            before.filter(|&at| text[at] & 0xC0 != 0x80).map(depth).max().unwrap_or(0);
        let takes_chinese = text[start - 1] == b'=' && text[start] >= 0xE4;
        let is_end = |&at: &usize| {
            let ends = match text[at] {
                b',' | b'{' | b'}' | b'[' | b']' if is_in_json => true,
                b';' | b' ' if is_list => text[at] == b' ' && text[at - 1] != b';',
                b'&' | b',' | b';' | b'|' | b'<' => NEXT_ITEM.is_match(&text[at..]),
                0xE4..=0xE9 => !takes_chinese,
                byte => matches!(byte, 0..=b' ' | b'"' | 0xE0..),
            };
            ends && self.depth(at) <= label_depth
        };
        let end = (start..text.len()).find(is_end).unwrap_or(text.len());
        let closers =
            text[start..end].iter().rev().take(4).take_while(|byte| b",;')]}".contains(byte));
        start..end - closers.count()
    }
}
