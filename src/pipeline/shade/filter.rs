//! Trilinear filtering, as a queue of *taps*: each the four texels around sixteen points, in one level for each.
//!
//! Texels are filtered in 16 bits, two channels to a lane. Decoding every texel from sRGB would cost more than all the
//! rest, and mixing the bytes as they are would darken each edge in the image. Their squares are close to linear light
//! and take one instruction, so those are mixed, and only the result is decoded.

use bytemuck::Zeroable;
use fearless_simd::u32x16;

use super::batch::BATCH;
use crate::scene::{Sampler, Texture};
use crate::simd::*;
use crate::{Filter, Scene, Wrap};

/// Bits of a level's fraction.
pub const LEVEL_BITS: u32 = 24;
/// Bits of a texel coordinate's fraction.
const FRACTION_BITS: u32 = 8;
const ONE: i32 = 1 << FRACTION_BITS;
const CAPACITY: usize = 2 * BATCH;
/// Taps that are filtered while a later one's texels come from memory.
const LOOKAHEAD: usize = 8;

/// Red and blue, and green and alpha, in the halves of a lane.
type Texels<S> = [I32<S>; 2];
/// The same in memory, once filtered.
pub type Filtered = [Lanes<i32>; 2];

/// What a map is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channels {
    /// Half the square of each byte of sRGB.
    Colour,
    /// 128 times the byte of alpha, which is linear already.
    Alpha,
}

impl Channels {
    /// What a byte of 255 becomes.
    pub const fn full(self) -> i32 {
        match self {
            Self::Colour => (255 * 255 + 1) / 2,
            Self::Alpha => 255 << 7,
        }
    }
}

#[derive(Zeroable)]
struct Tap {
    /// Where the upper two texels and the lower two start.
    rows: [Lanes<i32>; 2],
    /// How far the points lie between them across and down, and how much the tap counts against what is already
    /// there, as weights for [`mix_pairs`].
    weights: [Lanes<i32>; 3],
    texture: usize,
    /// The vector of fragments that it is for.
    vector: usize,
}

#[derive(Zeroable)]
pub struct Taps {
    queue: [Tap; CAPACITY],
    len: usize,
}

impl Taps {
    pub fn is_full(&self) -> bool {
        self.len + 2 > CAPACITY
    }

    /// Queues the one or two taps that some `lanes` of a vector of fragments need.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        scene: &Scene,
        sampler: usize,
        vector: usize,
        lanes: Mask<S>,
        texel: [F32<S>; 2],
        level: I32<S>,
    ) {
        let (sampler, simd) = (&scene.samplers[sampler], level.simd);
        let texture = &scene.textures[sampler.texture];
        // The other lanes are all sent to one place, so that they cause no misses in the cache.
        let (lanes, last_level) = (lanes.to_vector(), texture.last_level as i32);
        let uv = each!(|i| wrap(
            (texel[i].bitcast::<I32<S>>() & lanes).bitcast::<F32<S>>() * texture.texel_size[i],
            sampler.wrap[i]
        ));
        let level = level.min(last_level << LEVEL_BITS) & lanes;

        let minified = level.simd_gt(0);
        let nearest = if sampler.magnify == Filter::Nearest || sampler.minify == Filter::Nearest {
            let [magnify, minify] =
                each!(|i| Mask::splat(simd, [sampler.magnify, sampler.minify][i] == Filter::Nearest));
            Some((minified & minify) | (!minified & magnify))
        } else {
            None
        };
        let (finer, whole) = (level >> LEVEL_BITS, lanes & 0x7fff_7fff);
        if minified.any_true() {
            let share = weight(level >> (LEVEL_BITS - FRACTION_BITS));
            self.next(sampler, vector, whole).aim(sampler, texture, finer, uv, nearest);
            self.next(sampler, vector, share).aim(sampler, texture, (finer + 1).min(last_level), uv, nearest);
        } else {
            self.next(sampler, vector, whole).aim(sampler, texture, I32::splat(simd, 0), uv, nearest);
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, sampler: &Sampler, vector: usize, share: I32<S>) -> &mut Tap {
        let tap = &mut self.queue[self.len];
        self.len += 1;
        (tap.texture, tap.vector) = (sampler.texture, vector);
        tap.weights[2].store(share);
        tap
    }

    /// Mixes each tap into its vector of `results`, and empties the queue.
    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, scene: &Scene, channels: Channels, results: &mut [Filtered]) {
        match channels {
            Channels::Colour => self.filter_with::<true, S>(simd, scene, results),
            Channels::Alpha => self.filter_with::<false, S>(simd, scene, results),
        }
    }

    #[simd]
    fn filter_with<const COLOUR: bool, S: Simd>(&mut self, simd: S, scene: &Scene, results: &mut [Filtered]) {
        let taps = &self.queue[..self.len];
        taps.iter().take(LOOKAHEAD).for_each(|tap| tap.prefetch(scene));
        for (index, tap) in taps.iter().enumerate() {
            if let Some(later) = taps.get(index + LOOKAHEAD) {
                later.prefetch(scene);
            }
            let [across, down, share] = each!(|i| tap.weights[i].load(simd));
            let [upper, lower] = each!(|row| {
                let [left, right, ..] =
                    Rows::new(simd, &scene.textures[tap.texture].texels, &tap.rows[row], 0).fetch(simd, 0);
                mix(unpack::<COLOUR, S>(left.bitcast()), unpack::<COLOUR, S>(right.bitcast()), across)
            });
            let result = &mut results[tap.vector];
            let [red_blue, green_alpha] = mix(each!(|i| result[i].load(simd)), mix(upper, lower, down), share);
            if COLOUR {
                result[0].store(red_blue);
            }
            result[1].store(green_alpha);
        }
        self.len = 0;
    }
}

