//! Shades point clouds that have neither normals nor colours from differences in depth, so that their shape shows.
//!
//! A point is darkened by how far it lies behind its neighbours on the screen. That dims slopes, and draws a shadow
//! along each outline. The idea is Boucheny's eye-dome lighting.

use rayon::prelude::*;

use super::{BAND, load, store};
use crate::pipeline::colour::{Backdrop, premultiplied};
use crate::pipeline::job::Job;
use crate::pipeline::pattern::dispatch_samples;
use crate::pipeline::tile::Tile;
use crate::pipeline::visibility::PRIMITIVE_BITS;
use crate::scene::Needs;
use crate::simd::*;
use crate::{Background, Projection};

/// How far away the neighbours are, in pixels: one near ring for detail, and one past the largest point.
const REACHES: [isize; 2] = [2, 6];
/// How much of the light a slope of 1 toward every neighbour takes away, as 1 / (1 + this).
const STRENGTH: f32 = 2.5;
/// Steeper slopes than this, which are outlines, count as this.
const STEEPEST: f32 = 4.0;

/// Leaves the closeness of each pixel's first sample in a tile's image, negated unless a bare point won it.
pub fn measure(job: &Job, tile: &mut Tile) {
    tile.image.fill(0);
    dispatch_samples!(job.level, job.pattern, simd, N => measure_with::<N, _>(simd, job, tile));
}

#[simd]
fn measure_with<const N: usize, S: Simd>(simd: S, job: &Job, tile: &mut Tile) {
    let pattern = job.pattern;
    let is_bare = |slot: usize| job.part(&job.draws[tile.slots[slot].draw]).needs.has(Needs::RELIEF);
    let all_bare = (1..tile.slots.len()).all(is_bare);

    for cell in tile.cells.iter().map(|&cell| usize::from(cell)) {
        let (closeness, ids) = tile.visibility.by_sample::<N, S>(simd, pattern, cell)[0];
        let mut closeness: I32<S> = closeness.bitcast();
        if !all_bare {
            closeness |= I32::from_fn(simd, |lane| i32::from(!is_bare(ids[lane] as usize >> PRIMITIVE_BITS)) << 31);
        }
        tile.image.store_cell(pattern, cell, closeness);
    }
}

/// Darkens the bare points among `pixels`, from what [`measure`] found.
pub fn shade(job: &Job, closeness: &[i32], pixels: &mut [i32]) {
    let width = job.view.size[0];
    pixels.par_chunks_mut(BAND * width).enumerate().for_each(|(band, rows)| {
        for (y, row) in rows.chunks_exact_mut(width).enumerate() {
            dispatch!(job.level.level, simd => shade_row(simd, job, closeness, row, band * BAND + y));
        }
    });
}

#[simd]
fn shade_row<S: Simd>(simd: S, job: &Job, image: &[i32], pixels: &mut [i32], y: usize) {
    let [width, height] = job.view.size;
    let row = |y: isize| &image[y.clamp(0, height as isize - 1) as usize * width..][..width];
    let ([scale, offset], y) = (job.view.approach(1.0), y as isize);
    let nothing_behind = Backdrop::new(Background::Transparent);

    for x in (0..width as isize).step_by(LANES) {
        let closeness = load(simd, row(y), x).bitcast::<F32<S>>();
        let bare = closeness.simd_gt(0.0);
        if !bare.any_true() {
            continue;
        }
        // How many pixels' widths of depth one unit of closeness is here.
        let pixels_per_unit = match job.view.camera.projection {
            Projection::Perspective => 1.0 / (closeness * (scale - 1.0)),
            Projection::Orthographic => F32::splat(simd, 1.0 / offset),
        };
        let mut slopes = F32::splat(simd, 0.0);
        for reach in REACHES {
            // The neighbours above and to the left count for more, as if the light came from there.
            for (dx, dy, weight) in [(-reach, 0, 0.3), (reach, 0, 0.2), (0, -reach, 0.35), (0, reach, 0.15)] {
                let rise = load(simd, row(y + dy), x + dx).bitcast::<F32<S>>().abs() - closeness;
                slopes += (rise * pixels_per_unit * (1.0 / reach as f32)).max(0.0).min(STEEPEST) * weight;
            }
        }
        let light = 1.0 / slopes.mul_add(STRENGTH / REACHES.len() as f32, 1.0);
        let before = load(simd, pixels, x);
        let (colour, alpha) = premultiplied(before);
        store(pixels, x as usize, bare.select(nothing_behind.finish(each!(|i| colour[i] * light), alpha), before));
    }
}
