//! Vectors of sixteen lanes, and the few operations on them that `fearless_simd` lacks.
//!
//! Kernels are written once, generic over a token `S` for the level of instructions, and compiled for each level.
//! A vector is one register with AVX-512, two with AVX2, and four with SSE or NEON.

mod fetch;
mod level;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};
pub use fearless_simd::{dispatch, prelude::*};
use fearless_simd::{f32x16, i16x32, i32x16, mask32x16, u8x16};
pub use fearless_simd_macros::simd;

pub use fetch::{Offsets, ROW, Row, fetch_rows, fetch_table, interleave_rows, row_place, transpose};
pub use level::SimdLevel;

pub const LANES: usize = 16;
pub type F32<S> = f32x16<S>;
pub type I32<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;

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

/// Two numbers of 16 bits in each lane.
#[inline(always)]
pub fn pair<S: Simd>(low: I32<S>, high: I32<S>) -> I32<S> {
    (low & 0xffff) | (high << 16)
}

/// The dot product of two [`pair`]s of signed numbers, in one instruction.
#[inline(always)]
pub fn dot_pairs<S: Simd>(a: I32<S>, b: I32<S>) -> I32<S> {
    a.bitcast::<i16x32<S>>().pairwise_dot_product(b.bitcast::<i16x32<S>>())
}

/// Clamps to 0–1. Floats order as their bits do, and comparing the bits also brings NaN into the range.
#[inline(always)]
pub fn saturate<S: Simd>(value: F32<S>) -> F32<S> {
    value.bitcast::<I32<S>>().max(0).min(1_f32.to_bits() as i32).bitcast()
}

/// Writes the lanes of `mask` side by side at `list[at]`, and gives the new length. It may write sixteen places.
#[inline(always)]
pub fn append<S: Simd>(list: &mut [i32], at: usize, values: I32<S>, mask: Mask<S>) -> usize {
    let places = &mut list[at..at + LANES];
    if const { S::i32s::LEN == LANES } {
        values.compress(mask).store_slice(places);
        return at + mask.to_bitmask().count_ones() as usize;
    }
    // Joining the packed halves in memory is cheaper than joining them in registers.
    let ((low, high), (low_mask, high_mask)) = (values.split(), values.simd.split_mask32x16(mask));
    let low_count = (low_mask.to_bitmask() as u8).count_ones() as usize;
    low.compress(low_mask).store_slice(&mut places[..8]);
    high.compress(high_mask).store_slice(&mut places[low_count..low_count + 8]);
    at + low_count + high_mask.to_bitmask().count_ones() as usize
}

/// The reverse of [`append`]: deals the first values of `list` to the lanes set in `bits`, and zero to the others.
#[inline(always)]
pub fn spread<S: Simd>(simd: S, list: &[i32], bits: u16) -> I32<S> {
    let (list, mask) = (&list[..LANES], Mask::from_bitmask(simd, bits.into()));
    if const { S::i32s::LEN == LANES } {
        return I32::from_slice(simd, list).expand(mask);
    }
    let (low_mask, high_mask) = simd.split_mask32x16(mask);
    let low_count = (bits as u8).count_ones() as usize;
    let low = fearless_simd::i32x8::from_slice(simd, &list[..8]).expand(low_mask);
    low.combine(fearless_simd::i32x8::from_slice(simd, &list[low_count..low_count + 8]).expand(high_mask))
}

/// `table[index]` in each lane, for indices from 0 to 15.
#[inline(always)]
pub fn lookup<S: Simd>(table: I32<S>, index: I32<S>) -> I32<S> {
    #[cfg(target_arch = "x86_64")]
    if const { x86::has_avx2::<S>() } {
        return x86::lookup(table, index);
    }
    I32::from_fn(table.simd, |lane| table[index[lane] as usize % LANES])
}

/// The same for a table of four vectors. Only the six lowest bits of an index count.
#[inline(always)]
pub fn lookup_among<S: Simd>(table: &[I32<S>; 4], index: I32<S>) -> I32<S> {
    #[cfg(target_arch = "x86_64")]
    if const { x86::has_avx2::<S>() } {
        let [low, high] = each!(|half| x86::lookup_in_two(table[2 * half], table[2 * half + 1], index));
        return (index << 26).simd_lt(0).select(high, low);
    }
    I32::from_fn(index.simd, |lane| table[index[lane] as usize / LANES % 4][index[lane] as usize % LANES])
}

/// In each quarter of the vector, two lanes of `a` and then two of `b`. Each two bits of `PICK` choose one.
#[inline(always)]
fn shuffle<const PICK: i32, S: Simd>(a: F32<S>, b: F32<S>) -> F32<S> {
    #[cfg(target_arch = "x86_64")]
    if const { x86::has_avx2::<S>() } {
        return x86::shuffle::<PICK, S>(a, b);
    }
    let lane = |i: usize| (if i % 4 < 2 { &a } else { &b })[i / 4 * 4 + (PICK as usize >> (i % 4 * 2) & 3)];
    F32::from_fn(a.simd, lane)
}

/// 1/√x, to at least eleven bits.
#[inline(always)]
pub fn inverse_sqrt<S: Simd>(x: F32<S>) -> F32<S> {
    #[cfg(target_arch = "x86_64")]
    if const { x86::has_avx2::<S>() } {
        return x86::inverse_sqrt(x);
    }
    x.sqrt().recip()
}

/// √x, to at least fourteen bits.
#[inline(always)]
pub fn rough_sqrt<S: Simd>(x: F32<S>) -> F32<S> {
    // Only AVX-512 has an estimate that is good enough, and only its wide vectors have to wait for the exact root.
    if const { S::i32s::LEN == LANES } { x * inverse_sqrt(x + f32::MIN_POSITIVE) } else { x.sqrt() }
}

/// `a` × `b` / 2¹⁵, rounded, in each half of each lane.
#[inline(always)]
pub fn multiply_pairs<S: Simd>(a: I32<S>, b: I32<S>) -> I32<S> {
    let (a, b): (i16x32<S>, i16x32<S>) = (a.bitcast(), b.bitcast());
    #[cfg(target_arch = "x86_64")]
    if const { x86::has_avx2::<S>() } {
        return x86::multiply_fractions(a, b).bitcast();
    }
    let (low, high) = a.widening_mul(b);
    ((low + (1 << 14)) >> 15).narrow((high + (1 << 14)) >> 15).bitcast()
}

/// Goes from `a` toward `b` by `weight` / 2¹⁵, in each half of each lane.
#[inline(always)]
pub fn mix_pairs<S: Simd>(a: I32<S>, b: I32<S>, weight: I32<S>) -> I32<S> {
    let (a, b): (i16x32<S>, i16x32<S>) = (a.bitcast(), b.bitcast());
    (a + multiply_pairs((b - a).bitcast(), weight).bitcast::<i16x32<S>>()).bitcast()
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
        x86::prefetch(_line);
    }
}
