//! What `glam` lacks for instances' transforms.

use glam::{DAffine3, DMat3};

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
