//! Sets up sixteen triangles at once: facing, bounding box, edge functions and depth.
//!
//! An edge function is the cross product of an edge with the way from its start to a sample, which is twice the area
//! of the triangle that they span. It is linear in the sample, a·x + b·y + c. The three add up to twice the whole
//! triangle's area, and each one's share is the barycentric weight of the corner across from its edge.

use bytemuck::Zeroable;
use fearless_simd::i16x32;

use super::assemble::{CAPACITY, Primitives};
use super::transform::ScreenVertices;
use super::visits::{Boxes, MAX_BLOCKS, Visits};
use super::{Context, back_face};
use crate::pipeline::pattern::{Pattern, SUBPIXEL_BITS, SUBPIXELS};
use crate::simd::*;

/// The longest side of a small triangle's box, in subpixels. Its a and b then fit in 16 bits, and its edge functions
/// in 32 over all the blocks that it touches.
const MAX_SIDE: i32 = i16::MAX as i32;

type PerTriangle<T> = [Lanes<T>; CAPACITY / LANES];

/// What the rasterizer needs of each small triangle. Index 0 and 1 are for the edges across from corners 1 and 2.
#[derive(Zeroable)]
pub struct SmallTriangles {
    /// An edge function's a and b, as a [`pair`].
    pub slopes: [PerTriangle<i32>; 2],
    /// Its c, less 1 unless samples right on the edge belong to this triangle.
    pub offsets: [PerTriangle<i32>; 2],
    /// The sum of all three edge functions, which gives the third from the others.
    pub total: PerTriangle<i32>,
    /// Closeness at corner 0.
    pub closeness: PerTriangle<f32>,
    /// What each unit of an edge function adds to it.
    pub closeness_steps: [PerTriangle<f32>; 2],
    pub ids: PerTriangle<i32>,
}

/// Which triangles are cheaper to step through side by side than to draw one at a time as large ones.
///
/// Stepping takes as long as the greatest box, so the long slivers of CAD parts only pay when they come in numbers.
#[inline(always)]
fn worth_stepping<S: Simd>(pattern: &Pattern, candidates: Mask<S>, blocks: I32<S>, double_area: I32<S>) -> Mask<S> {
    const BLOCKS_EACH: i32 = 40;
    let area_in_blocks = double_area >> (1 + 2 * SUBPIXEL_BITS + pattern.block_bits[0] + pattern.block_bits[1]);
    let slivers = candidates & blocks.simd_gt(BLOCKS_EACH) & area_in_blocks.simd_lt(BLOCKS_EACH);
    let most = (slivers.to_bitmask().count_ones() as i32 * BLOCKS_EACH).min(MAX_BLOCKS);
    blocks.simd_le(BLOCKS_EACH) | (slivers & blocks.simd_le(most))
}

impl SmallTriangles {
    /// Sets up the small triangles among `primitives` and lists their visits. Gives a bit for each large one.
    #[simd]
    pub fn set_up<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        vertices: &ScreenVertices,
        primitives: &Primitives,
        visits: &mut Visits,
    ) -> u128 {
        let pattern = context.pattern;
        // The first sample of a block, and the way from there to its last.
        let inset = I32::splat(simd, pattern.inset());
        let [span_x, span_y] = each!(|axis| (SUBPIXELS << pattern.block_bits[axis]) - inset - inset);
        let (first_sample, span) = (pair(inset, inset), pair(span_x, span_y));

        let mut large = 0;
        visits.clear();
        for packet in 0..primitives.len.div_ceil(LANES).min(CAPACITY / LANES) {
            let words = &primitives.words.as_chunks().0[packet];
            let [(x0, y0, z0), (x1, y1, z1), (x2, y2, z2)] = vertices.fetch_corners(simd, words);

            let (min, max) = ([x0.min(x1).min(x2), y0.min(y1).min(y2)], [x0.max(x1).max(x2), y0.max(y1).max(y2)]);
            let boxes = Boxes::new(context, min, max);
            let present = boxes.filled & first_lanes(simd, primitives.len - packet * LANES);

            // With y down, a counter-clockwise triangle has a negative area. Its edge functions are negated too.
            let signed_area = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0);
            let (area, sign) = (signed_area.abs(), signed_area >> 31);
            let fits = present & (max[0] - min[0]).max(max[1] - min[1]).simd_le(MAX_SIDE);
            let small = fits & worth_stepping(pattern, fits, boxes.block_count(), area);
            large |= u128::from((present & !small).to_bitmask()) << (packet * LANES);

            let back = signed_area.simd_gt(0) ^ Mask::splat(simd, context.mirrored);
            let active = small & area.simd_gt(0) & (!back | Mask::splat(simd, context.double_sided));
            let [a1, b1, a2, b2] = each!(|i| ([y2 - y0, x0 - x2, y0 - y1, x1 - x0][i] ^ sign) - sign);
            let (a, b) = ([a1, a2, -(a1 + a2)], [b1, b2, -(b1 + b2)]);

            // The top-left rule: an edge keeps its samples if the inside is to its right, or if it is level and the
            // inside is below. Both are true just when a × 2¹⁶ + b is positive.
            let bias: [I32<S>; 3] = each!(|i| ((a[i] << 16) + b[i] - 1) >> 31);
            let slopes: [I32<S>; 3] = each!(|i| pair(a[i], b[i]));
            let offsets: [I32<S>; 2] = each!(|i| bias[i] - a[i] * x0 - b[i] * y0);
            let total = area + bias[0] + bias[1] + bias[2];

            let inverse_area = 1.0 / area.to_float::<F32<S>>();
            let steps = [(z1 - z0) * inverse_area, (z2 - z0) * inverse_area];
            let [across, down] = each!(|i| {
                let slopes = [a, b][i];
                (slopes[0].to_float::<F32<S>>() * steps[0] + slopes[1].to_float::<F32<S>>() * steps[1]).abs()
            });
            let push = back_face::push(across + down, z0.min(z1).min(z2));

            for i in 0..2 {
                self.slopes[i][packet].store(slopes[i]);
                self.offsets[i][packet].store(offsets[i]);
                self.closeness_steps[i][packet].store(steps[i]);
            }
            self.total[packet].store(total);
            self.closeness[packet].store(back.select(z0 - push, z0));
            self.ids[packet].store((I32::load_array_ref(simd, words) >> 24) + context.first_id);

            // A block is worth a visit if each edge function reaches 0 at the corner where it is greatest.
            let rise: [I32<S>; 3] = each!(|i| {
                dot_pairs(slopes[i], first_sample) + dot_pairs(slopes[i].bitcast::<i16x32<S>>().max(0).bitcast(), span)
            });
            let best = [offsets[0] + rise[0], offsets[1] + rise[1], total - offsets[0] - offsets[1] + rise[2]];
            visits.add(pattern, &boxes, active, lane_numbers(simd) + (packet * LANES) as i32, |corner| {
                let (first, second) = (dot_pairs(slopes[0], corner), dot_pairs(slopes[1], corner));
                ((best[0] + first) | (best[1] + second) | (best[2] - first - second)).simd_ge(0)
            });
        }
        large
    }
}
