//! Joins vertices and faces into meshes.
//!
//! Most files are one mesh, which takes over the vertices as they are. Where faces have colours or textures of their
//! own, or edges come with faces, each mesh copies the vertices that it uses.

use std::collections::BTreeMap;

use glam::Vec2;

use super::faces::{Faces, Joining};
use crate::load::Fault;
use crate::load::polygon::Triangulator;
use crate::{Mesh, Primitives, VertexColour};

/// The meshes, each with the place of its texture among the header's in `material`.
pub(super) fn build(mut vertices: Mesh, mut elements: Vec<Faces>) -> Result<Vec<Mesh>, Fault> {
    vertices.material = (!vertices.uvs.is_empty()).then_some(0);
    // A writer that saves both kinds of colour fills the one that it lacks with a constant.
    let has_vertex_colours = vertices.colours.iter().any(|&colour| colour != vertices.colours[0]);
    for faces in elements.iter_mut().filter(|faces| has_vertex_colours && faces.joining == Joining::Polygon) {
        faces.colours = Vec::new();
    }
    match &mut elements[..] {
        [] => {}
        [faces] if faces.colours.is_empty() && faces.textures.is_empty() && faces.are_triangles() => {
            let mut corners = std::mem::take(&mut faces.corners);
            corners.shrink_to_fit();
            let triangles = bytemuck::try_cast_vec(corners);
            vertices.primitives =
                Primitives::Triangles(triangles.unwrap_or_else(|(_, c)| bytemuck::pod_collect_to_vec(&c)));
        }
        [faces] if faces.colours.is_empty() && faces.textures.is_empty() => {
            let mut joined = Joined::default();
            faces.records().try_for_each(|at| joined.add(faces.joining, &faces.corners[at], &vertices))?;
            joined.finish(&mut vertices);
        }
        _ => {
            let meshes: Result<Vec<_>, _> = elements.iter().map(|faces| copy(&vertices, faces)).collect();
            return Ok(meshes?.into_iter().flatten().collect());
        }
    }
    Ok(vec![vertices])
}

/// The triangles or lines of one mesh.
#[derive(Default)]
struct Joined {
    triangles: Vec<[u32; 3]>,
    diagonals: Vec<u8>,
    lines: Vec<[u32; 2]>,
    triangulator: Triangulator,
}

impl Joined {
    fn add(&mut self, joining: Joining, corners: &[u32], mesh: &Mesh) -> Result<(), Fault> {
        if joining == Joining::Polyline {
            self.lines.extend(corners.windows(2).map(|ends| [ends[0], ends[1]]));
            return Ok(());
        }
        let emit = |triangle, diagonals| {
            self.triangles.push(triangle);
            self.diagonals.push(diagonals);
        };
        self.triangulator
            .split(corners, |corner| mesh.positions[corner as usize].as_dvec3(), emit)
            .map_err(Fault::limit)
    }

    fn finish(self, mesh: &mut Mesh) {
        let Self { triangles, diagonals, lines, .. } = self;
        mesh.primitives = if lines.is_empty() { Primitives::Triangles(triangles) } else { Primitives::Lines(lines) };
        if diagonals.iter().any(|&bits| bits != 0) {
            mesh.diagonals = diagonals;
        }
    }
}

/// A mesh for each texture that `faces` use.
fn copy(vertices: &Mesh, faces: &Faces) -> Result<Vec<Mesh>, Fault> {
    let mut meshes = BTreeMap::<Option<usize>, (Mesh, Joined)>::new();
    // The texture and index of each vertex's latest copy. Away from seams, the next face can use it too.
    let mut latest: Vec<Option<(Option<u16>, u32)>> = vec![None; vertices.positions.len()];
    let mut corners = Vec::new();
    for (record, places) in faces.records().enumerate() {
        let texture = faces.textures.get(record).copied().unwrap_or(vertices.material.and(Some(0)));
        let (mesh, joined) = meshes.entry(texture.map(usize::from)).or_default();
        corners.clear();
        corners.extend(places.map(|place| {
            let vertex = faces.corners[place] as usize;
            let uv: Option<&Vec2> = texture.and(faces.uvs.get(place).or(vertices.uvs.get(vertex)));
            let colour: Option<&VertexColour> = faces.colours.get(record).or(vertices.colours.get(vertex));
            let fits = |copy: u32| mesh.uvs.get(copy as usize) == uv && mesh.colours.get(copy as usize) == colour;
            match latest[vertex] {
                Some((used_by, copy)) if used_by == texture && fits(copy) => copy,
                _ => {
                    mesh.positions.push(vertices.positions[vertex]);
                    mesh.normals.extend(vertices.normals.get(vertex));
                    mesh.uvs.extend(uv);
                    mesh.colours.extend(colour);
                    latest[vertex].insert((texture, mesh.positions.len() as u32 - 1)).1
                }
            }
        }));
        joined.add(faces.joining, &corners, mesh)?;
    }
    let finish = |(material, (mut mesh, joined)): (_, (Mesh, Joined))| {
        joined.finish(&mut mesh);
        mesh.merge_equal_vertices();
        Mesh { material, ..mesh }
    };
    Ok(meshes.into_iter().map(finish).collect())
}
