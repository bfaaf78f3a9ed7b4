//! Operations that change or join the vertices of meshes, with every attribute kept in step.

use std::borrow::Cow;

use glam::Vec3;

use super::{Mesh, Primitives};

/// An array that is empty or has a value for each vertex.
trait Attribute {
    fn push_copy(&mut self, vertex: usize);
    fn keep(&mut self, kept: &[bool]);
    fn shrink(&mut self);
}

impl<T: Copy> Attribute for Vec<T> {
    fn push_copy(&mut self, vertex: usize) {
        self.extend(self.get(vertex).copied());
    }

    fn keep(&mut self, kept: &[bool]) {
        let mut kept = kept.iter();
        self.retain(|_| kept.next() == Some(&true));
    }

    fn shrink(&mut self) {
        self.shrink_to_fit();
    }
}

impl Mesh {
    #[inline]
    fn attributes(&mut self) -> [&mut dyn Attribute; 5] {
        [&mut self.positions, &mut self.normals, &mut self.uvs, &mut self.second_uvs, &mut self.colours]
    }

    pub(super) fn has_only_positions(&self) -> bool {
        self.normals.is_empty() && self.uvs.is_empty() && self.second_uvs.is_empty() && self.colours.is_empty()
    }

    pub(super) fn indices_mut(&mut self) -> &mut [u32] {
        match &mut self.primitives {
            Primitives::Triangles(triangles) => triangles.as_flattened_mut(),
            Primitives::Lines(lines) => lines.as_flattened_mut(),
            Primitives::Points => &mut [],
        }
    }

    /// Appends a copy of a vertex, and returns its index.
    pub(super) fn copy_vertex(&mut self, vertex: usize) -> u32 {
        self.attributes().into_iter().for_each(|attribute| attribute.push_copy(vertex));
        self.positions.len() as u32 - 1
    }

    /// Removes the vertices that are not `kept`, and leaves the indices to the caller.
    pub(super) fn retain_vertices(&mut self, kept: &[bool]) {
        self.attributes().into_iter().for_each(|attribute| attribute.keep(kept));
        self.shrink_to_fit();
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.attributes().into_iter().for_each(Attribute::shrink);
    }

    /// The positions and triangles of several meshes as those of one. A single mesh is not copied.
    pub(super) fn concatenate<'a>(meshes: &[&'a Self]) -> (Cow<'a, [Vec3]>, Cow<'a, [[u32; 3]]>) {
        if let [mesh] = meshes {
            return (Cow::from(&mesh.positions), Cow::from(mesh.triangles()));
        }
        let (mut positions, mut triangles) = (Vec::new(), Vec::new());
        for mesh in meshes {
            let start = positions.len() as u32;
            positions.extend_from_slice(&mesh.positions);
            triangles.extend(mesh.triangles().iter().map(|triangle| triangle.map(|vertex| start + vertex)));
        }
        (positions.into(), triangles.into())
    }
}
