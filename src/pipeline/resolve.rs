//! Averages each pixel's samples in linear light, and encodes the result.

use super::colour::{Backdrop, opaque};
use super::image::TileImage;
use super::pattern::Pattern;
use super::shade::Shaded;
use crate::simd::*;

/// Finishes a batch of cells. Their fragments' colours are already weighted, so the average is their sum.
#[simd]
pub fn resolve<S: Simd>(simd: S, pattern: &Pattern, shaded: &Shaded, backdrop: Backdrop, image: &mut TileImage) {
    if shaded.has_whole_pixels {
        for (index, (cell, colour)) in shaded.cells.iter().zip(shaded.colours).enumerate() {
            let (pixels, covered) =
                (opaque(each!(|i| saturate(colour[i].load(simd)))), shaded.places(simd, index).won(0));
            image.store_cell(
                pattern,
                cell.number.into(),
                covered.select(pixels, I32::splat(simd, backdrop.pixel as i32)),
            );
        }
        return;
    }
    for (index, cell) in shaded.cells.iter().enumerate() {
        let (mut colour, places) = shaded.first(simd, index);
        for run in shaded.runs(cell) {
            let more = shaded.run_colours(simd, run);
            colour = each!(|i| colour[i] + more[i]);
        }
        let coverage = places.covered_count() * (1.0 / pattern.samples as f32);
        image.store_cell(pattern, cell.number.into(), backdrop.finish(colour, coverage));
    }
}
