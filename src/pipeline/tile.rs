//! One task: clears, rasterizes, shades and resolves one tile, in buffers that never leave the cache.

use bytemuck::zeroed_box;

use super::bin::{Bins, Entry};
use super::blend::{Layers, SampleColours};
use super::canvas::Canvas;
use super::colour::Backdrop;
use super::cutout::CutOuts;
use super::image::TileImage;
use super::job::Job;
use super::order::Order;
use super::pattern::{CELL, cell_at};
use super::raster::{Candidate, Candidates, Rasterizer};
use super::rect::Rect;
use super::resolve::resolve;
use super::shade::{Layout, Purpose, Shaded, Shader};
use super::visibility::{PRIMITIVE_BITS, Slot, Visibility};
use crate::AlphaMode;
use crate::scene::{CLUSTER_VERTICES, Needs};
use crate::simd::*;

/// One thread's working memory, and the tile that it holds now.
pub struct Tile {
    /// Its pixels in the picture.
    pub rect: Rect,
    /// The cells that some cluster may touch. The others are background.
    pub cells: Vec<u16>,
    pub visibility: Visibility,
    /// The clusters that the ids in `visibility` and `layers` name.
    pub slots: Vec<Slot>,
    pub layers: Layers,
    pub shader: Shader,
    pub samples: SampleColours,
    pub image: Box<TileImage>,
    /// What the opaque clusters in `slots` need, and the blended ones.
    needs: [Needs; 2],
    order: Order,
    rasterizer: Box<Rasterizer>,
    candidates: Vec<Candidate>,
}

impl Default for Tile {
    fn default() -> Self {
        Self {
            rect: Rect::default(),
            cells: Vec::new(),
            visibility: Visibility::default(),
            slots: Vec::new(),
            layers: Layers::default(),
            shader: Shader::default(),
            samples: SampleColours::default(),
            image: zeroed_box(),
            needs: Default::default(),
            order: Order::default(),
            rasterizer: zeroed_box(),
            candidates: Vec::new(),
        }
    }
}

impl Tile {
    /// Whether nothing is drawn in it. Its buffers then mean nothing.
    pub fn is_empty(&self) -> bool {
        self.slots.len() < 2
    }

    /// Becomes the tile that has this number and these pixels, and finds what is visible at each of its samples.
    pub fn rasterize(&mut self, job: &Job, bins: &[Bins], number: usize, rect: Rect) {
        self.rect = rect;
        self.slots.clear();
        self.cells.clear();
        self.order.collect(bins, number);
        let Some(touched) = self.order.entries.iter().map(Entry::rect).reduce(Rect::union) else { return };
        let cells =
            Rect { min: touched.min.map(|pixel| pixel / CELL), max: touched.max.map(|pixel| pixel.div_ceil(CELL)) };
        for y in cells.min[1]..cells.max[1] {
            self.cells.extend((cells.min[0]..cells.max[0]).map(|x| cell_at([x * CELL, y * CELL]) as u16));
        }

        self.slots.push(Slot::default());
        self.visibility.clear(job.pattern);
        self.layers.clear();
        self.needs = Default::default();
        dispatch!(job.level.level, simd => self.draw_clusters(simd, job));
    }

    #[simd]
    fn draw_clusters<S: Simd>(&mut self, simd: S, job: &Job) {
        let Self { rect, visibility, rasterizer, candidates, .. } = self;
        let mut entries = self.order.entries.iter();
        // Looking two clusters ahead gives them time to come from memory.
        let mut coming: [Option<Slot>; 2] = each!(|_| next_unhidden(simd, job, visibility, &mut entries));
        while let Some(slot) = coming[0] {
            coming = [coming[1], next_unhidden(simd, job, visibility, &mut entries)];
            let (part, first_id) = (job.part(&job.draws[slot.draw]), (self.slots.len() as i32) << PRIMITIVE_BITS);
            let mode = job.alpha_mode(part);
            let visible = if mode == AlphaMode::Opaque {
                rasterizer.draw(simd, job, rect, slot, first_id, visibility)
            } else {
                let mut found = Candidates { visibility, list: candidates, len: 0 };
                rasterizer.draw(simd, job, rect, slot, first_id, &mut found);
                let Candidates { len, .. } = found;
                let candidates = &candidates[..len];
                if let AlphaMode::Cutout(cutoff) = mode {
                    CutOuts { candidates, slot, cutoff }.test(simd, job, rect, &mut self.shader, visibility)
                } else {
                    self.layers.insert(simd, job.pattern, candidates);
                    !candidates.is_empty()
                }
            };
            if visible {
                let needs = &mut self.needs[usize::from(mode == AlphaMode::Blend)];
                *needs = needs.union(part.needs);
                self.slots.push(slot);
            }
        }
    }

