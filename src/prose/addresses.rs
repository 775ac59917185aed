//! Finds addresses: a street, an estate or a village, and then a chain of doors.
//!
//! Each sign adds to the evidence: the word for the place, each kind of door, divisions in front,
//! and a cue such as 地址. `建国路88号` has just enough, and `3号楼` and `万达广场5层` have not.

use std::ops::Range;

use super::doors::{Door, Passage, starts_number};
use super::lexicon::Class;
use super::units::{DIGITS, LATIN, MARGIN, Unit};
use crate::shape::divisions::Divisions;

const ENOUGH: u8 = 3;
/// These bound the work for each door. All but the first are in units.
const MOST_DOORS: usize = 12;
const LONGEST_NAME: usize = 10;
const LONGEST_LEAD: usize = 48;
const CUE_REACH: usize = 5;

/// Words that end the name of a street, an estate or a village, and little else.
const PLACES: [&str; 27] = [
    "路",
    "街",
    "巷",
    "弄",
    "村",
    "屯",
    "苑",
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
    "宿舍",
    "嘉园",
    "华庭",
    "华府",
    "公馆",
    "家属院",
    "工业园",
    "工业区",
];
/// Characters that end such names, and much else.
const MAYBE_PLACES: &str = "道里条园庄城湾府庭居坊院场厦心区镇乡寨沟营桥口段楼馆郡都舍寓";
/// They end like a place, and are none.
const NOT_PLACES: [&str; 42] = [
    "线路", "思路", "电路", "铁路", "网路", "走路", "迷路", "套路", "出路", "一路", "短路", "销路",
    "链路", "回路", "带路", "上路", "道路", "修路", "逛街", "上街", "农村", "全村", "该村", "本村",
    "知道", "频道", "通道", "渠道", "赛道", "跑道", "轨道", "报道", "味道", "难道", "车道", "这里",
    "那里", "哪里", "公里", "家里", "手里", "心里",
];
const DIVISIONS: &str = "省市区县镇乡旗州盟";
const CUES: [&str; 14] = [
    "址", "住", "寄", "送", "位于", "地点", "住所", "户籍", "籍贯", "老家", "家在", "搬", "收货",
    "发往",
];
/// A word that ends in one of these is no part of a name, but leads up to it.
const LEADS: &str = "在于到至往是为住址去从的了给寄送离近和与及或即把将被对向由";

/// Puts the units of each address in `found`.
pub fn find(passage: Passage<'_>, found: &mut Vec<Range<usize>>) {
    let (mut at, mut floor) = (MARGIN, MARGIN);
    while at < passage.end() {
        let address = match passage.units[at].letter {
            letter if starts_number(letter) => numbered(passage, at, floor),
            '村' | '区' | '屯' => unnumbered(passage, at + 1, floor),
            _ => None,
        };
        at += 1;
        if let Some(address) = address {
            (at, floor) = (address.end, address.end);
            found.push(address);
        }
    }
}

/// The address whose first door is here.
fn numbered(passage: Passage<'_>, start: usize, floor: usize) -> Option<Range<usize>> {
    let mut place_end = start;
    for skipped in [" ,-(", "第临附特负东南西北中"] {
        place_end -= usize::from(skipped.contains(passage.letter(place_end - 1)));
    }
    let place = place_before(passage, place_end);
    let first = passage.door(start).filter(|door| place + door.strength > 0)?;
    let (end, doors) = chain(passage, first);
    if place + doors == 0 {
        return None;
    }
    let lead = lead(passage, if place > 0 { place_end } else { start }, floor);
    // Without a place or a door that speaks for itself, only divisions and a cue together will do.
    let evidence = place.max(lead.place.min(1)) + doors + lead.divisions + lead.cue;
    (evidence >= ENOUGH).then_some(lead.start..end)
}

/// In the countryside, and on many estates, an address may have no number.
fn unnumbered(passage: Passage<'_>, end: usize, floor: usize) -> Option<Range<usize>> {
    if place_before(passage, end) < 2 || passage.units[end - 1].after > 0 {
        return None;
    }
    let lead = lead(passage, end, floor);
    let here = Door { end, kind: 0, strength: 0 };
    (lead.divisions > 0 && lead.cue > 0).then(|| lead.start..chain(passage, here).0)
}

/// How strongly what ends here speaks of a place.
fn place_before(passage: Passage<'_>, end: usize) -> u8 {
    let has = |word: &&str| passage.has_before(word, end);
    let last = &passage.units[end - 1];
    let strength = match () {
        _ if !last.is_han => 0,
        _ if PLACES.iter().any(has) => 2,
        _ => u8::from(MAYBE_PLACES.contains(last.letter)),
    };
    // 五一路 ends like 一路, but is not read so. 3路 is a bus.
    let is_none =
        || (last.before == 1 && NOT_PLACES.iter().any(has)) || passage.has_before("0路", end);
    if strength > 0 && is_none() { 0 } else { strength }
}

