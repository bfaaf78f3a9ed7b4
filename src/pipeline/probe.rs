//! Looks into a few pixels, by drawing their tiles again with the same kernels as a frame.

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use glam::{DVec2, DVec3};

use super::Renderer;
use super::colour::Backdrop;
use super::data::at_centres;
use super::job::{Blending, Job};
use super::pattern::CELLS;
use super::rect::Rect;
use super::shade::Purpose;
use super::tile::Tile;
use super::visibility::{PRIMITIVE_BITS, Slot};
use crate::scene::{CLUSTER_PRIMITIVES, GROUP};
use crate::simd::*;
use crate::{Camera, Error, Scene, Settings, Show};

/// A point of the surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// Where it is, in the file's coordinates.
    pub position: DVec3,
    /// Its distance along the view axis.
    pub view_depth: f64,
    /// The corners of its triangle. A line repeats an end, and a point itself.
    pub corners: [DVec3; 3],
}

/// One sample of one pixel, as the pipeline computed it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    /// The pixel's column and row.
    pub pixel: [u32; 2],
    /// The sample's place, as in [`Msaa::positions`](crate::Msaa::positions).
    pub offset: [i32; 2],
    /// Its sRGB colour, before the pixel's samples are averaged. In the depth view it is the shaded colour.
    pub colour: [u8; 3],
    /// A number for the nearest triangle, line or point there. It is the same in every frame of one scene.
    pub primitive: Option<u64>,
    /// That primitive's distance along the view axis, or 0 where there is none.
    pub view_depth: f64,
}

impl Renderer {
    /// The nearest surface whose alpha is at least 0.5 at the centre of one pixel, if there is any.
    ///
    /// # Errors
    /// If the camera defines no view, or the size is out of range.
    pub fn pick(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        pixel: [u32; 2],
    ) -> Result<Option<Hit>, Error> {
        self.run(scene, camera, at_centres(settings), Blending::CutOut, |job, crew| {
            let min = pixel.map(|at| at as usize);
            let region = Rect { min, max: min.map(|at| at + 1) }.intersection(&job.picture());
            let found = OnceLock::new();
            if !region.is_empty() {
                crew.draw(job, &region, |tile| _ = found.set(tile.hit(job, min)));
            }
            found.into_inner().flatten()
        })
    }

    /// The samples of those pixels in `columns` and `rows` that are inside the picture, row by row.
    ///
    /// # Errors
    /// If the camera defines no view, or the size is out of range.
    pub fn inspect(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        columns: Range<u32>,
        rows: Range<u32>,
    ) -> Result<Vec<Sample>, Error> {
        let settings =
            if settings.show == Show::Depth { Settings { show: Show::Shaded, ..*settings } } else { *settings };
        self.run(scene, camera, settings, Blending::Composite, |job, crew| {
            let [min, max] =
                [[columns.start, rows.start], [columns.end, rows.end]].map(|pixel| pixel.map(|at| at as usize));
            let (region, found) = (Rect { min, max }.intersection(&job.picture()), Mutex::new(Vec::new()));
            if !region.is_empty() {
                crew.draw(job, &region, |tile| {
                    let samples = tile.samples(job, &region);
                    found.lock().expect("no thread panics while it adds samples").extend(samples);
                });
            }
            let mut samples = found.into_inner().expect("no thread panics while it adds samples");
            samples.sort_by_key(|sample: &Sample| [sample.pixel[1], sample.pixel[0]]);
            samples
        })
    }
}

impl Tile {
    /// The cluster and the number in it of the primitive that an id names.
    fn primitive(&self, id: i32) -> Option<(Slot, usize)> {
        (id != 0).then(|| (self.slots[id as usize >> PRIMITIVE_BITS], id as usize % (1 << PRIMITIVE_BITS)))
    }

    fn hit(&mut self, job: &Job, pixel: [usize; 2]) -> Option<Hit> {
        let [x, y] = [pixel[0] - self.rect.min[0], pixel[1] - self.rect.min[1]];
        let (block, lane) = job.pattern.locate([x, y], 0);
        let (slot, number) =
            self.primitive(if self.is_empty() { 0 } else { self.visibility.blocks[block].ids.0[lane] })?;
        self.find_surface(job, None);
        let view_depth = f64::from(f32::from_bits(self.image.at([x, y]) as u32));

        let draw = &job.draws[slot.draw];
        let (part, world_from_mesh) = (job.part(draw), job.placement(draw).world_from_mesh);
        let corners = part.clusters[slot.cluster].primitive(number);
        let centre = DVec2::new(pixel[0] as f64, pixel[1] as f64) + 0.5;
        Some(Hit {
            position: job.view.camera.unproject(centre, view_depth, job.settings.width, job.settings.height),
            view_depth,
            corners: corners.map(|corner| world_from_mesh.transform_point3(part.vertices[corner].position.as_dvec3())),
        })
    }

    /// The samples of the tile's pixels in `region`: the first of every pixel, then the second, and so on.
    fn samples(&mut self, job: &Job, region: &Rect) -> Vec<Sample> {
        let (pattern, level, backdrop) = (job.pattern, job.level.level, Backdrop::new(job.settings.background));
        let all_cells: Vec<u16> = (0..CELLS as u16).collect();
        self.samples.clear(pattern, &all_cells);
        if !self.is_empty() {
            self.shade(
                job,
                Purpose::Colour,
                |shaded, _, samples| dispatch!(level, simd => samples.lay_over(simd, pattern, shaded, false)),
            );
            self.blend(job);
        }

        let mut samples = Vec::new();
        for (index, &offset) in job.settings.msaa.positions().iter().enumerate() {
            let (colours, image) = (&self.samples, &mut self.image);
            dispatch!(level, simd => colours.resolve(simd, pattern, &all_cells, index..index + 1, backdrop, image));
            for pixel in region.intersection(&self.rect).pixels() {
                let [x, y] = [pixel[0] - self.rect.min[0], pixel[1] - self.rect.min[1]];
                let (id, closeness) = self.nearest(job, [x, y], index);
                let primitive = self.primitive(id).map(|(slot, number)| {
                    ((job.draws[slot.draw].first_group * GROUP + slot.cluster) * CLUSTER_PRIMITIVES + number) as u64
                });
                let depth = dispatch!(level, simd => job.view.view_depth(F32::splat(simd, closeness))[0]);
                let [_, colour @ ..] = self.image.at([x, y]).to_be_bytes();
                let view_depth = primitive.map_or(0.0, |_| depth.into());
                samples.push(Sample { pixel: pixel.map(|at| at as u32), offset, colour, primitive, view_depth });
            }
        }
        samples
    }

    /// The id and the closeness of what is in front at one sample, be it blended or opaque.
    fn nearest(&self, job: &Job, pixel: [usize; 2], sample: usize) -> (i32, f32) {
        if self.is_empty() {
            return (0, 0.0);
        }
        let (block, lane) = job.pattern.locate(pixel, sample);
        let blocks = self.layers.front(pixel).into_iter().chain([&self.visibility]).map(|layer| &layer.blocks[block]);
        blocks.map(|block| (block.ids.0[lane], block.closeness.0[lane])).find(|found| found.0 != 0).unwrap_or_default()
    }
}