impl Tap {
    /// Asks for the texels along the diagonal of a cell, which share their lines of the cache with most of the rest.
    #[inline(always)]
    fn prefetch(&self, scene: &Scene) {
        for lane in [0, 5, 10, 15] {
            prefetch(&scene.textures[self.texture].texels, self.rows[lane / 8].0[lane] as usize, 1);
        }
    }

    /// Finds the four texels around `uv`. Lanes in `nearest` take just one of them.
    #[inline(always)]
    fn aim<S: Simd>(
        &mut self,
        sampler: &Sampler,
        texture: &Texture,
        level: I32<S>,
        uv: [F32<S>; 2],
        nearest: Option<Mask<S>>,
    ) {
        let simd = level.simd;
        let size: [I32<S>; 2] =
            each!(|axis| (I32::splat(simd, [texture.width, texture.height][axis] as i32) >> level).max(1));
        let [x, y] = each!(|axis| {
            // Texels' centres are at +0.5, and the border puts everything one texel further on.
            let side = size[axis] << FRACTION_BITS;
            let mut at = uv[axis].mul_add(side.to_float::<F32<S>>(), 0.5 + ONE as f32 / 2.0).to_int::<I32<S>>();
            if sampler.wrap[axis] != Wrap::Repeat {
                at = at.max(ONE).min(side);
            }
            if let Some(nearest) = nearest {
                at = nearest.select((at + ONE / 2) & -ONE, at);
            }
            self.weights[axis].store(weight(at));
            at >> FRACTION_BITS
        });
        let stride = size[0] + 2;
        let upper = lookup(I32::load_array(simd, texture.level_starts), level) + y * stride + x;
        for (row, start) in self.rows.iter_mut().zip([upper, upper + stride]) {
            // Only a coordinate that is not a number can be out of range.
            row.store(start.bitcast::<u32x16<S>>().min(texture.texels.len() as u32 - 4).bitcast());
        }
    }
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

/// The fraction of `position`, in both halves of a lane.
#[inline(always)]
fn weight<S: Simd>(position: I32<S>) -> I32<S> {
    (position & (ONE - 1)) * (0x0001_0001 << (15 - FRACTION_BITS))
}

#[inline(always)]
fn unpack<const COLOUR: bool, S: Simd>(texels: I32<S>) -> Texels<S> {
    let fractions = [(texels << 7) & 0x7f80_7f80, (texels >> 1) & 0x7f80_7f80];
    each!(|i| if COLOUR { multiply_pairs(fractions[i], fractions[i]) } else { fractions[i] })
}

#[inline(always)]
fn mix<S: Simd>(a: Texels<S>, b: Texels<S>, weight: I32<S>) -> Texels<S> {
    each!(|i| mix_pairs(a[i], b[i], weight))
}
