//! Lays shaded fragments over each other, sample by sample.

use bytemuck::Zeroable;

use crate::pipeline::colour::{Backdrop, Rgb};
use crate::pipeline::image::TileImage;
use crate::pipeline::pattern::{CELLS, Pattern};
use crate::pipeline::shade::{Places, Shaded};
use crate::simd::*;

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
