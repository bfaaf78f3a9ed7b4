//! Fetches a different place in memory for each lane.
//!
//! Gather instructions take a load for every number, and are slow on AMD besides. These functions load several
//! neighbouring numbers for each lane at once, and then shuffle them into one vector for each component.

use std::ptr::read_volatile;

use bytemuck::Pod;
use fearless_simd::{f32x4, prelude::*, u32x16};

use super::{F32, I32, Lanes, each, shuffle};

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

/// The four components of one row for each lane.
#[inline(always)]
pub fn fetch_rows<S: Simd>(simd: S, row: impl Fn(usize) -> Row) -> [F32<S>; 4] {
    transpose(each!(|vector| {
        let [a, b, c, d] = each!(|quarter| f32x4::load_array(simd, row(4 * quarter + vector)));
        a.combine(b).combine(c.combine(d))
    }))
}

/// A place in a table for each lane, checked once for all of them.
///
/// The places stay in memory, where reading one is a single load. Taking it out of a vector register is far slower.
pub struct Rows<'a> {
    table: &'a [[u8; 4]],
    offsets: &'a Lanes<i32>,
    reach: usize,
}

impl<'a> Rows<'a> {
    /// `offsets` count four-byte numbers. Rows that start up to `reach` numbers after them can then be fetched.
    ///
    /// # Panics
    /// If such a row would not lie in the table.
    #[inline(always)]
    pub fn new<S: Simd, T: Pod>(simd: S, table: &'a [T], offsets: &'a Lanes<i32>, reach: usize) -> Self {
        let table: &[[u8; 4]] = bytemuck::cast_slice(table);
        let starts = table.len().saturating_sub(reach + 3).min(u32::MAX as usize);
        assert!(offsets.load(simd).bitcast::<u32x16<S>>().simd_lt(starts as u32).all_true());
        Self { table, offsets, reach }
    }

    /// The four components of the row that starts `ahead` numbers after each lane's offset.
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, ahead: usize) -> [F32<S>; 4] {
        assert!(ahead <= self.reach);
        let start = self.table[ahead..].as_ptr();
        fetch_rows(
            simd,
            // SAFETY: `new` found room in the table for a row `reach` numbers after every offset, and the offsets
            // are still borrowed. The read is volatile only so that the vector in `new` does not stand in for it.
            #[inline(always)]
            |lane| unsafe {
                start.add(read_volatile(&self.offsets.0[lane]) as u32 as usize).cast::<Row>().read_unaligned()
            },
        )
    }
}
