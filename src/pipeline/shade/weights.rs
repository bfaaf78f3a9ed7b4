//! Turns the attributes at a primitive's corners into planes over the screen, for perspective-correct interpolation.
//!
//! With each corner as a homogeneous point h = (x·w, y·w, w), the barycentric weight of corner 1 at the pixel
//! p = (x, y, 1), over that pixel's own w, is (h₂ × h₀)·p / det(h₀, h₁, h₂). That is linear in p, and so is any
//! attribute over w. It holds for corners behind the eye too, so clipping plays no part here.

use super::records::Plane;
use crate::pipeline::pattern::SUBPIXELS;
use crate::scene::Kind;
use crate::simd::*;

/// The planes that interpolate over a primitive.
pub struct Weights<S: Simd> {
    /// The weights of corners 1 and 2, over w.
    pub corners: [Vector<S>; 2],
    /// All three weights together, which is 1/w.
    pub inverse_w: Vector<S>,
    pub clockwise: Mask<S>,
}

impl<S: Simd> Weights<S> {
    /// From the corners as [`in_tile`] gives them.
    #[inline(always)]
    pub fn new(kind: Kind, corners: [Vector<S>; 3]) -> Self {
        // The ways from corner 0 to the others are small, so little cancels in the products.
        let (origin, [u, v]) = (corners[0], sides(kind, corners));
        let (first, second, sum) = (cross(v, origin), cross(origin, u), cross(u, v));
        let determinant = dot(sum, origin);
        // A triangle with no area can still cover a sample once it is snapped. It shows its first corner.
        let (flat, zero) = (!determinant.abs().simd_gt(1e-30), F32::splat(origin[0].simd, 0.0));
        let scale = 1.0 / flat.select(origin[2], determinant);
        let corner_scale = flat.select(zero, scale);
        Self {
            corners: [each!(|i| first[i] * corner_scale), each!(|i| second[i] * corner_scale)],
            inverse_w: [sum[0] * corner_scale, sum[1] * corner_scale, flat.select(scale, sum[2] * scale)],
            clockwise: determinant.simd_gt(0.0),
        }
    }

    /// The row for an attribute over w, from its values at the corners.
    #[inline(always)]
    pub fn row(&self, [at_0, at_1, at_2]: Vector<S>, extra: f32) -> Plane<S> {
        let (to_1, to_2) = (at_1 - at_0, at_2 - at_0);
        let [a, b, c] =
            each!(|i| self.corners[0][i].mul_add(to_1, self.corners[1][i].mul_add(to_2, self.inverse_w[i] * at_0)));
        [a, b, c, F32::splat(a.simd, extra)]
    }
}

/// Takes x, y and w from clip space to homogeneous pixels that are counted from `centre`.
#[inline(always)]
pub fn in_tile<S: Simd>([x, y, w]: Vector<S>, centre: [f32; 2]) -> Vector<S> {
    let [x, y] = each!(|axis| w.mul_add(-centre[axis], [x, y][axis]) * (1.0 / SUBPIXELS as f32));
    [x, y, w]
}

/// The ways from corner 0 to the others. Where a line or a point lacks one, a way across the screen stands in.
/// The missing corners have the attributes of the first, so nothing changes along it.
#[inline(always)]
fn sides<S: Simd>(kind: Kind, [a, b, c]: [Vector<S>; 3]) -> [Vector<S>; 2] {
    let (u, zero) = (each!(|i| b[i] - a[i]), F32::splat(a[0].simd, 0.0));
    match kind {
        Kind::Triangles => [u, each!(|i| c[i] - a[i])],
        Kind::Lines => {
            let line = cross(a, u);
            [u, [line[0], line[1], zero]]
        }
        Kind::Points => [[a[2], zero, zero], [zero, a[2], zero]],
    }
}
