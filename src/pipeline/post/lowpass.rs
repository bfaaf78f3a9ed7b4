//! The low-pass filter: blurs a finished frame with the kernel (1 2 1)ᵀ(1 2 1)/16, in linear light.

use rayon::prelude::*;

use super::{BAND, load, store};
use crate::Background;
use crate::pipeline::colour::{Backdrop, premultiplied};
use crate::simd::*;

/// Pixels finished from each vector. Its outermost lanes only serve as neighbours.
const STEP: usize = LANES - 2;

/// Writes the blur of `source` to `blurred`. Beyond the picture, its outermost pixels repeat.
pub fn filter(level: SimdLevel, source: &[i32], blurred: &mut [i32], width: usize) {
    blurred.par_chunks_mut(BAND * width).enumerate().for_each(|(band, rows)| {
        dispatch!(level.level, simd => filter_band(simd, source, rows, band * BAND, width));
    });
}

/// Goes down one strip after another, so that each pixel is decoded once and its two neighbours above stay at hand.
#[simd]
fn filter_band<S: Simd>(simd: S, source: &[i32], blurred: &mut [i32], top: usize, width: usize) {
    let (last_row, rows) = (source.len() / width - 1, blurred.len() / width);
    let nothing_behind = Backdrop::new(Background::Transparent);
    for left in (0..width).step_by(STEP) {
        let strip = |y: usize| {
            load(simd, &source[(top + y).saturating_sub(1).min(last_row) * width..][..width], left as isize - 1)
        };

        let first = I32::splat(simd, strip(0)[0]);
        if (0..rows + 2).all(|y| strip(y).simd_eq(first).all_true()) {
            blurred.chunks_exact_mut(width).for_each(|row| store(row, left, first));
            continue;
        }
        let [mut above, mut middle] = [[F32::splat(simd, 0.0); 4]; 2];
        for y in 0..rows + 2 {
            let ([r, g, b], alpha) = premultiplied(strip(y));
            let below = [r, g, b, alpha];
            if y >= 2 {
                let [r, g, b, alpha] = each!(|i| {
                    let column = middle[i].mul_add(2.0, above[i] + below[i]);
                    column.slide::<1>(column).mul_add(2.0, column + column.slide::<2>(column)) * (1.0 / 16.0)
                });
                // The two spare lanes are written too, and the next strip writes over them.
                store(&mut blurred[(y - 2) * width..][..width], left, nothing_behind.finish([r, g, b], alpha));
            }
            (above, middle) = (middle, below);
        }
    }
}
