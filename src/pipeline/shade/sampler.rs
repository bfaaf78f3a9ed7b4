//! Reads one map for a batch of fragments: where in the texture each one lies, and at which level of detail.

use bytemuck::Zeroable;

use super::batch::{BATCH, Batch};
use super::filter::{Channels, Filtered, Source, Taps};
use super::planes::NO_SAMPLER;
use super::records::{Field, Plane, evaluate};
use crate::Scene;
use crate::simd::*;

/// Where a vector of fragments lies in its textures.
#[derive(Zeroable)]
struct Footprint {
    /// In texels of the first level.
    uv: [Lanes<f32>; 2],
    /// With [`LEVEL_BITS`](super::filter::LEVEL_BITS) of fraction.
    level: Lanes<i32>,
    samplers: Lanes<i32>,
}

/// Working memory for reading a map.
#[derive(Zeroable)]
pub struct TextureReader {
    footprints: [Footprint; BATCH],
    taps: Taps,
    texels: [Filtered; BATCH],
}

impl TextureReader {
    /// Reads the map of one field of the records. Where there is no map it gives white.
    #[simd]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene,
        batch: &Batch,
        map: &Field<2>,
        channels: Channels,
    ) -> &[Filtered] {
        let mut greatest = I32::splat(simd, NO_SAMPLER);
        for index in batch.indices() {
            let (record, background) = (batch.record(simd, index), batch.addresses[index].load(simd).simd_eq(0));
            let samplers = self.footprints[index].find(
                record.get(simd, map),
                record.get(simd, &batch.records.inverse_w),
                batch.places(simd, index).pixel(),
                background,
            );
            let white = samplers.simd_eq(NO_SAMPLER).to_vector() & (channels.full() * 0x0001_0001);
            for half in &mut self.texels[index] {
                half.store(white);
            }
            greatest = greatest.max(samplers);
        }

        // A batch has few samplers. They take their turns from the greatest down, each finding the next on its way.
        while let sampler @ 0.. = greatest.reduce_max() {
            let source = Source::new(scene, sampler as usize);
            greatest = I32::splat(simd, NO_SAMPLER);
            for index in batch.indices() {
                let footprint = &self.footprints[index];
                let samplers = footprint.samplers.load(simd);
                greatest = samplers.simd_lt(sampler).select(greatest.max(samplers), greatest);
                let lanes = samplers.simd_eq(sampler);
                if lanes.any_true() {
                    self.taps.add(
                        &source,
                        index,
                        lanes,
                        each!(|i| footprint.uv[i].load(simd)),
                        footprint.level.load(simd),
                    );
                }
            }
            self.taps.filter(simd, &source, channels, &mut self.texels);
        }
        &self.texels[batch.indices()]
    }
}

impl Footprint {
    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        [u, v]: [Plane<S>; 2],
        [inverse_w]: [Plane<S>; 1],
        pixel: [F32<S>; 2],
        background: Mask<S>,
    ) -> I32<S> {
        // u = (u/w) / (1/w), and its derivatives across and down follow from the quotient rule.
        let w = 1.0 / evaluate(inverse_w, pixel);
        let uv: [F32<S>; 2] = each!(|i| evaluate([u, v][i], pixel) * w);
        let [across, down] = each!(|axis| {
            let [du, dv] = each!(|i| uv[i].mul_sub(inverse_w[axis], [u, v][i][axis]));
            du.mul_add(du, dv * dv)
        });
        let longer_squared = (across.max(down) * (w * w)).bitcast::<I32<S>>();

        // A float's bits are close to its log₂, with 23 bits of fraction. Half of that is the level, with 24. It is
        // exact at whole levels, and at most 0.043 too low between them.
        const LOG_OF_ONE: i32 = 1_f32.to_bits() as i32;
        self.level.store(longer_squared.max(LOG_OF_ONE) - LOG_OF_ONE);
        self.uv[0].store(uv[0]);
        self.uv[1].store(uv[1]);
        let samplers = background.select(I32::splat(w.simd, NO_SAMPLER), u[3].to_int());
        self.samplers.store(samplers);
        samplers
    }
}
