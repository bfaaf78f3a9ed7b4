//! Fetches a different place in memory for each lane.
//!
//! Gather instructions take a load for every number, and are slow on AMD besides. These functions load several
//! neighbouring numbers for each lane at once, and then shuffle them into one vector for each component.

use std::ptr::read_volatile;

use bytemuck::{Pod, must_cast as cast};
use fearless_simd::{f32x4, prelude::*, u32x16};

use super::permute::shuffle;
use super::{F32, I32, Lanes, each};

/// Four numbers that are fetched together.
pub type Row = [f32; ROW];
pub const ROW: usize = 4;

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

/// The rows of two vectors in turn.
#[inline(always)]
pub fn interleave_rows<S: Simd>(a: F32<S>, b: F32<S>) -> [F32<S>; 2] {
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    each!(|half| {
        let (a, b) = ([a_low, a_high][half].split(), [b_low, b_high][half].split());
        a.0.combine(b.0).combine(a.1.combine(b.1))
    })
}

/// The four components of the row at each lane's offset in a table. Offsets count four-byte numbers.
///
/// # Panics
/// If a row does not lie in the table.
#[inline(always)]
pub fn fetch_table<S: Simd, T: Pod>(simd: S, table: &[T], offsets: &Lanes<i32>) -> [F32<S>; 4] {
    Offsets::new(simd, offsets, (size_of_val(table) / 4).saturating_sub(ROW - 1)).fetch(simd, table)
}

/// An offset for each lane, checked once for any number of tables.
///
/// The offsets stay in memory, where reading one is a single load. Taking it out of a vector register is far slower.
pub struct Offsets<'a> {
    offsets: &'a Lanes<i32>,
    end: usize,
}

impl<'a> Offsets<'a> {
    /// # Panics
    /// Unless each is below `end`.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, offsets: &'a Lanes<i32>, end: usize) -> Self {
        let end = end.min(u32::MAX as usize);
        assert!(offsets.load(simd).bitcast::<u32x16<S>>().simd_lt(end as u32).all_true());
        Self { offsets, end }
    }

    /// The four components of the row that starts so many numbers into a table.
    #[inline(always)]
    pub fn fetch<S: Simd, T: Pod>(&self, simd: S, table: &[T]) -> [F32<S>; 4] {
        let row = self.reader::<1, T>(table);
        fetch_rows(
            simd,
            #[inline(always)]
            |lane| cast(row(lane)[0]),
        )
    }

    /// The same for the two rows that start twice as far in. `take` gets each as soon as it is there, since narrower
    /// registers cannot hold both.
    #[inline(always)]
    pub fn fetch_pairs<S: Simd, T: Pod>(&self, simd: S, table: &[T], mut take: impl FnMut(usize, [F32<S>; 4])) {
        let pair = self.reader::<2, T>(table);
        #[cfg(target_arch = "x86_64")]
        if const { super::has_avx512::<S>() } {
            let vectors: [_; 4] =
                each!(|vector| super::x86::separate_rows(simd, each!(|quarter| cast(*pair(4 * quarter + vector)))));
            let _: [(); 2] = each!(|row| take(row, transpose(each!(|vector| vectors[vector][row]))));
            return;
        }
        let _: [(); 2] = each!(|row| take(
            row,
            fetch_rows(
                simd,
                #[inline(always)]
                |lane| cast(pair(lane)[row])
            )
        ));
    }

    /// Finds the bytes of `N` rows for a lane, at `N` times its offset.
    #[inline(always)]
    fn reader<'t, const N: usize, T: Pod>(&self, table: &'t [T]) -> impl Fn(usize) -> &'t [[[u8; 4]; ROW]; N] {
        let numbers: &[[u8; 4]] = bytemuck::cast_slice(table);
        assert!((self.end + ROW - 1) * N <= numbers.len());
        // SAFETY: every offset is below `end`, and is still borrowed, so the table has room for its rows. The read is
        // volatile only so that the vector in `new` does not stand in for it.
        #[inline(always)]
        move |lane| unsafe {
            let offset = read_volatile(&self.offsets.0[lane]) as u32 as usize;
            &*numbers.as_ptr().add(offset * N).cast()
        }
    }
}

/// Asks for `count` elements from `table[first]` on to be brought into the cache, without waiting for them.
#[inline(always)]
pub fn prefetch<T>(table: &[T], first: usize, count: usize) {
    const LINE: usize = 64;
    let start = table.as_ptr().wrapping_add(first).cast::<i8>();
    // Elements that do not start on a line end in one more than their size alone would take.
    let lines = (count * size_of::<T>()).div_ceil(LINE) + usize::from(count * size_of::<T>() > LINE);
    for _line in (0..lines).map(|line| start.wrapping_add(line * LINE)) {
        #[cfg(target_arch = "x86_64")]
        super::x86::prefetch(_line);
    }
}
