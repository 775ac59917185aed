//! Tags the names in a passage: the best path through the model's scores, and then their repeats.

use std::array;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cues;
use super::features::{ONE, ROWS, choices, rows, windows};
use super::tags::{TAGS, Tag};
use super::units::{MARGIN, Unit};

pub type Weights = [[i8; TAGS]; ROWS];

/// Added to each tag's score, since a name that is missed costs more than a word that is hidden.
const EAGERNESS: [i16; TAGS] = [0, ONE, 0, ONE / 4, ONE / 2, ONE * 11 / 4, -ONE / 4, 0];
const IMPOSSIBLE: i32 = i32::MIN / 2;
/// In units. A longer name is not looked for again.
const LONGEST_REPEAT: usize = 16;
/// Before a stretch, only "outside" is possible.
const START: Paths = {
    let mut paths = [IMPOSSIBLE; TAGS];
    paths[Tag::Outside as usize] = 0;
    paths
};

/// For each tag, the score of the best path that ends with it.
type Paths = [i32; TAGS];

#[derive(Clone, Default)]
pub struct Names {
    /// For each unit of the stretch at hand.
    paths: Vec<Paths>,
    /// The names of the passage, by their first two letters.
    seen: FxHashMap<[char; 2], Range<usize>>,
}

impl Names {
    /// Units that can only be outside a name cut the passage into stretches, each tagged alone.
    pub fn tag(&mut self, weights: &Weights, units: &mut [Unit]) {
        let mut at = MARGIN;
        while at < units.len() - MARGIN {
            let length =
                windows(&units[at - MARGIN..]).take_while(|unit| choices(unit).len() > 1).count();
            if length > 1 {
                self.score(weights, &units[at - MARGIN..at + length + MARGIN]);
                self.follow_best_path(&mut units[at..at + length]);
                lengthen(&mut units[at..at + length]);
            }
            at += length + 1;
        }
        cues::tag(units);
        self.tag_repeats(units);
    }

    fn score(&mut self, weights: &Weights, units: &[Unit]) {
        let mut paths = START;
        self.paths.clear();
        self.paths.extend(windows(units).map(|window| {
            let scores = rows(window).iter().fold(EAGERNESS, |scores, &row| {
                array::from_fn(|tag| scores[tag].wrapping_add(weights[row][tag].into()))
            });
            paths = Tag::each(|tag| {
                let before = tag.follows().iter().map(|&before| paths[before as usize]);
                before.reduce(i32::max).unwrap_or(IMPOSSIBLE) + i32::from(scores[tag as usize])
            });
            if !window[MARGIN].is_han {
                let may = |tag| choices(window).contains(&tag);
                paths = Tag::each(|tag| if may(tag) { paths[tag as usize] } else { IMPOSSIBLE });
            }
            paths
        }));
    }

    fn follow_best_path(&self, units: &mut [Unit]) {
        let mut allowed = Tag::CLOSED;
        for (unit, paths) in units.iter_mut().zip(&self.paths).rev() {
            let best = allowed.iter().max_by_key(|&&tag| paths[tag as usize]);
            unit.tag = best.copied().unwrap_or_default();
            allowed = unit.tag.follows();
        }
    }

    /// One mention in a telling context gives away those in a dull one.
    fn tag_repeats(&mut self, units: &mut [Unit]) {
        let start_of = |units: &[Unit], at: usize| [units[at].letter, units[at + 1].letter];
        let bit = |unit: &Unit| 1u64 << (unit.letter as u32 % 64);
        let mut initials = 0;
        self.seen.clear();
        for name in tagged(units).filter(|name| name.len() <= LONGEST_REPEAT) {
            initials |= bit(&units[name.start]);
            self.seen.entry(start_of(units, name.start)).or_insert(name);
        }
        if initials == 0 {
            return;
        }
        for at in MARGIN..units.len() - MARGIN {
            if initials & bit(&units[at]) == 0 || units[at].tag != Tag::Outside {
                continue;
            }
            let Some(name) = self.seen.get(&start_of(units, at)) else { continue };
            let Some(here) = units.get(at..at + name.len()) else { continue };
            let is_same = (here.iter().zip(&units[name.clone()]))
                .all(|(unit, named)| unit.tag == Tag::Outside && unit.letter == named.letter);
            // 高峰 may be a name, but not in 最高峰.
            if is_same && (here.len() > 2 || (here[0].before == 0 && here[1].after == 0)) {
                (at..).zip(name.clone()).for_each(|(to, from)| units[to].tag = units[from].tag);
            }
        }
    }
}

/// The model knows given names of two characters at most. A third is taken if it stands alone and
/// is hardly ever anything else, as in `孙明丽娟`.
fn lengthen(units: &mut [Unit]) {
    const SURE: u8 = 6;
    for at in 1..units.len() {
        let (last, next) = (units[at - 1], units[at]);
        let is_alone = next.tag == Tag::Outside && next.before + next.after == 0;
        if last.tag == Tag::GivenSecond && is_alone && next.given >= SURE {
            (units[at - 1].tag, units[at].tag) = (Tag::Middle, Tag::Last);
        }
    }
}

/// The units of each name.
pub fn tagged(units: &[Unit]) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + units[from..].iter().position(|unit| unit.tag.starts_name())?;
        from = start + 1 + units[start..].iter().position(|unit| unit.tag.ends_name())?;
        Some(start..from)
    })
}
