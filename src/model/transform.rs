//! Compares instances' transforms, and finds what they do to areas.

use glam::{DAffine3, DMat3};
use indexmap::IndexMap;

use super::Instance;

/// The matrix that takes area vectors, and so normals, where `matrix` takes positions. Unlike the inverse transpose,
/// it is there even for a transform that flattens a mesh.
pub(crate) fn cofactors(matrix: DMat3) -> DMat3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}

/// The bits of a transform, with −0 the same as 0.
pub(crate) fn transform_key(transform: DAffine3) -> [u64; 12] {
    transform.to_cols_array().map(|value| (value + 0.0).to_bits())
}

/// Gathers the values of instances that have the same mesh and matrix, in the order of their first appearance.
pub(super) fn group_by_matrix<'a, T>(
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
