//! The numbered parts of an address: `88号`, `三单元`, `B座`, `3-2-501`.

use std::ops::Range;

use super::units::{DIGITS, LATIN, MARGIN, Unit};

/// In units. A longer run of digits, letters and dashes is some code.
const LONGEST_NUMBER: usize = 12;
/// More digits than these are a phone's, or a postcode.
const DIGITS_IN_A_GROUP: usize = 5;
const DIGITS_IN_ALL: usize = 9;

/// After 号, these make it a line's, an exit's, a player's or a document's.
const NOT_DOORS: [&str; 12] =
    ["线", "口", "出口", "地铁", "文件", "公告", "球", "选手", "台风", "电池", "车", "航站"];
/// After a bare number, these make it an amount or a time.
const MEASURES: &str =
    "年月日时点分秒天周岁元块万亿千百米公里平个人名位家次件条张台辆只路站折度多余倍%";

#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub units: &'a [Unit],
}

pub struct Door {
    pub end: usize,
    /// The last letter of the word for what the number counts, if there is one.
    pub counts: Option<char>,
    /// How strongly it speaks of an address.
    pub strength: u8,
    /// Whether it is written as few other numbers are: `3-2-501`, `B12`, `1203`.
    pub is_like_room: bool,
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
        let (end, digits) = self.number(start)?;
        let at = end + usize::from(digits > 0 && self.letter(end) == ' ');
        let (length, strength) = match [self.letter(at), self.letter(at + 1)] {
            ['号', _] if self.is_no_door(at + 1) => return None,
            ['号', '楼' | '院'] | ['单', '元'] => (2, 2),
            ['号', '房' | '铺' | '门'] | ['房', '间'] => (2, 1),
            // 一栋 and 一座 are as often "a building".
            ['栋' | '幢' | '座' | '层' | '组' | '室', _] if self.is_article(start..at) => {
                (1, 0)
            }
            ['弄' | '栋' | '幢', _] => (1, 2),
            ['号' | '室' | '楼' | '层' | '座' | '组' | '巷' | '#', _] => (1, 1),
            [
                '社' | '队' | '排' | '门' | '房' | '户' | '梯' | '铺' | '档' | '院' | '期' | '区',
                _,
            ] => (1, 0),
            ['段', _] => (1, 0),
            // A part of a longer number, which may have been masked.
            ['.' | ':' | '-', DIGITS | '*'] | [DIGITS | '*', _] => return None,
            [next, _] if digits == 0 || (at == end && MEASURES.contains(next)) => return None,
            _ => {
                let year = self.typed(start..start + 1).parse();
                let is_date = matches!(year, Ok(1900..2100)) && digits > 5;
                let is_like_room = end > start + 1 || (3..=4).contains(&digits);
                return (!is_date).then_some(Door { end, counts: None, strength: 0, is_like_room });
            }
        };
        let counts = Some(self.letter(at + length - 1));
        Some(Door { end: at + length, counts, strength, is_like_room: false })
    }

    fn is_no_door(self, at: usize) -> bool {
        let has = |word: &&str| self.has(word, at);
        NOT_DOORS.iter().any(has) && !["车间", "车库", "口腔"].iter().any(has)
    }

    fn is_article(self, number: Range<usize>) -> bool {
        number.len() == 1 && matches!(self.letter(number.start), '一' | '两')
    }

    /// The end of the number that starts here, and how many digits it has.
    fn number(self, start: usize) -> Option<(usize, usize)> {
        let (mut at, mut digits) = (start, 0);
        while starts_number(self.letter(at)) || (at > start && self.joins_numbers(at)) {
            let length = || self.typed(at..at + 1).chars().take(DIGITS_IN_ALL).count();
            let fits = match self.letter(at) {
                DIGITS => {
                    digits = length() + if self.letter(at - 1) == '、' { 0 } else { digits };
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
        (at > start).then_some((at, digits))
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
