//! Asks the pipeline what a view has at a pixel: the surface, a vertex nearby, or the samples.

use softview::glam::{DVec2, DVec3, IVec2};
use softview::{Camera, Hit, Msaa, Renderer, Sample, Scene, Settings};

use crate::window::Pixel;

/// How near the pointer must come to a vertex to snap to it, as a share of the window's height.
const SNAP: f64 = 1.0 / 70.0;
const LEAST_SNAP_PIXELS: f64 = 8.0;

/// A view, and a renderer to look into it with.
pub struct Probe<'a> {
    pub renderer: &'a mut Renderer,
    pub scene: &'a Scene,
    pub camera: Camera,
    pub settings: Settings,
}

/// A point to measure from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub position: DVec3,
    pub is_vertex: bool,
}

impl Probe<'_> {
    /// The surface at a pixel's centre.
    pub fn surface(&mut self, pixel: Pixel) -> Option<Hit> {
        let pixel = self.inside(pixel)?;
        self.renderer.pick(self.scene, &self.camera, &self.settings, pixel).ok()?
    }

    /// What the pointer takes hold of: the surface, or else the plane through the camera's target.
    pub fn anchor(&mut self, pixel: Pixel) -> DVec3 {
        match self.surface(pixel) {
            Some(hit) => hit.position,
            None => point_at_depth(&self.camera, &self.settings, pixel, self.camera.distance()),
        }
    }

    /// A vertex near the pixel, or else the surface at it.
    pub fn spot(&mut self, pixel: Pixel) -> Option<Spot> {
        let reach = (SNAP * f64::from(self.settings.height)).max(LEAST_SNAP_PIXELS);
        let exact = self.surface(pixel);
        // The corners that people aim for are on the outline, where half of all clicks just miss the model.
        let hit = exact.or_else(|| self.nearest_surface(pixel, reach as i32))?;
        let is_cut_away = |corner: DVec3| {
            self.settings.section.is_some_and(|cut| (corner - cut.position).dot(cut.axis.vector()) > 0.0)
        };
        let vertices = hit.corners.into_iter().filter(|&corner| !is_cut_away(corner)).filter_map(|corner| {
            let gap = self.camera.project(corner, self.settings.width, self.settings.height)?.distance(centre(pixel));
            (gap <= reach).then_some((gap, corner))
        });
        let vertex =
            vertices.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, position)| Spot { position, is_vertex: true });
        vertex.or(exact.map(|hit| Spot { position: hit.position, is_vertex: false }))
    }

    /// The samples of the pixels up to `reach` columns and rows from one.
    pub fn samples(&mut self, pixel: Pixel, reach: IVec2) -> Vec<Sample> {
        self.samples_with(self.settings, pixel, reach)
    }

    fn samples_with(&mut self, settings: Settings, pixel: Pixel, reach: IVec2) -> Vec<Sample> {
        if self.inside(pixel).is_none() {
            return Vec::new();
        }
        let (min, end) = ((pixel - reach).max(IVec2::ZERO).as_uvec2(), (pixel + reach + 1).as_uvec2());
        self.renderer.inspect(self.scene, &self.camera, &settings, min.x..end.x, min.y..end.y).unwrap_or_default()
    }

    fn nearest_surface(&mut self, pixel: Pixel, reach: i32) -> Option<Hit> {
        let centres = Settings { msaa: Msaa::Off, grid: None, ..self.settings };
        let samples = self.samples_with(centres, pixel, IVec2::splat(reach));
        let covered = samples.iter().filter(|sample| sample.primitive.is_some());
        let pixels = covered.map(|sample| Pixel::from(sample.pixel.map(|coordinate| coordinate as i32)));
        self.surface(pixels.min_by_key(|other| other.distance_squared(pixel))?)
    }

    fn inside(&self, pixel: Pixel) -> Option<[u32; 2]> {
        let (x, y) = (u32::try_from(pixel.x).ok()?, u32::try_from(pixel.y).ok()?);
        (x < self.settings.width && y < self.settings.height).then_some([x, y])
    }
}

/// A point's distance along the view axis.
pub fn depth_of(camera: &Camera, point: DVec3) -> f64 {
    (point - camera.eye).dot((camera.target - camera.eye).normalize())
}

/// The point that lands on a pixel's centre from this distance along the view axis.
pub fn point_at_depth(camera: &Camera, settings: &Settings, pixel: Pixel, view_depth: f64) -> DVec3 {
    camera.unproject(centre(pixel), view_depth, settings.width, settings.height)
}

fn centre(pixel: Pixel) -> DVec2 {
    pixel.as_dvec2() + 0.5
}
