//! What shading a part takes beyond a normal and a flat colour, so that a tile pays only for what it shows.

use glam::Vec3;

use super::{Kind, Lighting, Look};

/// A set of such needs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Needs(u8);

impl Needs {
    pub const VERTEX_COLOURS: Self = Self(1);
    pub const COLOUR_MAP: Self = Self(1 << 1);
    pub const ALPHA_MAP: Self = Self(1 << 2);
    pub const EMISSION_MAP: Self = Self(1 << 3);
    /// Emission, or a surface that is not lit.
    pub const OWN_LIGHT: Self = Self(1 << 4);
    /// Points with neither normals nor colours, which are shaded from their depth.
    pub const RELIEF: Self = Self(1 << 5);

    pub fn of(kind: Kind, look: &Look, has_colours: bool) -> Self {
        let needs = [
            (Self::VERTEX_COLOURS, has_colours),
            (Self::COLOUR_MAP, look.colour_map.is_some()),
            (Self::ALPHA_MAP, look.alpha_map.is_some()),
            (Self::EMISSION_MAP, look.emission_map.is_some()),
            (Self::OWN_LIGHT, look.lighting != Lighting::Studio || look.emission != Vec3::ZERO),
            (Self::RELIEF, kind == Kind::Points && look.bare),
        ];
        needs.into_iter().filter_map(|(need, needed)| needed.then_some(need)).fold(Self::default(), Self::union)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, need: Self) -> bool {
        self.0 & need.0 != 0
    }
}
