//! Reads PLY, as text or in either byte order: meshes, edges and point clouds.
//!
//! The header declares elements, which are tables of typed properties. What they mean is convention: Greg Turk's
//! names for vertices, faces and edges, the Stanford repository's strips, and MeshLab's textures.

mod colours;
mod faces;
mod header;
mod meshes;
mod records;
mod vertices;

use std::collections::HashMap;

use super::images::{ImageSource, Images};
use super::scanner::Scanner;
use super::{Context, Fault, text};
use crate::{AlphaMode, Map, Material, Model};
use faces::{Faces, Joining};
use header::{Encoding, Header};
use records::Body;
use vertices::Vertices;

pub(super) fn read(context: &Context) -> Result<Model, Fault> {
    let stream = context.stream()?;
    let length = stream.length();
    let mut scanner = Scanner::new(text::decode(stream));
    let header = Header::read(context, &mut scanner, length)?;
    let (vertices, faces) = read_elements(&header, Body { context, scanner, encoding: header.encoding })?;

    let (vertices, world_from_mesh) = vertices.place(faces.iter().flat_map(|faces| faces.corners.iter().copied()));
    let mut model = Model::placed(meshes::build(vertices, faces)?, world_from_mesh);
    add_materials(context, &mut model, &header.textures);
    Ok(model)
}

fn read_elements(header: &Header, mut body: Body) -> Result<(Vertices, Vec<Faces>), Fault> {
    let first = |name: &str| header.elements.iter().position(|element| element.name == name && element.count > 0);
    let [vertex, face, strips, edge] = ["vertex", "face", "tristrips", "edge"].map(first);
    let (vertex_count, textured) = (vertex.map_or(0, |at| header.elements[at].count), !header.textures.is_empty());

    let (mut vertices, mut faces) = (Vertices::default(), Vec::new());
    for (place, element) in header.elements.iter().enumerate() {
        let joinings = [(face, Joining::Polygon), (strips, Joining::Strip), (edge, Joining::Polyline)];
        if vertex == Some(place) {
            vertices = Vertices::read(&mut body, element, textured)?;
        } else if let Some((_, joining)) = joinings.into_iter().find(|&(at, _)| at == Some(place)) {
            faces.push(Faces::read(&mut body, element, joining, vertex_count, textured)?);
        } else {
            if element.count > 0 && ["vertex", "face", "tristrips", "edge"].contains(&element.name.as_str()) {
                body.context.warn(format!("only the first `{}` element is read", element.name));
            }
            body.read(element, &[], |_| Ok(()))?;
        }
    }
    if body.scanner.has_more()? && (header.encoding != Encoding::Text || body.scanner.peek(1)?[0] != b'#') {
        body.context.warn("the file goes on past what its header declares, and the rest is ignored");
    }
    faces.retain(|faces| !faces.corners.is_empty());
    Ok((vertices, faces))
}

/// Replaces the texture number in each mesh's `material` by a material, if it has a texture or is translucent.
fn add_materials(context: &Context, model: &mut Model, textures: &[Vec<u8>]) {
    let names = Vec::from_iter(textures.iter().map(|name| texture_name(context, name)));
    let textured = |mesh: &crate::Mesh| mesh.material.filter(|&number| number < names.len() && !mesh.uvs.is_empty());
    let sources = model.meshes.iter().filter_map(textured).map(|number| ImageSource::file(context, &names[number]));
    let Images { images, indices, .. } = Images::load(context, &Vec::from_iter(sources));
    names.iter().for_each(|name| context.mention(name));

    let (mut indices, mut materials) = (indices.into_iter(), HashMap::new());
    for mesh in &mut model.meshes {
        let image = textured(mesh).and_then(|_| indices.next().flatten());
        let translucent = mesh.colours.iter().any(|colour| colour.0[3] < u16::MAX);
        let add = || {
            let colour_map = image.map(|image| Map { image, ..Map::default() });
            let alpha_mode = if translucent { AlphaMode::Blend } else { AlphaMode::Opaque };
            model.materials.push(Material { colour_map, alpha_mode, ..Material::default() });
            model.materials.len() - 1
        };
        mesh.material =
            (image.is_some() || translucent).then(|| *materials.entry((image, translucent)).or_insert_with(add));
    }
    model.images = images;
}

/// Drops quotes, and spells out `<this>`, which is MeshLab's word for the model's name without its extension.
fn texture_name(context: &Context, name: &[u8]) -> Vec<u8> {
    let name = text::unquoted(name);
    let stem = context.path().file_stem().unwrap_or_default().as_encoded_bytes();
    match memchr::memmem::find(name, b"<this>") {
        Some(at) => [&name[..at], stem, &name[at + "<this>".len()..]].concat(),
        None => name.into(),
    }
}
