//! Draws depth maps and normal maps.

use glam::Vec3;

use super::Renderer;
use super::canvas::Canvas;
use super::job::{Blending, Job};
use super::pattern::{CELL, cell_corner};
use super::shade::Purpose;
use super::tile::Tile;
use crate::simd::*;
use crate::{Camera, Error, Msaa, Scene, Settings, Surface};

/// The settings under which each pixel has one sample, at its centre, and only the model is drawn.
pub fn at_centres(settings: &Settings) -> Settings {
    Settings { msaa: Msaa::Off, grid: None, ..*settings }
}

impl Renderer {
    /// Draws the depth and the normal at each pixel's centre. Of the settings, only the size and the section matter.
    ///
    /// # Errors
    /// If the camera defines no view, or the size is out of range.
    pub fn surface(&mut self, scene: &Scene, camera: &Camera, settings: &Settings) -> Result<Surface, Error> {
        let mut surface = Surface { width: settings.width, height: settings.height, ..Surface::default() };
        self.draw_data(scene, camera, settings, &mut surface.depth, Some(&mut surface.normals))?;
        Ok(surface)
    }

    /// Draws [`Surface::depth`] alone, into memory that can be used again.
    ///
    /// # Errors
    /// If the camera defines no view, or the size is out of range.
    pub fn depth_into(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        depth: &mut Vec<f32>,
    ) -> Result<(), Error> {
        self.draw_data(scene, camera, settings, depth, None)
    }

    fn draw_data(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        depth: &mut Vec<f32>,
        normals: Option<&mut Vec<Vec3>>,
    ) -> Result<(), Error> {
        self.run(scene, camera, at_centres(settings), Blending::CutOut, |job, crew| {
            let size = job.view.size;
            depth.resize(size[0] * size[1], 0.0);
            let normals = normals.map(|normals| {
                *normals = bytemuck::zeroed_vec(depth.len());
                Canvas::new(normals, size)
            });
            let depth = Canvas::new(depth, size);
            crew.draw(job, &job.picture(), |tile| {
                tile.output(job, &depth, 0.0, |tile| tile.find_surface(job, normals.as_ref()))
            });
        })
    }
}

impl Tile {
    /// Leaves the surface's view depths in `image`, and writes its normals where there is a canvas for them.
    pub(super) fn find_surface(&mut self, job: &Job, normals: Option<&Canvas<Vec3>>) {
        let mut rows: Vec<&mut [Vec3]> = normals.iter().flat_map(|canvas| canvas.rows(&self.rect)).collect();
        self.image.fill(0);
        self.shade(job, Purpose::Surface, |shaded, image, _| {
            dispatch!(job.level.level, simd => for (cell, depths) in shaded.cells.iter().zip(shaded.alphas) {
                image.store_cell(job.pattern, cell.number.into(), depths.load(simd).bitcast());
            });
            for (cell, [x, y, z]) in shaded.cells.iter().zip(shaded.colours) {
                // With one sample, a cell's lanes go row by row.
                let [left, top] = cell_corner(cell.number.into());
                for (row, first) in rows.iter_mut().skip(top).zip((0..LANES).step_by(CELL)) {
                    for (normal, lane) in row.iter_mut().skip(left).zip(first..first + CELL) {
                        *normal = Vec3::new(x.0[lane], y.0[lane], z.0[lane]);
                    }
                }
            }
        });
    }
}
