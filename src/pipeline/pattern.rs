//! How a tile's samples lie in vectors.
//!
//! A *block* is one vector of samples: 4×4 pixels without MSAA, and 4×2, 2×2 or 2×1 pixels with 2, 4 or 8 samples
//! each. The rasterizer works in blocks, so it is the same code for every pattern.
//!
//! A *cell* is one vector of pixels, always 4×4, and so as many blocks as a pixel has samples. Shading works in cells.

use std::sync::LazyLock;

use crate::Msaa;
use crate::simd::*;

/// The side of a tile, in pixels.
pub const TILE: usize = 128;
/// The side of a cell, in pixels.
pub const CELL: usize = 4;
/// Cells in a tile. They are numbered row by row.
pub const CELLS: usize = (TILE / CELL) * (TILE / CELL);
pub const MAX_SAMPLES: usize = 8;
/// Vertices are snapped to 1/256 of a pixel.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// The layout of one [`Msaa`] pattern. Pairs are across, then down.
pub struct Pattern {
    pub samples: usize,
    /// The log₂ of a block's sides, in pixels.
    pub block_bits: [u32; 2],
    /// Blocks from one row to the next. The spare one keeps a column from crowding into one set of the cache.
    pub stride: usize,
    /// Where each lane's sample lies in its block, in subpixels. A pixel's samples are neighbouring lanes.
    pub sample_offsets: [Lanes<i32>; 2],
    /// The log₂ of the subpixels between the rows or columns on which samples lie. The first is half that far in.
    pub pitch_bits: u32,
    /// The pixel at which each block of a cell starts, from the cell's corner.
    pub cell_blocks: [[usize; 2]; MAX_SAMPLES],
    /// The same, in blocks from the cell's first.
    pub cell_block_steps: [usize; MAX_SAMPLES],
    /// The first block of each cell.
    pub cell_starts: [u16; CELLS],
    /// Each lane's pixel in a cell, as a [`place`]. They go block by block.
    pub cell_places: Lanes<i32>,
    /// The lane of each pixel of a cell, going row by row.
    pub lanes_by_row: Lanes<i32>,
    /// The [`place`] at which each block of a tile starts.
    pub block_places: Vec<u16>,
    pub period: Period,
}

/// The least rectangle of pixels that has four samples or more. Its numbers are [`pair`]s of subpixels.
pub struct Period {
    /// Each side less 1.
    pub last: i32,
    pub samples: Vec<i32>,
}

impl Period {
    fn new(positions: &[[i32; 2]]) -> Self {
        let [width, height] = [[2, 2], [2, 1], [1, 1], [1, 1]][positions.len().ilog2() as usize];
        let pair = |[x, y]: [i32; 2]| x | y << 16;
        let corners = (0..width * height).map(|pixel| pair([pixel % width, pixel / width]) * SUBPIXELS);
        let samples =
            corners.flat_map(|corner| positions.iter().map(move |position| corner + pair(position.map(in_pixel))));
        Self { last: pair([width, height].map(|side| side * SUBPIXELS - 1)), samples: samples.collect() }
    }
}

/// Subpixels from a pixel's corner, from sixteenths of a pixel from its centre.
fn in_pixel(sixteenths: i32) -> i32 {
    (8 + sixteenths) * SUBPIXELS / 16
}

/// A pixel of a tile, as one number.
pub const fn place([x, y]: [usize; 2]) -> i32 {
    (x | y << 8) as i32
}

/// The pixel at which a cell starts.
pub const fn cell_corner(cell: usize) -> [usize; 2] {
    [cell % (TILE / CELL) * CELL, cell / (TILE / CELL) * CELL]
}

/// The cell that holds a pixel.
pub const fn cell_at([x, y]: [usize; 2]) -> usize {
    y / CELL * (TILE / CELL) + x / CELL
}

