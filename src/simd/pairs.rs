//! Arithmetic on two numbers of 16 bits in each lane.

use fearless_simd::{i16x32, prelude::*};

use super::I32;
#[cfg(target_arch = "x86_64")]
use super::x86;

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
