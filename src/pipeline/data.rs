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
                tile.output(&depth, 0.0, |tile| tile.find_depths(job));
                if let Some(normals) = normals.as_ref().filter(|_| !tile.is_empty()) {
                    tile.write_normals(normals);
                }
            });
        })
    }
}

impl Tile {
    /// Shades the surface, and leaves its view depths in `image`. With one sample, a cell's lanes go row by row.
    pub(super) fn find_depths(&mut self, job: &Job) {
        self.shade(job, Purpose::Surface);
        self.image.fill(0);
        dispatch!(job.level.level, simd => for cell in self.shader.fragments.cells() {
            self.image.store_cell(job.pattern, cell.number, self.shader.colours.alpha[cell.vector].load(simd).bitcast());
        });
    }

    fn write_normals(&self, canvas: &Canvas<Vec3>) {
        let mut rows: Vec<&mut [Vec3]> = canvas.rows(&self.rect).collect();
        for cell in self.shader.fragments.cells() {
            let [left, top] = cell_corner(cell.number);
            for lane in 0..LANES {
                if let Some(normal) = rows.get_mut(top + lane / CELL).and_then(|row| row.get_mut(left + lane % CELL)) {
                    *normal = Vec3::from(self.shader.colours.rgb.each_ref().map(|axis| axis[cell.vector].0[lane]));
                }
            }
        }
    }
}
