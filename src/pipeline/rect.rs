//! Rectangles of pixels.

use super::pattern::TILE;
use crate::simd::each;

/// The pixels from `min` up to but not including `max`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: [usize; 2],
    pub max: [usize; 2],
}

impl Rect {
    pub fn size(&self) -> [usize; 2] {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    pub fn is_empty(&self) -> bool {
        self.size().contains(&0)
    }

    /// The least rectangle around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: each!(|axis| self.min[axis].min(other.min[axis])),
            max: each!(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// The pixels in both. It may have none.
    #[must_use]
    #[inline(always)]
    pub fn intersection(&self, other: &Self) -> Self {
        let min: [usize; 2] = each!(|axis| self.min[axis].max(other.min[axis]));
        Self { min, max: each!(|axis| self.max[axis].min(other.max[axis]).max(min[axis])) }
    }

    /// The tiles that it touches, as a rectangle of tiles.
    #[inline(always)]
    pub fn tiles(&self) -> Self {
        Self { min: each!(|axis| self.min[axis] / TILE), max: each!(|axis| self.max[axis].div_ceil(TILE)) }
    }

    /// Each pixel, row by row.
    pub fn pixels(self) -> impl Iterator<Item = [usize; 2]> {
        (self.min[1]..self.max[1]).flat_map(move |y| (self.min[0]..self.max[0]).map(move |x| [x, y]))
    }
}