    /// Fills its place on a canvas with what `draw` leaves in `image`, or with `background` if it is empty.
    pub fn output<T: bytemuck::Pod>(
        &mut self,
        job: &Job,
        canvas: &Canvas<T>,
        background: T,
        draw: impl FnOnce(&mut Self),
    ) {
        if self.is_empty() {
            return canvas.rows(&self.rect).for_each(|row| row.fill(background));
        }
        draw(self);
        let rows = canvas.rows(&self.rect).map(bytemuck::cast_slice_mut);
        dispatch!(job.level.level, simd => self.image.copy_to(simd, rows));
    }

    /// Shades the opaque surface, and hands each batch of it to `finish` along with the tile's own outputs.
    pub fn shade(
        &mut self,
        job: &Job,
        purpose: Purpose,
        mut finish: impl FnMut(&Shaded, &mut TileImage, &mut SampleColours),
    ) {
        self.shader.fragments.find(job.level, job.pattern, &self.visibility, &self.cells);
        self.shader.shade(job, &self.rect, &self.slots, Layout::new(job, self.needs[0], purpose), &mut |shaded| {
            finish(shaded, &mut self.image, &mut self.samples)
        });
    }

    /// Leaves the tile's finished pixels in `image`.
    pub fn paint(&mut self, job: &Job, backdrop: Backdrop) {
        let (level, pattern, blends) = (job.level.level, job.pattern, !self.layers.used().is_empty());
        if blends {
            self.samples.clear(pattern, &self.layers.used()[0].cells);
        }
        self.image.fill(backdrop.pixel as i32);
        self.shade(job, Purpose::Colour, |shaded, image, samples| {
            dispatch!(level, simd => resolve(simd, pattern, shaded, backdrop, image));
            if blends {
                dispatch!(level, simd => samples.lay_over(simd, pattern, shaded, false));
            }
        });
        if blends {
            self.blend(job);
            let (cells, all) = (&self.layers.used()[0].cells, 0..pattern.samples);
            dispatch!(level, simd => self.samples.resolve(simd, pattern, cells, all, backdrop, &mut self.image));
        }
    }

    /// Shades each blended layer and lays it over `samples`, from back to front.
    pub fn blend(&mut self, job: &Job) {
        let layout = Layout::new(job, self.needs[1], Purpose::ColourAndAlpha);
        for layer in self.layers.used().iter().rev() {
            self.shader.fragments.find(job.level, job.pattern, &layer.visibility, &layer.cells);
            self.shader.shade(job, &self.rect, &self.slots, layout, &mut |shaded| {
                dispatch!(job.level.level, simd => self.samples.lay_over(simd, job.pattern, shaded, true));
            });
        }
    }
}

/// Skips the clusters that lie wholly behind what has been drawn, and asks for the first other one's data.
#[inline(always)]
fn next_unhidden<S: Simd>(
    simd: S,
    job: &Job,
    visibility: &Visibility,
    entries: &mut std::slice::Iter<Entry>,
) -> Option<Slot> {
    loop {
        let entry = entries.next()?;
        // With many instances, each cluster has a transform of its own to wait for.
        if let Some(later) = entries.as_slice().get(4) {
            prefetch(job.draws, later.draw as usize, 2);
        }
        if !(job.occlusion_culling && visibility.hides(simd, job.pattern, &entry.rect(), entry.nearest)) {
            let (part, cluster) = (job.part(&job.draws[entry.draw as usize]), entry.cluster as usize);
            prefetch(&part.clusters, cluster, 1);
            prefetch(&part.vertices, entry.first_vertex as usize, CLUSTER_VERTICES);
            return Some(Slot { draw: entry.draw as usize, cluster });
        }
    }
}
