//! What a surface is like at each fragment of a batch, before any light: its normal, albedo and alpha.

use super::batch::{Batch, Triples, load_triple, store_triple};
use super::filter::{Channels, Filtered};
use super::records::evaluate;
use crate::pipeline::colour::decode;
use crate::simd::*;

/// Finds each fragment's unit normal, and its material's colour.
#[simd]
pub fn interpolate<S: Simd>(simd: S, batch: &Batch, normals: &mut Triples, colours: &mut Triples) {
    for index in batch.indices() {
        let (pixel, mut normal) = (batch.places(simd, index).pixel(), [F32::splat(simd, 0.0); 3]);
        batch.record(simd, index).for_each(
            simd,
            &batch.records.normal,
            #[inline(always)]
            |i, plane| {
                normal[i] = evaluate(plane, pixel);
                colours[index][i].store(plane[3]);
            },
        );
        // Normalizing also takes out the factor of 1/w.
        let scale = inverse_sqrt(dot(normal, normal).max(1e-30));
        store_triple(&mut normals[index], each!(|i| normal[i] * scale));
    }
}

/// Multiplies colours by texels.
#[simd]
pub fn tint_by_texels<S: Simd>(simd: S, texels: &[Filtered], colours: &mut Triples) {
    for (texels, colour) in texels.iter().zip(colours) {
        let [red_blue, green_alpha] = each!(|i| texels[i].load(simd));
        for (channel, half_square) in colour.iter_mut().zip([red_blue & 0xffff, green_alpha & 0xffff, red_blue >> 16]) {
            channel.store(channel.load(simd) * decode(rough_sqrt((half_square + half_square).to_float::<F32<S>>())));
        }
    }
}

/// Multiplies colours by the vertex colours.
#[simd]
pub fn tint_by_vertices<S: Simd>(simd: S, batch: &Batch, colours: &mut Triples) {
    for index in batch.indices() {
        let (record, pixel) = (batch.record(simd, index), batch.places(simd, index).pixel());
        let ([inverse_w], planes) =
            (record.get(simd, &batch.records.inverse_w), record.get(simd, &batch.records.vertex_colour));
        let (w, colour) = (1.0 / evaluate(inverse_w, pixel), load_triple(simd, &colours[index]));
        store_triple(&mut colours[index], each!(|i| colour[i] * evaluate(planes[i], pixel) * w));
    }
}

/// Finds each fragment's emission as its material gives it, and its [`Lighting`](crate::scene::Lighting).
#[simd]
pub fn own_light<S: Simd>(simd: S, batch: &Batch, emission: &mut Triples, lighting: &mut [Lanes<i32>]) {
    for index in batch.indices() {
        let [[r, g, b, kind]] = batch.record(simd, index).get(simd, &batch.records.own_light);
        store_triple(&mut emission[index], [r, g, b]);
        lighting[index].store(kind.to_int());
    }
}

/// Finds each fragment's alpha. `texels` are those of the alpha map, if the frame has any.
#[simd]
pub fn alpha<S: Simd>(simd: S, batch: &Batch, texels: Option<&[Filtered]>, alphas: &mut [Lanes<f32>]) {
    for index in batch.indices() {
        let record = batch.record(simd, index);
        let [inverse_w] = record.get(simd, &batch.records.inverse_w);
        let mut alpha = inverse_w[3];
        if let Some(texels) = texels {
            // Mixing can round a full alpha down by one unit, which must not take it below a cutoff of 1.
            alpha *= ((texels[index][1].load(simd) >> 16) + 1).to_float::<F32<S>>() / Channels::Alpha.full() as f32;
        }
        if batch.layout().vertex_alpha {
            let ([plane], pixel) = (record.get(simd, &batch.records.vertex_alpha), batch.places(simd, index).pixel());
            // The margin keeps rounding from taking a full alpha below a cutoff of 1.
            alpha *= evaluate(plane, pixel) / evaluate(inverse_w, pixel) + 1e-6;
        }
        alphas[index].store(saturate(alpha));
    }
}
