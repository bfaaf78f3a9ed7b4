//! Lists the blocks that small primitives touch.
//!
//! A loop over each primitive's few blocks would end at a different count every time, and the CPU would guess wrong
//! about once for each. Here sixteen primitives step through their boxes side by side, and the rasterizer then runs
//! through one long list.

use bytemuck::Zeroable;

use super::{Context, assemble};
use crate::pipeline::pattern::{Pattern, SUBPIXEL_BITS};
use crate::simd::*;

/// The most blocks in a box that is stepped through.
pub const MAX_BLOCKS: i32 = 256;

/// Each visit is a block's corner in subpixels, as a [`pair`]. That is on a whole pixel, which leaves the lowest
/// byte free for the primitive's index.
#[derive(Zeroable)]
pub struct Visits {
    list: [i32; assemble::CAPACITY * MAX_BLOCKS as usize + LANES],
    len: usize,
}

/// The bounding boxes of sixteen primitives, in blocks of the tile.
pub struct Boxes<S: Simd> {
    first: [I32<S>; 2],
    last: [I32<S>; 2],
    /// Which of them hold a sample.
    pub filled: Mask<S>,
}

impl<S: Simd> Boxes<S> {
    /// The blocks that have samples at or after `min` and before `max`.
    #[inline(always)]
    pub fn new(context: &Context, min: [I32<S>; 2], max: [I32<S>; 2]) -> Self {
        let (inset, bits) = (context.pattern.inset(), context.pattern.block_bits);
        let first: [I32<S>; 2] = each!(|axis| ((min[axis] + (inset - 1)) >> SUBPIXEL_BITS).max(0));
        let last: [I32<S>; 2] =
            each!(|axis| ((max[axis] - (inset + 1)) >> SUBPIXEL_BITS).min(context.size[axis] as i32 - 1));
        let filled = first[0].simd_le(last[0]) & first[1].simd_le(last[1]);
        Self { first: each!(|axis| first[axis] >> bits[axis]), last: each!(|axis| last[axis] >> bits[axis]), filled }
    }

    #[inline(always)]
    pub fn block_count(&self) -> I32<S> {
        (self.last[0] - self.first[0] + 1) * (self.last[1] - self.first[1] + 1)
    }
}

impl Visits {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds those blocks in the boxes of `active` for whose corners `touches` holds.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        pattern: &Pattern,
        boxes: &Boxes<S>,
        mut active: Mask<S>,
        indices: I32<S>,
        touches: impl Fn(I32<S>) -> Mask<S>,
    ) {
        let [x_bits, y_bits] = [SUBPIXEL_BITS + pattern.block_bits[0], 16 + SUBPIXEL_BITS + pattern.block_bits[1]];
        let (left, right) = (boxes.first[0] << x_bits, boxes.last[0] << x_bits);
        let (mut corner, last) = (left | (boxes.first[1] << y_bits), right | (boxes.last[1] << y_bits));
        let (across, down) = (I32::splat(indices.simd, 1 << x_bits), left - right + (1 << y_bits));
        let mut len = self.len;
        while active.any_true() {
            len = append(&mut self.list, len, corner | indices, active & touches(corner));
            active &= corner.simd_ne(last);
            corner += (corner & 0xffff).simd_eq(right).select(down, across);
        }
        self.len = len;
    }

    /// Each visit's primitive, its block, and that block's corner.
    #[inline(always)]
    pub fn iter(&self, pattern: &Pattern) -> impl Iterator<Item = (usize, usize, i32)> {
        let (bits, stride) = (pattern.block_bits, pattern.stride);
        self.list[..self.len].iter().map(move |&visit| {
            let [index, x, _, y] = visit.to_le_bytes().map(usize::from);
            (index % assemble::CAPACITY, (y >> bits[1]) * stride + (x >> bits[0]), visit & !0xff)
        })
    }
}
