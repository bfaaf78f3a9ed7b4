//! Where a front face and a back face coincide, the front must win. So every back face is pushed a little away.

use crate::simd::*;

/// Snapping moves each face by up to half a subpixel, so the push is its change in depth over this many…
const SUBPIXELS: f32 = 1.5;
/// …but no more than this share of its closeness, however steep it is…
const MOST: f32 = 1.0 / 256.0;
/// …and then this share, for rounding.
const LEAST: f32 = 1.0 / (1 << 19) as f32;

/// What to take from a closeness that changes by `steepness` in one subpixel across and one down.
#[inline(always)]
pub fn push<S: Simd>(steepness: F32<S>, closeness: F32<S>) -> F32<S> {
    (steepness * SUBPIXELS).min(closeness * MOST) + closeness * LEAST
}
