//! Joins tobj's many small parts into one mesh for each material and kind of primitive.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::geometry::Part;
use super::statement::Element;
use crate::load::Fault;
use crate::load::joiner::Joiner;
use crate::load::origin::Origin;
use crate::{Bounds, Material, Mesh, Model, VertexColour};

/// What the parts of one mesh have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    material: Option<usize>,
    element: Element,
    /// Faces without texture coordinates must ignore their material's maps, which only a whole mesh can.
    is_mapped: bool,
}

/// `material_of` takes a group's material to an index into `materials`.
pub fn build(
    parts: Vec<Part>,
    materials: &[Material],
    material_of: impl Fn(Option<usize>) -> Option<usize>,
) -> Result<Model, Fault> {
    let bounds = parts.par_iter().map(|part| Bounds::around(vectors(&part.mesh.positions).filter(|p| p.is_finite())));
    // One origin for all, so that a vertex which two meshes share is rounded the same way in both.
    let origin = Origin::around(bounds.reduce(|| Bounds::EMPTY, Bounds::union));
    // Rounding can leave a colour a little above 1.
    let runs_to_255 = parts.par_iter().any(|part| part.mesh.vertex_color.iter().any(|&value| value > 1.001));
    let white = if runs_to_255 { 255.0 } else { 1.0 };

    let mut kinds = BTreeMap::<Kind, Vec<tobj::Mesh>>::new();
    for Part { group, mesh } in parts {
        let material = material_of(group.material);
        let has_maps = |m: &Material| m.maps().next().is_some();
        let is_mapped = !mesh.texcoords.is_empty() && material.is_some_and(|index| has_maps(&materials[index]));
        kinds.entry(Kind { material, element: group.element, is_mapped }).or_default().push(mesh);
    }
    let join = |(kind, parts): (Kind, _)| {
        let has_albedo = |m: &Material| m.colour.is_some() || kind.is_mapped && m.colour_map.is_some();
        let plain = if kind.material.is_some_and(|index| has_albedo(&materials[index])) {
            1.0
        } else {
            Material::DEFAULT_ALBEDO
        };
        join(kind, parts, origin, Palette { white, plain: VertexColour::from_linear([plain, plain, plain, 1.0]) })
    };
    let meshes = kinds.into_par_iter().map(join).collect::<Result<Vec<_>, _>>()?;
    Ok(Model::placed(meshes, origin.world_from_mesh()))
}

/// How to read a mesh's vertex colours.
#[derive(Clone, Copy)]
struct Palette {
    /// The file's number for full intensity.
    white: f64,
    /// For a vertex without a colour: the one that makes it look as it would in a mesh without any.
    plain: VertexColour,
}

impl Palette {
    fn colour(self, rgb: DVec3) -> VertexColour {
        if rgb.is_nan() { self.plain } else { VertexColour::from_srgb((rgb / self.white).as_vec3().extend(1.0).into()) }
    }
}

fn join(kind: Kind, parts: Vec<tobj::Mesh>, origin: Origin, palette: Palette) -> Result<Mesh, Fault> {
    let vertex_count: usize = parts.iter().map(|part| part.positions.len() / 3).sum();
    let has_normals = parts.iter().any(|part| !part.normals.is_empty());
    let has_uvs = parts.iter().any(|part| !part.texcoords.is_empty());
    let has_colours = parts.iter().any(|part| vectors(&part.vertex_color).any(|colour| !colour.is_nan()));
    if u32::try_from(vertex_count).is_err() {
        return Err(Fault::limit("one material has more than 4,294 million vertices, which is the limit"));
    }
    let is_split = parts.len() > 1;

    let mut mesh = Mesh { material: kind.material, ..Mesh::default() };
    let mut joiner = Joiner::default();
    for mut part in parts {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(vectors(&part.positions).map(|position| origin.local(position)));
        if has_normals {
            mesh.normals.extend(vectors(&part.normals).map(|normal| normal.as_vec3()));
            mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        }
        if has_uvs {
            let uvs = part.texcoords.as_chunks().0.iter().map(|&uv| DVec2::from(uv).as_vec2());
            mesh.uvs.extend(uvs.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }));
            mesh.uvs.resize(mesh.positions.len(), Vec2::ZERO);
        }
        if has_colours {
            mesh.colours.extend(vectors(&part.vertex_color).map(|rgb| palette.colour(rgb)));
            mesh.colours.resize(mesh.positions.len(), palette.plain);
        }
        part.indices.iter_mut().for_each(|corner| *corner += first);
        let position = |corner: u32| DVec3::from_slice(&part.positions[3 * (corner - first) as usize..]);
        for corners in elements(&part) {
            match kind.element {
                Element::Face => joiner.add_polygon(corners, position)?,
                Element::Line => joiner.add_polyline(corners),
                Element::Point => {}
            }
        }
    }
    if kind.element != Element::Point {
        joiner.finish(&mut mesh);
        // Each part has its own copy of the vertices that it shares with others.
        if is_split {
            mesh.merge_equal_vertices();
        }
    }
    Ok(mesh)
}

/// The corners of each element. tobj gives no arities when all are 3.
fn elements(part: &tobj::Mesh) -> impl Iterator<Item = &[u32]> {
    let (mut rest, mut arities) = (&part.indices[..], part.face_arities.iter());
    std::iter::from_fn(move || rest.split_off(..*arities.next().unwrap_or(&3) as usize))
}

fn vectors(values: &[f64]) -> impl Iterator<Item = DVec3> {
    values.as_chunks().0.iter().map(|&xyz| DVec3::from(xyz))
}
