//! Gives lines a width, by turning each into the two triangles of a rectangle on the screen.

use super::assemble::Primitives;
use super::clip::clip_line;
use super::overhang::LINE_WIDTH_PIXELS;
use super::transform::ClipSpace;
use super::{Context, Rasterizer, Target};
use crate::pipeline::pattern::SUBPIXELS;
use crate::scene::CLUSTER_VERTICES;
use crate::simd::*;

/// Lines drawn at once. After the cluster's own vertices come two clipped ends for each, and then four corners.
const LINES: usize = 2 * LANES;
const FIRST_END: usize = CLUSTER_VERTICES;
const FIRST_CORNER: usize = FIRST_END + 2 * LINES;

impl Rasterizer {
    /// Draws the lines that have been listed. With `clip_space`, some of their ends need clipping.
    #[simd]
    pub(super) fn draw_lines<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        clip_space: Option<&ClipSpace>,
        target: &mut impl Target,
    ) -> bool {
        let listed = Primitives { ..self.primitives };
        let mut passed = false;
        for first in (0..listed.len).step_by(LINES) {
            let count = LINES.min(listed.len - first);
            let (mut words, mut kept) =
                (*listed.words[first..].first_chunk::<LINES>().expect("the list is padded"), (1_u64 << count) - 1);
            if let Some(clip_space) = clip_space {
                for (line, word) in words.iter_mut().enumerate().take(count) {
                    kept &= !(u64::from(!self.clip_ends(context, clip_space, word, FIRST_END + 2 * line)) << line);
                }
            }
            self.primitives.clear();
            for (vector, words) in words.as_chunks().0.iter().enumerate().take(count.div_ceil(LANES)) {
                let kept = Mask::from_bitmask(simd, kept >> (vector * LANES) & 0xffff);
                self.widen(simd, context, words, kept, FIRST_CORNER + 4 * LANES * vector);
            }
            passed |= self.draw_triangles(simd, context, target);
        }
        passed
    }

    /// Points a line's word at its clipped ends, which go to `place`, and says whether any of it is left.
    fn clip_ends(&mut self, context: &Context, clip_space: &ClipSpace, word: &mut i32, place: usize) -> bool {
        let [start, end, _, number] = word.to_le_bytes();
        let ends = [start, end].map(|index| (clip_space.get(index), Some(self.vertices.get(index))));
        let Some([start, end]) = clip_line(ends, context.corner) else { return false };
        self.vertices.set(place as u8, start);
        self.vertices.set(place as u8 + 1, end);
        *word = i32::from_le_bytes([place as u8, place as u8 + 1, 0, number]);
        true
    }

    /// Lists the rectangles of sixteen lines, with their corners from `place` on. Each runs half its width past both
    /// ends, so that a polyline has no gaps at its joints.
    #[inline(always)]
    fn widen<S: Simd>(&mut self, simd: S, context: &Context, words: &[i32; LANES], kept: Mask<S>, place: usize) {
        let ends: [_; 2] = each!(|end| self.vertices.fetch(simd, words, end));
        // The half keeps a line that has no length from having no direction.
        let (dx, dy) =
            ((ends[1].0 - ends[0].0).to_float::<F32<S>>() + 0.5, (ends[1].1 - ends[0].1).to_float::<F32<S>>());
        let scale = (LINE_WIDTH_PIXELS * SUBPIXELS as f32 / 2.0) / (dx * dx + dy * dy).sqrt();
        let (along_x, along_y): (I32<S>, I32<S>) = ((dx * scale).to_int(), (dy * scale).to_int());

        let ([nearer, offset], (sum, difference)) = (context.overhang.approach, (along_x + along_y, along_x - along_y));
        let corners = [(0, -difference, -sum), (1, sum, -difference), (1, difference, sum), (0, -sum, difference)];
        for (k, (end, by_x, by_y)) in corners.into_iter().enumerate() {
            let (x, y, closeness, inverse_w) = ends[end];
            self.vertices.store(place / LANES + k, [x + by_x, y + by_y], closeness * nearer + offset, inverse_w);
        }

        let corner = row_place(lane_numbers(simd)) + place as i32;
        let number = I32::load_array_ref(simd, words) & (0xff << 24);
        for k in [1, 2] {
            let triangle = corner | ((corner + k * LANES as i32) << 8) | ((corner + (k + 1) * LANES as i32) << 16);
            self.primitives.len = append(&mut self.primitives.words, self.primitives.len, triangle | number, kept);
        }
    }
}
