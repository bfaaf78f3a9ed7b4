//! Sorts the blended samples in front of the opaque surface into layers, as they arrive.

use bytemuck::Zeroable;

use crate::pipeline::pattern::{CELLS, Pattern, cell_at};
use crate::pipeline::raster::Candidate;
use crate::pipeline::visibility::{Block, Visibility};
use crate::simd::*;

/// The most blended surfaces at one sample. Any behind these are left out, which bounds the time and the memory.
const MAX_LAYERS: usize = 256;

/// A tile's blended samples.
pub struct Layers {
    layers: Vec<Layer>,
    /// How many layers each cell uses, and the most that any does.
    depths: [u16; CELLS],
    used: usize,
}

#[derive(Default)]
pub struct Layer {
    /// Only `cells` mean anything in it.
    pub visibility: Visibility,
    pub cells: Vec<u16>,
}

impl Default for Layers {
    fn default() -> Self {
        Self { layers: Vec::new(), depths: [0; CELLS], used: 0 }
    }
}

impl Layers {
    pub fn clear(&mut self) {
        (self.depths, self.used) = ([0; CELLS], 0);
    }

    /// From front to back.
    pub fn used(&self) -> &[Layer] {
        &self.layers[..self.used]
    }

    /// The nearest layer, if it holds this pixel.
    pub fn front(&self, pixel: [usize; 2]) -> Option<&Visibility> {
        (self.depths[cell_at(pixel)] > 0).then(|| &self.layers[0].visibility)
    }

    /// One step of an insertion sort in each lane: a sample takes the first layer that it is in front of, and what it
    /// finds there moves on.
    #[simd]
    pub fn insert<S: Simd>(&mut self, simd: S, pattern: &Pattern, candidates: &[Candidate]) {
        for candidate in candidates {
            let block = candidate.block as usize;
            let cell = cell_at(pattern.block_places[block].to_le_bytes().map(usize::from));
            let (mut closeness, mut ids) = (F32::load_array(simd, candidate.closeness), I32::splat(simd, candidate.id));
            for depth in 0..MAX_LAYERS {
                if depth == usize::from(self.depths[cell]) {
                    self.deepen(pattern, cell);
                }
                let place = &mut self.layers[depth].visibility.blocks[block];
                let found = (place.closeness.load(simd), place.ids.load(simd));
                let taken = place.depth_test(Mask::splat(simd, true), closeness, ids);
                (closeness, ids) = (taken.select(found.0, closeness), taken.select(found.1, ids));
                if !closeness.simd_gt(0.0).any_true() {
                    break;
                }
            }
        }
    }

    /// Gives a cell one more layer, which is empty.
    #[inline(always)]
    fn deepen(&mut self, pattern: &Pattern, cell: usize) {
        let depth = usize::from(self.depths[cell]);
        self.depths[cell] += 1;
        if depth == self.used {
            self.used += 1;
            self.layers.resize_with(self.layers.len().max(self.used), Layer::default);
            self.layers[depth].visibility.resize(pattern);
            self.layers[depth].cells.clear();
        }
        let (layer, first) = (&mut self.layers[depth], usize::from(pattern.cell_starts[cell]));
        layer.cells.push(cell as u16);
        for step in &pattern.cell_block_steps[..pattern.samples] {
            layer.visibility.blocks[first + step] = Block::zeroed();
        }
    }
}
