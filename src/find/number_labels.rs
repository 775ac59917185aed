//! Reads the label before a number, backwards from the number, so that other text costs nothing.

use std::sync::LazyLock;

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use aho_corasick::{Anchored, StartKind};

use crate::shape::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// The number needs only this kind's shape.
    Of(Kind),
    /// A number that is assigned to it is no one's.
    Quantity,
    /// A number with a fraction is no one's. A whole one may be, as in `查余额13428282152`.
    Money,
}

/// Spaces, `_`, `-` and `.` inside a label are passed over, and letter case does not count.
const WORDS: [(Label, &str); 5] = [
    (
        Label::Of(Kind::Phone),
        "手机 电话 座机 固话 传真 联系方式 联系号码 来电号码 主叫 被叫 致电 拨打 手機 電話 \
         phone telephone mobile cellphone cell tel fax msisdn whatsapp",
    ),
    (
        Label::Of(Kind::IdCard),
        "身份证 身份證 身分證 证件 證件 身份号码 \
         idcard idno idnumber identity identitycard certno sfz sfzh",
    ),
    (
        Label::Of(Kind::BankCard),
        "卡号 卡號 银行卡 信用卡 借记卡 储蓄卡 银行账号 card bankcard creditcard debitcard pan",
    ),
    (
        Label::Quantity,
        "size bytes length offset capacity memory duration elapsed amount balance price",
    ),
    (Label::Money, "金额 余额 总额 合计 ¥ ￥"),
];
/// What may follow the word of a kind.
const ENDINGS: [[&str; 4]; 2] = [["", "号", "号码", "號碼"], ["", "no", "num", "number"]];
/// An English word no longer than this must start a word: `hotel` is no `tel`.
const SHORT_WORD: usize = 4;
/// How far before a number its label can start.
const REACH: usize = 48;
/// How far before a number its list can start.
const LIST_REACH: usize = 1024;

/// The labels, spelt backwards. Beside each is whether it must start a word.
static LABELS: LazyLock<(DFA, Vec<(Label, bool)>)> = LazyLock::new(|| {
    let (mut spellings, mut labels) = (Vec::new(), Vec::new());
    for (label, words) in WORDS {
        for word in words.split(' ') {
            let is_kind = matches!(label, Label::Of(_));
            let endings = &ENDINGS[usize::from(word.is_ascii())];
            for ending in &endings[..if is_kind { endings.len() } else { 1 }] {
                spellings.push(Vec::from_iter(word.bytes().chain(ending.bytes()).rev()));
                labels.push((label, is_kind && word.len() <= SHORT_WORD));
            }
        }
    }
    let mut builder = DFA::builder();
    builder.ascii_case_insensitive(true).start_kind(StartKind::Anchored).prefilter(false);
    (builder.build(spellings).expect("the labels are few"), labels)
});

/// The longest label that the text ends in, but for what joins a label to its value.
#[inline]
pub fn label_before(text: &[u8]) -> Option<Label> {
    let mut text = &text[text.len().saturating_sub(REACH)..];
    // `：`, `＝`, `【`, `】`, `是` and `为`.
    while let [rest @ .., b' ' | b'\t' | b':' | b'=' | b'"' | b'\'' | b'+' | b'#' | b'>']
    | [rest @ .., b'(' | b')' | b'[' | b']']
    | [rest @ .., 0xEF, 0xBC, 0x9A | 0x9D]
    | [rest @ .., 0xE3, 0x80, 0x90 | 0x91]
    | [rest @ .., 0xE6, 0x98, 0xAF]
    | [rest @ .., 0xE4, 0xB8, 0xBA] = text
    {
        text = rest;
    }
    let (automaton, labels) = &*LABELS;
    let (mut state, mut longest) = (automaton.start_state(Anchored::Yes).ok()?, None);
    let mut read = 0;
    for (at, &byte) in text.iter().enumerate().rev() {
        if matches!(byte, b' ' | b'_' | b'-' | b'.') {
            continue;
        }
        (state, read) = (automaton.next_state(Anchored::Yes, state, byte), read + 1);
        if automaton.is_dead(state) {
            break;
        }
        if automaton.is_match(state) {
            // A state also lists the shorter labels that end in it, after its own.
            let pattern = automaton.match_pattern(state, 0);
            let (label, stands_alone) = labels[pattern];
            if automaton.pattern_len(pattern) == read && (!stands_alone || starts_word(text, at)) {
                longest = Some(label);
            }
        }
    }
    longest
}

/// The label of the list that the text ends in, as `"tel":["62345678","` and `电话62345678、` do.
#[inline]
pub fn label_of_list(text: &[u8]) -> Option<Label> {
    let text = &text[text.len().saturating_sub(LIST_REACH)..];
    let is_filler = |byte: &u8| matches!(byte, b'"' | b'\'' | b'+' | b'\t'..=b'\r' | b' ');
    let is_listed = |byte: &u8| is_filler(byte) || b"0123456789*,-()[]Xxnul".contains(byte);
    let end = text.iter().rposition(|byte| !is_filler(byte))? + 1;
    let mut text = &text[..end];
    if let [.., b',' | b'['] = text {
        let (head, list) = text.split_at(memchr::memrchr(b'[', text)?);
        let key =
            &head[..head.iter().rposition(|byte| !is_filler(byte) && !b":=".contains(byte))? + 1];
        let singular =
            [&b"s"[..], b"List", b"_list"].iter().find_map(|ending| key.strip_suffix(*ending));
        return label_before(singular.unwrap_or(head)).filter(|_| list.iter().all(is_listed));
    }
    while let Some(earlier) = text.strip_suffix("、".as_bytes()) {
        text = &earlier[..earlier.iter().rposition(|byte| !b"0123456789*- Xx".contains(byte))? + 1];
    }
    (text.len() < end).then(|| label_before(text))?
}

/// Whether a word starts here, as `tel` does in `home_tel` and `homeTel`.
pub fn starts_word(text: &[u8], at: usize) -> bool {
    text[..at].last().is_none_or(|last| {
        !last.is_ascii_alphabetic() || (last.is_ascii_lowercase() && text[at].is_ascii_uppercase())
    })
}

/// Whether the number between these texts is a size, an amount or the like.
#[inline]
pub fn is_quantity(before: &[u8], after: &[u8]) -> bool {
    let mut signs = before.iter().rev().take(4).filter(|byte| !matches!(byte, b' ' | b'"' | b'+'));
    let is_assigned = matches!(signs.next(), Some(b'=' | b':'));
    let has_fraction = matches!(after, [b'.', b'0'..=b'9', ..]);
    (is_assigned || has_fraction)
        && match label_before(before) {
            Some(Label::Quantity) => true,
            Some(Label::Money) => has_fraction,
            _ => false,
        }
}
