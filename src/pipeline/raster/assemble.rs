//! Lists the triangles of a cluster whose bounding box holds a sample of the tile.
//!
//! Most triangles of a dense mesh fall between samples, and most of a large cluster's fall in other tiles, so this
//! test has to be very cheap. Each vertex gets one byte for each axis, such that a triangle whose three bytes agree
//! can cover nothing. Byte shuffles then look those up for 32 triangles at a time.

use bytemuck::Zeroable;
use fearless_simd::{u8x16, u8x32, u32x16};

use super::Context;
use super::transform::{ClipSpace, Extent, ScreenVertices, VECTORS};
use crate::pipeline::pattern::SUBPIXELS;
use crate::scene::{CLUSTER_PRIMITIVES, Cluster};
use crate::simd::*;

/// Triangles that are set up and rasterized together.
pub const CAPACITY: usize = 128;
/// The bytes of vertices that lie wholly before the tile, and wholly after it.
const BEFORE: i32 = 0xfe;
const AFTER: i32 = 0xff;

/// Triangles, each as four bytes: its corners in [`ScreenVertices`], and its number in the cluster.
#[derive(Zeroable)]
pub struct Primitives {
    pub words: [i32; CAPACITY + LANES],
    pub len: usize,
}

/// Primitives `first` to `first + 15` of a cluster, as the words of [`Primitives`].
#[inline(always)]
pub fn words<S: Simd>(simd: S, cluster: &Cluster, first: usize) -> I32<S> {
    let [a, b, c] = each!(|k| widen_bytes(simd, &cluster.corners[k][first..]));
    a | (b << 8) | (c << 16) | ((lane_numbers(simd) + first as i32) << 24)
}

impl Primitives {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> ([u8; 3], i32) {
        let [a, b, c, number] = self.words[index].to_le_bytes();
        ([a, b, c], number.into())
    }

    #[inline(always)]
    pub fn push(&mut self, [a, b, c]: [u8; 3], number: i32) {
        self.words[self.len] = i32::from_le_bytes([a, b, c, number as u8]);
        self.len += 1;
    }

    /// Lists the triangles of a cluster that needs no clipping.
    #[inline(always)]
    pub fn assemble<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        cluster: &Cluster,
        vertices: &ScreenVertices,
        extent: &Extent,
    ) {
        let (pitch_bits, inset) = (context.pattern.pitch_bits, context.pattern.inset());
        let tables = each!(|axis| {
            // The number of the first line of samples at or after a vertex. A triangle's last side is not its own,
            // by the top-left rule, so it covers only lines from its least number up to before its greatest.
            let lines = (context.size[axis] as i32 * SUBPIXELS) >> pitch_bits;
            let [first, last] =
                each!(|end| (([extent.min, extent.max][end][axis] + inset - 1) >> pitch_bits).min(lines).max(0));
            let numbers: [I32<S>; VECTORS] =
                each!(|vector| (vertices.components[axis][vector].load(simd) + (inset - 1)) >> pitch_bits);
            byte_table(if last - first < 256 {
                each!(|vector| numbers[vector].max(first).min(last) - first)
            } else {
                each!(|vector| sides(vector, numbers[vector].simd_le(0), numbers[vector].simd_ge(lines)))
            })
        });
        self.list(simd, cluster, tables);
    }

    /// Lists every primitive.
    #[inline(always)]
    pub fn assemble_all<S: Simd>(&mut self, simd: S, cluster: &Cluster) {
        self.len = cluster.primitive_count.into();
        for first in (0..self.len).step_by(LANES) {
            words(simd, cluster, first).store_slice(&mut self.words[first..first + LANES]);
        }
    }

    /// Lists the primitives that are not wholly to one side of the tile, even if they pass behind the eye.
    #[inline(always)]
    pub fn assemble_unclipped<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        cluster: &Cluster,
        clip_space: &ClipSpace,
    ) {
        let tables = each!(|axis| {
            // A pixel to spare covers snapping and the width of lines.
            let start = context.corner[axis] - 2 * SUBPIXELS;
            let end = context.corner[axis] + (context.size[axis] as i32 + 2) * SUBPIXELS;
            byte_table(each!(|vector| {
                let (at, w) = (clip_space.0[axis][vector].load(simd), clip_space.0[2][vector].load(simd));
                sides(vector, at.simd_lt(w * start as f32), at.simd_gt(w * end as f32))
            }))
        });
        self.list(simd, cluster, tables);
    }

    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, cluster: &Cluster, tables: [[u8x32<S>; 2]; 2]) {
        self.len = 0;
        // The places after a cluster's last primitive name one vertex three times, so they drop out too.
        for first in (0..usize::from(cluster.primitive_count).min(CLUSTER_PRIMITIVES)).step_by(32) {
            let corners: [u8x32<S>; 3] = each!(|k| u8x32::from_slice(simd, &cluster.corners[k][first..first + 32]));
            let [empty_x, empty_y] = each!(|axis| {
                let [a, b, c] = each!(|k| tables[axis][0].concat_swizzle_dyn(tables[axis][1], corners[k]));
                a.simd_eq(b) & a.simd_eq(c)
            });
            let kept = !(empty_x | empty_y).to_bitmask();
            for half in [0, LANES] {
                let mask = Mask::from_bitmask(simd, kept >> half & 0xffff);
                self.len = append(&mut self.words, self.len, words(simd, cluster, first + half), mask);
            }
        }
    }
}

/// Bytes that agree only among vertices on the same side of the tile.
#[inline(always)]
fn sides<S: Simd>(vector: usize, before: Mask<S>, after: Mask<S>) -> I32<S> {
    let simd = before.token();
    let unique = lane_numbers(simd) + (vector * LANES) as i32;
    before.select(I32::splat(simd, BEFORE), after.select(I32::splat(simd, AFTER), unique))
}

/// A byte for each vertex in its own order, from lanes in the order of [`row_place`].
#[inline(always)]
fn byte_table<S: Simd>(values: [I32<S>; VECTORS]) -> [u8x32<S>; 2] {
    let order =
        u8x32::block_splat(u8x16::load_array(values[0].simd, [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]));
    each!(|half| {
        let halves = values[2 * half].bitcast::<u32x16<S>>().relaxed_narrow(values[2 * half + 1].bitcast());
        let (low, high) = halves.split();
        low.relaxed_narrow(high).swizzle_dyn_within_blocks(order)
    })
}