impl Pattern {
    pub fn of(msaa: Msaa) -> &'static Self {
        static PATTERNS: LazyLock<[Pattern; 5]> = LazyLock::new(|| Msaa::ALL.map(Pattern::new));
        &PATTERNS[msaa as usize]
    }

    fn new(msaa: Msaa) -> Self {
        let positions = msaa.positions();
        let samples = positions.len();
        let block_bits = [[2, 2], [2, 1], [1, 1], [1, 0]][samples.ilog2() as usize];
        let [width, height] = block_bits.map(|bits| 1_usize << bits);
        let stride = TILE / width + 1;

        let in_block = |pixel: usize| [pixel % width, pixel / width];
        let sample_offset = |lane: usize, axis: usize| {
            in_block(lane / samples)[axis] as i32 * SUBPIXELS + in_pixel(positions[lane % samples][axis])
        };
        let sample_offsets = [0, 1].map(|axis| Lanes(std::array::from_fn(|lane| sample_offset(lane, axis))));
        let first_sample = (0..samples).map(|lane| sample_offset(lane, 0)).fold(SUBPIXELS, i32::min);

        let cell_blocks = std::array::from_fn(|k| [k % (CELL / width) * width, k / (CELL / width) * height]);
        let in_cell = |lane: usize| {
            let (block, pixel): ([usize; 2], _) =
                (cell_blocks[lane / (width * height)], in_block(lane % (width * height)));
            [block[0] + pixel[0], block[1] + pixel[1]]
        };
        let mut lanes_by_row = Lanes::default();
        (0..LANES).for_each(|lane| lanes_by_row.0[in_cell(lane)[1] * CELL + in_cell(lane)[0]] = lane as i32);

        let block_at = |[x, y]: [usize; 2]| y / height * stride + x / width;
        let block_place = |block: usize| place([block % stride * width, block / stride * height]) as u16;
        Self {
            samples,
            block_bits,
            stride,
            sample_offsets,
            pitch_bits: first_sample.ilog2() + 1,
            cell_blocks,
            cell_block_steps: cell_blocks.map(block_at),
            cell_starts: std::array::from_fn(|cell| block_at(cell_corner(cell)) as u16),
            cell_places: Lanes(std::array::from_fn(|lane| place(in_cell(lane)))),
            lanes_by_row,
            block_places: (0..stride * TILE / height).map(block_place).collect(),
            period: Period::new(positions),
        }
    }

    /// The block that holds a pixel of the tile.
    #[inline(always)]
    pub fn block_at(&self, [x, y]: [usize; 2]) -> usize {
        (y >> self.block_bits[1]) * self.stride + (x >> self.block_bits[0])
    }

    /// The block and the lane of one sample of a pixel.
    pub fn locate(&self, [x, y]: [usize; 2], sample: usize) -> (usize, usize) {
        let lane_in_cell = self.lanes_by_row.0[y % CELL * CELL + x % CELL] as usize;
        (self.block_at([x, y]), (lane_in_cell * self.samples + sample) % LANES)
    }

    /// Subpixels from a pixel's side to the nearest sample.
    #[inline(always)]
    pub fn inset(&self) -> i32 {
        1 << (self.pitch_bits - 1)
    }
}

/// Runs a kernel at a level of vector instructions, with a pattern's count of samples as a constant.
macro_rules! dispatch_samples {
    ($level:expr, $pattern:expr, $simd:ident, $count:ident => $kernel:expr) => {
        $crate::simd::dispatch!($level.level, $simd => match $pattern.samples {
            1 => { const $count: usize = 1; $kernel }
            2 => { const $count: usize = 2; $kernel }
            4 => { const $count: usize = 4; $kernel }
            _ => { const $count: usize = 8; $kernel }
        })
    };
}
pub(crate) use dispatch_samples;

/// Regroups the blocks of a cell, so that vector `s` holds sample `s` of each of its pixels.
#[inline(always)]
pub fn by_sample<const N: usize, S: Simd>(mut vectors: [I32<S>; N]) -> [I32<S>; N] {
    // Each round moves the lowest bit of a sample's number from its lane to its vector.
    for _ in 0..N.ilog2() {
        let before = vectors;
        for i in 0..N / 2 {
            (vectors[i], vectors[i + N / 2]) = before[2 * i].deinterleave(before[2 * i + 1]);
        }
    }
    vectors
}
