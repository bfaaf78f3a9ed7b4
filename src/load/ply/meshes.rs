//! Joins vertices and faces into meshes.
//!
//! Most files are one mesh, which takes over the vertices as they are. Where faces have colours or textures of their
//! own, or edges come with faces, each mesh copies the vertices that it uses.

use std::collections::BTreeMap;

use glam::Vec2;

use super::faces::{Faces, Joining};
use crate::load::Fault;
use crate::load::joiner::Joiner;
use crate::load::memory::regroup;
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
            vertices.primitives = Primitives::Triangles(regroup(std::mem::take(&mut faces.corners)));
        }
        [faces] if faces.colours.is_empty() && faces.textures.is_empty() => {
            let mut joiner = Joiner::default();
            faces.records().try_for_each(|at| join(&mut joiner, faces.joining, &faces.corners[at], &vertices))?;
            joiner.finish(&mut vertices);
        }
        _ => {
            let meshes: Result<Vec<_>, _> = elements.iter().map(|faces| copy(&vertices, faces)).collect();
            return Ok(meshes?.into_iter().flatten().collect());
        }
    }
    Ok(vec![vertices])
}

fn join(joiner: &mut Joiner, joining: Joining, corners: &[u32], mesh: &Mesh) -> Result<(), Fault> {
    match joining {
        Joining::Polyline => joiner.add_polyline(corners),
        _ => joiner.add_polygon(corners, |corner| mesh.positions[corner as usize].as_dvec3())?,
    }
    Ok(())
}

/// A mesh for each texture that `faces` use.
fn copy(vertices: &Mesh, faces: &Faces) -> Result<Vec<Mesh>, Fault> {
    let mut meshes = BTreeMap::<Option<usize>, (Mesh, Joiner)>::new();
    // The texture and index of each vertex's latest copy. Away from seams, the next face can use it too.
    let mut latest: Vec<Option<(Option<u16>, u32)>> = vec![None; vertices.positions.len()];
    let mut corners = Vec::new();
    for (record, places) in faces.records().enumerate() {
        let texture = faces.textures.get(record).copied().unwrap_or(vertices.material.and(Some(0)));
        let (mesh, joiner) = meshes.entry(texture.map(usize::from)).or_default();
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
        join(joiner, faces.joining, &corners, mesh)?;
    }
    let finish = |(material, (mut mesh, joiner)): (_, (Mesh, Joiner))| {
        joiner.finish(&mut mesh);
        mesh.merge_equal_vertices();
        Mesh { material, ..mesh }
    };
    Ok(meshes.into_iter().map(finish).collect())
}
