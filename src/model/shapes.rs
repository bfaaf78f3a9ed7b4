//! Meshes for tests.

use glam::{BVec3, Vec3};

use super::Mesh;

/// A cube from `min` to `max` on each axis, with eight vertices and its front faces outward.
pub(super) fn cube(min: f32, max: f32) -> Mesh {
    let corner =
        |i: u32| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), Vec3::splat(max), Vec3::splat(min));
    let sides = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Mesh::from_triangles((0..8).map(corner).collect(), triangles.collect())
}

/// The same triangles with no vertex shared.
pub(super) fn soup(corners: impl IntoIterator<Item = [Vec3; 3]>) -> Mesh {
    Mesh::from_corners(corners.into_iter().flatten().collect())
}

/// The corners of each triangle.
pub(super) fn faces(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    mesh.triangles().iter().map(|&triangle| mesh.corners(triangle)).collect()
}
