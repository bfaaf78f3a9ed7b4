//! The colour of each fragment in a batch, for each way to [`Show`] a surface.

use bytemuck::Zeroable;

use super::batch::{BATCH, Batch, Triples, load_triple, store_triple};
use super::edges::{self, Wireframe};
use super::filter::Channels;
use super::records::Field;
use super::sampler::TextureReader;
use super::{Purpose, material, studio, surface};
use crate::Show;
use crate::pipeline::colour::decode;
use crate::pipeline::job::Job;
use crate::scene::Lighting;
use crate::simd::*;

/// Whether textures have to be read.
pub fn shows_albedo(show: Show) -> bool {
    match show {
        Show::Shaded | Show::Unlit => true,
        Show::Normals | Show::Wireframe | Show::Depth => false,
    }
}

/// The values that one step leaves for the next.
#[derive(Zeroable)]
pub struct Painter {
    normals: Triples,
    albedos: Triples,
    /// Linear light, not yet clamped.
    pub colours: Triples,
    pub alphas: [Lanes<f32>; BATCH],
    emission: Triples,
    lighting: [Lanes<i32>; BATCH],
    reader: TextureReader,
}

impl Painter {
    /// Leaves what the batch's [`Purpose`] asks for in `colours` and `alphas`.
    pub fn run(&mut self, job: &Job, batch: &Batch) {
        let (level, purpose) = (job.level.level, batch.layout().purpose);
        if matches!(purpose, Purpose::Colour | Purpose::ColourAndAlpha) {
            dispatch!(level, simd => self.find_colours(simd, job, batch));
        }
        match purpose {
            Purpose::Colour => {}
            Purpose::Alpha | Purpose::ColourAndAlpha => dispatch!(level, simd => self.find_alphas(simd, job, batch)),
            Purpose::Surface => {
                dispatch!(level, simd => surface::find(simd, &job.view, batch, &mut self.colours, &mut self.alphas))
            }
        }
    }

    #[inline(always)]
    fn find_colours<S: Simd>(&mut self, simd: S, job: &Job, batch: &Batch) {
        let Self { normals, albedos, colours, emission, lighting, reader, .. } = self;
        let (records, layout, show, count) = (batch.records, batch.layout(), job.settings.show, batch.indices().len());

        material::interpolate(simd, batch, normals, albedos);
        if layout.colour_map {
            tint_by_map(simd, reader, job, batch, &records.colour_map, albedos);
        }
        if layout.vertex_colour {
            material::tint_by_vertices(simd, batch, albedos);
        }

        match show {
            Show::Shaded => studio::light(simd, &normals[..count], albedos, colours),
            Show::Unlit => colours[..count].copy_from_slice(&albedos[..count]),
            Show::Normals => show_normals(simd, &normals[..count], colours),
            // The edges fill in a wireframe, and the depth view is never shaded.
            Show::Wireframe | Show::Depth => {}
        }
        if layout.own_light {
            material::own_light(simd, batch, emission, lighting);
            if layout.emission_map {
                tint_by_map(simd, reader, job, batch, &records.emission_map, emission);
            }
            if show == Show::Shaded {
                add(simd, &emission[..count], colours);
                keep_albedo(simd, &lighting[..count], Lighting::Unlit, albedos, colours);
            }
        }
        if layout.edges {
            let wireframe = (show == Show::Wireframe).then(|| Wireframe::on(job.settings.background));
            edges::draw(simd, batch, wireframe, normals, colours);
        }
        if layout.own_light {
            keep_albedo(simd, &lighting[..count], Lighting::Overlay, albedos, colours);
        }
    }

    #[inline(always)]
    fn find_alphas<S: Simd>(&mut self, simd: S, job: &Job, batch: &Batch) {
        let texels = batch
            .layout()
            .alpha_map
            .then(|| self.reader.read(simd, job.scene, batch, &batch.records.alpha_map, Channels::Alpha));
        material::alpha(simd, batch, texels, &mut self.alphas);
    }
}

/// Multiplies each colour by what a map shows at its fragment.
#[inline(always)]
fn tint_by_map<S: Simd>(
    simd: S,
    reader: &mut TextureReader,
    job: &Job,
    batch: &Batch,
    map: &Field<2>,
    colours: &mut Triples,
) {
    material::tint_by_texels(simd, reader.read(simd, job.scene, batch, map, Channels::Colour), colours);
}

/// Gives each normal the colour whose sRGB values are n/2 + ½.
#[simd]
fn show_normals<S: Simd>(simd: S, normals: &[[Lanes<f32>; 3]], colours: &mut Triples) {
    for (normal, colour) in normals.iter().zip(colours) {
        store_triple(colour, each!(|i| decode(normal[i].load(simd).mul_add(127.5, 127.5))));
    }
}

#[simd]
fn add<S: Simd>(simd: S, light: &[[Lanes<f32>; 3]], colours: &mut Triples) {
    for (light, colour) in light.iter().zip(colours) {
        let before = load_triple(simd, colour);
        store_triple(colour, each!(|i| before[i] + light[i].load(simd)));
    }
}

/// Puts back the plain albedo of the fragments that have one kind of lighting.
#[simd]
fn keep_albedo<S: Simd>(simd: S, lighting: &[Lanes<i32>], kind: Lighting, albedos: &Triples, colours: &mut Triples) {
    for ((lighting, albedo), colour) in lighting.iter().zip(albedos).zip(colours) {
        let (plain, before) = (lighting.load(simd).simd_eq(kind as i32), load_triple(simd, colour));
        store_triple(colour, each!(|i| plain.select(albedo[i].load(simd), before[i])));
    }
}
