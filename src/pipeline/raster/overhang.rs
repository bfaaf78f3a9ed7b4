//! The width of lines and the size of points, which every bound on a cluster must allow for.

use super::points;
use crate::pipeline::pattern::SUBPIXELS;
use crate::pipeline::view::{Transform, View};
use crate::scene::{Kind, Part};
use crate::simd::*;

pub const LINE_WIDTH_PIXELS: f32 = 1.5;

/// How far a primitive reaches beyond its vertices.
#[derive(Debug, Clone, Copy)]
pub struct Overhang {
    /// The least and the most subpixels.
    pub subpixels: [f32; 2],
    /// The subpixels between those, where w is 1.
    pub at_unit_w: f32,
    /// Toward the eye, as in [`View::approach`]. A line must win over the surface that it lies on.
    pub approach: [f32; 2],
}

impl Overhang {
    #[inline(always)]
    pub fn of(part: &Part, transform: &Transform, view: &View) -> Self {
        let (pixels, approach) = match part.kind {
            Kind::Triangles => ([0.0; 2], [1.0, 0.0]),
            Kind::Lines => ([LINE_WIDTH_PIXELS; 2], view.approach(LINE_WIDTH_PIXELS)),
            Kind::Points => (points::RADIUS_PIXELS, [1.0, 0.0]),
        };
        let at_unit_w = part.spacing * transform.subpixels_per_unit * points::RADIUS_PER_SPACING;
        Self { subpixels: each!(|end| pixels[end] * SUBPIXELS as f32), at_unit_w, approach }
    }

    /// In subpixels, for vertices with this 1/w.
    #[inline(always)]
    pub fn at<S: Simd>(&self, inverse_w: F32<S>) -> F32<S> {
        (inverse_w * self.at_unit_w).min_precise(self.subpixels[1]).max(self.subpixels[0])
    }
}
