//! A tile's depth buffer, and beside each depth the primitive that won it.
//!
//! The rasterizer writes nothing else. Colours are worked out afterward, and only for what is still visible.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::pattern::{Pattern, TILE, by_sample};
use super::rect::Rect;
use crate::simd::*;

/// An id is a cluster's slot in the tile, above this many bits of the primitive's number in the cluster.
/// Slot 0 is never used, so the id 0 is the background.
pub const PRIMITIVE_BITS: u32 = 7;

/// The side, in pixels, of the regions that speed up occlusion tests.
const REGION: usize = 16;

/// A cluster that has won samples in a tile.
#[derive(Debug, Clone, Copy, Default)]
pub struct Slot {
    pub draw: usize,
    pub cluster: usize,
}

/// One vector of samples.
#[derive(Debug, Clone, Copy, Zeroable)]
pub struct Block {
    /// Greater is nearer, and 0 is infinitely far.
    pub closeness: Lanes<f32>,
    pub ids: Lanes<i32>,
}

impl Block {
    /// The z-buffer test: takes the samples of `inside` that are nearer than what is here, and says which.
    #[inline(always)]
    pub fn depth_test<S: Simd>(&mut self, inside: Mask<S>, closeness: F32<S>, id: I32<S>) -> Mask<S> {
        let simd = id.simd;
        let stored = self.closeness.load(simd);
        // A maximum, unlike a choice, is stored whole. The next triangle in this block can then read it back at once.
        let offered = inside.select(closeness, F32::splat(simd, 0.0));
        let wins = offered.simd_gt(stored);
        self.closeness.store(offered.max(stored));
        self.ids.store(wins.select(id, self.ids.load(simd)));
        wins
    }
}

/// The blocks of one tile, laid out as its [`Pattern`] says.
#[derive(Default)]
pub struct Visibility {
    pub blocks: Vec<Block>,
    /// For each region, a closeness that none of its samples is below. It is found when a test first needs it,
    /// and it stays true afterward, since samples only come nearer.
    farthest: [[Cell<f32>; TILE / REGION]; TILE / REGION],
}

impl Visibility {
    /// Gives it the size for a pattern, leaving whatever the blocks hold.
    pub fn resize(&mut self, pattern: &Pattern) {
        self.blocks.resize(pattern.block_places.len(), Block::zeroed());
    }

    /// Makes every sample the background, infinitely far away.
    pub fn clear(&mut self, pattern: &Pattern) {
        self.resize(pattern);
        self.blocks.fill(Block::zeroed());
        self.farthest = Default::default();
    }

    /// Whether every sample in `rect` already holds something strictly nearer than `nearest`.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, pattern: &Pattern, rect: &Rect, nearest: f32) -> bool {
        // Most of what is not hidden shows in its middle, which one block tells.
        let middle = pattern.block_at(each!(|axis| (rect.min[axis] + rect.max[axis] - 1) / 2));
        if self.blocks[middle].closeness.load(simd).simd_le(nearest).any_true() {
            return false;
        }
        if rect.size()[0].min(rect.size()[1]) < REGION {
            return self.scan(simd, pattern, rect, nearest).is_some();
        }
        for row in rect.min[1] / REGION..rect.max[1].div_ceil(REGION) {
            for column in rect.min[0] / REGION..rect.max[0].div_ceil(REGION) {
                let known = &self.farthest[row][column];
                if known.get() > nearest {
                    continue;
                }
                let region =
                    Rect { min: [column * REGION, row * REGION], max: [(column + 1) * REGION, (row + 1) * REGION] };
                if let Some(farthest) = self.scan(simd, pattern, &region, nearest) {
                    known.set(farthest.reduce_min());
                } else if self.scan(simd, pattern, &region.intersection(rect), nearest).is_none() {
                    return false;
                }
            }
        }
        true
    }

    /// The least closeness in each lane of the blocks under `rect`, unless one is found that is not above `nearest`.
    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, pattern: &Pattern, rect: &Rect, nearest: f32) -> Option<F32<S>> {
        let [columns, rows] = each!(|axis| ((rect.max[axis] - 1) >> pattern.block_bits[axis])
            - (rect.min[axis] >> pattern.block_bits[axis])
            + 1);
        let (first, mut farthest) = (pattern.block_at(rect.min), F32::splat(simd, f32::INFINITY));
        for row in 0..rows {
            // Four at a time, with the last repeated, most rows take one round, and the CPU guesses that right.
            let blocks = &self.blocks[first + row * pattern.stride..][..columns];
            for column in (0..columns).step_by(4) {
                let [a, b, c, d] = each!(|k| blocks[(column + k).min(columns - 1)].closeness.load(simd));
                farthest = farthest.min(a.min(b).min(c.min(d)));
            }
            if farthest.simd_le(nearest).any_true() {
                return None;
            }
        }
        Some(farthest)
    }

    /// The blocks of a cell, for a pattern of `N` samples.
    #[inline(always)]
    pub fn cell<const N: usize>(&self, pattern: &Pattern, cell: usize) -> [&Block; N] {
        let first = usize::from(pattern.cell_starts[cell]);
        each!(|k| &self.blocks[first + pattern.cell_block_steps[k]])
    }

    /// The closeness and the id of each sample of a cell, with a pixel in each lane.
    #[inline(always)]
    pub fn by_sample<const N: usize, S: Simd>(&self, simd: S, pattern: &Pattern, cell: usize) -> [(F32<S>, I32<S>); N] {
        let blocks = self.cell::<N>(pattern, cell);
        let closeness = by_sample::<N, S>(each!(|k| blocks[k].closeness.load(simd).bitcast()));
        let ids = by_sample::<N, S>(each!(|k| blocks[k].ids.load(simd)));
        each!(|sample| (closeness[sample].bitcast(), ids[sample]))
    }
}
