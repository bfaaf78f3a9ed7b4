//! Rasterizes one large or long triangle, from coarse to fine.
//!
//! Its edge functions need 64 bits, so they are found at the corner of each cell first, sixteen cells at a time.
//! Cells wholly outside an edge are dropped, and those wholly inside all three need no inside test. In the rest, an
//! edge function that crosses zero fits in 32 bits, and one that does not can be clamped.

use glam::DVec3;

use super::setup::{BACK_FACE_LEAST, BACK_FACE_MOST, BACK_FACE_SUBPIXELS};
use super::transform::ScreenVertex;
use super::{Context, DEPTH_MARGIN, Target};
use crate::pipeline::job::Rect;
use crate::pipeline::pattern::{CELL, CELLS, MAX_SAMPLES, Pattern, SUBPIXELS, TILE};
use crate::simd::*;

/// Samples lie on a grid of 1/16 pixel, so edge functions step in that unit and drop their four lowest bits.
const DROPPED_BITS: u32 = 4;
const STEPS_PER_PIXEL: i32 = SUBPIXELS >> DROPPED_BITS;
/// Within the guard band, an edge function changes by less than this across a cell, and twice this fits in `i32`.
const CLAMP: f32 = ((1 << 30) - (1 << 20)) as f32;
/// The side, in pixels, of a *window*: the sixteen cells that are classified at once.
const WINDOW: usize = 4 * CELL;

const WINDOWS_ACROSS: usize = TILE / WINDOW;

/// a·x + b·y + c, for x and y in sixteenths of a pixel. A sample is inside where it is not negative.
#[derive(Clone, Copy)]
struct Edge {
    a: i32,
    b: i32,
    c: i64,
}

impl Edge {
    fn new(from: ScreenVertex, to: ScreenVertex) -> Self {
        let (a, b) = (from.y - to.y, to.x - from.x);
        let top_left = a > 0 || (a == 0 && b > 0);
        let c = -(i64::from(a) * i64::from(from.x) + i64::from(b) * i64::from(from.y)) - i64::from(!top_left);
        Self { a, b, c: c >> DROPPED_BITS }
    }

    fn at(&self, [x, y]: [usize; 2]) -> i64 {
        (i64::from(self.a) * x as i64 + i64::from(self.b) * y as i64) * i64::from(STEPS_PER_PIXEL) + self.c
    }

    /// The most that it falls and rises from a rectangle's corner to any sample in it.
    #[inline(always)]
    fn range(&self, size: [usize; 2], inset: i32) -> [i64; 2] {
        let inset = i64::from(inset >> DROPPED_BITS);
        let ends = |slope: i32, side: usize| {
            [inset * i64::from(slope), (side as i64 * i64::from(STEPS_PER_PIXEL) - inset) * i64::from(slope)]
        };
        let (across, down) = (ends(self.a, size[0]), ends(self.b, size[1]));
        [across[0].min(across[1]) + down[0].min(down[1]), across[0].max(across[1]) + down[0].max(down[1])]
    }
}

/// Closeness over the tile's pixels.
struct DepthPlane {
    slopes: [f64; 2],
    at_corner: f64,
    /// The range of the triangle's corners. Rounding can leave it on a sliver, whose slopes are huge.
    range: [f32; 2],
}

impl DepthPlane {
    #[inline(always)]
    fn new(corners: [ScreenVertex; 3], area: i64, back: bool) -> Self {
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
        let push = (steepness * BACK_FACE_SUBPIXELS).min(here * BACK_FACE_MOST) + here * BACK_FACE_LEAST;
        let push = if back { push } else { 0.0 };
        Self {
            slopes: each!(|axis| slopes[axis] * f64::from(SUBPIXELS)),
            at_corner: at_corner - f64::from(push),
            range: [(farthest - push).max(farthest / 2.0), nearest],
        }
    }

    /// What so many pixels across and down add.
    #[inline(always)]
    fn rise<S: Simd>(&self, x: F32<S>, y: F32<S>) -> F32<S> {
        x * self.slopes[0] as f32 + y * self.slopes[1] as f32
    }

    fn at(&self, [x, y]: [usize; 2]) -> f32 {
        (self.slopes[0] * x as f64 + self.slopes[1] * y as f64 + self.at_corner) as f32
    }
}

struct Triangle {
    edges: [Edge; 3],
    depth: DepthPlane,
    id: i32,
}

/// A bit for each window, from the pixel `first` up to `end`, that is not wholly outside an edge. A long sliver misses
/// most of those in its box. Floats will do here, since a whole window is allowed for where its samples need less.
#[inline(always)]
fn touched_windows<S: Simd>(simd: S, edges: &[Edge; 3], first: [usize; 2], end: [usize; 2]) -> u64 {
    const ROWS: usize = LANES / WINDOWS_ACROSS;
    let side = (WINDOW as i32 * STEPS_PER_PIXEL) as f32;
    let [columns, rows] = each!(|axis| (end[axis] - first[axis]).div_ceil(WINDOW));
    let (column, row) =
        (lane_numbers(simd) & (WINDOWS_ACROSS as i32 - 1), lane_numbers(simd) >> WINDOWS_ACROSS.ilog2());
    let mut touched = 0;
    for top in (0..rows).step_by(ROWS) {
        let (x, y) = (column.to_float::<F32<S>>() * side, (row + top as i32).to_float::<F32<S>>() * side);
        let [a, b, c] = each!(|i| {
            let greatest = edges[i].at(first) + edges[i].range([WINDOW; 2], 0)[1];
            x * edges[i].a as f32 + y * edges[i].b as f32 + greatest as f32
        });
        let in_box = column.simd_lt(columns as i32) & row.simd_lt((rows - top) as i32);
        touched |= (in_box & a.min(b).min(c).simd_ge(0.0)).to_bitmask() << (top * WINDOWS_ACROSS);
    }
    touched
}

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
    let depth = DepthPlane::new(corners, area.abs(), back);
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

