//! Axis-aligned boxes.

use glam::{BVec3, DAffine3, DVec3};

/// An axis-aligned box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The least value on each axis.
    pub min: DVec3,
    /// The greatest value on each axis.
    pub max: DVec3,
}

impl Bounds {
    /// The box around nothing, which leaves any other unchanged in a union.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The smallest box around `points`.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The smallest box around this one after a transform. It must not be empty.
    #[must_use]
    pub fn transformed(&self, transform: DAffine3) -> Self {
        Self::around(self.corners().map(|corner| transform.transform_point3(corner)))
    }

    /// Whether it holds no point at all.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The middle.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The length of each side.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Half the diagonal, or 1 for a single point, so that it can always serve as a scale.
    pub fn radius(&self) -> f64 {
        let radius = self.size().length() / 2.0;
        if radius > 0.0 { radius } else { 1.0 }
    }

    /// The eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }
}
