//! Draws one model's frames side by side, and writes their files.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use softview::{Camera, Frame, Model, Renderer, Scene, Settings, Surface};

use super::animation::{self, Palette};
use super::batch;
use super::data;
use super::output::Content;
use super::plan::{Plan, Target};
use super::progress::Steps;
use crate::cli::atomic::Staged;
use crate::cli::input::Input;
use crate::cli::terminal;

/// How many of an animation's frames its palette is made from.
const PALETTE_FRAMES: usize = 6;

/// The memory that drawing one frame needs.
#[derive(Default)]
struct Workspace {
    renderer: Renderer,
    frame: Frame,
    surface: Surface,
}

/// Workspaces that are not in use, kept from frame to frame and from model to model.
#[derive(Default)]
pub struct Workspaces(Mutex<Vec<Workspace>>);

impl Workspaces {
    fn lend<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut workspace = taken.unwrap_or_default();
        let result = work(&mut workspace);
        idle().push(workspace);
        result
    }
}

/// One model, ready to draw.
pub struct Job<'a> {
    plan: &'a Plan<'a>,
    input: &'a Input,
    scene: Scene,
    settings: Settings,
    /// Each frame's camera.
    cameras: Vec<Camera>,
}

impl<'a> Job<'a> {
    pub fn new(plan: &'a Plan<'a>, input: &'a Input, model: Model) -> Result<Self> {
        let view = &plan.options.view;
        plan.check_inputs_are_spared(input, &model).with_context(|| input.to_string())?;
        let scene = input.prepare(model)?;
        let cameras = plan.views.cameras(view, &scene).with_context(|| input.to_string())?;
        Ok(Self { plan, input, settings: view.settings(&scene), scene, cameras })
    }

    /// Writes all that is still to be written for the model.
    pub fn run(&self, workspaces: &Workspaces, steps: &Steps) -> Result<()> {
        let write = || {
            self.check_depth_fits(workspaces)?;
            let gif = self.plan.targets(self.input, 0).find(|target| target.content == Content::Gif);
            let gif = gif.and_then(|target| target.path);
            let palette = gif.is_some().then(|| self.palette(workspaces)).transpose()?;
            let stills = self.each_frame(workspaces, |index, workspace| {
                self.write_frame(index, palette.is_some(), workspace)?;
                steps.advance();
                Ok(palette.as_ref().map(|palette| palette.still(&workspace.frame)))
            })?;
            gif.zip(palette).map_or(Ok(()), |(path, palette)| self.write_gif(&path, &palette, stills))
        };
        write().with_context(|| self.input.to_string())
    }

    /// The results of `work` for each frame. No frame starts after one has failed.
    fn each_frame<T: Send>(
        &self,
        workspaces: &Workspaces,
        work: impl Fn(usize, &mut Workspace) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let failed = AtomicBool::new(false);
        let results = batch::side_by_side(self.cameras.len(), self.plan.options.view.size, |index| {
            let attempt =
                || workspaces.lend(|workspace| work(index, workspace)).inspect_err(|_| failed.store(true, Relaxed));
            (!failed.load(Relaxed)).then(attempt)
        });
        results.into_iter().flatten().collect()
    }

    /// Tries the frames whose depth may not fit a PNG before any is written, since a failure must write nothing.
    fn check_depth_fits(&self, workspaces: &Workspaces) -> Result<()> {
        let (bounds, scale) = (self.scene.bounds(), self.plan.options.depth_scale);
        let check = |index: usize, workspace: &mut Workspace| {
            let camera = self.cameras[index].placed(&bounds);
            if !data::surely_fits_png(&camera, &bounds, scale)
                && self.plan.targets(self.input, index).any(|target| target.content == Content::DepthPng)
            {
                self.draw_surface(index, false, workspace)?;
                data::check_fits_png(&workspace.surface.depth, scale)?;
            }
            Ok(())
        };
        if self.cameras.len() > 1 { self.each_frame(workspaces, check).map(drop) } else { Ok(()) }
    }

