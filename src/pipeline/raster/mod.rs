//! Takes one cluster to the samples that it covers in one tile: transform, assemble, sift or clip, set up and
//! rasterize.
//!
//! Coordinates here are subpixels from the tile's corner. Coverage is decided in exact integer arithmetic, so
//! triangles that share an edge cover each sample on it once.

mod assemble;
mod back_face;
mod clip;
mod large;
mod lines;
mod overhang;
mod points;
mod setup;
mod sieve;
mod small;
mod target;
mod transform;
mod visits;

use bytemuck::Zeroable;

pub use assemble::words;
pub use overhang::Overhang;
pub use target::{Candidate, Candidates, Target};
#[cfg(test)]
pub use {clip::clip_triangle, transform::ScreenVertex};

use self::assemble::Primitives;
use self::setup::SmallTriangles;
use self::transform::{Extent, ScreenVertices};
use self::visits::Visits;
use super::job::Job;
use super::pattern::{Pattern, SUBPIXEL_BITS, SUBPIXELS};
use super::rect::Rect;
use super::visibility::{Slot, Visibility};
use crate::scene::Kind;
use crate::simd::*;

/// No sample is closer than its primitive's nearest corner by this factor, whatever the rounding.
pub const DEPTH_MARGIN: f32 = 1.0 + 1e-5;

/// One cluster, in one tile.
pub struct Context<'a> {
    pattern: &'a Pattern,
    /// The tile's corner, in subpixels from the picture's centre.
    corner: [i32; 2],
    /// The tile's size in pixels.
    size: [usize; 2],
    /// The id of the cluster's first primitive.
    first_id: i32,
    /// Front faces turn clockwise.
    mirrored: bool,
    double_sided: bool,
    occlusion_culling: bool,
    overhang: Overhang,
}

impl Context<'_> {
    /// Whether primitives whose vertices have this extent would miss the tile, or lie behind all that it holds.
    #[inline(always)]
    fn rules_out<S: Simd>(&self, simd: S, extent: &Extent, visibility: &Visibility) -> bool {
        let margin = self.overhang.at(F32::splat(simd, extent.inverse_w))[0] as i32;
        let Some(rect) =
            self.pixels_within(each!(|axis| extent.min[axis] - margin), each!(|axis| extent.max[axis] + margin))
        else {
            return true;
        };
        let nearest = (extent.nearest * self.overhang.approach[0] + self.overhang.approach[1]) * DEPTH_MARGIN;
        self.occlusion_culling && visibility.hides(simd, self.pattern, &rect, nearest)
    }

    /// The pixels that have a sample at or after `min` and before `max`, if there are any.
    #[inline(always)]
    fn pixels_within(&self, min: [i32; 2], max: [i32; 2]) -> Option<Rect> {
        let inset = self.pattern.inset();
        let pixel = |subpixel: i32, axis: usize| (subpixel >> SUBPIXEL_BITS).clamp(0, self.size[axis] as i32) as usize;
        let min: [usize; 2] = each!(|axis| pixel(min[axis] + inset - 1, axis));
        let max: [usize; 2] = each!(|axis| pixel(max[axis] - inset - 1 + SUBPIXELS, axis));
        (min[0] < max[0] && min[1] < max[1]).then_some(Rect { min, max })
    }
}

/// Working memory for one cluster at a time.
#[derive(Zeroable)]
pub struct Rasterizer {
    vertices: ScreenVertices,
    primitives: Primitives,
    small: SmallTriangles,
    visits: Visits,
    cells: large::Cells,
}

impl Rasterizer {
    /// Offers the samples in `tile` of the cluster in `slot` to `target`, with ids from `first_id`.
    /// Says whether any passed.
    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        tile: &Rect,
        slot: Slot,
        first_id: i32,
        target: &mut impl Target,
    ) -> bool {
        let draw = &job.draws[slot.draw];
        let (part, cluster) = (job.part(draw), &job.part(draw).clusters[slot.cluster]);
        let context = Context {
            pattern: job.pattern,
            corner: job.view.subpixel(tile.min),
            size: tile.size(),
            first_id,
            mirrored: draw.transform.mirrored,
            double_sided: part.look.double_sided || part.kind != Kind::Triangles,
            occlusion_culling: job.occlusion_culling,
            overhang: Overhang::of(part, &draw.transform, &job.view),
        };
        let vertices = &part.vertices[cluster.vertex_range()];
        let extent = self.vertices.transform(simd, vertices, &draw.transform, context.corner);

        // The vertices give much tighter bounds than the cluster's box did.
        if extent.as_ref().is_some_and(|extent| context.rules_out(simd, extent, target.visibility())) {
            return false;
        }
        match (part.kind, extent) {
            (Kind::Triangles, Some(extent)) => {
                self.primitives.assemble(simd, &context, cluster, &self.vertices, &extent);
                if sieve::is_worthwhile(job.pattern, &extent, cluster.primitive_count) {
                    sieve::sift(simd, &job.pattern.period, &self.vertices, &mut self.primitives);
                }
                self.draw_triangles(simd, &context, target)
            }
            (Kind::Lines, Some(_)) => {
                self.primitives.assemble_all(simd, cluster);
                self.draw_lines(simd, &context, None, target)
            }
            (Kind::Points, _) => self.draw_points(simd, &context, cluster.primitive_count.into(), target),
            (kind, None) => {
                let clip_space = transform::clip_space(simd, vertices, &draw.transform);
                self.primitives.assemble_unclipped(simd, &context, cluster, &clip_space);
                if kind == Kind::Lines {
                    self.draw_lines(simd, &context, Some(&clip_space), target)
                } else {
                    self.draw_clipped(simd, &context, &clip_space, target)
                }
            }
        }
    }

    /// Sets up and rasterizes the triangles that have been listed, and empties the list.
    #[simd]
    fn draw_triangles<S: Simd>(&mut self, simd: S, context: &Context, target: &mut impl Target) -> bool {
        let large = self.small.set_up(simd, context, &self.vertices, &self.primitives, &mut self.visits);
        let mut passed = small::rasterize(simd, context.pattern, &self.small, &self.visits, target);
        for (half, bits) in [large as u64, (large >> 64) as u64].into_iter().enumerate() {
            for index in set_bits(bits) {
                let (corners, number) = self.primitives.get(64 * half + index);
                let corners = each!(|k| self.vertices.get(corners[k]));
                passed |= large::rasterize(simd, context, &mut self.cells, corners, context.first_id + number, target);
            }
        }
        self.primitives.clear();
        passed
    }
}
