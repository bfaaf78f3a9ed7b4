//! The area of a model's triangles. Instances share the sum over their mesh wherever their transforms allow.

use glam::{DMat3, Vec3};
use rayon::prelude::*;

use super::Model;
use super::transform::{cofactors, group_by_matrix};

impl Model {
    pub(super) fn area(&self) -> f64 {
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