    /// Draws what one frame's outputs need, and writes them together. An animation needs the picture in any case.
    fn write_frame(&self, index: usize, is_animated: bool, workspace: &mut Workspace) -> Result<()> {
        let targets: Vec<Target> =
            self.plan.targets(self.input, index).filter(|to| to.content != Content::Gif).collect();
        let wants = |contents: &[Content]| targets.iter().any(|target| contents.contains(&target.content));
        if is_animated || targets.iter().any(|target| matches!(target.content, Content::Picture(_))) {
            self.draw_picture(index, workspace)?;
        }
        let wants_normals = wants(&[Content::NormalsNpy, Content::NormalsPng]);
        if wants_normals || wants(&[Content::DepthNpy, Content::DepthPng, Content::Mask]) {
            self.draw_surface(index, wants_normals, workspace)?;
        }

        let (mut files, mut piped) = (Vec::new(), None);
        for Target { content, path } in &targets {
            let (head, body) = self.encode(*content, index, workspace)?;
            match path {
                Some(path) => files.push(Staged::new(path, &[&head, body])?),
                None => piped = Some(head),
            }
        }
        files.into_iter().try_for_each(Staged::commit)?;
        piped.map_or(Ok(()), terminal::print)
    }

    fn draw_picture(&self, index: usize, workspace: &mut Workspace) -> Result<()> {
        Ok(workspace.renderer.render_into(&self.scene, &self.cameras[index], &self.settings, &mut workspace.frame)?)
    }

    fn draw_surface(&self, index: usize, with_normals: bool, workspace: &mut Workspace) -> Result<()> {
        let (Self { scene, settings, .. }, Workspace { renderer, surface, .. }) = (self, workspace);
        if with_normals {
            *surface = renderer.surface(scene, &self.cameras[index], settings)?;
        } else {
            (surface.width, surface.height) = (settings.width, settings.height);
            renderer.depth_into(scene, &self.cameras[index], settings, &mut surface.depth)?;
        }
        Ok(())
    }

    /// A file in two parts, so that an array can be written from where it lies.
    fn encode<'w>(&self, content: Content, index: usize, workspace: &'w Workspace) -> Result<(Vec<u8>, &'w [u8])> {
        let Workspace { frame, surface, .. } = workspace;
        let Settings { width, height, .. } = self.settings;
        let whole = match content {
            Content::DepthNpy => return Ok((data::npy_header(&[height, width]), bytemuck::cast_slice(&surface.depth))),
            Content::NormalsNpy => {
                return Ok((data::npy_header(&[height, width, 3]), bytemuck::cast_slice(&surface.normals)));
            }
            Content::Picture(format) => format.encode(frame)?,
            Content::DepthPng => data::depth_png(surface, self.plan.options.depth_scale)?,
            Content::NormalsPng => data::normals_png(surface)?,
            Content::Mask => data::mask_png(surface)?,
            Content::Camera => data::camera_json(&self.cameras[index].placed(&self.scene.bounds()), width, height)?,
            Content::Gif => unreachable!("an animation is written after its last frame"),
        };
        Ok((whole, &[]))
    }

    fn palette(&self, workspaces: &Workspaces) -> Result<Palette> {
        let step = self.cameras.len().div_ceil(PALETTE_FRAMES);
        let samples = self.each_frame(workspaces, |index, workspace| {
            if index % step != 0 {
                return Ok(Vec::new());
            }
            self.draw_picture(index, workspace)?;
            Ok(animation::sample_colours(&workspace.frame, self.settings.background))
        })?;
        Ok(Palette::new(&samples.concat(), self.settings.background))
    }

    fn write_gif(&self, path: &Path, palette: &Palette, stills: Vec<Option<animation::Still>>) -> Result<()> {
        let file = palette.animation(stills.into_iter().flatten().collect(), self.plan.options.duration)?;
        Staged::new(path, &[&file])?.commit()
    }
}
