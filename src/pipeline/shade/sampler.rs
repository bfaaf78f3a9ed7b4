//! Reads textures for a list of fragments, with trilinear filtering.
//!
//! Texels are filtered as the bytes that they are, two channels to a lane, and only the result is decoded from sRGB.

use super::fragments::{Fragments, Places};
use super::planes::NO_SAMPLER;
use super::records::{Records, evaluate};
use crate::scene::{Sampler, Texture};
use crate::simd::*;
use crate::{Filter, Scene, Wrap};

/// Bits of a texel coordinate's fraction.
const FRACTION_BITS: u32 = 8;
/// Red and blue, or green and alpha, in the halves of a lane.
type Texels<S> = [I32<S>; 2];

/// Reads the map whose rows start at `row` for every fragment, as bytes of sRGB and alpha. Where there is no map it
/// gives white.
#[simd]
pub fn sample_map<S: Simd>(
    simd: S,
    scene: &Scene,
    fragments: &Fragments,
    records: &Records,
    row: usize,
    texels: &mut [Lanes<i32>],
) {
    let inverse_w_row = records.layout.inverse_w.expect("a map needs w");
    for (vectors, uniform) in [(fragments.uniform(), true), (fragments.mixed(), false)] {
        for vector in vectors {
            let record = records.of(simd, &fragments.ids[vector], uniform);
            let pixel = Places(fragments.places[vector].load(simd)).pixel();
            let (planes, inverse_w) =
                ([record.row(simd, row), record.row(simd, row + 1)], record.row(simd, inverse_w_row));

            // u = (u/w) / (1/w), and its derivatives follow from the quotient rule.
            let w = 1.0 / evaluate(inverse_w, pixel);
            let uv: [F32<S>; 2] = each!(|i| evaluate(planes[i], pixel) * w);
            let derivatives: [[F32<S>; 2]; 2] =
                each!(|axis| each!(|i| (-uv[i]).mul_add(inverse_w[axis], planes[i][axis]) * w));

            let samplers = planes[0][3].to_int::<I32<S>>();
            let mut waiting = samplers.simd_ne(NO_SAMPLER).to_bitmask();
            if !uniform {
                waiting &= fragments.ids[vector].load(simd).simd_ne(0).to_bitmask();
            }
            let mut result = I32::splat(simd, -1);
            while waiting != 0 {
                let index = samplers[waiting.trailing_zeros() as usize % LANES];
                let lanes = samplers.simd_eq(index) & Mask::from_bitmask(simd, waiting);
                let sampler = &scene.samplers[index as usize];
                result =
                    lanes.select(trilinear(sampler, &scene.textures[sampler.texture], lanes, uv, derivatives), result);
                waiting &= !lanes.to_bitmask();
            }
            texels[vector].store(result);
        }
    }
}

#[inline(always)]
fn trilinear<S: Simd>(
    sampler: &Sampler,
    texture: &Texture,
    lanes: Mask<S>,
    uv: [F32<S>; 2],
    derivatives: [[F32<S>; 2]; 2],
) -> I32<S> {
    let [across, down] = each!(|axis| {
        let (u, v) = (derivatives[axis][0] * texture.width as f32, derivatives[axis][1] * texture.height as f32);
        u.mul_add(u, v * v)
    });
    // A float's bits are close to its log₂, with 23 bits of fraction. Half of that for the longer step's square is
    // the level, with 24. The constant centres the error, which is then below 0.022 of a level.
    const LOG_OF_ONE: i32 = 0x3f80_0000 - (0.043 * (1 << 23) as f32) as i32;
    let level = across.bitcast::<I32<S>>().max(down.bitcast::<I32<S>>()).max(LOG_OF_ONE) - LOG_OF_ONE;
    let level = level.min((texture.last_level as i32) << 24) & lanes.to_vector();
    let minified = level.simd_gt(0);

    // Lanes that read another texture are sent to one place in this one, so that they cause no misses in the cache.
    let uv = each!(|i| wrap(lanes.select(uv[i], F32::splat(level.simd, 0.0)), sampler.wrap[i]));
    let nearest = (sampler.magnify == Filter::Nearest || sampler.minify == Filter::Nearest).then(|| {
        let [magnify, minify] =
            each!(|i| Mask::splat(level.simd, [sampler.magnify, sampler.minify][i] == Filter::Nearest));
        (minified & minify) | (!minified & magnify)
    });
    let mut texels = bilinear(sampler, texture, level >> 24, uv, nearest);
    if minified.any_true() {
        let coarser = bilinear(sampler, texture, ((level >> 24) + 1).min(texture.last_level as i32), uv, nearest);
        texels = mix(texels, coarser, level >> (24 - FRACTION_BITS));
    }
    texels[0] | (texels[1] << 8)
}

/// Brings a coordinate into the range 0–1.
#[inline(always)]
fn wrap<S: Simd>(coordinate: F32<S>, wrap: Wrap) -> F32<S> {
    match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => saturate(coordinate),
        Wrap::Mirror => (coordinate * 0.5).round_ties_even().mul_add(-2.0, coordinate).abs(),
    }
}

/// Mixes the four texels around `uv` in one level for each lane. Lanes in `nearest` take just one.
#[inline(always)]
fn bilinear<S: Simd>(
    sampler: &Sampler,
    texture: &Texture,
    level: I32<S>,
    uv: [F32<S>; 2],
    nearest: Option<Mask<S>>,
) -> Texels<S> {
    const ONE: i32 = 1 << FRACTION_BITS;
    let simd = level.simd;
    let size: [I32<S>; 2] =
        each!(|axis| (I32::splat(simd, [texture.width, texture.height][axis] as i32) >> level).max(1));
    let [x, y] = each!(|axis| {
        // Texels' centres are at +0.5, and the border puts everything one texel further on.
        let mut at = uv[axis]
            .mul_add((size[axis] << FRACTION_BITS).to_float::<F32<S>>(), 0.5 + ONE as f32 / 2.0)
            .to_int::<I32<S>>();
        if sampler.wrap[axis] != Wrap::Repeat {
            at = at.max(ONE).min(size[axis] << FRACTION_BITS);
        }
        match nearest {
            Some(nearest) => nearest.select((at + ONE / 2) & -ONE, at),
            None => at,
        }
    });
    let stride = size[0] + 2;
    let first = lookup(I32::load_array(simd, texture.level_starts), level)
        + (y >> FRACTION_BITS) * stride
        + (x >> FRACTION_BITS);
    let [upper, lower] = each!(|row| {
        let pairs = fetch_pairs(&texture.texels, if row == 0 { first } else { first + stride });
        let [left, right] =
            each!(|i| [pairs[i] & 0x00ff_00ff, (pairs[i].bitcast::<fearless_simd::u16x32<S>>() >> 8).bitcast()]);
        mix(left, right, x)
    });
    mix(upper, lower, y)
}

/// Goes from `a` toward `b` by the fraction of `position`.
#[inline(always)]
fn mix<S: Simd>(a: Texels<S>, b: Texels<S>, position: I32<S>) -> Texels<S> {
    let weight = (position & ((1 << FRACTION_BITS) - 1)) * (0x0001_0001 << (15 - FRACTION_BITS));
    each!(|i| mix_pairs(a[i], b[i], weight))
}
