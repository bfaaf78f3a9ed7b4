//! Counts and measures a model. Instances share the work on their mesh wherever their transforms allow.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Bounds, Instance, Mesh, Model, Primitives, cofactors, volume};

/// The counts and measures of a [`Model`], in its file's coordinates and units. Each instance counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Summary {
    /// Triangles, with the degenerate ones. A polygon of n corners is n − 2.
    pub triangles: u64,
    /// Line segments.
    pub lines: u64,
    /// Points.
    pub points: u64,
    /// The box around the vertices in use.
    pub bounds: Bounds,
    /// The area of the triangles.
    pub area: f64,
    /// What the triangles enclose, or `None` unless they form a closed surface once equal positions are merged.
    pub volume: Option<f64>,
    /// Materials.
    pub materials: usize,
    /// Images that materials use.
    pub textures: usize,
}

impl Model {
    /// Counts and measures the model, on all of rayon's threads. Primitives that are not finite are only counted.
    ///
    /// # Panics
    ///
    /// If an index is out of range, which [`validate`](Self::validate) rules out.
    pub fn summary(&self) -> Summary {
        let [mut triangles, mut lines, mut points] = [0; 3];
        for instance in &self.instances {
            let mesh = &self.meshes[instance.mesh];
            *match mesh.primitives {
                Primitives::Triangles(_) => &mut triangles,
                Primitives::Lines(_) => &mut lines,
                Primitives::Points => &mut points,
            } += mesh.primitive_count() as u64;
        }
        let (bounds, area, volume) = (self.bounds(), self.area(), volume::enclosed(self));
        let (materials, textures) = (self.materials.len(), self.images.len());
        Summary { triangles, lines, points, bounds, area, volume, materials, textures }
    }

    /// The box around the vertices in use.
    pub(crate) fn bounds(&self) -> Bounds {
        let boxes: Vec<Bounds> = self.meshes.par_iter().map(|mesh| mesh_bounds(mesh, |p| p.as_dvec3())).collect();
        let placed = || self.instances.iter().filter(|instance| !boxes[instance.mesh].is_empty());

        // A mesh lies within its box and touches each side of it. That settles most instances without a look at their
        // vertices: those that keep their axes, and those that cannot reach as far as another surely does.
        let sure = placed().map(|instance| reached(boxes[instance.mesh], instance.world_from_mesh));
        let sure = sure.fold(Bounds::EMPTY, Bounds::union);
        let doubtful =
            placed().filter(|placed| sure.union(boxes[placed.mesh].transformed(placed.world_from_mesh)) != sure);
        let groups = group_by_matrix(doubtful, |instance| {
            (instance.world_from_mesh.matrix3, instance.world_from_mesh.translation)
        });
        let exact = groups.into_par_iter().map(|(mesh, matrix, shifts)| {
            let turned = mesh_bounds(&self.meshes[mesh], |position| matrix * position.as_dvec3());
            Bounds::around(shifts.into_iter().flat_map(|shift| [turned.min + shift, turned.max + shift]))
        });
        exact.reduce(|| sure, Bounds::union)
    }

    fn area(&self) -> f64 {
        // A transform takes an area vector v to C v, with C its cofactor matrix, so the new area is √(vᵀ CᵀC v).
        // Instances that differ only in place, turn and overall scale have the same CᵀC but for a factor.
        let groups = group_by_matrix(self.instances.iter(), |instance| {
            let cofactors = cofactors(instance.world_from_mesh.matrix3);
            let metric = cofactors.transpose() * cofactors;
            let factor = metric.diagonal().max_element().max(f64::MIN_POSITIVE);
            // Files hold turns in f32, so they are this far from exact.
            let rounded = metric.to_cols_array().map(|value| (value / factor * AREA_STEPS).round() / AREA_STEPS);
            let uniform = DMat3::from_cols_array(&rounded) == DMat3::IDENTITY;
            (if uniform { DMat3::IDENTITY } else { metric / factor }, factor.sqrt())
        });
        let areas = groups.into_par_iter().map(|(mesh, metric, scales)| {
            let area = |[a, b, c]: [Vec3; 3]| {
                let twice = (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3());
                twice.dot(metric * twice).max(0.0).sqrt() / 2.0
            };
            self.meshes[mesh].sum_over_triangles(area) * scales.iter().sum::<f64>()
        });
        areas.collect::<Vec<f64>>().iter().fold(0.0, |total, area| total + area)
    }
}

/// A transform that scales all areas alike to within one part in this many counts as uniform.
const AREA_STEPS: f64 = 1e5;

/// Gathers the values of instances that have the same mesh and matrix, in the order of their first appearance.
fn group_by_matrix<'a, T>(
    instances: impl Iterator<Item = &'a Instance>,
    matrix_and_value: impl Fn(&Instance) -> (DMat3, T),
) -> Vec<(usize, DMat3, Vec<T>)> {
    let mut groups = IndexMap::new();
    for instance in instances {
        let (matrix, value) = matrix_and_value(instance);
        let key = (instance.mesh, matrix.to_cols_array().map(f64::to_bits));
        groups.entry(key).or_insert((instance.mesh, matrix, Vec::new())).2.push(value);
    }
    groups.into_values().collect()
}

