//! Tells a cavity from a solid that is only sunk into another, like an eye in a head. In the plane they look alike.

use glam::{DVec2, DVec3, Vec3};

use super::loops::edges;
use super::region::surround;
use super::solids::Solid;
use crate::scene::Geometry;

/// Rays are cast only if that tries no more clusters' boxes than this. Otherwise the shells' own boxes decide.
const MAX_BOX_TESTS: usize = 1 << 22;

/// Finds whether one shell of a solid is wholly inside another, judging by its six extreme vertices.
pub struct Enclosure<'a> {
    model: &'a Geometry,
    solid: &'a Solid,
    casts_rays: bool,
}

impl<'a> Enclosure<'a> {
    /// Prepares to be asked about `count` shells.
    pub fn new(model: &'a Geometry, solid: &'a Solid, count: usize) -> Self {
        let clusters: usize = solid.parts.iter().map(|&part| model.parts[part].clusters.len()).sum();
        Self { model, solid, casts_rays: clusters.saturating_mul(6 * count) <= MAX_BOX_TESTS }
    }

    /// The cheap test, which comes first: whether the box of `outer` reaches past that of `inner` on every side.
    pub fn may_hold(&self, [outer, inner]: [usize; 2]) -> bool {
        let [[min, max], [least, greatest]] = [outer, inner].map(|shell| &self.solid.shells.closed[shell].extremes);
        (0..3).all(|axis| min[axis][axis] < least[axis][axis] && greatest[axis][axis] < max[axis][axis])
    }

    /// The dear test, for shells that have passed the other.
    pub fn holds(&self, [outer, inner]: [usize; 2]) -> bool {
        let extremes = self.solid.shells.closed[inner].extremes;
        !self.casts_rays || extremes.as_flattened().iter().all(|&point| self.is_inside(outer, point))
    }

    /// Whether a ray along +Z from `point` crosses an odd number of the shell's triangles.
    fn is_inside(&self, shell: usize, point: Vec3) -> bool {
        let is_on_ray = |[min, max]: [Vec3; 2]| min.x <= point.x && min.y <= point.y && max.cmpge(point).all();
        let mut inside = false;
        for (index, &part) in self.solid.parts.iter().enumerate() {
            let (part, shells) = (&self.model.parts[part], self.solid.shells.of_part(index));
            for (cluster, _) in part.boxed_clusters().filter(|&(_, corners)| is_on_ray(corners)) {
                for triangle in cluster.primitives() {
                    let corner = |vertex: usize| part.vertices[vertex].position.as_dvec3() - point.as_dvec3();
                    inside ^= shells.shell(triangle[0]) == Some(shell as u32) && is_above_origin(triangle.map(corner));
                }
            }
        }
        inside
    }
}

fn is_above_origin([a, b, c]: [DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    normal.dot(a) * normal.z > 0.0 && surround(edges(&[a, b, c].map(DVec3::truncate)), DVec2::ZERO)
}
