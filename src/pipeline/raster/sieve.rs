//! Drops the triangles of a dense mesh that cover no sample, before any work is spent on setting them up.
//!
//! The samples repeat every pixel or two. A triangle that is smaller than that [`Period`] can reach only one copy of
//! each, so a few inside tests in its own lane settle it. Coordinates are [`pair`]s, counted from its first corner.

use fearless_simd::i16x32;

use super::assemble::Primitives;
use super::transform::{Extent, ScreenVertices, component_places};
use crate::pipeline::pattern::{Pattern, Period, SUBPIXEL_BITS};
use crate::simd::*;

/// The most samples in a cluster's box for each of its triangles, which fill about half of it.
const SAMPLES_A_TRIANGLE: i64 = 3;

/// Whether the triangles within `extent` are so small that many of those with a sample in their box still miss it.
#[inline(always)]
pub fn is_worthwhile(pattern: &Pattern, extent: &Extent, triangles: u8) -> bool {
    let [width, height] = each!(|axis| i64::from(extent.max[axis] - extent.min[axis]));
    let samples = (width * height * pattern.samples as i64) >> (2 * SUBPIXEL_BITS);
    samples < SAMPLES_A_TRIANGLE * i64::from(triangles) && width.max(height) <= i16::MAX.into()
}

/// Keeps each triangle that may cover a sample.
#[simd]
pub fn sift<S: Simd>(simd: S, period: &Period, vertices: &ScreenVertices, primitives: &mut Primitives) {
    let places =
        each!(|vector| pair(vertices.components[0][vector].load(simd), vertices.components[1][vector].load(simd)));
    let last: i16x32<S> = I32::splat(simd, period.last).bitcast();
    let count = std::mem::take(&mut primitives.len);
    for first in (0..count).step_by(LANES) {
        let words = I32::from_slice(simd, &primitives.words[first..][..LANES]);
        let [a, b, c]: [i16x32<S>; 3] =
            each!(|k| lookup_among(&places, component_places(words) >> (8 * k as u32)).bitcast());
        let (u, v) = (b - a, c - a);
        let (low, high) = (u.min(v).min(0), u.max(v).max(0));
        let is_small = ((high - low) & !last).bitcast::<I32<S>>().simd_eq(0);

        // A cross product is the dot product with a perpendicular. These two point into the triangle.
        let signed_area = dot_pairs(perpendicular(u), v.bitcast());
        let sign: i16x32<S> = (signed_area >> 31).bitcast();
        let inward = [perpendicular((u ^ sign) - sign), perpendicular(sign - (v ^ sign))];

        let mut outside = I32::splat(simd, -1);
        for &sample in &period.samples {
            let reached = ((I32::splat(simd, sample).bitcast::<i16x32<S>>() - (a + low)) & last) + low;
            let [first, second] = each!(|i| dot_pairs(inward[i], reached.bitcast()));
            outside &= first | second | (signed_area.abs() - first - second);
        }
        let kept = (!is_small | outside.simd_ge(0)) & first_lanes(simd, count - first);
        primitives.len = append(&mut primitives.words, primitives.len, words, kept);
    }
}

/// (−y, x), from (x, y).
#[inline(always)]
fn perpendicular<S: Simd>(side: i16x32<S>) -> I32<S> {
    let side: I32<S> = side.bitcast();
    pair(-(side >> 16), side)
}
