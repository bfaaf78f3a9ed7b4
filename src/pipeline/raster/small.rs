//! The inner loop for small triangles: the inside test and the depth of one block at a time, without a branch.

use super::Target;
use super::setup::SmallTriangles;
use super::visits::Visits;
use crate::pipeline::pattern::Pattern;
use crate::simd::*;

/// Offers each visit's samples to `target`, and says whether any passed.
#[simd]
pub fn rasterize<S: Simd>(
    simd: S,
    pattern: &Pattern,
    triangles: &SmallTriangles,
    visits: &Visits,
    target: &mut impl Target,
) -> bool {
    let in_block = pair(pattern.sample_offsets[0].load(simd), pattern.sample_offsets[1].load(simd));
    let mut passed = Mask::splat(simd, false);
    for (index, block, corner) in visits.iter(pattern) {
        let samples = in_block + corner;
        let [first, second] = each!(|i| {
            dot_pairs(samples, I32::splat(simd, flat(&triangles.slopes[i])[index])) + flat(&triangles.offsets[i])[index]
        });
        let third = flat(&triangles.total)[index] - first - second;
        let inside = (first | second | third).simd_ge(0);

        let closeness = first.to_float::<F32<S>>() * flat(&triangles.closeness_steps[0])[index]
            + second.to_float::<F32<S>>() * flat(&triangles.closeness_steps[1])[index]
            + flat(&triangles.closeness)[index];
        passed |= target.offer(block, inside, closeness, flat(&triangles.ids)[index]);
    }
    passed.any_true()
}