/// Follows the doors from the first, and gives their end and what they add to the evidence.
fn chain(passage: Passage<'_>, first: Door) -> (usize, u8) {
    let (mut end, mut kinds, mut evidence) = (first.end, first.kind, first.strength);
    for _ in 1..MOST_DOORS {
        let Some(door) = next_door(passage, end) else { break };
        if kinds & door.kind == 0 {
            evidence += door.strength;
        }
        (end, kinds) = (door.end, kinds | door.kind);
    }
    (end, evidence)
}

/// The next door, which may follow the name of a building or of a lane.
fn next_door(passage: Passage<'_>, end: usize) -> Option<Door> {
    let mark = passage.letter(end);
    let start = end + usize::from(" ,-、(之".contains(mark));
    let is_apart = matches!(mark, ',' | '、' | '(');
    for at in start..passage.end().min(start + LONGEST_NAME + 4) {
        if let Some(door) = passage.door(at) {
            let is_placed = at > start && place_before(passage, at) > 0;
            if door.strength > 0 || is_placed || (at == start && !is_apart) {
                return Some(door);
            }
        }
        let unit = &passage.units[at];
        let is_named = unit.is_han || unit.letter == LATIN || (unit.letter == ' ' && at > start);
        let is_lead = unit.before + unit.after == 0 && LEADS.contains(unit.letter);
        if !is_named || (is_lead && unit.letter != '和') || (is_apart && is_talk(unit)) {
            return None;
        }
    }
    None
}

/// The names that lead up to a door.
struct Lead {
    start: usize,
    /// What each sign adds to the evidence.
    place: u8,
    divisions: u8,
    cue: u8,
}

/// Walks back from `end` over names, each of which ends with the word for a place or a division.
fn lead(passage: Passage<'_>, end: usize, floor: usize) -> Lead {
    let floor = floor.max(end.saturating_sub(LONGEST_LEAD));
    let mut lead = Lead { start: end, place: 0, divisions: 0, cue: 0 };
    let mut name_end = end;
    // Up to here any Han character is taken, since 和平 and 向阳 are names too.
    let mut sure = end;
    let mut at = end;
    while at > floor {
        let unit = &passage.units[at - 1];
        let place = place_before(passage, at);
        let is_division = DIVISIONS.contains(unit.letter) && !passage.has_before("小区", at);
        if (place > 0 || is_division) && (at == end || unit.after == 0) {
            let word = PLACES.iter().find(|word| passage.has_before(word, at));
            (name_end, sure) =
                (at, at.saturating_sub(word.map_or(1, |word| word.chars().count()) + 2));
            lead.place = lead.place.max(place);
            lead.divisions |= u8::from(is_division && at < end && unit.before > 0);
        }
        let is_taken = match unit.letter {
            _ if name_end - at >= LONGEST_NAME => false,
            ' ' | ',' | '-' => {
                place_before(passage, at - 1) > 0 || DIVISIONS.contains(passage.letter(at - 2))
            }
            DIGITS | LATIN => at > sure || passage.typed(at - 1..at).len() <= 4 && at == name_end,
            '在' | '到' | '是' | '的' | '址' if unit.after == 0 => false,
            _ if at > sure || unit.after > 0 => unit.is_han,
            letter => {
                unit.is_han && !LEADS.contains(letter) && !is_talk(unit) && !unit.tag.ends_name()
            }
        };
        if !is_taken {
            break;
        }
        at -= 1;
    }
    lead.start = at;
    // `mask_address` keeps real divisions only if they come first.
    let is_listed = |&from: &usize| {
        passage.units[from].before == 0
            && Divisions::built_in().leading(passage.typed(from..end).as_bytes()).names > 0
    };
    if let Some(listed) = (at.saturating_sub(2).max(floor)..end).find(is_listed) {
        let is_first = (at + 1..=listed).all(|end| place_before(passage, end) < 2);
        (lead.start, lead.divisions) = (if is_first { listed } else { at }, 1);
    }
    let mut before = lead.start.saturating_sub(CUE_REACH)..lead.start;
    lead.cue = before.any(|at| CUES.iter().any(|cue| passage.has(cue, at))).into();
    lead
}

/// Whether its word belongs to the sentence around an address.
fn is_talk(unit: &Unit) -> bool {
    const COMMON: u8 = 9;
    let is_any = |classes: &[Class]| classes.iter().any(|&class| unit.entry.is(class));
    let is_long = unit.before + unit.after > 0;
    is_any(&[Class::Pronoun, Class::Role, Class::Title])
        || (is_long
            && is_any(&[Class::Preposition, Class::Conjunction, Class::Adverb, Class::Time]))
        || (is_long && unit.entry.is(Class::Verb) && unit.entry.rank() >= COMMON)
}
