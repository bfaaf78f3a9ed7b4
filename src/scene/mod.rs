//! What is built once from a model so that frames are fast.

use crate::{Axis, Bounds, Error, Model};

/// A model, made ready to draw.
pub struct Scene {
    bounds: Bounds,
    up: Axis,
}

impl Scene {
    /// Prepares a model, on all of rayon's threads.
    pub fn new(model: Model) -> Result<Self, Error> {
        let place = |instance: &crate::Instance| {
            let positions = model.meshes[instance.mesh].positions.iter();
            Bounds::around(positions.map(|position| instance.world_from_mesh.transform_point3(position.as_dvec3())))
        };
        Ok(Self { bounds: model.instances.iter().map(place).fold(Bounds::EMPTY, Bounds::union), up: model.up })
    }

    /// The box around everything that is drawn, in the file's coordinates.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The direction that the model's format takes to be up.
    pub fn up(&self) -> Axis {
        self.up
    }

    /// The distance between the lines of the ground grid, in the file's units: a power of ten.
    pub fn grid_spacing(&self) -> f64 {
        10_f64.powf((self.bounds.radius() / 2.0).log10().floor())
    }
}
