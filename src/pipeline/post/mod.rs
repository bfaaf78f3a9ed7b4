//! Passes over a whole frame, for effects that need more than one tile knows.

pub mod depth_view;
pub mod lowpass;
pub mod relief;

use crate::simd::*;

/// Rows in one task.
const BAND: usize = 12;

/// Sixteen numbers of a row from `start` on. Past either end, the row's outermost number repeats.
#[inline(always)]
fn load<S: Simd>(simd: S, row: &[i32], start: isize) -> I32<S> {
    match row.get(start as usize..).and_then(<[i32]>::first_chunk) {
        Some(numbers) => I32::load_array_ref(simd, numbers),
        None => I32::load_array(simd, load_at_edge(row, start)),
    }
}

#[cold]
fn load_at_edge(row: &[i32], start: isize) -> [i32; LANES] {
    std::array::from_fn(|lane| row[(start + lane as isize).clamp(0, row.len() as isize - 1) as usize])
}

/// Stores as much of a vector as fits in a row, from `start` on.
#[inline(always)]
fn store<S: Simd>(row: &mut [i32], start: usize, values: I32<S>) {
    let rest = &mut row[start..];
    match rest.first_chunk_mut() {
        Some(places) => values.store_array(places),
        None => rest.copy_from_slice(&values.to_array()[..rest.len()]),
    }
}
