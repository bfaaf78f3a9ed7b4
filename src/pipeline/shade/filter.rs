//! Trilinear filtering, as a queue of *taps*: each the four texels around sixteen points, in one level for each. A
//! batch's taps are all aimed before any is filtered, which gives their texels time to come from memory.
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
    /// The vector of fragments that it is for.
    vector: usize,
}

#[derive(Zeroable)]
pub struct Taps {
    queue: [Tap; CAPACITY],
    len: usize,
}

/// A sampler and the shape of its texture. As a copy, it stays in registers for a whole batch.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    sampler: Sampler,
    texels: &'a [[u8; 4]],
    size: [i32; 2],
    texel_size: [f32; 2],
    level_starts: [i32; LANES],
    last_level: i32,
}

impl<'a> Source<'a> {
    #[inline(always)]
    pub fn new(scene: &'a Scene, sampler: usize) -> Self {
        let sampler = scene.samplers[sampler];
        let Texture { width, height, texel_size, ref texels, level_starts, last_level, .. } =
            scene.textures[sampler.texture];
        Self {
            sampler,
            texels,
            size: [width as i32, height as i32],
            texel_size,
            level_starts,
            last_level: last_level as i32,
        }
    }
}

impl Taps {
    /// Queues the one or two taps that some `lanes` of a vector of fragments need.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, source: &Source, vector: usize, lanes: Mask<S>, texel: [F32<S>; 2], level: I32<S>) {
        let (Source { sampler, last_level, .. }, simd) = (*source, level.simd);
        // The other lanes are all sent to one place, so that they cause no misses in the cache.
        let lanes = lanes.to_vector();
        let uv = each!(|i| wrap(
            (texel[i].bitcast::<I32<S>>() & lanes).bitcast::<F32<S>>() * source.texel_size[i],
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
            self.next(vector, whole).aim(source, finer, uv, nearest);
            self.next(vector, share).aim(source, (finer + 1).min(last_level), uv, nearest);
        } else {
            self.next(vector, whole).aim(source, I32::splat(simd, 0), uv, nearest);
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, vector: usize, share: I32<S>) -> &mut Tap {
        let tap = &mut self.queue[self.len];
        self.len += 1;
        tap.vector = vector;
        tap.weights[2].store(share);
        tap
    }

    /// Mixes each tap into its vector of `results`, and empties the queue.
    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, source: &Source, channels: Channels, results: &mut [Filtered]) {
        match channels {
            Channels::Colour => self.filter_with::<true, S>(simd, source.texels, results),
            Channels::Alpha => self.filter_with::<false, S>(simd, source.texels, results),
        }
    }

    #[simd]
    fn filter_with<const COLOUR: bool, S: Simd>(&mut self, simd: S, texels: &[[u8; 4]], results: &mut [Filtered]) {
        for tap in &self.queue[..self.len] {
            let [across, down, share] = each!(|i| tap.weights[i].load(simd));
            let [upper, lower] = each!(|row| {
                let [left, right, ..] = fetch_table(simd, texels, &tap.rows[row]);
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
    fn prefetch(&self, texels: &[[u8; 4]]) {
        for lane in [0, 5, 10, 15] {
            prefetch(texels, self.rows[lane / 8].0[lane] as usize, 1);
        }
    }

    /// Finds the four texels around `uv`. Lanes in `nearest` take just one of them.
    #[inline(always)]
    fn aim<S: Simd>(&mut self, source: &Source, level: I32<S>, uv: [F32<S>; 2], nearest: Option<Mask<S>>) {
        let simd = level.simd;
        let size: [I32<S>; 2] = each!(|axis| (I32::splat(simd, source.size[axis]) >> level).max(1));
        let [x, y] = each!(|axis| {
            // Texels' centres are at +0.5, and the border puts everything one texel further on.
            let side = size[axis] << FRACTION_BITS;
            let mut at = uv[axis].mul_add(side.to_float::<F32<S>>(), 0.5 + ONE as f32 / 2.0).to_int::<I32<S>>();
            if source.sampler.wrap[axis] != Wrap::Repeat {
                at = at.max(ONE).min(side);
            }
            if let Some(nearest) = nearest {
                at = nearest.select((at + ONE / 2) & -ONE, at);
            }
            self.weights[axis].store(weight(at));
            at >> FRACTION_BITS
        });
        let stride = size[0] + 2;
        let upper = lookup(I32::load_array(simd, source.level_starts), level) + y * stride + x;
        for (row, start) in self.rows.iter_mut().zip([upper, upper + stride]) {
            // Only a coordinate that is not a number can be out of range.
            row.store(start.bitcast::<u32x16<S>>().min(source.texels.len() as u32 - 4).bitcast());
        }
        self.prefetch(source.texels);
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
