//! Tells whether a point is inside some loops, without looking at every edge.

use glam::DVec2;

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

/// Whether a ray to the right from `point` crosses an odd number of edges. Each edge is taken from its lower end, so
/// a point on the border of two shapes is in exactly one.
pub fn surround(edges: impl Iterator<Item = [DVec2; 2]>, point: DVec2) -> bool {
    let crosses = |&[from, to]: &[DVec2; 2]| {
        let [low, high] = if from.y < to.y { [from, to] } else { [to, from] };
        (low.y..high.y).contains(&point.y) && (high - low).perp_dot(point - low) > 0.0
    };
    edges.filter(crosses).count() % 2 == 1
}
