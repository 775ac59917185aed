//! The IPv4 index: a table by the first two bytes, then a node for the third and one for the
//! fourth. A node stores only the places where its entry changes, as a bitmap, and counting bits
//! finds the entry. So there is no search and nothing for the processor to mispredict.

use super::{Edge, NO_REGION, Region, STAGE_ROWS};

/// A region, or [`NODE`] and the place of a node's first word.
type Entry = u32;
const NODE: Entry = 1 << 31;
const WORDS_IN_NODE: usize = 256 / 32;

/// 32 of a node's 256 slots.
#[derive(Clone, Copy, Default)]
struct Word {
    /// The slots at which a new entry starts.
    changes: u32,
    /// The place of the entry in force before the first slot.
    before: u32,
}

pub struct Trie {
    top: Box<[Entry; 1 << 16]>,
    words: Vec<Word>,
    entries: Vec<Entry>,
}

impl Trie {
    pub fn new(edges: &[Edge<u32>]) -> Self {
        // The first entry is never used: it gives the first node something to count from.
        let (top, entries) = (Box::new([NO_REGION; 1 << 16]), vec![NO_REGION]);
        let mut trie = Self { top, words: Vec::new(), entries };
        let mut runs = Vec::new();
        trie.add_runs(NO_REGION, edges, 32, 16, &mut runs);
        let mut end = trie.top.len();
        for (slot, entry) in runs.into_iter().rev() {
            trie.top[slot..end].fill(entry);
            end = slot;
        }
        trie.words.shrink_to_fit();
        trie.entries.shrink_to_fit();
        trie
    }

    /// Cuts a block of `2^bits` addresses into slots of `2^slot_bits`, and appends the slots at
    /// which the entry changes. `region` is in force up to the first of the block's `edges`.
    fn add_runs(
        &mut self,
        mut region: Region,
        edges: &[Edge<u32>],
        bits: u32,
        slot_bits: u32,
        runs: &mut Vec<(usize, Entry)>,
    ) {
        let slots = 1 << (bits - slot_bits);
        let slot_of = |edge: &Edge<u32>| (edge.start >> slot_bits) as usize & (slots - 1);
        let mut next = 0;
        for inside in edges.chunk_by(|one, other| slot_of(one) == slot_of(other)) {
            let slot = slot_of(&inside[0]);
            if next < slot {
                runs.push((next, region));
            }
            let entry = match inside {
                [edge] if edge.start.trailing_zeros() >= slot_bits => edge.region,
                _ => self.add_node(region, inside, slot_bits, runs),
            };
            runs.push((slot, entry));
            (region, next) = (inside[inside.len() - 1].region, slot + 1);
        }
        if next < slots {
            runs.push((next, region));
        }
    }

    fn add_node(
        &mut self,
        region: Region,
        edges: &[Edge<u32>],
        bits: u32,
        runs: &mut Vec<(usize, Entry)>,
    ) -> Entry {
        let own = runs.len();
        self.add_runs(region, edges, bits, bits - 8, runs);
        let mut words = [Word::default(); WORDS_IN_NODE];
        let (mut before, mut previous) = (self.entries.len() as u32 - 1, None);
        for (slot, entry) in runs.drain(own..) {
            if previous.replace(entry) != Some(entry) {
                words[slot / 32].changes |= 1 << (slot % 32);
                self.entries.push(entry);
            }
        }
        for word in &mut words {
            word.before = before;
            before += word.changes.count_ones();
        }
        self.words.extend(words);
        NODE | (self.words.len() - WORDS_IN_NODE) as Entry
    }

    /// Where a node keeps its entry for one byte of an address.
    #[inline(always)]
    fn place(&self, node: Entry, byte: u8) -> u32 {
        let word = self.words[(node & !NODE) as usize + usize::from(byte / 32)];
        word.before + (word.changes << (31 - byte % 32)).count_ones()
    }

    #[inline(always)]
    pub fn find(&self, address: u32) -> Region {
        let mut entry = self.top[(address >> 16) as usize];
        for shift in [8, 0] {
            if entry & NODE != 0 {
                entry = self.entries[self.place(entry, (address >> shift) as u8) as usize];
            }
        }
        entry
    }

    /// Takes all the addresses through one load at a time, so that their cache misses overlap.
    #[inline(always)]
    pub fn find_all(&self, addresses: &[u32], regions: &mut [Region; STAGE_ROWS]) {
        // The rows that are still at a node, listed without a branch.
        let (mut open, mut count) = ([0u8; STAGE_ROWS], 0);
        for (row, (address, entry)) in addresses.iter().zip(&mut *regions).enumerate() {
            *entry = self.top[(address >> 16) as usize];
            open[count % STAGE_ROWS] = row as u8;
            count += usize::from(*entry & NODE != 0);
        }
        for shift in [8, 0] {
            for row in open[..count].iter().map(|&row| usize::from(row)) {
                regions[row] = self.place(regions[row], (addresses[row] >> shift) as u8);
            }
            for at in 0..std::mem::take(&mut count) {
                let row = open[at % STAGE_ROWS];
                let entry = &mut regions[usize::from(row)];
                *entry = self.entries[*entry as usize];
                open[count % STAGE_ROWS] = row;
                count += usize::from(*entry & NODE != 0);
            }
        }
    }
}
