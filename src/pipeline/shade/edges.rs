//! Draws the edges of polygons, from each fragment's distance to those of its own triangle.
//!
//! A line is shaded like any other colour on the surface, so it is hidden exactly when that is, and is smooth
//! without MSAA. The triangles on its two sides each draw half of it, and on an outline one draws it all.

use super::super::colour::Rgb;
use super::batch::{Batch, Triples, load_triple, store_triple};
use super::records::evaluate;
use super::studio::diffuse;
use crate::simd::*;
use crate::{Background, srgb};

pub const WIDTH_PIXELS: f32 = 1.2;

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

/// Draws edges over `colours`, or a `wireframe` in their place. The planes of the distances start at `row`.
#[simd]
pub fn draw<S: Simd>(
    simd: S,
    batch: &Batch,
    row: usize,
    wireframe: Option<Wireframe>,
    normals: &Triples,
    colours: &mut Triples,
) {
    for index in batch.indices() {
        let (record, pixel) = (batch.record(simd, index), batch.places(simd, index).pixel());
        let [a, b, c] = each!(|edge| {
            let plane = record.row(simd, row + edge);
            evaluate(plane, pixel).max(plane[3]).abs()
        });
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
