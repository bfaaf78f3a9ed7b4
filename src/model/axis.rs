//! Directions along the coordinate axes.

use std::ops::Neg;

use glam::DVec3;
use strum::{Display, EnumString, VariantNames};

/// A direction along a coordinate axis. As text it is `x`, `-x` and so on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Axis {
    /// +X.
    X,
    /// +Y.
    #[default]
    Y,
    /// +Z.
    Z,
    /// −X.
    #[strum(serialize = "-x")]
    NegX,
    /// −Y.
    #[strum(serialize = "-y")]
    NegY,
    /// −Z.
    #[strum(serialize = "-z")]
    NegZ,
}

impl Axis {
    /// Every direction.
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegX, Self::NegY, Self::NegZ];

    /// The unit vector in this direction.
    pub fn vector(self) -> DVec3 {
        [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z][self as usize]
    }

    /// Which coordinate changes along it: 0 for x, 1 for y and 2 for z.
    pub fn index(self) -> usize {
        self as usize % 3
    }
}

impl Neg for Axis {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }
}
