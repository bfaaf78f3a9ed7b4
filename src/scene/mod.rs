//! What is built once from a model so that frames are fast: clusters, mipmaps and resolved materials.

mod cluster;
mod curve;
mod geometry;
mod grid;
mod group;
mod look;
mod needs;
mod neighbours;
mod part;
mod section;
mod texture;
mod vertex;

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use rayon::prelude::*;

pub(crate) use cluster::{CLUSTER_PRIMITIVES, CLUSTER_VERTICES, Cluster};
pub(crate) use geometry::{Geometry, Placement};
pub(crate) use group::{GROUP, Group};
pub(crate) use look::{Binding, Lighting, Look, Sampler};
pub(crate) use needs::Needs;
pub(crate) use part::{Kind, Part};
pub(crate) use texture::Texture;
pub(crate) use vertex::{NORMAL_SCALE, Vertex};

use self::section::{Cut, Cutter};
use crate::{Axis, Bounds, Error, Model, Section};

/// A model, made ready to draw. It never changes, so any number of threads can draw it at once.
pub struct Scene {
    pub(crate) geometry: Geometry,
    pub(crate) textures: Vec<Texture>,
    pub(crate) samplers: Vec<Sampler>,
    bounds: Bounds,
    up: Axis,
    grids: [OnceLock<Geometry>; 6],
    cutter: Cutter,
}

impl Scene {
    /// Prepares a model, on the threads of the rayon pool that calls it.
    ///
    /// # Errors
    /// If the model's arrays contradict each other, pass a limit, or hold nothing to draw.
    pub fn new(mut model: Model) -> Result<Self, Error> {
        model.validate()?;
        model.make_normals();
        let textures: Vec<Texture> = model.images.into_par_iter().map(Texture::new).collect();
        let (looks, samplers) = look::resolve(&model.meshes, &model.materials, &textures);
        let parts = model.meshes.into_par_iter().zip(looks).map(|(mesh, look)| Part::new(mesh, look)).collect();
        let geometry = Geometry::new(parts, &model.instances);
        let bounds = geometry.bounds();
        if bounds.is_empty() || !bounds.size().length().is_finite() {
            return Err(Error::Model("the model has nothing to draw at a finite place".into()));
        }

        if !geometry.shows_anything() {
            return Err(Error::Model("nothing to draw: no triangle has any area".into()));
        }
        let (grids, cutter) = Default::default();
        Ok(Self { geometry, textures, samplers, bounds, up: model.up, grids, cutter })
    }

    /// The box around everything that is drawn, in the file's coordinates.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The greatest dot product of `direction` with any point that is drawn.
    pub fn reach(&self, direction: DVec3) -> f64 {
        self.geometry.reach(direction)
    }

    /// The direction that the model's format takes to be up.
    pub fn up(&self) -> Axis {
        self.up
    }

    /// The distance between the lines of the ground grid, in the file's units: a power of ten.
    pub fn grid_spacing(&self) -> f64 {
        grid::spacing(&self.bounds)
    }

    /// The ground grid for a model that stands with `up` upward.
    pub(crate) fn grid(&self, up: Axis) -> &Geometry {
        get_or_build(&self.grids[up as usize], || grid::build(&self.bounds, up))
    }

    /// What a section hides and adds, or `None` if the whole model is on the side that it keeps.
    pub(crate) fn cut(&self, section: Section) -> Option<Arc<Cut>> {
        self.cutter.cut(&self.geometry, &self.bounds, section)
    }
}

/// Fills a cell outside its lock, since building runs tasks on the pool, and those may need the same cell.
fn get_or_build<T>(cell: &OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let built = build();
        cell.get_or_init(|| built)
    })
}
