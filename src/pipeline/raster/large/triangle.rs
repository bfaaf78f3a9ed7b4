//! A large triangle's edge functions and depth, in enough bits for the whole guard band.

use glam::DVec3;

use crate::pipeline::pattern::SUBPIXELS;
use crate::pipeline::raster::back_face;
use crate::pipeline::raster::transform::ScreenVertex;
use crate::simd::*;

/// Samples lie on a grid of 1/16 pixel, so edge functions step in that unit and drop their four lowest bits.
pub const DROPPED_BITS: u32 = 4;
pub const STEPS_PER_PIXEL: i32 = SUBPIXELS >> DROPPED_BITS;

/// a·x + b·y + c, for x and y in sixteenths of a pixel. A sample is inside where it is not negative.
#[derive(Clone, Copy)]
pub struct Edge {
    pub a: i32,
    pub b: i32,
    c: i64,
}

impl Edge {
    pub fn new(from: ScreenVertex, to: ScreenVertex) -> Self {
        let (a, b) = (from.y - to.y, to.x - from.x);
        let top_left = a > 0 || (a == 0 && b > 0);
        let c = -(i64::from(a) * i64::from(from.x) + i64::from(b) * i64::from(from.y)) - i64::from(!top_left);
        Self { a, b, c: c >> DROPPED_BITS }
    }

    pub fn at(&self, [x, y]: [usize; 2]) -> i64 {
        (i64::from(self.a) * x as i64 + i64::from(self.b) * y as i64) * i64::from(STEPS_PER_PIXEL) + self.c
    }

    /// The most that it falls and rises from a rectangle's corner to any sample in it.
    #[inline(always)]
    pub fn range(&self, size: [usize; 2], inset: i32) -> [i64; 2] {
        let inset = i64::from(inset >> DROPPED_BITS);
        let ends = |slope: i32, side: usize| {
            [inset * i64::from(slope), (side as i64 * i64::from(STEPS_PER_PIXEL) - inset) * i64::from(slope)]
        };
        let (across, down) = (ends(self.a, size[0]), ends(self.b, size[1]));
        [across[0].min(across[1]) + down[0].min(down[1]), across[0].max(across[1]) + down[0].max(down[1])]
    }
}

/// Closeness over the tile's pixels.
pub struct DepthPlane {
    pub slopes: [f64; 2],
    at_corner: f64,
    /// The range of the triangle's corners. Rounding can leave it on a sliver, whose slopes are huge.
    pub range: [f32; 2],
}

impl DepthPlane {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, corners: [ScreenVertex; 3], area: i64, back: bool) -> Self {
        let [a, b, c] = each!(|k| DVec3::new(corners[k].x.into(), corners[k].y.into(), corners[k].closeness.into()));
        let [u, v] = [b - a, c - a];
        let inverse_area = 1.0 / area as f64;
        let slopes = [(u[2] * v[1] - v[2] * u[1]) * inverse_area, (v[2] * u[0] - u[2] * v[0]) * inverse_area];

        let [z0, z1, z2] = each!(|k| corners[k].closeness);
        let (farthest, nearest) = (z0.min(z1).min(z2), z0.max(z1).max(z2));
        let steepness = (slopes[0].abs() + slopes[1].abs()) as f32;
        // The corners may be at very different depths, so the push is sized to the depth in this tile.
        let at_corner = a[2] - slopes[0] * a[0] - slopes[1] * a[1];
        let here = (at_corner as f32).max(farthest).min(nearest);
        let push = if back { back_face::push(F32::splat(simd, steepness), F32::splat(simd, here))[0] } else { 0.0 };
        Self {
            slopes: each!(|axis| slopes[axis] * f64::from(SUBPIXELS)),
            at_corner: at_corner - f64::from(push),
            range: [(farthest - push).max(farthest / 2.0), nearest],
        }
    }

    /// What so many pixels across and down add.
    #[inline(always)]
    pub fn rise<S: Simd>(&self, x: F32<S>, y: F32<S>) -> F32<S> {
        x * self.slopes[0] as f32 + y * self.slopes[1] as f32
    }

    pub fn at(&self, [x, y]: [usize; 2]) -> f32 {
        (self.slopes[0] * x as f64 + self.slopes[1] * y as f64 + self.at_corner) as f32
    }
}

pub struct Triangle {
    pub edges: [Edge; 3],
    pub depth: DepthPlane,
    pub id: i32,
}
