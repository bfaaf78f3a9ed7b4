//! Splits a polygon of n corners into exactly n − 2 triangles that keep its winding and its outline.

use earcut::Earcut;
use glam::DVec3;

/// The most corners that one polygon may have.
pub(crate) const MAX_CORNERS: usize = 100_000;

/// Earcut takes cubic time over an outline that keeps crossing itself, so one with more corners becomes a fan.
const MAX_TANGLED_CORNERS: usize = 1000;

/// A polygon passes [`MAX_CORNERS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a polygon has {0} corners, and the limit is 100,000")]
pub(crate) struct TooManyCorners(pub usize);

/// Splits polygons, keeping its buffers from one to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    points: Vec<DVec3>,
    outline: Vec<[f64; 2]>,
    earcut: Earcut<f64>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Calls `emit` with each triangle of the polygon and its [`Mesh::diagonals`](crate::Mesh::diagonals) byte.
    /// Fewer than three corners give nothing.
    #[inline]
    pub(crate) fn split<C: Copy>(
        &mut self,
        corners: &[C],
        position: impl Fn(C) -> DVec3,
        mut emit: impl FnMut([C; 3], u8),
    ) -> Result<(), TooManyCorners> {
        match corners.len() {
            0..3 => {}
            3 => emit([corners[0], corners[1], corners[2]], 0),
            count @ 4..=MAX_CORNERS => {
                // Coordinates relative to a corner keep their digits far from the origin.
                let origin = position(corners[0]);
                self.points.clear();
                self.points.extend(corners.iter().map(|&corner| position(corner) - origin));
                self.split_points(|[a, b, c]| {
                    let added = [b != a + 1, c != b + 1, c - a != count - 1].map(u8::from);
                    emit([corners[a], corners[b], corners[c]], added[0] | added[1] << 1 | added[2] << 2);
                });
            }
            count => return Err(TooManyCorners(count)),
        }
        Ok(())
    }

    /// Emits triangles as rising indices into `points`, which is the polygon's own winding.
    fn split_points(&mut self, mut emit: impl FnMut([usize; 3])) {
        let fan = || self.points[1..].windows(2).map(|edge| edge[0].cross(edge[1]));
        let normal: DVec3 = fan().sum();
        // A fan is right when none of its triangles is folded over, as in every convex polygon.
        if !normal.is_finite() || fan().all(|area| area.dot(normal) >= 0.0) {
            return (2..self.points.len()).for_each(|corner| emit([0, corner - 1, corner]));
        }
        let axis = normal.abs().max_position();
        self.outline.clear();
        self.outline.extend(self.points.iter().map(|point| [point[(axis + 1) % 3], point[(axis + 2) % 3]]));
        self.ears.clear();
        if self.outline.len() <= MAX_TANGLED_CORNERS || !is_tangled(&self.outline) {
            self.earcut.earcut_slice(&self.outline, &[], &mut self.ears);
        }
        complete(self.points.len(), self.ears.as_chunks().0, emit);
    }
}

/// Whether the outline winds around some place twice, or both ways, judging by lines drawn across it.
fn is_tangled(outline: &[[f64; 2]]) -> bool {
    const LINES: usize = 32;
    let mut heights = Vec::from_iter(outline.iter().map(|&[_, y]| y));
    heights.sort_unstable_by(f64::total_cmp);
    let (mut least, mut most) = (0, 0);
    // Spaced as the corners are, so that no large part of the outline is missed.
    for pair in heights.windows(2).step_by(heights.len().div_ceil(LINES)) {
        let y = pair[0].midpoint(pair[1]);
        let edges =
            outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(from, to)| (from[1] > y) != (to[1] > y));
        let mut crossings = Vec::from_iter(
            edges.map(|(&[x0, y0], &[x1, y1])| (x0 + (x1 - x0) * (y - y0) / (y1 - y0), if y1 > y0 { 1 } else { -1 })),
        );
        crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        for pair in crossings.windows(2) {
            winding += pair[0].1;
            // Edges that lie on each other, as in the slit to a hole, come in either order.
            if pair[1].0 - pair[0].0 > 1e-6 * (crossings[crossings.len() - 1].0 - crossings[0].0) {
                (least, most) = (least.min(winding), most.max(winding));
            }
        }
        if most - least > 1 {
            return true;
        }
    }
    false
}

