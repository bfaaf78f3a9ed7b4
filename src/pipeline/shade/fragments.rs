//! Finds what must be shaded: one *fragment* for each pixel and each primitive that won a sample in it.
//!
//! The primitive at a pixel's first sample is shaded in place, a cell to a vector. Others, which only pixels on an
//! edge have, are packed into a list. So the cost of MSAA follows the number of edge pixels.

use crate::pipeline::pattern::{CELLS, MAX_SAMPLES, Pattern, cell_corner, dispatch_samples, place};
use crate::pipeline::visibility::Visibility;
use crate::simd::*;

/// Above a fragment's [`place`] are four bits for how many samples it won, and then a bit for each of them. A pixel's
/// first fragment also has four for how many samples are not background.
const COUNT_SHIFT: u32 = 16;
const SAMPLES_SHIFT: u32 = 20;
const COVERED_SHIFT: u32 = 28;

/// A cell in which something is visible.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub number: u16,
    /// Where its other fragments start among the packed ones.
    pub others_start: u32,
    /// For each later sample, the pixels that have a fragment that starts at it.
    pub others: [u16; MAX_SAMPLES - 1],
}

/// A list of fragments.
///
/// Cells that show one primitive come first, as they are cheaper to shade, and then the mixed cells. The packed
/// fragments start at vector [`CELLS`].
#[derive(Default)]
pub struct Fragments {
    /// Each one's primitive, until the planes are set up, and then its record.
    pub ids: Vec<Lanes<i32>>,
    pub places: Vec<Lanes<i32>>,
    uniform_end: usize,
    mixed_end: usize,
    /// In fragments, not vectors.
    end: usize,
    /// Each vector of packed fragments shows one primitive.
    pub packed_uniform: bool,
    /// The cell of each uniform or mixed vector.
    pub cells: Vec<Cell>,
}

/// Where the fragments of a vector are, and how much of their pixels they cover.
pub struct Places<S: Simd>(pub I32<S>);

impl<S: Simd> Places<S> {
    #[inline(always)]
    pub fn pixel(&self) -> [F32<S>; 2] {
        [(self.0 & 0xff).to_float(), ((self.0 >> 8) & 0xff).to_float()]
    }

    /// How many samples each one won. It is 0 for the background.
    #[inline(always)]
    pub fn sample_count(&self) -> F32<S> {
        ((self.0 >> COUNT_SHIFT) & 0xf).to_float()
    }

    /// How many of its pixel's samples are not background. Only a pixel's first fragment knows.
    #[inline(always)]
    pub fn covered_count(&self) -> F32<S> {
        ((self.0 >> COVERED_SHIFT) & 0xf).to_float()
    }

    #[inline(always)]
    pub fn won(&self, sample: usize) -> Mask<S> {
        (self.0 & (1 << (SAMPLES_SHIFT as usize + sample))).simd_ne(0)
    }
}

impl Fragments {
    /// The vectors whose fragments all show the primitive of the first.
    pub fn uniform(&self) -> std::ops::Range<usize> {
        0..self.uniform_end
    }

    /// The other vectors of fragments at first samples.
    pub fn mixed(&self) -> std::ops::Range<usize> {
        self.uniform_end..self.mixed_end
    }

    /// The vectors of packed fragments.
    pub fn packed(&self) -> std::ops::Range<usize> {
        CELLS..self.end.div_ceil(LANES)
    }

    /// Makes sure of room for `vectors` of packed fragments, and for a store that runs past them.
    fn make_room(&mut self, vectors: usize) {
        self.ids.resize(self.ids.len().max(CELLS + vectors + 1), Lanes::default());
        self.places.resize(self.ids.len(), Lanes::default());
    }

    /// Empties the list, to be filled by [`push`](Self::push) with up to `count` fragments.
    pub fn clear(&mut self, count: usize) {
        self.make_room(count.div_ceil(LANES));
        (self.uniform_end, self.mixed_end, self.end, self.packed_uniform) = (0, 0, CELLS * LANES, true);
    }

    /// Adds the first `count` of `places` for one primitive.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, id: i32, places: I32<S>, count: usize) {
        let (start, simd) = (self.end, places.simd);

