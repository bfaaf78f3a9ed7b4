//! Vectors of sixteen lanes, and the few operations on them that `fearless_simd` lacks.
//!
//! Kernels are written once, generic over a token `S` for the level of instructions, and compiled for each level.
//! A vector is one register with AVX-512, two with AVX2, and four with SSE or NEON.

mod fetch;
mod level;
mod math;
mod pairs;
mod permute;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};
pub use fearless_simd::{dispatch, prelude::*};
use fearless_simd::{f32x16, i32x16, mask32x16, u8x16};
pub use fearless_simd_macros::simd;

pub use fetch::{Offsets, ROW, Row, fetch_rows, fetch_table, interleave_rows, prefetch, row_place, transpose};
pub use level::SimdLevel;
pub use math::{Vector, cross, dot, inverse_sqrt, rough_sqrt, saturate};
pub use pairs::{dot_pairs, mix_pairs, multiply_pairs, pair};
pub use permute::{append, lookup, lookup_among, spread};

pub const LANES: usize = 16;
pub type F32<S> = f32x16<S>;
pub type I32<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;

/// Whether a whole vector fits one register, as it does only with AVX-512.
pub const fn has_avx512<S: Simd>() -> bool {
    S::i32s::LEN == LANES
}

/// A vector in memory, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes<T>(pub [T; LANES]);

// SAFETY: sixteen four-byte numbers fill the 64 bytes without padding, and any bits are a valid number.
unsafe impl Pod for Lanes<f32> {}
// SAFETY: as above.
unsafe impl Pod for Lanes<i32> {}

impl Lanes<f32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> F32<S> {
        F32::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: F32<S>) {
        vector.store_array(&mut self.0);
    }
}

impl Lanes<i32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> I32<S> {
        I32::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: I32<S>) {
        vector.store_array(&mut self.0);
    }
}

/// Vectors in memory, as one run of numbers.
#[inline(always)]
pub fn flat<T: Pod>(vectors: &[Lanes<T>]) -> &[T]
where
    Lanes<T>: Pod,
{
    bytemuck::cast_slice(vectors)
}

/// Vectors in memory, as one run of numbers.
#[inline(always)]
pub fn flat_mut<T: Pod>(vectors: &mut [Lanes<T>]) -> &mut [T]
where
    Lanes<T>: Pod,
{
    bytemuck::cast_slice_mut(vectors)
}

/// `std::array::from_fn` for kernels: `each!(|i| …)` is inlined, and unrolled for up to four elements.
///
/// A level's instructions are only available in a kernel's own body. An ordinary closure that the compiler chose
/// not to inline would make a function call of every vector operation in it.
macro_rules! each {
    ($element:expr) => {
        $crate::simd::unrolled(
            #[inline(always)]
            $element,
        )
    };
}
pub(crate) use each;

#[inline(always)]
pub fn unrolled<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
    let mut array = [element(0); N];
    if const { N > 1 } {
        array[1 % N] = element(1);
    }
    if const { N > 2 } {
        array[2 % N] = element(2);
    }
    if const { N > 3 } {
        array[3 % N] = element(3);
    }
    if const { N > 4 } {
        for (index, place) in array.iter_mut().enumerate().skip(4) {
            *place = element(index);
        }
    }
    array
}

/// Each lane's own number.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> I32<S> {
    I32::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// The first `count` lanes.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: usize) -> Mask<S> {
    lane_numbers(simd).simd_lt(count as i32)
}

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

/// The first sixteen bytes, one in each lane.
#[inline(always)]
pub fn widen_bytes<S: Simd>(simd: S, bytes: &[u8]) -> I32<S> {
    let (low, high) = u8x16::from_slice(simd, &bytes[..LANES]).widen();
    let (low, high) = low.combine(high).widen();
    low.combine(high).bitcast()
}
