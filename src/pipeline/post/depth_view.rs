//! The depth view: linear depth as a grey, over the range that is visible in the frame.
//!
//! Tiles first leave depths in the frame's own pixels, since the range is only known once all are drawn. Each is the
//! bits of the mean depth of the pixel's covered samples, with their count in place of the four lowest.

use rayon::prelude::*;

use super::{BAND, load, store};
use crate::Background;
use crate::pipeline::colour::{Backdrop, decode};
use crate::pipeline::job::Job;
use crate::pipeline::pattern::dispatch_samples;
use crate::pipeline::tile::Tile;
use crate::simd::*;

const COUNT_BITS: i32 = 0xf;
/// The grey of the farthest surface, in sRGB, which still stands out from the black behind it.
const FARTHEST_GREY: f32 = 56.0;

/// Leaves a tile's depths in its image.
pub fn measure(job: &Job, tile: &mut Tile) {
    tile.image.fill(0);
    dispatch_samples!(job.level, job.pattern, simd, N => measure_with::<N, _>(simd, job, tile));
}

#[simd]
fn measure_with<const N: usize, S: Simd>(simd: S, job: &Job, tile: &mut Tile) {
    let zero = F32::splat(simd, 0.0);
    for cell in tile.cells.iter().map(|&cell| usize::from(cell)) {
        let (mut sum, mut count) = (zero, zero);
        for (closeness, _) in tile.visibility.by_sample::<N, S>(simd, job.pattern, cell) {
            let covered = closeness.simd_gt(0.0);
            (sum, count) =
                (covered.select(sum + job.view.view_depth(closeness), sum), covered.select(count + 1.0, count));
        }
        let mean = (sum / count.max(1.0)).max(0.0).bitcast::<I32<S>>();
        tile.image.store_cell(job.pattern, cell, (mean & !COUNT_BITS) | count.to_int::<I32<S>>());
    }
}

/// Turns a frame of depths into a picture.
pub fn develop(job: &Job, pixels: &mut [i32]) {
    let (level, band) = (job.level.level, BAND * job.view.size[0]);
    let ranges = pixels.par_chunks(band).map(|band| dispatch!(level, simd => range(simd, band)));
    let range = ranges.reduce(|| [i32::MAX, 0], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let [nearest, farthest] = range.map(|bits| f32::from_bits((bits & !COUNT_BITS) as u32));
    // A flat surface that faces the eye is white, and does not show its rounding errors as a range.
    let slope = (255.0 - FARTHEST_GREY) / (farthest - nearest).max(farthest * 1e-3);

    let transparent = job.settings.background == Background::Transparent;
    let backdrop = Backdrop::new(if transparent { Background::Transparent } else { Background::Colour([0; 3]) });
    let share = 1.0 / job.pattern.samples as f32;
    pixels
        .par_chunks_mut(band)
        .for_each(|band| dispatch!(level, simd => to_greys(simd, band, nearest, slope, share, backdrop)));
}

/// The least and the greatest of the pixels that are covered. Positive floats order as their bits do.
#[simd]
fn range<S: Simd>(simd: S, pixels: &[i32]) -> [i32; 2] {
    let (mut least, mut greatest) = (I32::splat(simd, i32::MAX), I32::splat(simd, 0));
    for start in (0..pixels.len()).step_by(LANES) {
        let depths = load(simd, pixels, start as isize);
        (least, greatest) = (depths.simd_eq(0).select(least, least.min(depths)), greatest.max(depths));
    }
    [least.reduce_min(), greatest.reduce_max()]
}

#[simd]
fn to_greys<S: Simd>(simd: S, pixels: &mut [i32], nearest: f32, slope: f32, share: f32, backdrop: Backdrop) {
    for start in (0..pixels.len()).step_by(LANES) {
        let words = load(simd, pixels, start as isize);
        let mut finished = I32::splat(simd, backdrop.pixel as i32);
        if words.simd_ne(0).any_true() {
            let (depth, coverage) =
                ((words & !COUNT_BITS).bitcast::<F32<S>>(), (words & COUNT_BITS).to_float::<F32<S>>() * share);
            let grey = saturate(decode((nearest - depth).mul_add(slope, 255.0)));
            finished = backdrop.finish([grey * coverage; 3], coverage);
        }
        store(pixels, start, finished);
    }
}
