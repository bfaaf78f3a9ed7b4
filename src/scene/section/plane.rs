//! The section's plane, in the space of the world or of one mesh.

use glam::{DAffine3, DVec2, DVec3, Vec3};

use crate::Section;

/// Gives each point a height, in the file's units. What has a positive height is hidden.
#[derive(Clone, Copy)]
pub struct Plane {
    /// Points to the hidden side. In a mesh's space it has any length.
    pub normal: DVec3,
    offset: f64,
    tolerance: f64,
}

impl Plane {
    /// Heights within `tolerance` of zero become zero.
    pub fn new(Section { axis, position }: Section, tolerance: f64) -> Self {
        Self { normal: axis.vector(), offset: -position * axis.vector()[axis.index()], tolerance }
    }

    /// The same plane, for the positions of a mesh.
    pub fn in_mesh(&self, world_from_mesh: &DAffine3) -> Self {
        let offset = self.normal.dot(world_from_mesh.translation) + self.offset;
        Self { normal: world_from_mesh.matrix3.transpose() * self.normal, offset, ..*self }
    }

    /// Equal for planes that give equal heights.
    pub fn key(&self) -> [u64; 4] {
        (self.normal.extend(self.offset) + 0.0).to_array().map(f64::to_bits)
    }

    pub fn height(&self, point: impl Into<DVec3>) -> f64 {
        let height = self.normal.dot(point.into()) + self.offset;
        if height.abs() <= self.tolerance { 0.0 } else { height }
    }

    /// The least and greatest height in a box. Rounding keeps order, so no point of the box falls outside them.
    pub fn heights(&self, [min, max]: [Vec3; 2]) -> [f64; 2] {
        let rising = self.normal.cmpgt(DVec3::ZERO);
        [Vec3::select(rising, min, max), Vec3::select(rising, max, min)].map(|corner| self.height(corner))
    }

    /// Two exact coordinates of a point of the plane, in which a turn about the normal is counter-clockwise.
    pub fn flatten(&self, point: Vec3) -> DVec2 {
        let axis = self.normal.abs().max_position();
        let [x, y] = if self.normal[axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|turn| point[(axis + turn) % 3]);
        DVec2::new(x.into(), y.into())
    }
}
