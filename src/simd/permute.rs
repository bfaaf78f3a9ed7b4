//! Moves numbers between lanes.

use fearless_simd::prelude::*;

#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{F32, I32, LANES, Mask, has_avx512};

/// Writes the lanes of `mask` side by side at `list[at]`, and gives the new length. It may write sixteen places.
#[inline(always)]
pub fn append<S: Simd>(list: &mut [i32], at: usize, values: I32<S>, mask: Mask<S>) -> usize {
    let places = &mut list[at..at + LANES];
    if const { has_avx512::<S>() } {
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
    if const { has_avx512::<S>() } {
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
        let [low, high] = super::each!(|half| x86::lookup_in_two(table[2 * half], table[2 * half + 1], index));
        return (index << 26).simd_lt(0).select(high, low);
    }
    I32::from_fn(index.simd, |lane| table[index[lane] as usize / LANES % 4][index[lane] as usize % LANES])
}

/// In each quarter of the vector, two lanes of `a` and then two of `b`. Each two bits of `PICK` choose one.
#[inline(always)]
pub fn shuffle<const PICK: i32, S: Simd>(a: F32<S>, b: F32<S>) -> F32<S> {
    #[cfg(target_arch = "x86_64")]
    if const { x86::has_avx2::<S>() } {
        return x86::shuffle::<PICK, S>(a, b);
    }
    let lane = |i: usize| (if i % 4 < 2 { &a } else { &b })[i / 4 * 4 + (PICK as usize >> (i % 4 * 2) & 3)];
    F32::from_fn(a.simd, lane)
}
