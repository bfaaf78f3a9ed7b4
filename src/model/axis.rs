//! Directions along the coordinate axes.

use glam::DVec3;

/// A direction along a coordinate axis.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Axis {
    /// +X.
    X,
    /// +Y.
    #[default]
    Y,
    /// +Z.
    Z,
    /// −X.
    NegX,
    /// −Y.
    NegY,
    /// −Z.
    NegZ,
}

impl Axis {
    /// The unit vector in this direction.
    pub fn vector(self) -> DVec3 {
        [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z][self as usize]
    }

    /// Which coordinate changes along it: 0 for x, 1 for y and 2 for z.
    pub fn index(self) -> usize {
        self as usize % 3
    }
}
