//! Collects the polygons or the polylines of one mesh, as its triangles or its lines.

use glam::DVec3;

use super::Fault;
use super::polygon::Triangulator;
use crate::{Mesh, Primitives};

#[derive(Default)]
pub(crate) struct Joiner {
    triangles: Vec<[u32; 3]>,
    diagonals: Vec<u8>,
    lines: Vec<[u32; 2]>,
    triangulator: Triangulator,
}

impl Joiner {
    #[inline]
    pub fn add_polygon(&mut self, corners: &[u32], position: impl Fn(u32) -> DVec3) -> Result<(), Fault> {
        let emit = |triangle, diagonals| {
            self.triangles.push(triangle);
            self.diagonals.push(diagonals);
        };
        self.triangulator.split(corners, position, emit).map_err(Fault::limit)
    }

    pub fn add_polyline(&mut self, corners: &[u32]) {
        self.lines.extend(corners.array_windows());
    }

    /// Gives them to the mesh that has their vertices.
    pub fn finish(self, mesh: &mut Mesh) {
        let Self { triangles, diagonals, lines, .. } = self;
        mesh.primitives = if lines.is_empty() { Primitives::Triangles(triangles) } else { Primitives::Lines(lines) };
        if diagonals.iter().any(|&bits| bits != 0) {
            mesh.diagonals = diagonals;
        }
    }
}
