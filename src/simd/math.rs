//! Arithmetic on floats, and on three of them for each lane.

use fearless_simd::prelude::*;

#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{F32, I32, each, has_avx512};

/// An x, y and z for each lane.
pub type Vector<S> = [F32<S>; 3];

/// Clamps to 0–1. Floats order as their bits do, and comparing the bits also brings NaN into the range.
#[inline(always)]
pub fn saturate<S: Simd>(value: F32<S>) -> F32<S> {
    value.bitcast::<I32<S>>().max(0).min(1_f32.to_bits() as i32).bitcast()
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
    if const { has_avx512::<S>() } { x * inverse_sqrt(x + f32::MIN_POSITIVE) } else { x.sqrt() }
}

#[inline(always)]
pub fn cross<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    each!(|i| a[(i + 1) % 3].mul_sub(b[(i + 2) % 3], a[(i + 2) % 3] * b[(i + 1) % 3]))
}

#[inline(always)]
pub fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> F32<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}
