//! Averages each pixel's samples in linear light, and encodes the result.

use bytemuck::Zeroable;

use super::colour::{Backdrop, Rgb};
use super::pattern::{CELL, Pattern, TILE, cell_corner};
use super::shade::{Cell, Shader};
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

/// A cell's fragments that do not start at a first sample: for each later sample, the pixels that have one, and where
/// those lie in the list.
#[inline(always)]
pub fn other_fragments(pattern: &Pattern, cell: &Cell) -> impl Iterator<Item = (u16, usize)> {
    let count = if cell.others == [0; _] { 0 } else { pattern.samples - 1 };
    cell.others.iter().take(count).scan(cell.others_start, |start, &pixels| {
        Some((pixels, std::mem::replace(start, *start + pixels.count_ones() as usize)))
    })
}

/// Deals values from a list of fragments to the pixels that they belong to, and zero to the others.
#[inline(always)]
pub fn deal<S: Simd>(simd: S, values: &[Lanes<f32>], (pixels, start): (u16, usize)) -> F32<S> {
    spread(simd, &bytemuck::cast_slice(values)[start..], pixels).bitcast()
}

/// Finishes the cells that have fragments. Their colours are already weighted, so the average is their sum.
#[simd]
pub fn resolve<S: Simd>(simd: S, pattern: &Pattern, shader: &Shader, backdrop: Backdrop, image: &mut TileImage) {
    let rgb = &shader.colours.rgb;
    for cell in shader.fragments.cells() {
        let mut colour: Rgb<S> = each!(|i| rgb[i][cell.vector].load(simd));
        for others in other_fragments(pattern, cell) {
            colour = each!(|i| colour[i] + deal(simd, &rgb[i], others));
        }
        image.store_cell(pattern, cell.number, backdrop.finish(colour, cell.coverage.load(simd)));
    }
}
