//! A conditional random field over the tags' grammar, fitted by AdaGrad.

use crate::features::{FEATURES, ONE, ROWS, choices, rows, windows};
use crate::tags::{TAGS, Tag};
use crate::units::{MARGIN, Unit};

const RATE: f32 = 0.06;
/// Of 256, the features that each step leaves out, so that no one of them is relied on.
const DROPPED: u8 = 16;
/// A unit that is already tagged this nearly right teaches nothing.
const SETTLED: f32 = 1e-3;

type Row = [f32; TAGS];

struct Step {
    rows: Vec<usize>,
    odds: Row,
    /// The chance of each tag, given the units so far, and what that was divided by.
    forward: Row,
    scale: f32,
}

pub struct Field {
    weights: Vec<Row>,
    squares: Vec<f32>,
    random: u64,
}

impl Field {
    pub fn new() -> Self {
        Self { weights: vec![[0.0; TAGS]; ROWS], squares: vec![0.1; ROWS], random: 1 }
    }

    /// Takes one step towards these tags, and gives their loss before it. Tags that the finder
    /// could never give are passed over.
    pub fn learn(&mut self, units: &[Unit]) -> f64 {
        let mut tagged = windows(units).zip(&units[MARGIN..]);
        if !tagged.all(|(window, unit)| choices(window).contains(&unit.tag)) {
            return 0.0;
        }
        let steps = self.forward(units);
        let mut backward = Tag::each(|tag| f32::from(Tag::CLOSED.contains(&tag)));
        let mut loss = 0.0;
        for (step, unit) in steps.iter().zip(&units[MARGIN..]).rev() {
            let chances = Tag::each(|tag| step.forward[tag as usize] * backward[tag as usize]);
            let total: f32 = chances.iter().sum();
            let errors =
                Tag::each(|tag| f32::from(tag == unit.tag) - chances[tag as usize] / total);
            loss -= f64::from((1.0 - errors[unit.tag as usize]).max(1e-9).ln());
            if errors[unit.tag as usize] > SETTLED {
                self.correct(&step.rows, errors);
            }
            let mut earlier = [0.0; TAGS];
            for tag in Tag::ALL {
                let onward = step.odds[tag as usize] * backward[tag as usize] / step.scale;
                tag.follows().iter().for_each(|&before| earlier[before as usize] += onward);
            }
            backward = earlier;
        }
        loss
    }

    /// As the model stores them, scaled for a finder that leaves no feature out.
    pub fn weights(&self) -> Vec<u8> {
        let scale = f32::from(ONE) * (1.0 - f32::from(DROPPED) / 256.0);
        self.weights
            .as_flattened()
            .iter()
            .map(|weight| (weight * scale).round() as i8 as u8)
            .collect()
    }

    fn forward(&mut self, units: &[Unit]) -> Vec<Step> {
        let mut forward = Tag::each(|tag| f32::from(tag == Tag::Outside));
        let steps = windows(units).map(|window| {
            let choices = choices(window);
            let mut kept = Vec::with_capacity(FEATURES);
            if choices.len() > 1 {
                kept.extend(rows(window).into_iter().filter(|_| self.random_byte() >= DROPPED));
            }
            let scores = kept.iter().fold([0.0; TAGS], |sums: Row, &row| {
                Tag::each(|tag| sums[tag as usize] + self.weights[row][tag as usize])
            });
            let odds = Tag::each(|tag| match choices.contains(&tag) {
                true => (scores[tag as usize] - scores[0]).clamp(-25.0, 25.0).exp(),
                false => 0.0,
            });
            forward = Tag::each(|tag| {
                let before = tag.follows().iter().map(|&before| forward[before as usize]);
                before.sum::<f32>() * odds[tag as usize]
            });
            let scale = forward.iter().sum();
            forward = forward.map(|chance| chance / scale);
            Step { rows: kept, odds, forward, scale }
        });
        steps.collect()
    }

    fn correct(&mut self, rows: &[usize], errors: Row) {
        let square: f32 = errors.iter().map(|error| error * error).sum();
        for &row in rows {
            self.squares[row] += square;
            let rate = RATE / self.squares[row].sqrt().sqrt();
            self.weights[row]
                .iter_mut()
                .zip(errors)
                .for_each(|(weight, error)| *weight += rate * error);
        }
    }

    fn random_byte(&mut self) -> u8 {
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 56) as u8
    }
}
