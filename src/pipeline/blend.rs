//! Transparency that does not depend on the order of the triangles.
//!
//! Blended samples in front of the opaque surface are sorted into layers as they arrive: layer 0 holds each sample's
//! nearest, layer 1 the next, and so on. A layer is a visibility buffer like the opaque one, and is shaded the same
//! way. The layers are then laid over each sample from back to front.

use bytemuck::Zeroable;

use super::colour::{Backdrop, Rgb};
use super::image::TileImage;
use super::pattern::{CELLS, Pattern, cell_at};
use super::raster::Candidate;
use super::shade::{Places, Shaded};
use super::visibility::{Block, Visibility};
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

/// The premultiplied colour and the alpha of each sample of each cell, with a pixel in each lane.
#[derive(Default)]
pub struct SampleColours {
    colours: Vec<[Lanes<f32>; 4]>,
    in_use: Vec<bool>,
}

impl SampleColours {
    /// Makes the samples of `cells` transparent, and leaves the other cells out of use.
    pub fn clear(&mut self, pattern: &Pattern, cells: &[u16]) {
        self.colours.resize(CELLS * pattern.samples, Zeroable::zeroed());
        self.in_use.clear();
        self.in_use.resize(CELLS, false);
        for &cell in cells {
            self.in_use[usize::from(cell)] = true;
            self.colours[usize::from(cell) * pattern.samples..][..pattern.samples].fill(Zeroable::zeroed());
        }
    }

    /// Lays a batch's fragments over the samples that they won. They are opaque unless `blended`.
    #[simd]
    pub fn lay_over<S: Simd>(&mut self, simd: S, pattern: &Pattern, shaded: &Shaded, blended: bool) {
        let solid = F32::splat(simd, 1.0);
        for (index, cell) in shaded.cells.iter().enumerate().filter(|(_, cell)| self.in_use[usize::from(cell.number)]) {
            let samples = &mut self.colours[usize::from(cell.number) * pattern.samples..][..pattern.samples];
            let (colour, places) = shaded.first(simd, index);
            over(samples, colour, if blended { shaded.alphas[index].load(simd) } else { solid }, &places);
            for run in shaded.runs(cell).filter(|&(pixels, _)| pixels != 0) {
                let alpha = if blended { shaded.run_alphas(simd, run) } else { solid };
                over(samples, shaded.run_colours(simd, run), alpha, &shaded.run_places(simd, run));
            }
        }
    }

    /// Finishes the pixels of `cells` from the average of the chosen `samples`.
    #[simd]
    pub fn resolve<S: Simd>(
        &self,
        simd: S,
        pattern: &Pattern,
        cells: &[u16],
        samples: std::ops::Range<usize>,
        backdrop: Backdrop,
        image: &mut TileImage,
    ) {
        for cell in cells.iter().map(|&cell| usize::from(cell)) {
            let mut mean = [F32::splat(simd, 0.0); 4];
            for channels in &self.colours[cell * pattern.samples..][samples.clone()] {
                mean = each!(|i| channels[i].load(simd).mul_add(1.0 / samples.len() as f32, mean[i]));
            }
            let colour: Rgb<S> = [mean[0], mean[1], mean[2]];
            image.store_cell(pattern, cell, backdrop.finish(colour, mean[3]));
        }
    }
}

/// Porter and Duff's *over*, on the samples that each fragment won.
#[inline(always)]
fn over<S: Simd>(samples: &mut [[Lanes<f32>; 4]], weighted: Rgb<S>, alpha: F32<S>, places: &Places<S>) {
    // Each colour was weighted by its share of the pixel, which is undone here.
    let scale = alpha * samples.len() as f32 / places.sample_count();
    let above = [weighted[0] * scale, weighted[1] * scale, weighted[2] * scale, alpha];
    for (sample, channels) in samples.iter_mut().enumerate() {
        for (channel, above) in channels.iter_mut().zip(above) {
            let below = channel.load(alpha.simd);
            channel.store(places.won(sample).select(below.mul_add(1.0 - alpha, above), below));
        }
    }
}
