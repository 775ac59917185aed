//! Finds addresses: a street, an estate or a village, and then a chain of doors.
//!
//! Each sign adds to the evidence: the word for the place, each kind of door, divisions in front,
//! and a cue such as 地址. `建国路88号` has just enough, and `3号楼` and `万达广场5层` have not.

use std::ops::Range;

use super::doors::{Door, Passage, starts_number};
use super::lead::{LONGEST_NAME, is_lead, is_talk, lead, place_before};
use super::units::{DIGITS, LATIN, MARGIN};

const ENOUGH: u8 = 3;
/// Bounds the work for each door.
const MOST_DOORS: usize = 12;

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
    let first = passage.door(start)?;
    let mut place_end = start;
    for skipped in [" ,-_(", "第临附特负东南西北中"] {
        place_end -= usize::from(skipped.contains(passage.letter(place_end - 1)));
    }
    let place = place_before(passage, place_end);
    let is_inside_number = matches!(passage.letter(start - 1), DIGITS | LATIN | '.' | ':' | '*');
    if place + first.strength == 0 && (!first.is_like_room || is_inside_number) {
        return None;
    }
    let is_room = first.is_like_room && place > 1;
    let (end, doors) = chain(passage, first);
    let lead = lead(passage, if place > 0 { place_end } else { start }, floor);
    // A place further back counts in full only with a second, a division or a cue.
    let far = lead.place.min(1 + lead.divisions.max(lead.cue).max(u8::from(lead.place > 3)));
    let evidence = place.max(far) + doors.max(is_room.into()) + lead.divisions + lead.cue;
    (evidence >= ENOUGH).then_some(lead.start..end)
}

/// In the countryside, and on many estates, an address may have no number.
fn unnumbered(passage: Passage<'_>, end: usize, floor: usize) -> Option<Range<usize>> {
    if place_before(passage, end) < 2 || passage.units[end - 1].after > 0 {
        return None;
    }
    let lead = lead(passage, end, floor);
    let here = Door { end, counts: None, strength: 0, is_like_room: false };
    (lead.divisions > 0 && lead.cue > 0).then(|| lead.start..chain(passage, here).0)
}

/// Follows the doors from the first, and gives their end and what they add to the evidence.
fn chain(passage: Passage<'_>, first: Door) -> (usize, u8) {
    let (mut evidence, mut last) = (first.strength, first);
    for _ in 1..MOST_DOORS {
        let Some(door) = next_door(passage, last.end) else { break };
        evidence += if door.counts == last.counts { 0 } else { door.strength };
        last = door;
    }
    (last.end, evidence)
}

/// The next door, which may follow the name of a building or of a lane.
fn next_door(passage: Passage<'_>, end: usize) -> Option<Door> {
    let mark = passage.letter(end);
    let start = end + usize::from(" ,-_、(之".contains(mark));
    let is_apart = matches!(mark, ',' | '、' | '(');
    let mut has_talk = false;
    for at in start..passage.end().min(start + LONGEST_NAME + 4) {
        if let Some(door) = passage.door(at) {
            let is_placed = at > start && place_before(passage, at) > 0;
            let is_near = !is_apart && (at == start || (door.is_like_room && !has_talk));
            if door.strength > 0 || is_placed || is_near {
                return Some(door);
            }
        }
        let unit = &passage.units[at];
        let is_named = unit.is_han || unit.letter == LATIN || (unit.letter == ' ' && at > start);
        has_talk |= is_talk(unit);
        if !is_named || (unit.before == 0 && is_lead(unit)) || (is_apart && has_talk) {
            return None;
        }
    }
    None
}
