//! The numbered parts of an address: `88号`, `三单元`, `B座`, `3-2-501`.

use std::ops::Range;

use super::units::{DIGITS, LATIN, MARGIN, Unit};

/// In units. A longer run of digits, letters and dashes is some code.
const LONGEST_NUMBER: usize = 12;
/// More digits than these are a phone's, or a postcode.
const DIGITS_IN_A_GROUP: usize = 5;
const DIGITS_IN_ALL: usize = 9;

/// What a number counts, longest first, with how strongly that speaks of an address.
const COUNTED: [(&str, u8); 30] = [
    ("号楼", 2),
    ("号院", 2),
    ("单元", 2),
    ("号房", 1),
    ("号铺", 1),
    ("号门", 0),
    ("号", 1),
    ("弄", 2),
    ("栋", 2),
    ("幢", 2),
    ("室", 1),
    ("楼", 1),
    ("层", 1),
    ("座", 1),
    ("组", 1),
    ("巷", 1),
    ("#", 1),
    ("社", 0),
    ("队", 0),
    ("排", 0),
    ("门", 0),
    ("房", 0),
    ("户", 0),
    ("梯", 0),
    ("铺", 0),
    ("档", 0),
    ("院", 0),
    ("期", 0),
    ("区", 0),
    ("段", 0),
];
/// After 号, these make it a line's, an exit's, a player's or a document's.
const NOT_DOORS: [&str; 12] =
    ["线", "口", "出口", "地铁", "文件", "公告", "球", "选手", "台风", "电池", "车", "航站"];
/// After a bare number, these make it an amount or a time.
const MEASURES: &str =
    "年月日时点分秒天周岁元块万亿千百米公里平个人名位家次件条张台辆只路站折度多余倍%.:";

#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub units: &'a [Unit],
}

pub struct Door {
    pub end: usize,
    /// One bit, which differs with what the number counts. None for a bare number.
    pub kind: u32,
    pub strength: u8,
}

impl Passage<'_> {
    /// Anything past the end is a line's end.
    pub fn letter(self, at: usize) -> char {
        self.units.get(at).map_or('\n', |unit| unit.letter)
    }

    pub fn has(self, word: &str, at: usize) -> bool {
        word.chars().zip(at..).all(|(letter, at)| self.letter(at) == letter)
    }

    pub fn has_before(self, word: &str, end: usize) -> bool {
        word.chars()
            .rev()
            .zip(1..)
            .all(|(letter, back)| self.letter(end.wrapping_sub(back)) == letter)
    }

    pub fn typed(&self, units: Range<usize>) -> &str {
        &self.text[self.units[units.start].start as usize..self.units[units.end].start as usize]
    }

    pub fn end(self) -> usize {
        self.units.len() - MARGIN
    }

    pub fn door(self, start: usize) -> Option<Door> {
        let end = self.number(start)?;
        let has_digits = (start..end).any(|at| self.letter(at) == DIGITS);
        let at = end + usize::from(has_digits && self.letter(end) == ' ');
        let Some(index) = COUNTED.iter().position(|(word, _)| self.has(word, at)) else {
            let goes_on = self.letter(at) == DIGITS || self.letter(at + 1) == DIGITS;
            let is_amount = match self.letter(at) {
                '.' | ':' | DIGITS => goes_on,
                letter => at == end && MEASURES.contains(letter),
            };
            return (has_digits && !is_amount).then_some(Door { end, kind: 0, strength: 0 });
        };
        let (word, strength) = COUNTED[index];
        let end = at + word.chars().count();
        if word == "号" && NOT_DOORS.iter().any(|word| self.has(word, end)) && self.ends_word(end)
        {
            return None;
        }
        // 一栋 and 一座 are as often "a building".
        let is_article = !has_digits && at == start + 1 && "一两".contains(self.letter(start));
        let is_article = is_article && matches!(word, "栋" | "幢" | "座" | "层" | "组" | "室");
        Some(Door { end, kind: 1 << index, strength: if is_article { 0 } else { strength } })
    }

    /// Whether what starts here is a word of its own, unlike the 车 of `8号车间`.
    fn ends_word(self, at: usize) -> bool {
        !["车间", "车库", "口腔"].iter().any(|word| self.has(word, at))
    }

    /// The end of the number that starts here.
    fn number(self, start: usize) -> Option<usize> {
        let (mut at, mut digits) = (start, 0);
        while starts_number(self.letter(at)) || (at > start && self.joins_numbers(at)) {
            let length = || self.typed(at..at + 1).chars().take(DIGITS_IN_ALL).count();
            let fits = match self.letter(at) {
                DIGITS => {
                    digits += length();
                    length() <= DIGITS_IN_A_GROUP && digits <= DIGITS_IN_ALL
                }
                LATIN => length() <= 2,
                // 88三里屯 is a number and then a name.
                _ if digits > 0 && self.units[at].is_han => break,
                _ => true,
            };
            if !fits || at - start == LONGEST_NUMBER {
                return None;
            }
            at += 1;
        }
        (at > start).then_some(at)
    }

    fn joins_numbers(self, at: usize) -> bool {
        matches!(self.letter(at), '-' | '—' | '–' | '/' | '~' | '、' | '之')
            && matches!(self.letter(at - 1), DIGITS | LATIN)
            && matches!(self.letter(at + 1), DIGITS | LATIN)
    }
}

#[inline(always)]
pub fn starts_number(letter: char) -> bool {
    matches!(letter, DIGITS | LATIN | '甲' | '乙' | '丙' | '丁' | '〇' | '零' | '十' | '百' | '千')
        || matches!(letter, '一' | '二' | '两' | '三' | '四' | '五' | '六' | '七' | '八' | '九')
}
