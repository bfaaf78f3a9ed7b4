//! Rasterizes one large or long triangle, from coarse to fine.
//!
//! Its edge functions need 64 bits, so they are found at the corner of each cell first, sixteen cells at a time.
//! Cells wholly outside an edge are dropped, and those wholly inside all three need no inside test. In the rest, an
//! edge function that crosses zero fits in 32 bits, and one that does not can be clamped.

mod cells;
mod triangle;

pub use cells::Cells;

use self::triangle::{DepthPlane, Edge, Triangle};
use super::transform::ScreenVertex;
use super::{Context, DEPTH_MARGIN, Target};
use crate::simd::*;

/// Offers a triangle's samples to `target`, and says whether any passed.
#[simd]
pub fn rasterize<S: Simd>(
    simd: S,
    context: &Context,
    cells: &mut Cells,
    mut corners: [ScreenVertex; 3],
    id: i32,
    target: &mut impl Target,
) -> bool {
    let (pattern, [p, q, r]) = (context.pattern, corners);
    let area = i64::from(q.x - p.x) * i64::from(r.y - p.y) - i64::from(q.y - p.y) * i64::from(r.x - p.x);
    let back = (area > 0) != context.mirrored;
    let (min, max) = ([p.x.min(q.x).min(r.x), p.y.min(q.y).min(r.y)], [p.x.max(q.x).max(r.x), p.y.max(q.y).max(r.y)]);
    let Some(rect) = context.pixels_within(min, max).filter(|_| area != 0 && (context.double_sided || !back)) else {
        return false;
    };
    if area < 0 {
        corners.swap(1, 2);
    }
    let edges: [Edge; 3] = each!(|i| Edge::new(corners[i], corners[(i + 1) % 3]));
    if edges.iter().any(|edge| edge.at(rect.min) + edge.range(rect.size(), pattern.inset())[1] < 0) {
        return false;
    }
    let depth = DepthPlane::new(simd, corners, area.abs(), back);
    let nearest_in_rect =
        depth.at(each!(|axis| if depth.slopes[axis] > 0.0 { rect.max[axis] } else { rect.min[axis] }));
    let nearest = nearest_in_rect.max(depth.range[0]).min(depth.range[1]) * DEPTH_MARGIN;
    if context.occlusion_culling && target.visibility().hides(simd, pattern, &rect, nearest) {
        return false;
    }

    let triangle = Triangle { edges, depth, id };
    let counts = cells.classify(simd, pattern, &triangle, &rect);
    cells.fill(simd, pattern, &triangle, counts, target)
}
