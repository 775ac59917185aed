//! Finds the lines in which a value holds the separator, when no setting says how many fields a
//! line has. The later fields of such a line are shifted, and part of a password may stand where a
//! kept field should. Its only sign is that it has more fields than the lines around it.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::lines::{Line, Misfit};

/// How many recent lines have a vote.
pub const VOTERS: usize = 200;

#[derive(Default)]
pub struct Surplus {
    /// Each recent line's number of fields, and its hash if that was more than usual.
    recent: VecDeque<(u32, Option<u64>)>,
    /// The number that at least half of them have.
    usual: Option<u32>,
    is_unanimous: bool,
}

impl Surplus {
    pub fn mark(&mut self, data: &[u8], lines: &mut [Line]) {
        // A part at a time, so that every line is judged by its neighbours.
        for part in lines.chunks_mut(VOTERS / 2) {
            let fitting = part.iter().filter(|line| line.misfit.is_none());
            if self.is_unanimous && fitting.clone().all(|line| Some(line.fields) == self.usual) {
                continue;
            }
            fitting.for_each(|line| self.vote(line.fields, &data[line.range()]));
            self.count();
            let Some(usual) = self.usual else { continue };
            for line in part.iter_mut().filter(|line| line.fields > usual) {
                line.misfit.get_or_insert(Misfit::Surplus { found: line.fields, usual });
            }
        }
    }

    fn vote(&mut self, fields: u32, text: &[u8]) {
        // A line that is sent again and again, as after a full channel, must not become the rule.
        let is_suspect = self.usual.is_some_and(|usual| fields > usual);
        let vote = (fields, is_suspect.then(|| FxBuildHasher.hash_one(text)));
        if is_suspect && self.recent.contains(&vote) {
            return;
        }
        if self.recent.len() == VOTERS {
            self.recent.pop_front();
        }
        self.recent.push_back(vote);
    }

    fn count(&mut self) {
        let mut counts = Vec::from_iter(self.recent.iter().map(|&(fields, _)| fields));
        counts.sort_unstable();
        let majority = counts.chunk_by(u32::eq).find(|same| 2 * same.len() >= counts.len());
        self.usual = majority.map(|same| same[0]);
        self.is_unanimous = majority.is_some_and(|same| same.len() == VOTERS);
    }
}