/// How far a mesh that touches every side of `bounds` surely reaches once it is placed. It may be inside out.
fn reached(bounds: Bounds, world_from_mesh: DAffine3) -> Bounds {
    let sides = (0..3).flat_map(|axis| {
        let (mut low, mut high) = (bounds, bounds);
        (low.max[axis], high.min[axis]) = (bounds.min[axis], bounds.max[axis]);
        [low, high].map(|side| side.transformed(world_from_mesh))
    });
    sides.map(|side| Bounds { min: side.max, max: side.min }).fold(Bounds::EMPTY, Bounds::union)
}

/// The box around the finite primitives of a mesh, after `place`.
fn mesh_bounds(mesh: &Mesh, place: impl Fn(Vec3) -> DVec3 + Sync) -> Bounds {
    fn around<T: Sync, const N: usize>(
        primitives: &[T],
        corners: impl Fn(&T) -> [Vec3; N] + Sync,
        place: impl Fn(Vec3) -> DVec3 + Sync,
    ) -> Bounds {
        let add = |bounds: Bounds, corners: [Vec3; N]| bounds.union(Bounds::around(corners.map(&place)));
        let finite = |corners: &[Vec3; N]| corners.iter().all(|corner| corner.is_finite());
        let chunks = primitives.par_chunks(1 << 14);
        let boxes = chunks.map(|chunk| chunk.iter().map(&corners).filter(finite).fold(Bounds::EMPTY, add));
        boxes.reduce(|| Bounds::EMPTY, Bounds::union)
    }
    match &mesh.primitives {
        Primitives::Triangles(triangles) => around(triangles, |&triangle| mesh.corners(triangle), place),
        Primitives::Lines(lines) => around(lines, |&line| mesh.corners(line), place),
        Primitives::Points => around(&mesh.positions, |&position| [position], place),
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;
    use crate::model::shapes::cube;

    #[test]
    fn every_instance_counts_and_unused_or_broken_vertices_have_no_extent() {
        let mut solid = cube(0.0, 2.0);
        solid.positions.push(Vec3::splat(99.0));
        let positions = vec![Vec3::ZERO, Vec3::NEG_X, Vec3::NAN, Vec3::splat(50.0)];
        let lines = Mesh { positions, primitives: Primitives::Lines(vec![[0, 1], [2, 3]]), ..Mesh::default() };
        let points = Mesh { positions: vec![Vec3::NEG_Y, Vec3::INFINITY], ..Mesh::default() };
        let place = |(mesh, z)| Instance { mesh, world_from_mesh: DAffine3::from_translation(DVec3::Z * z) };
        let instances = [(0, 0.0), (0, 5.0), (1, 0.0), (2, 0.0)].map(place).into();
        let summary = Model { meshes: vec![solid, lines, points], instances, ..Model::default() }.summary();
        assert_eq!((summary.triangles, summary.lines, summary.points), (24, 2, 2));
        assert_eq!(summary.bounds, Bounds { min: DVec3::new(-1.0, -1.0, 0.0), max: DVec3::new(2.0, 2.0, 7.0) });
        assert_eq!((summary.area, summary.volume), (48.0, Some(16.0)));
    }

    #[test]
    fn bounds_and_area_equal_those_of_the_placed_triangles() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64()) * 4.0 - 2.0;
        for count in 1..40 {
            let positions = Vec::from_iter((0..9).map(|_| vector().as_vec3()));
            let mut model = Model::from(Mesh::from_triangles(positions, vec![[0, 1, 2], [3, 4, 5], [6, 7, 8]]));
            model.instances.extend((0..count).map(|index| {
                let scale = if index % 2 == 0 { vector() } else { DVec3::splat(vector().x) };
                let turn = if index % 3 == 0 { DQuat::IDENTITY } else { DQuat::from_scaled_axis(vector()) };
                Instance { mesh: 0, world_from_mesh: DAffine3::from_scale_rotation_translation(scale, turn, vector()) }
            }));
            let placed = Vec::from_iter(model.instances.iter().flat_map(|instance| {
                model.meshes[0]
                    .positions
                    .iter()
                    .map(|point| instance.world_from_mesh.transform_point3(point.as_dvec3()))
            }));
            let area: f64 = placed.chunks(3).map(|t| (t[1] - t[0]).cross(t[2] - t[0]).length() / 2.0).sum();
            let (summary, bounds) = (model.summary(), Bounds::around(placed));
            assert!(
                summary.bounds.min.abs_diff_eq(bounds.min, 1e-9) && summary.bounds.max.abs_diff_eq(bounds.max, 1e-9)
            );
            assert!((summary.area / area - 1.0).abs() < 1e-9);
        }
    }
}
