//! Draws pictures.

use super::canvas::Canvas;
use super::colour::Backdrop;
use super::job::{Blending, Job};
use super::post::{depth_view, lowpass, relief};
use super::{Crew, Renderer};
use crate::scene::Needs;

use crate::{Camera, Error, Frame, Scene, Settings, Show};

impl Renderer {
    /// Draws a picture.
    ///
    /// # Errors
    /// If the camera defines no view, or the size is out of range.
    pub fn render(&mut self, scene: &Scene, camera: &Camera, settings: &Settings) -> Result<Frame, Error> {
        let mut frame = Frame::default();
        self.render_into(scene, camera, settings, &mut frame)?;
        Ok(frame)
    }

    /// Draws a picture into `frame`, which takes the size that `settings` give. Every pixel is written.
    ///
    /// # Errors
    /// If the camera defines no view, or the size is out of range.
    pub fn render_into(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        let (settings, blending) = match settings.show {
            Show::Depth => (Settings { grid: None, ..*settings }, Blending::CutOut),
            _ => (*settings, Blending::Composite),
        };

        let [mut sharp, mut closeness] = std::mem::take(&mut self.spare_images);
        let result = self.run(scene, camera, settings, blending, |job, crew| {
            if (frame.width(), frame.height()) != (settings.width, settings.height) {
                *frame = Frame::new(settings.width, settings.height);
            }
            let pixels: &mut [i32] = bytemuck::cast_slice_mut(frame.pixels_mut());
            if !settings.lowpass {
                return draw(job, crew, pixels, &mut closeness);
            }
            sharp.resize(pixels.len(), 0);
            draw(job, crew, &mut sharp, &mut closeness);
            lowpass::filter(job.level, &sharp, pixels, job.view.size[0]);
        });
        self.spare_images = [sharp, closeness];
        result
    }
}

fn draw(job: &Job, crew: &mut Crew, pixels: &mut [i32], spare: &mut Vec<i32>) {
    match job.settings.show {
        Show::Depth => draw_depths(job, crew, pixels),
        Show::Shaded if job.scene.geometry.needs.has(Needs::RELIEF) => {
            spare.resize(pixels.len(), 0);
            draw_colours(job, crew, pixels, Some(spare));
            relief::shade(job, spare, pixels);
        }
        _ => draw_colours(job, crew, pixels, None),
    }
}

fn draw_colours(job: &Job, crew: &mut Crew, pixels: &mut [i32], closeness: Option<&mut [i32]>) {
    let backdrop = Backdrop::new(job.settings.background);
    let (canvas, closeness) =
        (Canvas::new(pixels, job.view.size), closeness.map(|image| Canvas::new(image, job.view.size)));
    crew.draw(job, &job.picture(), |tile| {
        tile.output(job, &canvas, backdrop.pixel as i32, |tile| tile.paint(job, backdrop));
        if let Some(canvas) = &closeness {
            tile.output(job, canvas, 0, |tile| relief::measure(job, tile));
        }
    });
}

fn draw_depths(job: &Job, crew: &mut Crew, pixels: &mut [i32]) {
    let canvas = Canvas::new(pixels, job.view.size);
    crew.draw(job, &job.picture(), |tile| tile.output(job, &canvas, 0, |tile| depth_view::measure(job, tile)));
    depth_view::develop(job, pixels);
}
