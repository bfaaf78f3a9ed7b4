//! Fetches a different place in memory for each lane.
//!
//! Gather instructions take a load for every number, and are slow on AMD besides. These functions load several
//! neighbouring numbers for each lane at once, and then shuffle them into one vector for each component.

use bytemuck::Pod;
use fearless_simd::{f32x4, f32x8, prelude::*, u32x16, u64x8};

use super::{F32, I32, LANES, shuffle};

/// Four numbers that are fetched together.
pub type Row = [f32; 4];

/// Transposes the 4×4 matrix in each quarter of four vectors. It turns four components of sixteen lanes into
/// sixteen [`Row`]s in memory and back again, with lane `i` in row [`row_place`]`(i)`.
#[inline(always)]
pub fn transpose<S: Simd>([a, b, c, d]: [F32<S>; 4]) -> [F32<S>; 4] {
    let (ab_low, ab_high) = (shuffle::<0x44, S>(a, b), shuffle::<0xee, S>(a, b));
    let (cd_low, cd_high) = (shuffle::<0x44, S>(c, d), shuffle::<0xee, S>(c, d));
    [
        shuffle::<0x88, S>(ab_low, cd_low),
        shuffle::<0xdd, S>(ab_low, cd_low),
        shuffle::<0x88, S>(ab_high, cd_high),
        shuffle::<0xdd, S>(ab_high, cd_high),
    ]
}

/// Which of sixteen rows [`transpose`] pairs with a lane, and which lane with a row.
#[inline(always)]
pub fn row_place<S: Simd>(lane: I32<S>) -> I32<S> {
    ((lane & 3) << 2) | ((lane >> 2) & 3)
}

/// A place in a table of rows for each lane.
pub struct Rows<'a> {
    table: &'a [Row],
    reach: usize,
    /// In halves of a row, which addressing can scale for free.
    offsets: [u32; LANES],
}

impl<'a> Rows<'a> {
    /// Rows up to `reach` past each index can then be fetched. An index out of range gives some other row.
    #[inline(always)]
    pub fn new<S: Simd>(table: &'a [Row], indices: I32<S>, reach: usize) -> Self {
        let last = table.len().checked_sub(reach + 1).expect("the table holds a row").min(i32::MAX as usize);
        Self { table, reach, offsets: (indices.bitcast::<u32x16<S>>().min(last as u32) << 1).to_array() }
    }

    /// The four components of the row that lies `ahead` of each lane's.
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, ahead: usize) -> [F32<S>; 4] {
        assert!(ahead <= self.reach);
        transpose([
            self.four(simd, ahead, 0),
            self.four(simd, ahead, 1),
            self.four(simd, ahead, 2),
            self.four(simd, ahead, 3),
        ])
    }

    #[inline(always)]
    fn four<S: Simd>(&self, simd: S, ahead: usize, lane: usize) -> F32<S> {
        self.two(simd, ahead, lane).combine(self.two(simd, ahead, lane + 8))
    }

    #[inline(always)]
    fn two<S: Simd>(&self, simd: S, ahead: usize, lane: usize) -> f32x8<S> {
        f32x4::load_array(simd, self.one(ahead, lane)).combine(f32x4::load_array(simd, self.one(ahead, lane + 4)))
    }

    #[inline(always)]
    fn one(&self, ahead: usize, lane: usize) -> Row {
        let offset = from_memory(&self.offsets[lane]);
        // SAFETY: `new` has left `reach` more rows in the table after every offset, and `ahead` is within that.
        unsafe { self.table.as_ptr().add(ahead).byte_add(offset * size_of::<Row>() / 2).read() }
    }
}

/// The eight bytes that start at `table[index]` for each lane, as two numbers. An index out of range gives others.
#[inline(always)]
pub fn fetch_pairs<S: Simd, T: Pod>(table: &[T], indices: I32<S>) -> [I32<S>; 2] {
    let simd = indices.simd;
    let last = table.len().checked_sub(8_usize.div_ceil(size_of::<T>())).expect("the table holds a pair");
    let indices = indices.bitcast::<u32x16<S>>().min(last.min(u32::MAX as usize) as u32).to_array();
    // SAFETY: every index is at most `last`, so eight bytes of the table follow it, and any bytes are a `u64`.
    let at = |lane: usize| unsafe { table.as_ptr().add(from_memory(&indices[lane])).cast::<u64>().read_unaligned() };
    let a = u64x8::load_array(simd, [at(0), at(1), at(4), at(5), at(8), at(9), at(12), at(13)]).bitcast();
    let b = u64x8::load_array(simd, [at(2), at(3), at(6), at(7), at(10), at(11), at(14), at(15)]).bitcast();
    [shuffle::<0x88, S>(a, b).bitcast(), shuffle::<0xdd, S>(a, b).bitcast()]
}

/// Reading an index from memory is one load. Left to itself, the compiler would take it out of the vector register,
/// which takes three slower instructions.
#[inline(always)]
fn from_memory(index: &u32) -> usize {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(index) as usize }
}
