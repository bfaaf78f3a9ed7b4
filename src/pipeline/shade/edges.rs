//! Draws the edges of polygons, from each fragment's distance to those of its own triangle.
//!
//! A line is shaded like any other colour on the surface, so it is hidden exactly when that is, and is smooth
//! without MSAA. The triangles on its two sides each draw half of it, and on an outline one draws it all.

use super::batch::{Batch, Triples, load_triple, store_triple};
use super::planes::{Packet, unpack_normal};
use super::records::{Plane, evaluate};
use super::studio::diffuse;
use super::weights::{Weights, in_tile};
use crate::pipeline::colour::Rgb;
use crate::pipeline::job::{Draw, Job};
use crate::scene::Kind;
use crate::simd::*;
use crate::{Background, Show, srgb};

const WIDTH_PIXELS: f32 = 1.2;
/// The distance to an edge that is not drawn, in pixels.
const FAR_FROM_EDGE: f32 = 1e6;

/// The planes of the distances to the edges.
///
/// A corner's weight is 0 along the edge across from it, so over its gradient's length it is the distance from there.
#[inline(always)]
pub fn planes<S: Simd>(
    job: &Job,
    draw: &Draw,
    centre: [f32; 2],
    packet: &Packet,
    weights: &Weights<S>,
) -> [Plane<S>; 3] {
    let (simd, [first, second]) = (weights.clockwise.token(), weights.corners);
    let (part, zero) = (job.part(draw), F32::splat(simd, 0.0));
    let places = packet.primitives.0.map(|place| place as usize);
    let diagonals = match part.kind {
        Kind::Triangles if part.diagonals.is_empty() => I32::splat(simd, 0),
        Kind::Triangles => widen_bytes(simd, &places.map(|place| part.diagonals.as_flattened()[place])),
        Kind::Lines | Kind::Points => I32::splat(simd, 0b111),
    };
    let neighbours = match job.sources[draw.source].geometry.neighbours(draw.part) {
        [] => [zero; 4],
        all => fetch_rows(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast(all[places[lane]]),
        ),
    };
    // In a wireframe, lines and points are edge all over.
    let no_edge =
        zero + if part.kind != Kind::Triangles && job.settings.show == Show::Wireframe { 0.0 } else { FAR_FROM_EDGE };

    let across = [second, each!(|i| weights.inverse_w[i] - first[i] - second[i]), first];
    each!(|edge| {
        let weight = across[edge];
        // An edge is an outline if the surface beyond it goes to the same side on the screen as this triangle.
        let (packed, rows) = (neighbours[edge].bitcast::<I32<S>>(), draw.transform.clip_from_mesh);
        let onward = unpack_normal(packed);
        let onward = in_tile(each!(|i| dot(onward, each!(|j| zero + rows[i][j]))), centre);
        let outline = packed.simd_ne(0) & dot(weight, onward).simd_gt(0.0);

        let drawn = (diagonals & (1 << edge)).simd_eq(0);
        let scale = drawn.select(inverse_sqrt(weight[0].mul_add(weight[0], weight[1] * weight[1]) + 1e-30), zero);
        let offset = weight[2] * scale - outline.select(zero + WIDTH_PIXELS / 2.0, zero);
        [
            weight[0] * scale,
            weight[1] * scale,
            drawn.select(offset, no_edge),
            outline.select(zero, zero - FAR_FROM_EDGE),
        ]
    })
}

/// A wireframe's faces take the background's colour, and its lines one that stands out from that.
#[derive(Clone, Copy)]
pub struct Wireframe {
    fill: [f32; 3],
    line: f32,
}

impl Wireframe {
    pub fn on(background: Background) -> Self {
        let fill = match background {
            Background::Colour(colour) => colour.map(srgb::decode_byte),
            Background::Transparent => [1.0; 3],
        };
        Self { fill, line: if 0.2 * fill[0] + 0.7 * fill[1] + 0.1 * fill[2] < 0.2 { 0.8 } else { 0.03 } }
    }
}

/// Draws edges over `colours`, or a `wireframe` in their place.
#[simd]
pub fn draw<S: Simd>(simd: S, batch: &Batch, wireframe: Option<Wireframe>, normals: &Triples, colours: &mut Triples) {
    for index in batch.indices() {
        let (planes, pixel) =
            (batch.record(simd, index).get(simd, &batch.records.edges), batch.places(simd, index).pixel());
        let [a, b, c] = each!(|edge| evaluate(planes[edge], pixel).max(planes[edge][3]).abs());
        let cover = saturate(WIDTH_PIXELS / 2.0 + 0.5 - a.min(b).min(c));

        let (surface, ink): (Rgb<S>, Rgb<S>) = if let Some(Wireframe { fill, line }) = wireframe {
            // The lines are lit, so that a mesh too dense to show any face still shows its shape.
            let light = diffuse(load_triple(simd, &normals[index])).mul_add(0.85, 0.15);
            (each!(|i| F32::splat(simd, fill[i])), [light * line; 3])
        } else {
            // Darkening a surface keeps its shape too. Only on one that is almost black are the lines lighter.
            let surface: Rgb<S> = each!(|i| saturate(colours[index][i].load(simd)));
            let darkness = saturate(1.0 - (surface[0] + surface[1] + surface[2]) * 10.0);
            (surface, each!(|i| darkness.mul_add(0.15, surface[i] * 0.12)))
        };
        store_triple(&mut colours[index], each!(|i| (ink[i] - surface[i]).mul_add(cover, surface[i])));
    }
}
