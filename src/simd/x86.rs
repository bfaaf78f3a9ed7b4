//! Single x86 instructions for operations that would otherwise take several. They need AVX2 at least.
//!
//! The level is chosen in `const` blocks, so the other ways never reach the optimizer. Even as dead code, one that
//! works lane by lane would make it take whole vectors apart.

use std::arch::x86_64::*;

use fearless_simd::x86::{Avx2, Avx512};
use fearless_simd::{i16x32, kernel, prelude::*};

use super::{F32, I32, Row, has_avx512};

pub const fn has_avx2<S: Simd>() -> bool {
    S::i32s::LEN >= 8
}

#[inline(always)]
fn avx2<S: Simd>(simd: S) -> Avx2 {
    simd.level().as_avx2().expect("only AVX2 and above have vectors of eight lanes")
}

#[inline(always)]
fn avx512<S: Simd>(simd: S) -> Avx512 {
    simd.level().as_avx512().expect("only AVX-512 has vectors of sixteen lanes")
}

#[inline(always)]
pub fn shuffle<const PICK: i32, S: Simd>(a: F32<S>, b: F32<S>) -> F32<S> {
    kernel!(
        #[inline(always)]
        fn whole<const PICK: i32>(avx512: Avx512, a: __m512, b: __m512) -> __m512 {
            _mm512_shuffle_ps::<PICK>(a, b)
        }
    );
    kernel!(
        #[inline(always)]
        fn halves<const PICK: i32>(avx2: Avx2, a: [__m256; 2], b: [__m256; 2]) -> [__m256; 2] {
            [_mm256_shuffle_ps::<PICK>(a[0], b[0]), _mm256_shuffle_ps::<PICK>(a[1], b[1])]
        }
    );
    if const { has_avx512::<S>() } {
        vector(a.simd, whole::<PICK>(avx512(a.simd), registers(a), registers(b)))
    } else {
        vector(a.simd, halves::<PICK>(avx2(a.simd), registers(a), registers(b)))
    }
}

/// A vector of the first row of each pair, and one of the second. It needs AVX-512.
#[inline(always)]
pub fn separate_rows<S: Simd>(simd: S, pairs: [[Row; 2]; 4]) -> [F32<S>; 2] {
    kernel!(
        #[inline(always)]
        fn whole(avx512: Avx512, pairs: [__m256; 4]) -> [__m512; 2] {
            let low = _mm512_insertf32x8::<1>(_mm512_castps256_ps512(pairs[0]), pairs[1]);
            let high = _mm512_insertf32x8::<1>(_mm512_castps256_ps512(pairs[2]), pairs[3]);
            [_mm512_shuffle_f32x4::<0x88>(low, high), _mm512_shuffle_f32x4::<0xdd>(low, high)]
        }
    );
    let [first, second] = whole(avx512(simd), bytemuck::must_cast(pairs));
    [vector(simd, first), vector(simd, second)]
}

#[inline(always)]
pub fn lookup<S: Simd>(table: I32<S>, index: I32<S>) -> I32<S> {
    kernel!(
        #[inline(always)]
        fn whole(avx512: Avx512, table: __m512i, index: __m512i) -> __m512i {
            _mm512_permutexvar_epi32(index, table)
        }
    );
    kernel!(
        #[inline(always)]
        fn half(avx2: Avx2, table: [__m256; 2], index: __m256i) -> __m256 {
            let in_second = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(index));
            _mm256_blendv_ps(
                _mm256_permutevar8x32_ps(table[0], index),
                _mm256_permutevar8x32_ps(table[1], index),
                in_second,
            )
        }
    );
    let simd = table.simd;
    if const { has_avx512::<S>() } {
        return vector(simd, whole(avx512(simd), registers(table), registers(index)));
    }
    let [low, high] = registers(index);
    vector(simd, [half(avx2(simd), registers(table), low), half(avx2(simd), registers(table), high)])
}

#[inline(always)]
pub fn lookup_in_two<S: Simd>(low: I32<S>, high: I32<S>, index: I32<S>) -> I32<S> {
    kernel!(
        #[inline(always)]
        fn whole(avx512: Avx512, low: __m512i, high: __m512i, index: __m512i) -> __m512i {
            _mm512_permutex2var_epi32(low, index, high)
        }
    );
    if const { has_avx512::<S>() } {
        vector(low.simd, whole(avx512(low.simd), registers(low), registers(high), registers(index)))
    } else {
        (index << 27).simd_lt(0).select(lookup(high, index), lookup(low, index))
    }
}

#[inline(always)]
pub fn inverse_sqrt<S: Simd>(x: F32<S>) -> F32<S> {
    kernel!(
        #[inline(always)]
        fn whole(avx512: Avx512, x: __m512) -> __m512 {
            _mm512_rsqrt14_ps(x)
        }
    );
    kernel!(
        #[inline(always)]
        fn halves(avx2: Avx2, x: [__m256; 2]) -> [__m256; 2] {
            [_mm256_rsqrt_ps(x[0]), _mm256_rsqrt_ps(x[1])]
        }
    );
    if const { has_avx512::<S>() } {
        vector(x.simd, whole(avx512(x.simd), registers(x)))
    } else {
        vector(x.simd, halves(avx2(x.simd), registers(x)))
    }
}

/// a × b / 2¹⁵, rounded.
#[inline(always)]
pub fn multiply_fractions<S: Simd>(a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
    kernel!(
        #[inline(always)]
        fn whole(avx512: Avx512, a: __m512i, b: __m512i) -> __m512i {
            _mm512_mulhrs_epi16(a, b)
        }
    );
    kernel!(
        #[inline(always)]
        fn halves(avx2: Avx2, a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
            [_mm256_mulhrs_epi16(a[0], b[0]), _mm256_mulhrs_epi16(a[1], b[1])]
        }
    );
    if const { has_avx512::<S>() } {
        vector(a.simd, whole(avx512(a.simd), registers(a), registers(b)))
    } else {
        vector(a.simd, halves(avx2(a.simd), registers(a), registers(b)))
    }
}

#[inline(always)]
pub fn prefetch(place: *const i8) {
    // SAFETY: every x86-64 CPU has the instruction, and it ignores an address that it cannot read.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(place) }
}

#[inline(always)]
fn registers<S: Simd, V: SimdBase<S, Array: bytemuck::Pod>, R: bytemuck::Pod>(vector: V) -> R {
    bytemuck::must_cast(vector.to_array())
}

#[inline(always)]
fn vector<S: Simd, V: SimdBase<S, Array: bytemuck::Pod>, R: bytemuck::Pod>(simd: S, registers: R) -> V {
    V::load_array(simd, bytemuck::must_cast(registers))
}
