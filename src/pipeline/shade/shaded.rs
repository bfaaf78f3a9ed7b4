//! What shading gives back: for each cell, its own vector of fragments and any that were packed.

use super::Purpose;
use super::batch::{Batch, load_triple};
use super::fragments::{Cell, Fragments, Places};
use super::show::Painter;
use crate::pipeline::colour::Rgb;
use crate::pipeline::pattern::{CELLS, Pattern};
use crate::simd::*;

/// Colours clamped to 0–1, times the share of its pixel that each fragment covers. A pixel's colour is their sum.
#[inline(always)]
fn weigh<S: Simd>(colour: &[Lanes<f32>; 3], places: &Places<S>, samples: usize) -> Rgb<S> {
    let (colour, weight) = (load_triple(places.0.simd, colour), places.sample_count() * (1.0 / samples as f32));
    each!(|i| saturate(colour[i]) * weight)
}

/// The weighted colours and the alphas of the packed fragments.
#[derive(Default)]
pub struct Packed {
    rgb: [Vec<Lanes<f32>>; 3],
    pub alpha: Vec<Lanes<f32>>,
    len: usize,
}

impl Packed {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[simd]
    pub fn push<S: Simd>(&mut self, simd: S, pattern: &Pattern, batch: &Batch, painter: &Painter) {
        let purpose = batch.layout().purpose;
        let vectors = self.len..self.len + batch.indices().len();
        self.len = vectors.end;
        for values in self.rgb.iter_mut().chain([&mut self.alpha]).filter(|values| values.len() <= vectors.end) {
            // A load that starts just after the last fragment runs into one more vector.
            values.resize(vectors.end + 1, Lanes::default());
        }
        if purpose != Purpose::Colour {
            self.alpha[vectors.clone()].copy_from_slice(&painter.alphas[batch.indices()]);
        }
        for (index, vector) in batch.indices().zip(vectors).take_while(|_| purpose != Purpose::Alpha) {
            let colour = weigh(&painter.colours[index], &batch.places(simd, index), pattern.samples);
            for (values, channel) in self.rgb.iter_mut().zip(colour) {
                values[vector].store(channel);
            }
        }
    }
}

/// A batch of cells that have been shaded.
pub struct Shaded<'a> {
    pub cells: &'a [Cell],
    /// Each pixel has one fragment at most, which covers it.
    pub has_whole_pixels: bool,
    /// For the fragments at first samples. For [`Purpose::Surface`] these are the normals and the view depths.
    pub colours: &'a [[Lanes<f32>; 3]],
    pub alphas: &'a [Lanes<f32>],
    places: &'a [Lanes<i32>],
    packed: &'a Packed,
    packed_places: &'a [Lanes<i32>],
    samples: usize,
}

/// Some of a cell's packed fragments: the pixels that have one, and where they start in the list.
pub type Run = (u16, usize);

impl<'a> Shaded<'a> {
    pub fn new(
        pattern: &Pattern,
        fragments: &'a Fragments,
        batch: &Batch,
        painter: &'a Painter,
        packed: &'a Packed,
    ) -> Self {
        Self {
            cells: &fragments.cells[batch.vectors.clone()],
            has_whole_pixels: batch.uniform || pattern.samples == 1,
            colours: &painter.colours[batch.indices()],
            alphas: &painter.alphas[batch.indices()],
            places: &fragments.places[batch.vectors.clone()],
            packed,
            packed_places: &fragments.places[CELLS..],
            samples: pattern.samples,
        }
    }

    /// Where a cell's fragments at first samples are.
    #[inline(always)]
    pub fn places<S: Simd>(&self, simd: S, index: usize) -> Places<S> {
        Places(self.places[index].load(simd))
    }

    /// The weighted colours of a cell's fragments at first samples, and their places.
    #[inline(always)]
    pub fn first<S: Simd>(&self, simd: S, index: usize) -> (Rgb<S>, Places<S>) {
        let places = self.places(simd, index);
        (weigh(&self.colours[index], &places, self.samples), places)
    }

    /// A cell's other fragments, by the sample at which they start.
    #[inline(always)]
    pub fn runs(&self, cell: &Cell) -> impl Iterator<Item = Run> {
        let count = if cell.others == [0; _] { 0 } else { self.samples - 1 };
        cell.others.iter().take(count).scan(cell.others_start as usize, |start, &pixels| {
            Some((pixels, std::mem::replace(start, *start + pixels.count_ones() as usize)))
        })
    }

    /// A run's weighted colours, dealt to their pixels. The other pixels get zero.
    #[inline(always)]
    pub fn run_colours<S: Simd>(&self, simd: S, (pixels, start): Run) -> Rgb<S> {
        each!(|i| spread(simd, &bytemuck::cast_slice(&self.packed.rgb[i])[start..], pixels).bitcast())
    }

    #[inline(always)]
    pub fn run_alphas<S: Simd>(&self, simd: S, (pixels, start): Run) -> F32<S> {
        spread(simd, &bytemuck::cast_slice(&self.packed.alpha)[start..], pixels).bitcast()
    }

    #[inline(always)]
    pub fn run_places<S: Simd>(&self, simd: S, (pixels, start): Run) -> Places<S> {
        Places(spread(simd, &flat(self.packed_places)[start..], pixels))
    }
}
