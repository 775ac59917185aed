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
    match unit.letter {
        _ if unit.is_han => &Tag::ALL,
        DOT | ' ' if left.is_han && right.is_han => &[Tag::Outside, Tag::Middle],
        _ => &[Tag::Outside],
    }
}

#[inline(always)]
pub fn rows(window: &Window) -> [usize; FEATURES] {
    let [_, _, far_left, left, unit, right, far_right, ..] = window;
    let previous = &window[MARGIN - 1 - usize::from(unit.before & 3)];
    let next = &window[MARGIN + 1 + usize::from(unit.after & 3)];
    // The word before any marks, as in `姓名：` and `"name":"`.
    let lead = window[..MARGIN].iter().rfind(|unit| !unit.entry.is(Class::Mark));
    let lead = lead.map_or(0, |lead| lead.word);
    let cuts = [left, unit, right, far_right].map(|unit| u8::from(unit.before == 0));
    let cuts = cuts[0] | cuts[1] << 1 | cuts[2] << 2 | cuts[3] << 3;
    let run = unit.run_before.min(4) << 4 | unit.run_after.min(4);
    let (starts, ends) = (unit.before.min(2), unit.after.min(2));
    let pair = |unit: &Unit| [unit.pair.class(), unit.pair.rank() / 3];
    let ([left_class, left_rank], [right_class, right_rank]) = (pair(left), pair(unit));

    let features = [
        with(far_left.letter, 0u8),
        with(left.letter, starts),
        with(unit.letter, part(unit) & 3),
        with(right.letter, ends),
        with(far_right.letter, 0u8),
        with(left.letter, unit.letter),
        with(unit.letter, right.letter),
        with(unit.word, unit.before),
        with(previous.word, starts),
        with(next.word, ends),
        with(if left.is_han { 0 } else { lead }, unit.run_after.min(3)),
        small([part(unit), unit.before + unit.after, unit.entry.rank() / 2]),
        small([part(left), part(unit), part(right)]),
        small([left_class, left_rank, right_class, right_rank]),
        small([unit.surname, right.given, far_right.given, cuts >> 1]),
        small([left.surname, unit.given, right.given, cuts]),
        small([far_left.surname, left.given, unit.given, cuts & 7]),
        small([left.foreign, unit.foreign, right.foreign, cuts >> 1 & 3]),
        small([previous.entry.class(), previous.before.min(1), unit.surname, starts]),
        small([next.entry.class(), next.after.min(1), unit.given, ends]),
        small([run, unit.surname, part(unit) & 3]),
        small([part(far_left), part(left), left.surname]),
        small([part(right), part(far_right), unit.surname / 2]),
    ];
    array::from_fn(|index| {
        let keyed = features[index] ^ (index as u64) << 58;
        (keyed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - ROWS.ilog2())) as usize
    })
}

/// Its word's class, and whether it starts and ends that word.
#[inline(always)]
fn part(unit: &Unit) -> u8 {
    unit.entry.class() << 2 | u8::from(unit.before == 0) << 1 | u8::from(unit.after == 0)
}

#[inline(always)]
fn with(first: impl Into<u64>, second: impl Into<u64>) -> u64 {
    first.into() | second.into() << 32
}

#[inline(always)]
fn small<const N: usize>(values: [u8; N]) -> u64 {
    values.iter().fold(0, |all, &value| all << 8 | u64::from(value))
}
