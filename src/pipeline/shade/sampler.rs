//! Reads one map for a batch of fragments: where in the texture each one lies, and at which level of detail.

use bytemuck::Zeroable;

use super::batch::{BATCH, Batch};
use super::filter::{Channels, Filtered, Taps};
use super::planes::NO_SAMPLER;
use super::records::evaluate;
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
    /// Reads the map whose rows start at `row`. Where there is no map it gives white.
    #[simd]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene,
        batch: &Batch,
        row: usize,
        channels: Channels,
    ) -> &[Filtered] {
        let rows = [row, row + 1, batch.layout().inverse_w()];
        for index in batch.indices() {
            let (record, background) = (batch.record(simd, index), batch.addresses[index].load(simd).simd_eq(0));
            self.footprints[index].find(
                each!(|i| record.row(simd, rows[i])),
                batch.places(simd, index).pixel(),
                background,
            );
        }
        for index in batch.indices() {
            let footprint = &self.footprints[index];
            let (samplers, uv) = (footprint.samplers.load(simd), each!(|i| footprint.uv[i].load(simd)));
            let mut waiting = samplers.simd_ne(NO_SAMPLER).to_bitmask();
            let white = samplers.simd_eq(NO_SAMPLER).to_vector() & (channels.full() * 0x0001_0001);
            for half in &mut self.texels[index] {
                half.store(white);
            }
            while waiting != 0 {
                let sampler = footprint.samplers.0[waiting.trailing_zeros() as usize % LANES];
                let lanes = samplers.simd_eq(sampler);
                waiting &= !lanes.to_bitmask();
                if self.taps.is_full() {
                    self.taps.filter(simd, scene, channels, &mut self.texels);
                }
                self.taps.add(scene, sampler as usize, index, lanes, uv, footprint.level.load(simd));
            }
        }
        self.taps.filter(simd, scene, channels, &mut self.texels);
        &self.texels[batch.indices()]
    }
}

impl Footprint {
    #[inline(always)]
    fn find<S: Simd>(&mut self, [u, v, inverse_w]: [[F32<S>; 4]; 3], pixel: [F32<S>; 2], background: Mask<S>) {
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
        self.samplers.store(background.select(I32::splat(w.simd, NO_SAMPLER), u[3].to_int()));
    }
}
