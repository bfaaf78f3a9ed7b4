//! Single x86 instructions for operations that would otherwise take several. Each gives `None` below AVX2.
//!
//! The level is known when a kernel is compiled, so the tests here cost nothing at run time.

use std::arch::x86_64::*;

use fearless_simd::{i16x32, kernel, prelude::*};

use super::{F32, I32};

#[inline(always)]
pub fn shuffle<const PICK: i32, S: Simd>(a: F32<S>, b: F32<S>) -> Option<F32<S>> {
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
    let level = a.simd.level();
    Some(match level.as_avx512() {
        Some(avx512) => vector(a.simd, whole::<PICK>(avx512, registers(a), registers(b))),
        None => vector(a.simd, halves::<PICK>(level.as_avx2()?, registers(a), registers(b))),
    })
}

#[inline(always)]
pub fn lookup<S: Simd>(table: I32<S>, index: I32<S>) -> Option<I32<S>> {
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
    let (simd, level) = (table.simd, table.simd.level());
    if let Some(avx512) = level.as_avx512() {
        return Some(vector(simd, whole(avx512, registers(table), registers(index))));
    }
    let (avx2, [low, high]) = (level.as_avx2()?, registers(index));
    Some(vector(simd, [half(avx2, registers(table), low), half(avx2, registers(table), high)]))
}

#[inline(always)]
pub fn inverse_sqrt<S: Simd>(x: F32<S>) -> Option<F32<S>> {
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
    let level = x.simd.level();
    Some(match level.as_avx512() {
        Some(avx512) => vector(x.simd, whole(avx512, registers(x))),
        None => vector(x.simd, halves(level.as_avx2()?, registers(x))),
    })
}

/// a × b / 2¹⁵, rounded.
#[inline(always)]
pub fn multiply_fractions<S: Simd>(a: i16x32<S>, b: i16x32<S>) -> Option<i16x32<S>> {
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
    let level = a.simd.level();
    Some(match level.as_avx512() {
        Some(avx512) => vector(a.simd, whole(avx512, registers(a), registers(b))),
        None => vector(a.simd, halves(level.as_avx2()?, registers(a), registers(b))),
    })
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
