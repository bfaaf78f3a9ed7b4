//! The `vertex` element: positions, and perhaps normals, texture coordinates and colours.

use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::colours::Colours;
use super::header::{Element, Encoding, Scalar};
use super::records::Body;
use crate::load::Fault;
use crate::load::memory::with_room;
use crate::load::origin::Origin;
use crate::model::check_primitive_count;
use crate::{Bounds, Mesh};

const POSITION: [&[&str]; 3] = [&["x"], &["y"], &["z"]];
const NORMAL: [&[&str]; 3] = [&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]];
const UV: [&[&str]; 2] = [&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]];

/// From PLY's texture coordinates, in which v = 0 is the bottom row.
pub(super) fn uv([u, v]: [f64; 2]) -> Vec2 {
    Vec2::new(u as f32, 1.0 - v as f32)
}

#[derive(Default)]
pub(super) struct Vertices {
    mesh: Mesh,
    /// The positions, instead of the mesh's, if they may have more digits than an `f32` holds.
    precise: Vec<DVec3>,
}

impl Vertices {
    /// Texture coordinates are read only if the file is `textured`.
    pub fn read(body: &mut Body, element: &Element, textured: bool) -> Result<Self, Fault> {
        check_primitive_count(element.count).map_err(Fault::limit)?;
        let position = element.scalars(POSITION).ok_or_else(|| element.lacks("x, y and z"))?;
        let (normal, uvs) = (element.scalars(NORMAL), element.scalars(UV).filter(|_| textured));
        let mut colours = Colours::of(element);
        let is_precise = body.encoding == Encoding::Text
            || position.iter().any(|&place| element.properties[place].value != Scalar::F32);

        let room = |is_used: bool| if is_used { element.count } else { 0 };
        let mut precise = with_room(room(is_precise))?;
        let mut mesh = Mesh {
            positions: with_room(room(!is_precise))?,
            normals: with_room(room(normal.is_some()))?,
            uvs: with_room(room(uvs.is_some()))?,
            ..Mesh::default()
        };
        let optional = normal.iter().flatten().chain(uvs.iter().flatten()).chain(&colours.places);
        let wanted = Vec::from_iter(position.iter().chain(optional).copied());
        let narrow = |row| DVec3::from(row).as_vec3();
        body.read(element, &wanted, |batch| {
            if is_precise {
                precise.extend(batch.rows(position).map(DVec3::from));
            } else {
                mesh.positions.extend(batch.rows(position).map(narrow));
            }
            normal.into_iter().for_each(|places| mesh.normals.extend(batch.rows(places).map(narrow)));
            uvs.into_iter().for_each(|places| mesh.uvs.extend(batch.rows(places).map(uv)));
            colours.extend(batch);
            Ok(())
        })?;
        mesh.colours = colours.finish();
        // Splats and many scans declare normals that they do not have.
        if mesh.normals.iter().all(|&normal| normal == Vec3::ZERO) {
            mesh.normals = Vec::new();
        }
        Ok(Self { mesh, precise })
    }

    /// The vertices as a point cloud, and its transform. `used` lists those that matter, or is empty if all do.
    pub fn place(self, used: impl Iterator<Item = u32>) -> (Mesh, DAffine3) {
        let Self { mut mesh, precise } = self;
        if precise.is_empty() {
            return (mesh, DAffine3::IDENTITY);
        }
        let mut used = used.peekable();
        let mut is_used = vec![used.peek().is_none(); precise.len()];
        used.for_each(|vertex| is_used[vertex as usize] = true);
        let points = precise.iter().zip(is_used).filter(|(point, is_used)| *is_used && point.is_finite());
        let origin = Origin::around(Bounds::around(points.map(|(&point, _)| point)));
        mesh.positions = precise.iter().map(|&point| origin.local(point)).collect();
        (mesh, origin.world_from_mesh())
    }
}
