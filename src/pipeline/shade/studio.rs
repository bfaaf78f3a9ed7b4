//! The colour of a fragment: the studio lights, and the other ways to show a surface.
//!
//! The lights are fixed in view space, so they move with the camera and no side of a model is ever black.

use super::super::colour::{Rgb, byte, decode};
use super::super::job::Job;
use super::fragments::Places;
use super::planes::dot;
use super::records::{Fetcher, evaluate};
use super::{Colours, Shader};
use crate::scene::Lighting;
use crate::simd::*;
use crate::{Background, Show, srgb};

/// normalize(−0.4, 0.6, 0.7), normalize(0.7, −0.1, 0.5), and the way halfway between the first and the eye.
const KEY: [f32; 3] = [-0.398_014_9, 0.597_022_3, 0.696_526];
const FILL: [f32; 3] = [0.808_290_4, -0.115_470_05, 0.577_350_3];
const HALFWAY: [f32; 3] = [-0.216_074_8, 0.324_112_2, 0.921_012];

const EDGE_WIDTH_PIXELS: f32 = 1.2;

/// The diffuse light on a unit normal, and the highlight.
#[inline(always)]
fn lights<S: Simd>(normal: [F32<S>; 3]) -> (F32<S>, F32<S>) {
    let [key, fill, mut highlight] =
        each!(|light| dot(normal, each!(|i| F32::splat(normal[0].simd, [KEY, FILL, HALFWAY][light][i]))).max(0.0));
    // Below this, the 32nd power is invisible. It would also be subnormal, which is very slow on some CPUs.
    highlight = highlight.max(0.25);
    for _ in 0..5 {
        highlight *= highlight;
    }
    (key.mul_add(0.75, fill.mul_add(0.25, normal[1].mul_add(0.08, 0.2))), highlight * 0.12)
}

impl Shader {
    /// Finds each fragment's colour, times the share of its pixel that it covers. The maps have been read.
    #[simd]
    pub(super) fn light<S: Simd>(&mut self, simd: S, job: &Job) {
        let (layout, show) = (self.records.layout, job.settings.show);
        let normal_row = layout.normal.expect("colours need normals");
        let (share, wire) = (1.0 / job.pattern.samples as f32, WireColours::new(job.settings.background));
        let Colours { rgb, colour_texels, emission_texels, .. } = &mut *self.colours;

        for (vectors, uniform) in [(self.fragments.uniform(), true), (self.fragments.mixed(), false)] {
            for vector in vectors {
                let record = self.records.of(simd, &self.fragments.ids[vector], uniform);
                let places = Places(self.fragments.places[vector].load(simd));
                let pixel = places.pixel();

                let (mut normal, mut albedo) = ([pixel[0]; 3], [pixel[0]; 3]);
                for i in 0..3 {
                    let row = record.row(simd, normal_row + i);
                    (normal[i], albedo[i]) = (evaluate(row, pixel), row[3]);
                }
                // Normalizing also takes out the factor of 1/w.
                let scale = inverse_sqrt(dot(normal, normal) + 1e-30);
                let normal = each!(|i| normal[i] * scale);
                let (diffuse, highlight) = lights(normal);

                if layout.colour_map.is_some() {
                    albedo = times_texels(albedo, colour_texels[vector].load(simd));
                }
                if let (Some(row), Some(inverse_w)) = (layout.vertex_colour, layout.inverse_w) {
                    let w = 1.0 / evaluate(record.row(simd, inverse_w), pixel);
                    albedo = each!(|i| albedo[i] * evaluate(record.row(simd, row + i), pixel) * w);
                }
                let mut colour: Rgb<S> = match show {
                    Show::Shaded | Show::Depth => each!(|i| albedo[i].mul_add(diffuse, highlight)),
                    Show::Unlit => albedo,
                    Show::Normals => each!(|i| decode(normal[i].mul_add(127.5, 127.5))),
                    Show::Wireframe => each!(|i| F32::splat(simd, wire.fill[i])),
                };

                let mut on_model = Mask::splat(simd, true);
                if let Some(row) = layout.own_light {
                    let [r, g, b, lighting] = record.row(simd, row);
                    on_model = lighting.simd_ne(Lighting::Overlay as i32 as f32);
                    let mut plain = !on_model;
                    if show == Show::Shaded {
                        let mut emission = [r, g, b];
                        if layout.emission_map.is_some() {
                            emission = times_texels(emission, emission_texels[vector].load(simd));
                        }
                        colour = each!(|i| colour[i] + emission[i]);
                        plain = lighting.simd_ne(Lighting::Studio as i32 as f32);
                    }
                    colour = each!(|i| plain.select(albedo[i], colour[i]));
                }
                colour = each!(|i| saturate(colour[i]));
                if let Some(row) = layout.edges {
                    let cover = on_model.select(edge_cover(&record, row, pixel), F32::splat(simd, 0.0));
                    let ink = if show == Show::Wireframe { wire.ink(diffuse) } else { contrasting(colour) };
                    colour = each!(|i| (ink[i] - colour[i]).mul_add(cover, colour[i]));
                }
                let weight = places.sample_count() * share;
                for i in 0..3 {
                    rgb[i][vector].store(colour[i] * weight);
                }
            }
        }
    }

