//! Rasterizes points, as discs that face the eye and are a little wider than the gaps between them.

use fearless_simd::u16x32;

use super::transform::VECTORS;
use super::visits::Boxes;
use super::{Context, Rasterizer, Target};
use crate::pipeline::pattern::SUBPIXELS;
use crate::simd::*;

/// A disc's radius over the cloud's spacing: half the diagonal of a square of points, which just closes the gaps.
pub const RADIUS_PER_SPACING: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// The least and the greatest radius. The least reaches past the corners of a pixel, so it always covers a sample.
pub const RADIUS_PIXELS: [f32; 2] = [0.711, 4.0];

impl Rasterizer {
    /// Draws the first `count` vertices.
    #[simd]
    pub(super) fn draw_points<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        count: usize,

        target: &mut impl Target,
    ) -> bool {
        let [mut centres, mut half_sides, mut radii_squared, mut depths, mut ids] =
            [[Lanes::<i32>::default(); VECTORS]; 5];
        self.visits.clear();
        for vector in 0..VECTORS {
            // Neighbours in a dense cloud hit the same block, where each would wait for the one before it.
            let indices = (row_place(lane_numbers(simd)) << 2) + vector as i32;
            let (x, y, closeness, inverse_w) = self.vertices.fetch(simd, &indices, 0);
            let radius = context.overhang.at(inverse_w).to_int::<I32<S>>();
            let half_side = radius.simd_lt(SUBPIXELS * 3 / 4).select(I32::splat(simd, SUBPIXELS / 2), radius);
            depths[vector].store(closeness.bitcast());
            ids[vector].store(indices + context.first_id);
            centres[vector].store(pair(x, y));
            half_sides[vector].store(pair(half_side, half_side));
            radii_squared[vector].store(radius * radius);

            let boxes = Boxes::new(context, [x - half_side, y - half_side], [x + half_side, y + half_side]);
            let active = boxes.filled & indices.simd_lt(count as i32) & closeness.simd_gt(0.0);
            self.visits.add(context.pattern, &boxes, active, lane_numbers(simd) + (vector * LANES) as i32, |_| {
                Mask::splat(simd, true)
            });
        }

        let in_block = pair(context.pattern.sample_offsets[0].load(simd), context.pattern.sample_offsets[1].load(simd));
        let mut passed = Mask::splat(simd, false);
        for (index, block, corner) in self.visits.iter(context.pattern) {
            let [centre, half_side]: [u16x32<S>; 2] =
                each!(|i| I32::splat(simd, flat([&centres, &half_sides][i])[index]).bitcast());
            let offset = (in_block + corner).bitcast::<u16x32<S>>() - centre;
            // Cutting the disc to a square makes the least point exactly one pixel. What lies before it wraps around.
            let from_corner = offset + half_side;
            let in_square =
                from_corner.min(half_side + half_side - 1).bitcast::<I32<S>>().simd_eq(from_corner.bitcast::<I32<S>>());
            let inside = in_square & dot_pairs(offset.bitcast(), offset.bitcast()).simd_le(flat(&radii_squared)[index]);
            let closeness = I32::splat(simd, flat(&depths)[index]).bitcast();
            passed |= target.offer(block, inside, closeness, flat(&ids)[index]);
        }
        passed.any_true()
    }
}
