//! Brings a file's `f64` coordinates into `f32` without losing the model's shape.

use glam::{DAffine3, DVec3, Vec3};

use crate::Bounds;

/// An origin and a unit for meshes. For an ordinary model they are the file's own, so its numbers stay as they are.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    point: DVec3,
    unit: f64,
}

impl Origin {
    /// For a model whose finite positions have these bounds.
    pub fn around(bounds: Bounds) -> Self {
        if bounds.is_empty() {
            return Self { point: DVec3::ZERO, unit: 1.0 };
        }
        let (centre, size) = (bounds.centre(), bounds.size().max_element());
        // This far out, two bits of each coordinate would go to saying where the model is.
        let point = if centre.abs().max_element() > 4.0 * size { centre } else { DVec3::ZERO };
        // Normals take a length to the fourth power, which must fit an `f32`. A power of two divides exactly.
        let unit = if size.is_normal() && !(1e-4..1e7).contains(&size) { size.log2().floor().exp2() } else { 1.0 };
        Self { point, unit }
    }

    /// A mesh's position for a point of the file.
    pub fn local(&self, point: DVec3) -> Vec3 {
        ((point - self.point) / self.unit).as_vec3()
    }

    /// The transform that undoes [`local`](Self::local).
    pub fn world_from_mesh(&self) -> DAffine3 {
        DAffine3::from_translation(self.point) * DAffine3::from_scale(DVec3::splat(self.unit))
    }
}
