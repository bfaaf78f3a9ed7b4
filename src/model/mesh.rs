//! Vertices, and the triangles, lines or points that join them.

use std::iter::Sum;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::VertexColour;

/// Primitives of one kind with one material. Each attribute is either empty or as long as `positions`.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// Where each vertex is. A primitive that uses a position that is not finite is counted but not drawn.
    pub positions: Vec<Vec3>,
    /// Directions of any length. Triangles get smooth normals where these are absent, zero or not finite.
    pub normals: Vec<Vec3>,
    /// Texture coordinates. After a map's transform, (0, 0) is the top left corner of its image.
    pub uvs: Vec<Vec2>,
    /// Texture coordinates for maps that name [`UvSet::Second`](crate::UvSet::Second).
    pub second_uvs: Vec<Vec2>,
    /// Colours that multiply the material's.
    pub colours: Vec<VertexColour>,
    /// What the vertices form.
    pub primitives: Primitives,
    /// Empty, or a byte for each triangle. Bit `k` says that the edge from corner `k` to corner `(k + 1) % 3` was
    /// added to triangulate a polygon, so wireframes leave it out.
    pub diagonals: Vec<u8>,
    /// An index into [`Model::materials`](crate::Model::materials), or `None` for the default material.
    pub material: Option<usize>,
}

/// What a mesh's vertices form, as indices into its attributes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Primitives {
    /// Triangles whose front faces are counter-clockwise.
    Triangles(Vec<[u32; 3]>),
    /// Line segments.
    Lines(Vec<[u32; 2]>),
    /// Every vertex is a point.
    #[default]
    Points,
}

impl Mesh {
    /// A grey triangle mesh with smooth normals.
    pub fn from_triangles(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, primitives: Primitives::Triangles(triangles), ..Self::default() }
    }

    /// The same from three corners a triangle, with no vertex shared.
    pub(crate) fn from_corners(corners: Vec<Vec3>) -> Self {
        let triangles = (0..corners.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| triangle * 3 + corner));
        Self::from_triangles(corners, triangles.collect())
    }

    /// How many triangles, lines or points it has.
    pub fn primitive_count(&self) -> usize {
        match &self.primitives {
            Primitives::Triangles(triangles) => triangles.len(),
            Primitives::Lines(lines) => lines.len(),
            Primitives::Points => self.positions.len(),
        }
    }

    /// Its triangles, or none if it has lines or points.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if let Primitives::Triangles(triangles) = &self.primitives { triangles } else { &[] }
    }

    /// The indices of all its triangles or lines.
    pub(crate) fn indices(&self) -> &[u32] {
        if let Primitives::Lines(lines) = &self.primitives {
            lines.as_flattened()
        } else {
            self.triangles().as_flattened()
        }
    }

    /// The positions of a triangle or line.
    #[inline]
    pub(crate) fn corners<const N: usize>(&self, primitive: [u32; N]) -> [Vec3; N] {
        primitive.map(|vertex| self.positions[vertex as usize])
    }

    /// Adds up `term` over the finite triangles in parallel, in an order that does not depend on the threads.
    pub(super) fn sum_over_triangles<T: Sum + Send>(&self, term: impl Fn([Vec3; 3]) -> T + Sync) -> T {
        let sums = self.triangles().par_chunks(1 << 14).map(|chunk| {
            let corners = chunk.iter().map(|&triangle| self.corners(triangle));
            corners.filter(|corners| corners.iter().all(|corner| corner.is_finite())).map(&term).sum()
        });
        sums.collect::<Vec<T>>().into_iter().sum()
    }
}
