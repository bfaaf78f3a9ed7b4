//! One number for each pixel of a tile, kept cell by cell until it is copied into the rows of the frame.

use bytemuck::Zeroable;
use fearless_simd::i32x4;

use super::pattern::{CELL, CELLS, Pattern, cell_at};
use crate::simd::*;

/// The extra cell that stands for every one that has not been stored.
const BACKGROUND: usize = CELLS;

#[derive(Zeroable)]
pub struct TileImage {
    /// Each cell's pixels, row by row.
    cells: [Lanes<i32>; CELLS + 1],
    /// Each cell's own number, or [`BACKGROUND`].
    sources: [u16; CELLS],
}

impl TileImage {
    pub fn fill(&mut self, value: i32) {
        (self.cells[BACKGROUND], self.sources) = (Lanes([value; LANES]), [BACKGROUND as u16; CELLS]);
    }

    /// Stores a cell whose lanes are in the order of `pattern`.
    #[inline(always)]
    pub fn store_cell<S: Simd>(&mut self, pattern: &Pattern, cell: usize, values: I32<S>) {
        self.sources[cell] = cell as u16;
        self.cells[cell].store(lookup(values, pattern.lanes_by_row.load(values.simd)));
    }

    pub fn at(&self, [x, y]: [usize; 2]) -> i32 {
        self.row_of_cell(cell_at([x, y]), y)[x % CELL]
    }

    /// Fills each of `rows`, from the tile's top left corner on.
    #[simd]
    pub fn copy_to<'a, S: Simd>(&self, simd: S, rows: impl Iterator<Item = &'a mut [i32]>) {
        for (y, row) in rows.enumerate() {
            let (vectors, rest) = row.as_chunks_mut::<LANES>();
            let first_cell = cell_at([0, y]);
            for (index, vector) in vectors.iter_mut().enumerate() {
                let [a, b, c, d] =
                    each!(|k| i32x4::load_array_ref(simd, self.row_of_cell(first_cell + 4 * index + k, y)));
                a.combine(b).combine(c.combine(d)).store_array(vector);
            }
            for (x, pixel) in (vectors.len() * LANES..).zip(rest) {
                *pixel = self.at([x, y]);
            }
        }
    }

    #[inline(always)]
    fn row_of_cell(&self, cell: usize, y: usize) -> &[i32; CELL] {
        &self.cells[usize::from(self.sources[cell % CELLS])].0.as_chunks().0[y % CELL]
    }
}
