//! Parts, and the places where they are drawn.

use std::sync::OnceLock;

use glam::{DAffine3, DVec3, Vec3};

use super::neighbours::{self, Neighbours};
use super::{Cluster, Kind, Needs, Part};
use crate::{Bounds, Instance};

/// Things to draw: a model, its ground grid, or what a section adds to it.
pub struct Geometry {
    pub parts: Vec<Part>,
    pub placements: Vec<Placement>,
    /// Groups of clusters in all the placements together.
    pub group_count: usize,
    pub needs: Needs,
    neighbours: OnceLock<Vec<Neighbours>>,
}

/// One instance of a part.
pub struct Placement {
    pub part: usize,
    pub world_from_mesh: DAffine3,
    /// Groups of clusters in all the placements before this one.
    pub first_group: usize,
}

impl Geometry {
    /// Places the parts that `instances` name. Instances of an empty part are left out.
    pub fn new(parts: Vec<Part>, instances: &[Instance]) -> Self {
        let (mut placements, mut group_count, mut needs) = (Vec::new(), 0, Needs::default());
        for &Instance { mesh, world_from_mesh } in instances.iter().filter(|i| !parts[i.mesh].clusters.is_empty()) {
            placements.push(Placement { part: mesh, world_from_mesh, first_group: group_count });
            group_count += parts[mesh].groups.len();
            needs = needs.union(parts[mesh].needs);
        }
        Self { parts, placements, group_count, needs, neighbours: OnceLock::new() }
    }

    /// Finds each part's [`Neighbours`], unless that has been done. Only wireframes and edges need them.
    pub fn find_neighbours(&self) {
        super::get_or_build(&self.neighbours, || neighbours::find(&self.parts));
    }

    /// One part's [`Neighbours`], or nothing if they have not been found.
    pub fn neighbours(&self, part: usize) -> &[[u32; 4]] {
        self.neighbours.get().map_or(&[], |all| &all[part])
    }

    /// Whether there is a line, a point, or a triangle with some area.
    pub fn shows_anything(&self) -> bool {
        self.placements.iter().any(|Placement { part, world_from_mesh, .. }| {
            let part = &self.parts[*part];
            let has_area = |corners: [usize; 3]| {
                let [a, b, c] =
                    corners.map(|corner| world_from_mesh.matrix3 * part.vertices[corner].position.as_dvec3());
                (b - a).cross(c - a) != DVec3::ZERO
            };
            part.kind != Kind::Triangles || part.clusters.iter().flat_map(Cluster::primitives).any(has_area)
        })
    }

    /// The smallest box around every vertex, in world coordinates.
    pub fn bounds(&self) -> Bounds {
        let min = DVec3::from(DVec3::AXES.map(|axis| 0.0 - self.reach(-axis)));
        Bounds { min, max: DVec3::from(DVec3::AXES.map(|axis| self.reach(axis))) }
    }

    /// The greatest dot product of `direction` with any vertex, in world coordinates.
    pub fn reach(&self, direction: DVec3) -> f64 {
        let mut reach = f64::NEG_INFINITY;
        for placement in &self.placements {
            let part = &self.parts[placement.part];
            let in_mesh = placement.world_from_mesh.matrix3.transpose() * direction;
            let offset = placement.world_from_mesh.translation.dot(direction);
            let along = |position: Vec3| position.as_dvec3().dot(in_mesh) + offset;
            let forward = in_mesh.cmpgt(DVec3::ZERO);
            for (cluster, [min, max]) in part.boxed_clusters() {
                if along(Vec3::select(forward, max, min)) > reach {
                    let vertices = part.vertices[cluster.vertex_range()].iter();
                    reach = vertices.map(|vertex| along(vertex.position)).fold(reach, f64::max);
                }
            }
        }
        reach
    }
}
