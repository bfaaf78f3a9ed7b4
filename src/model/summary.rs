//! Counts and measures a model.

use super::{Bounds, Model, Primitives, volume};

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
}

#[cfg(test)]
mod tests {
    use glam::{DAffine3, DQuat, DVec3, Vec3};

    use super::*;
    use crate::model::shapes::cube;
    use crate::{Instance, Mesh};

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
