//! The coarse pass over a large triangle's cells, and the fine pass over their samples.

use super::triangle::{DROPPED_BITS, Edge, STEPS_PER_PIXEL, Triangle};
use crate::pipeline::pattern::{CELL, CELLS, MAX_SAMPLES, Pattern, SUBPIXELS, TILE};
use crate::pipeline::raster::Target;
use crate::pipeline::rect::Rect;
use crate::simd::*;

/// Within the guard band, an edge function changes by less than this across a cell, and twice this fits in `i32`.
const CLAMP: f32 = ((1 << 30) - (1 << 20)) as f32;
/// The side, in pixels, of a *window*: the sixteen cells that are classified at once.
const WINDOW: usize = 4 * CELL;

const WINDOWS_ACROSS: usize = TILE / WINDOW;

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
    pub fn classify<S: Simd>(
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
    pub fn fill<S: Simd>(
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
