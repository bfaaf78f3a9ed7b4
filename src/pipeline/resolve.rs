//! Averages each pixel's samples in linear light, and encodes the result.

use bytemuck::Zeroable;

use super::colour::Backdrop;
use super::pattern::{CELL, Pattern, TILE, cell_corner};
use super::shade::Shaded;
use crate::simd::*;

/// One number for each pixel of a tile.
#[derive(Zeroable)]
#[repr(align(64))]
pub struct TileImage(pub [[i32; TILE]; TILE]);

impl TileImage {
    pub fn fill(&mut self, value: i32) {
        self.0.as_flattened_mut().fill(value);
    }

    #[inline(always)]
    pub fn store_cell<S: Simd>(&mut self, pattern: &Pattern, cell: usize, values: I32<S>) {
        let ([x, y], by_row) = (cell_corner(cell), lookup(values, pattern.lanes_by_row.load(values.simd)).to_array());
        for (row, four) in self.0[y % TILE..][..CELL].iter_mut().zip(by_row.as_chunks::<CELL>().0) {
            row[x..x + CELL].copy_from_slice(four);
        }
    }
}

/// Finishes a batch of cells. Their fragments' colours are already weighted, so the average is their sum.
#[simd]
pub fn resolve<S: Simd>(simd: S, pattern: &Pattern, shaded: &Shaded, backdrop: Backdrop, image: &mut TileImage) {
    for (index, cell) in shaded.cells.iter().enumerate() {
        let (mut colour, _) = shaded.first(simd, index);
        for run in shaded.runs(cell) {
            let more = shaded.run_colours(simd, run);
            colour = each!(|i| colour[i] + more[i]);
        }
        image.store_cell(pattern, cell.number, backdrop.finish(colour, cell.coverage.load(simd)));
    }
}