/// What the coarse pass finds out about one triangle's cells, which it numbers window by window.
#[derive(bytemuck::Zeroable)]
pub struct Cells {
    /// The edge functions and the closeness at each cell's corner.
    edges: [[Lanes<i32>; CELLS / LANES]; 3],
    closeness: [Lanes<f32>; CELLS / LANES],
    /// What the samples of each of a cell's blocks add to those.
    edge_steps: [[Lanes<i32>; 3]; MAX_SAMPLES],
    closeness_steps: [Lanes<f32>; MAX_SAMPLES],
    /// Cells that an edge crosses, and cells that are wholly inside: their first block above their number.
    crossed: [i32; CELLS + LANES],
    covered: [i32; CELLS + LANES],
}

impl Cells {
    /// The coarse pass, over the windows that a triangle may touch. Gives how many cells are crossed and covered.
    #[inline(always)]
    fn classify<S: Simd>(
        &mut self,
        simd: S,
        pattern: &Pattern,
        Triangle { edges, depth, .. }: &Triangle,
        rect: &Rect,
    ) -> [usize; 2] {
        let pixel = [(lane_numbers(simd) & 3) * CELL as i32, (lane_numbers(simd) >> 2) * CELL as i32];
        let [x, y] = [pixel[0].to_float::<F32<S>>(), pixel[1].to_float::<F32<S>>()];
        let wrapped: [I32<S>; 3] = each!(|i| (pixel[0] * edges[i].a + pixel[1] * edges[i].b) * STEPS_PER_PIXEL);
        let rounded: [F32<S>; 3] = each!(|i| (x * edges[i].a as f32 + y * edges[i].b as f32) * STEPS_PER_PIXEL as f32);
        let ranges: [[i64; 2]; 3] = each!(|i| edges[i].range([CELL; 2], pattern.inset()));
        let blocks = (pixel[1] >> pattern.block_bits[1]) * pattern.stride as i32 + (pixel[0] >> pattern.block_bits[0]);

        let (mut crossed, mut covered) = (0, 0);
        let first = each!(|axis| rect.min[axis] / CELL * CELL);
        for window in set_bits(touched_windows(simd, edges, first, rect.max)) {
            let [left, top] =
                [first[0] + window % WINDOWS_ACROSS * WINDOW, first[1] + window / WINDOWS_ACROSS * WINDOW];
            let values: [I32<S>; 3] = each!(|i| {
                // The float tells whether the value fits. If it does, the sum that wrapped around is exact.
                let at = edges[i].at([left, top]);
                let estimate = rounded[i] + at as f32;
                estimate
                    .abs()
                    .simd_lt(CLAMP)
                    .select(wrapped[i] + at as i32, F32::splat(simd, CLAMP).copysign(estimate).to_int())
            });
            let [everywhere, somewhere] = each!(|end| {
                let [a, b, c] = each!(|i| values[i] + ranges[i][end] as i32);
                (a | b | c).simd_ge(0)
                    & pixel[0].simd_lt((rect.max[0] - left) as i32)
                    & pixel[1].simd_lt((rect.max[1] - top) as i32)
            });
            for (stored, value) in self.edges.iter_mut().zip(values) {
                stored[window].store(value);
            }
            self.closeness[window].store(depth.rise(x, y) + depth.at([left, top]));
            let words =
                ((blocks + pattern.block_at([left, top]) as i32) << 16) + lane_numbers(simd) + (window * LANES) as i32;
            crossed = append(&mut self.crossed, crossed, words, somewhere & !everywhere);
            covered = append(&mut self.covered, covered, words, everywhere);
        }

        [crossed, covered]
    }

    /// The fine pass, over the samples of those cells.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        pattern: &Pattern,
        Triangle { edges, depth, id }: &Triangle,
        [crossed, covered]: [usize; 2],
        target: &mut impl Target,
    ) -> bool {
        // What each sample adds to the values at its cell's corner.
        let samples = pattern.samples.min(MAX_SAMPLES);
        for k in 0..samples {
            let [x, y] = each!(|axis| {
                (pattern.sample_offsets[axis].load(simd) + pattern.cell_blocks[k][axis] as i32 * SUBPIXELS)
                    >> DROPPED_BITS
            });
            for (steps, edge) in self.edge_steps[k].iter_mut().zip(edges) {
                steps.store(x * edge.a + y * edge.b);
            }
            let steps = depth.rise(x.to_float(), y.to_float());
            self.closeness_steps[k].store(steps * (1.0 / STEPS_PER_PIXEL as f32));
        }
        let mut passed = Mask::splat(simd, false);
        for &word in &self.crossed[..crossed] {
            let (cell, block) = (word as usize % CELLS, word as usize >> 16);
            for k in 0..samples {
                let [a, b, c] = each!(|i| self.edge_steps[k][i].load(simd) + flat(&self.edges[i])[cell]);
                let closeness = self.closeness_steps[k].load(simd) + flat(&self.closeness)[cell];
                let closeness = closeness.max(depth.range[0]).min(depth.range[1]);
                passed |= target.offer(block + pattern.cell_block_steps[k], (a | b | c).simd_ge(0), closeness, *id);
            }
        }
        for &word in &self.covered[..covered] {
            let (cell, block) = (word as usize % CELLS, word as usize >> 16);
            for k in 0..samples {
                let closeness = self.closeness_steps[k].load(simd) + flat(&self.closeness)[cell];
                passed |= target.offer(block + pattern.cell_block_steps[k], Mask::splat(simd, true), closeness, *id);
            }
        }
        passed.any_true()
    }
}
