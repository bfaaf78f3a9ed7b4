//! Joins each thread's bin for a tile, and puts the clusters in the order to draw them: each [`Turn`] front to back.
//!
//! Depth is only sorted into slabs. That hides almost as much as an exact order, takes linear time, and leaves the
//! clusters of one slab as they lie in memory. The result does not depend on which thread found what.

use super::bin::{Bins, Entry, Turn};
use crate::sort::counting_sort;

const MAX_SLABS: usize = 128;

/// One tile's clusters.
#[derive(Default)]
pub struct Order {
    pub entries: Vec<Entry>,
    joined: Vec<Entry>,
    /// How much of each thread's bin is in `joined`.
    taken: Vec<usize>,
}

impl Order {
    pub fn collect(&mut self, all: &[Bins], tile: usize) {
        self.merge(all, tile);
        let Self { entries, joined, .. } = self;

        // A float's bits are close to its logarithm, so the slabs grow thicker with distance.
        let bits = || joined.iter().map(|entry| entry.nearest.to_bits());
        let (nearest, farthest) = (bits().max().unwrap_or(0), bits().min().unwrap_or(0));
        let slabs = MAX_SLABS.min(2 * joined.len());
        let scale = ((slabs as u64) << 32) / (u64::from(nearest - farthest) + 1);
        let slab = |entry: &Entry| ((u64::from(nearest - entry.nearest.to_bits()) * scale) >> 32) as usize;

        entries.resize(joined.len(), Entry::default());
        let ranked = joined.iter().map(|entry| (entry.turn as usize * slabs + slab(entry), *entry));
        counting_sort(ranked, &mut [0; Turn::COUNT * MAX_SLABS][..Turn::COUNT * slabs], entries);
    }

    /// Each bin is in the order of the draws and their clusters, and so is the result.
    fn merge(&mut self, all: &[Bins], tile: usize) {
        let key = |entry: &Entry| u64::from(entry.draw) << 32 | u64::from(entry.cluster);
        self.joined.clear();
        self.taken.clear();
        self.taken.resize(all.len(), 0);
        loop {
            let rest = |thread: usize| &all[thread].of(tile)[self.taken[thread]..];
            let heads = (0..all.len()).filter_map(|thread| Some((key(rest(thread).first()?), thread)));
            let Some((_, first)) = heads.clone().min() else { return };
            let second = heads.filter(|&(_, thread)| thread != first).min().map_or(u64::MAX, |(key, _)| key);
            let run = rest(first).iter().take_while(|entry| key(entry) < second).count();
            self.joined.extend_from_slice(&rest(first)[..run]);
            self.taken[first] += run;
        }
    }
}
