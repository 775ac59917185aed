//! What the model sees of a unit and its neighbours. Any change here needs a new model.

use std::array;

use super::lexicon::Class;
use super::tags::Tag;
use super::units::{DOT, MARGIN, Unit};

/// Features are hashed to this many rows of weights, each with a weight for every tag.
pub const ROWS: usize = 1 << 17;
pub const FEATURES: usize = 23;
/// A weight of 1, as the model stores it.
pub const ONE: i16 = 16;

/// A unit in the middle of its neighbours.
pub type Window = [Unit; 2 * MARGIN + 1];

/// The window of each unit between the margins.
pub fn windows(units: &[Unit]) -> impl Iterator<Item = &Window> {
    units.windows(2 * MARGIN + 1).filter_map(|window| window.first_chunk())
}

/// The tags that a unit may have. A dot or a space can join the parts of a name.
#[inline(always)]
pub fn choices(window: &Window) -> &'static [Tag] {
    let [_, _, _, left, unit, right, ..] = window;
    if unit.is_han & !is_plain(window) {
        &Tag::ALL
    } else if matches!(unit.letter, DOT | ' ') && left.is_han && right.is_han {
        &[Tag::Outside, Tag::Middle]
    } else {
        &[Tag::Outside]
    }
}

/// A character of a title, or one that names seldom have, in a common word with no likely surname
/// just before it. Much of any text is so, and need not be scored.
#[inline(always)]
fn is_plain([_, _, far_left, left, unit, ..]: &Window) -> bool {
    const COMMON: u8 = 8;
    const SELDOM: u8 = 3;
    let is_in_word = (unit.before + unit.after > 0) & (unit.entry.rank() >= COMMON);
    let is_seldom = unit.surname.max(unit.given).max(unit.foreign) <= SELDOM;
    let is_free = left.surname.max(far_left.surname) <= SELDOM + 2;
    unit.entry.is(Class::Title) | (is_in_word & is_seldom & is_free & !unit.entry.may_be_name())
}

#[inline(always)]
pub fn rows(window: &Window) -> [usize; FEATURES] {
    let [_, _, far_left, left, unit, right, far_right, ..] = window;
    let previous = &window[MARGIN - 1 - usize::from(unit.before & 3)];
    let next = &window[MARGIN + 1 + usize::from(unit.after & 3)];
    // The word before any marks, as in `姓名：` and `"name":"`.
    let lead = || window[..MARGIN].iter().rfind(|unit| !unit.entry.is(Class::Mark));
    let lead = if left.is_han { 0 } else { lead().map_or(1, |lead| lead.word) };
    let edges = |unit: &Unit| unit.part & 3;
    let cuts = edges(left) << 2 | edges(right);
    let run = unit.run_before << 4 | unit.run_after;

    let features = [
        with(left.letter, edges(unit)),
        with(unit.letter, edges(unit)),
        with(right.letter, edges(unit)),
        u32::from(left.letter) << 16 ^ u32::from(unit.letter),
        u32::from(unit.letter) << 16 ^ u32::from(right.letter),
        with(unit.word, unit.before),
        with(previous.word, unit.before),
        with(next.word, unit.after),
        with(lead, if left.is_han { 0 } else { unit.run_after }),
        small([unit.part, unit.before + unit.after, unit.entry.rank() / 2]),
        small([left.part, unit.part, right.part]),
        u32::from(left.pair.0 / 4) << 8 | u32::from(unit.pair.0 / 4),
        small([unit.surname, right.given, far_right.given, edges(unit) << 2 | edges(right)]),
        small([left.surname, unit.given, right.given, cuts]),
        small([far_left.surname, left.given, unit.given, edges(left) << 2 | edges(unit)]),
        small([left.foreign, unit.foreign, right.foreign, edges(unit)]),
        with(
            small([far_left, left, right, far_right].map(|unit| unit.foreign / 2)),
            unit.foreign / 2,
        ),
        with(far_left.letter, 0),
        with(far_right.letter, 0),
        small([previous.part, unit.surname, unit.before]),
        small([next.part, unit.given, unit.after]),
        small([run, unit.surname, edges(unit)]),
        small([right.part, far_right.part, unit.surname / 2]),
    ];
    array::from_fn(|index| {
        let keyed = features[index].wrapping_add((index as u32).wrapping_mul(0x3C6E_F372));
        (keyed.wrapping_mul(0x9E37_79B1) >> (32 - ROWS.ilog2())) as usize
    })
}

#[inline(always)]
fn with(large: impl Into<u32>, small: u8) -> u32 {
    large.into().wrapping_mul(8) + u32::from(small)
}

#[inline(always)]
fn small<const N: usize>(values: [u8; N]) -> u32 {
    values.iter().fold(0, |all, &value| all << 8 | u32::from(value))
}
