//! Takes one cluster to the samples that it covers in one tile: transform, assemble, clip, set up and rasterize.
//!
//! Coordinates here are subpixels from the tile's corner. Coverage is decided in exact integer arithmetic, so
//! triangles that share an edge cover each sample on it once.

mod assemble;
mod clip;
mod large;
mod lines;
mod points;
mod setup;
mod small;
mod transform;
mod visits;

use bytemuck::Zeroable;

pub use assemble::words;
#[cfg(test)]
pub use {clip::clip_triangle, transform::ScreenVertex};

use self::assemble::Primitives;
use self::setup::SmallTriangles;
use self::transform::{Extent, ScreenVertices};
use self::visits::Visits;
use super::job::{Draw, Job, Rect};
use super::pattern::{Pattern, SUBPIXEL_BITS, SUBPIXELS};
use super::view::{Transform, View};
use super::visibility::{Block, Visibility};
use crate::scene::{Cluster, Kind, Part};
use crate::simd::*;

/// No sample is closer than its primitive's nearest corner by this factor, whatever the rounding.
pub const DEPTH_MARGIN: f32 = 1.0 + 1e-5;
const LINE_WIDTH_PIXELS: f32 = 1.5;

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

/// Where covered samples go.
pub trait Target {
    fn visibility(&self) -> &Visibility;

    /// Offers the samples of `inside` in one block, and says which of them pass the depth test.
    fn offer<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: F32<S>, id: i32) -> Mask<S>;
}

/// Opaque samples go straight into the depth buffer.
impl Target for Visibility {
    #[inline(always)]
    fn visibility(&self) -> &Visibility {
        self
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: F32<S>, id: i32) -> Mask<S> {
        self.blocks[block].depth_test(inside, closeness, I32::splat(closeness.simd, id))
    }
}

/// Samples of one primitive in one block that pass the depth test, but whose alpha is still to be looked at.
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    /// 0 in the other lanes.
    pub closeness: [f32; LANES],
    pub block: u32,
    pub id: i32,
}

/// Collects candidates, and leaves the depth buffer as it is.
pub struct Candidates<'a> {
    pub visibility: &'a Visibility,
    pub list: &'a mut Vec<Candidate>,
}

impl Target for Candidates<'_> {
    #[inline(always)]
    fn visibility(&self) -> &Visibility {
        self.visibility
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: F32<S>, id: i32) -> Mask<S> {
        let (simd, Block { closeness: stored, .. }) = (closeness.simd, &self.visibility.blocks[block]);
        let passes = inside & closeness.simd_gt(stored.load(simd));
        if passes.any_true() {
            let closeness = passes.select(closeness, F32::splat(simd, 0.0)).to_array();
            self.list.push(Candidate { closeness, block: block as u32, id });
        }
        passes
    }
}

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
    /// Offers a cluster's samples in `tile` to `target`, with ids from `first_id`. Says whether any passed.
    #[simd]
    #[expect(clippy::too_many_arguments, reason = "these are the cluster, where it is drawn, and into what")]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        tile: &Rect,
        draw: &Draw,
        cluster: &Cluster,
        first_id: i32,
        target: &mut impl Target,
    ) -> bool {
        let part = job.part(draw);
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