    /// Finds each fragment's alpha. The map has been read.
    #[simd]
    pub(super) fn find_alpha<S: Simd>(&mut self, simd: S) {
        let layout = self.records.layout;
        let inverse_w_row = layout.inverse_w.expect("alpha needs the opacity");
        for (vectors, uniform) in [(self.fragments.uniform(), true), (self.fragments.mixed(), false)] {
            for vector in vectors {
                let record = self.records.of(simd, &self.fragments.ids[vector], uniform);
                let inverse_w = record.row(simd, inverse_w_row);
                let mut alpha = inverse_w[3];
                if layout.alpha_map.is_some() {
                    alpha *= byte(self.colours.alpha_texels[vector].load(simd), 24) * (1.0 / 255.0);
                }
                if let Some(row) = layout.vertex_alpha {
                    let pixel = Places(self.fragments.places[vector].load(simd)).pixel();
                    // The margin keeps rounding from taking a full alpha below a cutoff of 1.
                    alpha *= evaluate(record.row(simd, row), pixel) / evaluate(inverse_w, pixel) + 1e-6;
                }
                self.colours.alpha[vector].store(saturate(alpha));
            }
        }
    }
}

#[inline(always)]
fn times_texels<S: Simd>(colour: Rgb<S>, texels: I32<S>) -> Rgb<S> {
    each!(|i| colour[i] * decode(byte(texels, 8 * i as u32)))
}

/// How much of each pixel lies on a line along the nearest edge.
#[inline(always)]
fn edge_cover<S: Simd>(record: &Fetcher, row: usize, pixel: [F32<S>; 2]) -> F32<S> {
    let [a, b, c] = each!(|edge| evaluate(record.row(pixel[0].simd, row + edge), pixel).abs());
    saturate(EDGE_WIDTH_PIXELS / 2.0 + 0.5 - a.min(b).min(c))
}

/// A colour for edges that shows on a surface, and still lets its shape through where edges crowd together.
#[inline(always)]
fn contrasting<S: Simd>(colour: Rgb<S>) -> Rgb<S> {
    let darkness = saturate(1.0 - (colour[0] + colour[1] + colour[2]) * 10.0);
    each!(|i| darkness.mul_add(0.15, colour[i] * 0.12))
}

/// A wireframe's faces take the background's colour, and its lines one that stands out from that.
struct WireColours {
    fill: [f32; 3],
    line: f32,
}

impl WireColours {
    fn new(background: Background) -> Self {
        let fill = match background {
            Background::Colour(colour) => colour.map(srgb::decode_byte),
            Background::Transparent => [1.0; 3],
        };
        Self { fill, line: if 0.2 * fill[0] + 0.7 * fill[1] + 0.1 * fill[2] < 0.2 { 0.8 } else { 0.03 } }
    }

    /// The lines are lit, so that a mesh too dense to show any face still shows its shape.
    #[inline(always)]
    fn ink<S: Simd>(&self, diffuse: F32<S>) -> Rgb<S> {
        [saturate(diffuse.mul_add(0.85, 0.15) * self.line); 3]
    }
}
