//! What leads up to a door: the names of divisions, streets and estates, and a cue before them.

use std::ops::Range;

use super::doors::Passage;
use super::lexicon::Class;
use super::units::{DIGITS, LATIN, Unit};
use crate::shape::divisions::Divisions;

/// In units. They bound the work for each door.
pub const LONGEST_NAME: usize = 10;
const LONGEST_LEAD: usize = 48;
const CUE_REACH: usize = 5;

/// Characters that end the name of a street, an estate or a village, and little else.
const PLACES: &str = "路街巷弄村屯苑";
/// Those that end such names and much else, and the words in which they leave no doubt.
const MAYBE_PLACES: &str = "道里条园庄城湾府庭居坊院场厦心区镇乡寨沟营桥口段楼馆郡都舍寓同墅";
const PLACE_WORDS: [&str; 19] = [
    "大道",
    "街道",
    "胡同",
    "小区",
    "社区",
    "花园",
    "家园",
    "公寓",
    "大厦",
    "新城",
    "山庄",
    "别墅",
    "嘉园",
    "华庭",
    "华府",
    "公馆",
    "家属院",
    "工业园",
    "工业区",
];
/// They end like a place, and are none.
const NOT_PLACES: [&str; 40] = [
    "线路", "思路", "电路", "铁路", "网路", "走路", "迷路", "套路", "出路", "短路", "销路", "链路",
    "回路", "带路", "上路", "修路", "逛街", "上街", "农村", "全村", "该村", "本村", "知道", "频道",
    "通道", "渠道", "赛道", "跑道", "轨道", "报道", "味道", "难道", "车道", "这里", "那里", "哪里",
    "公里", "家里", "手里", "心里",
];
const DIVISIONS: &str = "省市区县镇乡旗州盟";
const CUES: [&str; 14] = [
    "址", "住", "寄", "送", "位于", "地点", "住所", "户籍", "籍贯", "老家", "家在", "搬", "收货",
    "发往",
];
/// A word that ends in one of these is no part of a name, but leads up to it.
const LEADS: &str = "在于到至往是为住址去从的了给寄送离近及或即把将被对由";

/// How strongly what ends here speaks of a place.
pub fn place_before(passage: Passage<'_>, end: usize) -> u8 {
    let has = |word: &&str| passage.has_before(word, end);
    let last = &passage.units[end - 1];
    let strength = match () {
        _ if !last.is_han => 0,
        _ if PLACES.contains(last.letter) => 2,
        _ if MAYBE_PLACES.contains(last.letter) => 1 + u8::from(PLACE_WORDS.iter().any(has)),
        _ => 0,
    };
    // Only if they are read as a word: 海上路 is a street.
    if strength > 0 && last.before == 1 && NOT_PLACES.iter().any(has) { 0 } else { strength }
}

/// The names that lead up to a door.
pub struct Lead {
    pub start: usize,
    /// The strength of its places, and whether it has divisions and a cue.
    pub place: u8,
    pub divisions: u8,
    pub cue: u8,
}

/// Walks back from `end` over names, each of which ends with the word for a place or a division.
/// What may be talk is taken only if another such name stands before it.
pub fn lead(passage: Passage<'_>, end: usize, floor: usize) -> Lead {
    let floor = floor.max(end.saturating_sub(LONGEST_LEAD));
    let mut lead = Lead { start: end, place: 0, divisions: 0, cue: 0 };
    // A name's last two characters are taken whatever they are: 和平 and 向阳 are names too.
    let (mut name_end, mut sure, mut is_doubted) = (end, end, false);
    for at in (floor + 1..=end).rev() {
        let unit = &passage.units[at - 1];
        let place = place_before(passage, at);
        let is_division = DIVISIONS.contains(unit.letter) && unit.before > 0 && place < 2;
        let is_level = if is_doubted { place > 1 || is_division } else { place > 0 || is_division };
        if is_level && (at == end || unit.after == 0) {
            let word = PLACE_WORDS.iter().find(|word| passage.has_before(word, at));
            let length = word.map_or(1, |word| word.chars().count());
            (name_end, sure, is_doubted) = (at, at.saturating_sub(length + 2), false);
            lead.place += place;
            lead.divisions |= u8::from(is_division && at < end && !unit.entry.is(Class::Noun));
        }
        let is_taken = match unit.letter {
            _ if name_end - at >= LONGEST_NAME => false,
            ' ' | ',' | '-' => {
                place_before(passage, at - 1) > 0 || DIVISIONS.contains(passage.letter(at - 2))
            }
            DIGITS | LATIN => at > sure || passage.typed(at - 1..at).len() <= 4,
            '在' | '到' | '是' | '的' | '址' if unit.after == 0 => false,
            _ => unit.is_han && (at > sure || !is_lead(unit)),
        };
        if !is_taken {
            break;
        }
        let may_be_talk =
            !unit.is_han || unit.tag.ends_name() || (unit.after == 0 && is_talk(unit));
        is_doubted |= at <= sure && may_be_talk;
        if !is_doubted {
            lead.start = at - 1;
        }
    }
    start_at_divisions(passage, floor..end, &mut lead);
    let mut before = lead.start.saturating_sub(CUE_REACH)..lead.start;
    lead.cue = before.any(|at| CUES.iter().any(|cue| passage.has(cue, at))).into();
    lead
}

/// `mask_address` keeps real divisions only if they come first.
fn start_at_divisions(passage: Passage<'_>, within: Range<usize>, lead: &mut Lead) {
    let is_listed = |&at: &usize| {
        let (unit, rest) = (&passage.units[at], passage.typed(at..passage.end()));
        unit.is_han && unit.before == 0 && Divisions::built_in().leading(rest.as_bytes()).names > 0
    };
    let earliest = lead.start.saturating_sub(2).max(within.start);
    if let Some(listed) = (earliest..within.end).find(is_listed) {
        lead.divisions = 1;
        if (lead.start + 1..=listed).all(|end| place_before(passage, end) < 2) {
            lead.start = listed;
        }
    }
}

pub fn is_lead(unit: &Unit) -> bool {
    unit.after == 0 && LEADS.contains(unit.letter)
}

/// Whether its word seems to belong to the sentence around an address.
pub fn is_talk(unit: &Unit) -> bool {
    const COMMON: u8 = 9;
    let is_any = |classes: &[Class]| classes.iter().any(|&class| unit.entry.is(class));
    let is_long = unit.before + unit.after > 0;
    is_any(&[Class::Pronoun, Class::Role, Class::Title])
        || (!is_long && matches!(unit.letter, '和' | '与' | '向'))
        || (is_long
            && is_any(&[Class::Preposition, Class::Conjunction, Class::Adverb, Class::Time]))
        || (is_long && unit.entry.is(Class::Verb) && unit.entry.rank() >= COMMON)
}
