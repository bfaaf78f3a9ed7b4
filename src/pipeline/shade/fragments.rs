//! Finds what must be shaded: one *fragment* for each pixel and each primitive that won a sample in it.
//!
//! The primitive at a pixel's first sample is shaded in place, a cell to a vector. Others, which only pixels on an
//! edge have, are packed into a list. So the cost of MSAA follows the number of edge pixels.

use bytemuck::Zeroable;

use crate::pipeline::pattern::{CELLS, MAX_SAMPLES, Pattern, by_sample, cell_corner, place};
use crate::pipeline::visibility::Visibility;
use crate::simd::*;

/// Above a fragment's [`place`] are four bits for how many samples it won, and then a bit for each of them.
const COUNT_SHIFT: u32 = 16;
const SAMPLES_SHIFT: u32 = 20;

/// A cell in which something is visible.
#[derive(Clone, Copy, Zeroable)]
pub struct Cell {
    /// The share of each pixel's samples that are not background.
    pub coverage: Lanes<f32>,
    pub number: usize,

    /// Where its other fragments start in the list.
    pub others_start: usize,
    /// For each later sample, the pixels that have a fragment that starts at it.
    pub others: [u16; MAX_SAMPLES - 1],
}

/// A list of fragments.
///
/// Cells that show one primitive fill it from the start, as they are cheaper to shade. Mixed cells fill it downward
/// from vector [`CELLS`], and the packed fragments upward from there.
#[derive(Default)]
pub struct Fragments {
    /// Each one's primitive, until the planes are set up, and then its record.
    pub ids: Vec<Lanes<i32>>,
    pub places: Vec<Lanes<i32>>,
    uniform_end: usize,
    mixed_start: usize,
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
        self.mixed_start..CELLS
    }

    /// The vectors of packed fragments.
    pub fn packed(&self) -> std::ops::Range<usize> {
        CELLS..self.end.div_ceil(LANES)
    }

    /// Makes sure of room for `vectors` more after the first `end` fragments, and for a store that runs past them.
    #[inline(always)]
    fn make_room(&mut self, end: usize, vectors: usize) {
        let needed = end / LANES + vectors + 2;
        if needed > self.ids.len() {
            self.ids.resize(needed + CELLS / 4, Lanes::default());
            self.places.resize(self.ids.len(), Lanes::default());
        }
    }

    /// Empties the list, to be filled by [`push`](Self::push).
    pub fn clear(&mut self) {
        (self.uniform_end, self.mixed_start, self.end, self.packed_uniform) = (0, CELLS, CELLS * LANES, true);
    }

    /// Adds the first `count` of `places` for one primitive.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, id: i32, places: I32<S>, count: usize) {
        let (start, simd) = (self.end, places.simd);
        self.make_room(start, 1);
        first_lanes(simd, count)
            .select(I32::splat(simd, id), I32::splat(simd, 0))
            .store_slice(&mut flat_mut(&mut self.ids)[start..][..LANES]);
        places.store_slice(&mut flat_mut(&mut self.places)[start..][..LANES]);
        self.end += count;
        self.packed_uniform &= count == LANES;
    }

    /// Lists the fragments in some cells of `visibility`.
    pub fn find(&mut self, level: SimdLevel, pattern: &Pattern, visibility: &Visibility, cells: &[u16]) {
        dispatch!(level.level, simd => match pattern.samples {
            1 => self.find_with::<1, _>(simd, pattern, visibility, cells),
            2 => self.find_with::<2, _>(simd, pattern, visibility, cells),
            4 => self.find_with::<4, _>(simd, pattern, visibility, cells),
            _ => self.find_with::<8, _>(simd, pattern, visibility, cells),
        });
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
        let whole_pixel: i32 = (0..N).map(share).sum();
        let (mut uniform_end, mut mixed_start, mut end) = (0, CELLS, CELLS * LANES);

        self.cells.resize(CELLS, Cell::zeroed());
        self.make_room(end, N);
        for number in cells.iter().map(|&cell| usize::from(cell)) {
            let blocks = visibility.cell::<N>(pattern, number);
            let ids: [I32<S>; N] = each!(|k| blocks[k].ids.load(simd));
            let first_id = blocks[0].ids.0[0];
            let mut differences = zero;
            for ids in ids {
                differences |= ids ^ first_id;
            }
            let uniform = differences.simd_eq(0).all_true();
            if uniform && first_id == 0 {
                continue;
            }
            let places = pattern.cell_places.load(simd) + place(cell_corner(number));

            (uniform_end, mixed_start) = (uniform_end + usize::from(uniform), mixed_start - usize::from(!uniform));
            let vector = if uniform { uniform_end - 1 } else { mixed_start };
            let cell = &mut self.cells[vector];
            (cell.number, cell.others_start, cell.others) = (number, end, [0; _]);
            if N > 1 && uniform {
                self.ids[vector].store(ids[0]);
                self.places[vector].store(places + whole_pixel);
                cell.coverage.store(F32::splat(simd, 1.0));
                continue;
            }

            let ids = by_sample::<N, S>(ids);
            let (mut counted, mut covered): ([Mask<S>; N], _) = (each!(|sample| ids[sample].simd_eq(0)), zero);
            for background in counted {
                covered += background.select(zero, zero + 1);
            }
            cell.coverage.store(covered.to_float::<F32<S>>() * (1.0 / N as f32));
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
                    self.ids[vector].store(ids[0]);
                    self.places[vector].store(places + (starts.to_vector() & won));
                } else {
                    cell.others[sample - 1] = starts.to_bitmask() as u16;
                    append(flat_mut(&mut self.places), end, places + won, starts);
                    end = append(flat_mut(&mut self.ids), end, ids[sample], starts);
                }
            }
            self.make_room(end, N);
        }
        // The rest of the last vector is background.
        zero.store_slice(&mut flat_mut(&mut self.ids)[end..][..LANES]);
        (self.uniform_end, self.mixed_start, self.end, self.packed_uniform) = (uniform_end, mixed_start, end, false);
    }
}
