//! The pipeline's interface. Its stages are not written yet, so frames stay blank.

use std::ops::Range;

use glam::DVec3;

use crate::{Camera, Error, Frame, Scene, Settings, Surface};

/// A level of vector instructions.
#[derive(Debug, Clone, Copy)]
pub struct Simd;

impl Simd {
    /// The best level that this CPU has and that `SOFTVIEW_SIMD` allows.
    pub fn detect() -> Result<Self, Error> {
        Ok(Self)
    }

    /// Its name, such as `avx512` or `avx2`.
    pub fn name(self) -> &'static str {
        "none"
    }
}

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
    /// Its sRGB colour, before the pixel's samples are averaged.
    pub colour: [u8; 3],
    /// A number for the triangle, line or point that won it. It is the same in every frame of one scene.
    pub primitive: Option<u64>,
    /// That primitive's distance along the view axis, or 0 where there is none.
    pub view_depth: f64,
}

/// Draws frames, on the threads of the rayon pool that calls it. It keeps its working memory between frames.
#[derive(Default)]
pub struct Renderer {}

impl Renderer {
    /// A renderer that uses the best vector instructions allowed.
    pub fn new() -> Self {
        Self {}
    }

    /// Draws a picture.
    pub fn render(&mut self, scene: &Scene, camera: &Camera, settings: &Settings) -> Result<Frame, Error> {
        let mut frame = Frame::default();
        self.render_into(scene, camera, settings, &mut frame)?;
        Ok(frame)
    }

    /// Draws a picture into `frame`, which takes the size that `settings` give.
    pub fn render_into(
        &mut self,
        _: &Scene,
        camera: &Camera,
        settings: &Settings,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        settings.validate()?;
        camera.validate()?;
        *frame = Frame::new(settings.width, settings.height);
        Ok(())
    }

    /// Draws depth and normals. Of the settings, only the size and the section matter.
    pub fn surface(&mut self, _: &Scene, _: &Camera, _: &Settings) -> Result<Surface, Error> {
        Ok(Surface::default())
    }

    /// The surface at the centre of one pixel, if there is any.
    pub fn pick(&mut self, _: &Scene, _: &Camera, _: &Settings, _pixel: [u32; 2]) -> Result<Option<Hit>, Error> {
        Ok(None)
    }

    /// The samples of those pixels in `columns` and `rows` that are inside the picture, row by row.
    pub fn inspect(
        &mut self,
        _: &Scene,
        _: &Camera,
        _: &Settings,
        _columns: Range<u32>,
        _rows: Range<u32>,
    ) -> Result<Vec<Sample>, Error> {
        Ok(Vec::new())
    }
}