        first_lanes(simd, count)
            .select(I32::splat(simd, id), I32::splat(simd, 0))
            .store_slice(&mut flat_mut(&mut self.ids)[start..][..LANES]);
        places.store_slice(&mut flat_mut(&mut self.places)[start..][..LANES]);
        self.end += count;
        self.packed_uniform &= count == LANES;
    }

    /// Lists the fragments in some cells of `visibility`.
    pub fn find(&mut self, level: SimdLevel, pattern: &Pattern, visibility: &Visibility, cells: &[u16]) {
        dispatch_samples!(level, pattern, simd, N => self.find_with::<N, _>(simd, pattern, visibility, cells));
    }

    #[simd]
    fn find_with<const N: usize, S: Simd>(
        &mut self,
        simd: S,
        pattern: &Pattern,
        visibility: &Visibility,
        cells: &[u16],
    ) {
        let zero = I32::splat(simd, 0);
        let share = |sample: usize| 1 << COUNT_SHIFT | 1 << (SAMPLES_SHIFT as usize + sample);
        let whole_pixel = (0..N).map(share).sum::<i32>() | (N as i32) << COVERED_SHIFT;
        let cell_places = pattern.cell_places.load(simd);
        let mut sorted = [[0; CELLS]; 2];
        let [uniform, mixed] = sort_cells::<N, S>(simd, pattern, visibility, cells, &mut sorted);
        let mut end = CELLS * LANES;
        self.cells.clear();
        self.cells.extend(uniform.iter().chain(mixed).map(|&number| Cell { number, ..Cell::default() }));
        self.make_room(mixed.len() * (N - 1));
        let (all_ids, all_places) = (&mut self.ids[..], &mut self.places[..]);

        for ((ids, places), &number) in all_ids.iter_mut().zip(all_places.iter_mut()).zip(uniform) {
            ids.store(I32::splat(simd, visibility.cell::<1>(pattern, number.into())[0].ids.0[0]));
            places.store(cell_places + (place(cell_corner(number.into())) + whole_pixel));
        }
        for (vector, cell) in self.cells.iter_mut().enumerate().skip(uniform.len()) {
            let samples = visibility.by_sample::<N, S>(simd, pattern, cell.number.into());
            let ids: [I32<S>; N] = each!(|sample| samples[sample].1);
            let places = cell_places + place(cell_corner(cell.number.into()));
            cell.others_start = (end - CELLS * LANES) as u32;
            let (mut counted, mut covered): ([Mask<S>; N], _) = (each!(|sample| ids[sample].simd_eq(0)), zero);
            for background in counted {
                covered += background.select(zero, zero + (1 << COVERED_SHIFT));
            }
            for sample in 0..N {
                // A fragment starts at each sample that no earlier one has counted, and takes the later ones like it.
                let starts = !counted[sample];
                let mut won = zero + share(sample);
                for later in sample + 1..N {
                    let same = ids[later].simd_eq(ids[sample]);
                    won += same.to_vector() & share(later);
                    counted[later] |= same;
                }
                if sample == 0 {
                    all_ids[vector].store(ids[0]);
                    all_places[vector].store(places + covered + (starts.to_vector() & won));
                } else {
                    cell.others[sample - 1] = starts.to_bitmask() as u16;
                    append(flat_mut(all_places), end, places + won, starts);
                    end = append(flat_mut(all_ids), end, ids[sample], starts);
                }
            }
        }
        // The rest of the last vector is background.
        zero.store_slice(&mut flat_mut(&mut self.ids)[end..][..LANES]);
        (self.uniform_end, self.mixed_end, self.end, self.packed_uniform) =
            (uniform.len(), self.cells.len(), end, false);
    }
}

/// The cells that show one primitive, and those that show more. Which a cell is cannot be guessed, so it is written
/// to both lists, and only then kept or not.
#[inline(always)]
fn sort_cells<'a, const N: usize, S: Simd>(
    simd: S,
    pattern: &Pattern,
    visibility: &Visibility,
    cells: &[u16],
    [uniform, mixed]: &'a mut [[u16; CELLS]; 2],
) -> [&'a [u16]; 2] {
    let (mut uniform_len, mut mixed_len) = (0, 0);
    for &number in cells {
        let blocks = visibility.cell::<N>(pattern, number.into());
        let (first_id, mut differences) = (blocks[0].ids.0[0], I32::splat(simd, 0));
        for block in blocks {
            differences |= block.ids.load(simd) ^ first_id;
        }
        let is_mixed = differences.simd_ne(0).any_true();
        (uniform[uniform_len % CELLS], mixed[mixed_len % CELLS]) = (number, number);
        uniform_len += usize::from(!is_mixed & (first_id != 0));
        mixed_len += usize::from(is_mixed);
    }
    [&uniform[..uniform_len], &mixed[..mixed_len]]
}