/// Emits a whole triangulation of `count` corners that contains `ears`.
///
/// Earcut passes over repeated corners and those on a straight edge. The flat triangles that put them back keep the
/// count at n − 2, and a closed mesh closed.
fn complete(count: usize, ears: &[[u32; 3]], mut emit: impl FnMut([usize; 3])) {
    // The earliest corner that each corner is joined to.
    let mut reach: Vec<usize> = (0..count).collect();
    reach[count - 1] = 0;
    for ear in ears {
        let first = ear[0].min(ear[1]).min(ear[2]) as usize;
        ear.iter().for_each(|&corner| reach[corner as usize] = reach[corner as usize].min(first));
    }
    let mut uncut: Vec<usize> = Vec::new();
    for (corner, reach) in reach.into_iter().enumerate() {
        while let [.., before, last] = uncut[..]
            && last > reach
        {
            emit([before, last, corner]);
            uncut.pop();
        }
        uncut.push(corner);
    }
}

#[cfg(test)]
mod tests {
    use glam::{DQuat, DVec2};

    use super::*;

    fn split(points: &[DVec3]) -> Result<Vec<([usize; 3], u8)>, TooManyCorners> {
        let (corners, mut triangles) = (Vec::from_iter(0..points.len()), Vec::new());
        Triangulator::default().split(&corners, |i| points[i], |triangle, bits| triangles.push((triangle, bits)))?;
        Ok(triangles)
    }

    /// The triangles tile the counter-clockwise `outline`, however it is placed, and draw each of its edges once.
    fn assert_tiles(outline: &[DVec2]) {
        let count = outline.len();
        for turn in [DQuat::IDENTITY, DQuat::from_rotation_x(2.0), DQuat::from_rotation_y(-1.3)] {
            let points = Vec::from_iter(outline.iter().map(|point| turn * point.extend(0.0) + 1e4));
            let triangles = split(&points).unwrap();
            assert_eq!(triangles.len(), count - 2);
            let mut drawn = Vec::new();
            for (corners, diagonals) in triangles {
                let [a, b, c] = corners.map(|corner| outline[corner]);
                assert!((b - a).perp_dot(c - a) > -1e-9, "{corners:?} is folded over");
                drawn.extend((0..3).filter(|k| diagonals >> k & 1 == 0).map(|k| (corners[k], corners[(k + 1) % 3])));
            }
            drawn.sort_unstable();
            assert!(drawn.into_iter().eq((0..count).map(|corner| (corner, (corner + 1) % count))));
        }
    }

    fn star(count: usize, mut radius: impl FnMut(usize) -> f64) -> Vec<DVec2> {
        let step = std::f64::consts::TAU / count as f64;
        (0..count).map(|corner| DVec2::from_angle(corner as f64 * step) * radius(corner)).collect()
    }

    #[test]
    fn convex_and_concave_polygons_are_tiled() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (3..200).chain([3000]) {
            assert_tiles(&star(count, |_| 1.0));
            assert_tiles(&star(count, |_| 0.1 + random.f64()));
        }
    }

    #[test]
    fn straight_and_repeated_corners_are_kept_from_any_start() {
        let shape = [(0, 0), (1, 0), (2, 0), (3, 0), (3, 3), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 1)];
        let mut outline = shape.map(|(x, y)| DVec2::new(x.into(), y.into()));
        for _ in 0..outline.len() {
            outline.rotate_left(1);
            assert_tiles(&outline);
        }
    }

    #[test]
    fn a_hole_joined_by_a_slit_stays_open() {
        for count in [4, 1000] {
            let rim = star(count, |_| 1.0);
            let closed = || rim.iter().chain(&rim[..1]).map(|point| point.rotate(DVec2::new(0.6, 0.8)));
            assert_tiles(&Vec::from_iter(closed().chain(closed().rev().map(|point| point / 2.0))));
        }
    }

    #[test]
    fn polygons_without_an_inside_keep_their_count() {
        let mut random = fastrand::Rng::with_seed(2);
        for count in (4..60).chain([MAX_TANGLED_CORNERS, MAX_CORNERS]) {
            let tangle = Vec::from_iter((0..count).map(|_| DVec3::new(random.f64(), random.f64(), random.f64())));
            for points in [tangle, vec![DVec3::ONE; count], vec![DVec3::NAN; count]] {
                assert_eq!(split(&points).unwrap().len(), count - 2);
            }
        }
    }

    #[test]
    fn the_corner_limit_is_exact() {
        let gear = star(MAX_CORNERS, |corner| 1.0 + (corner % 2) as f64 * 1e-3);
        let mut points = Vec::from_iter(gear.iter().map(|point| point.extend(0.0)));
        assert_eq!(split(&points).unwrap().len(), MAX_CORNERS - 2);
        points.push(DVec3::ZERO);
        assert_eq!(split(&points), Err(TooManyCorners(MAX_CORNERS + 1)));
    }
}
