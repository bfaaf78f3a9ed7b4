//! Tells whether a point is inside some loops, without looking at every edge.

use glam::DVec2;

use crate::model::surround;

/// The area inside an odd number of loops. Their edges are listed by the horizontal strips that they touch.
pub struct Region {
    bottom: f64,
    strips_per_unit: f64,
    strips: Vec<Vec<[DVec2; 2]>>,
}

impl Region {
    pub fn new(edges: impl Iterator<Item = [DVec2; 2]> + Clone) -> Self {
        let (mut bottom, mut top, mut rise, mut count) = (f64::MAX, f64::MIN, 0.0, 0.0);
        for [from, to] in edges.clone() {
            (bottom, top, rise, count) =
                (bottom.min(from.y), top.max(from.y), rise + (to.y - from.y).abs(), count + 1.0);
        }
        // Strips as high as the mean edge list each edge about twice, whatever the shape.
        let strips_per_unit = count / rise.max(top - bottom);
        let mut region = Self { bottom, strips_per_unit, strips: Vec::new() };
        region.strips.resize(region.strip(top) + 1, Vec::new());
        for [from, to] in edges {
            let touched = region.strip(from.y.min(to.y))..=region.strip(from.y.max(to.y));
            region.strips[touched].iter_mut().for_each(|strip| strip.push([from, to]));
        }
        region
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.strips.get(self.strip(point.y)).is_some_and(|strip| surround(strip.iter().copied(), point))
    }

    fn strip(&self, y: f64) -> usize {
        ((y - self.bottom) * self.strips_per_unit) as usize
    }
}
