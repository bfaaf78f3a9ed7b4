//! Tests the alpha of cut-out surfaces, once for each pixel and primitive, and lets what is solid into the depth buffer.

use super::job::Job;
use super::pattern::CELLS;
use super::raster::Candidate;
use super::rect::Rect;
use super::shade::{Layout, Purpose, Shader};
use super::visibility::{PRIMITIVE_BITS, Slot, Visibility};
use crate::simd::*;

/// One cluster's candidates.
pub struct CutOuts<'a> {
    pub candidates: &'a [Candidate],
    pub slot: Slot,
    pub cutoff: f32,
}

impl CutOuts<'_> {
    /// Says whether any sample was written.
    #[simd]
    pub fn test<S: Simd>(
        &self,
        simd: S,
        job: &Job,
        tile: &Rect,
        shader: &mut Shader,
        visibility: &mut Visibility,
    ) -> bool {
        let pattern = job.pattern;
        let pixels = LANES / pattern.samples;
        let pixel_of_sample = lane_numbers(simd) >> pattern.samples.ilog2();
        let layout = Layout::new(job, job.part(&job.draws[self.slot.draw]).needs, Purpose::Alpha);
        let mut written = Mask::splat(simd, false);

        for candidates in self.candidates.chunks(CELLS * pattern.samples) {
            // The shader sees this cluster alone, in slot 1. A block's pixels lie as the first ones of a cell do.
            shader.fragments.clear(candidates.len() * pixels);
            for candidate in candidates {
                let places = pattern.cell_places.load(simd) + i32::from(pattern.block_places[candidate.block as usize]);
                shader.fragments.push(candidate.id % (1 << PRIMITIVE_BITS) + (1 << PRIMITIVE_BITS), places, pixels);
            }
            shader.shade(job, tile, &[Slot::default(), self.slot], layout, &mut |_| ());

            let alphas: &[i32] = bytemuck::cast_slice(&shader.packed.alpha);
            for (index, candidate) in candidates.iter().enumerate() {
                let alpha: F32<S> =
                    lookup(I32::from_slice(simd, &alphas[index * pixels..][..LANES]), pixel_of_sample).bitcast();
                let (closeness, id) = (F32::load_array(simd, candidate.closeness), I32::splat(simd, candidate.id));
                written |=
                    visibility.blocks[candidate.block as usize].depth_test(alpha.simd_ge(self.cutoff), closeness, id);
            }
        }
        written.any_true()
    }
}
