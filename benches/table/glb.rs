//! Writes a GLB file of one two-sided triangle mesh with normals, its instances, and its texture if it has one.

use std::io::Write;

use anyhow::Result;
use bytemuck::cast_slice;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde_json::{Value, json};
use softview::glam::{DMat4, Vec3};
use softview::{AlphaMode, Instance, Model};

use crate::formats::Output;

const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor<T: bytemuck::Pod>(&mut self, items: &[T], kind: &str, component: u32) -> usize {
        let view = self.view(cast_slice(items));
        self.accessors
            .push(json!({"bufferView": view, "count": items.len(), "type": kind, "componentType": component}));
        self.accessors.len() - 1
    }
}

pub fn write(model: &Model, output: &mut Output) -> Result<()> {
    let (mesh, mut buffer) = (&model.meshes[0], Buffer::default());
    let positions = buffer.accessor(&mesh.positions, "VEC3", FLOAT);
    buffer.accessors[positions]["min"] = json!(mesh.positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array());
    buffer.accessors[positions]["max"] = json!(mesh.positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array());
    let mut attributes = json!({"POSITION": positions, "NORMAL": buffer.accessor(&mesh.normals, "VEC3", FLOAT)});
    let indices = buffer.accessor(mesh.triangles().as_flattened(), "SCALAR", UNSIGNED_INT);

    let node =
        |instance: &Instance| json!({"mesh": 0, "matrix": DMat4::from(instance.world_from_mesh).to_cols_array()});
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": Vec::from_iter(0..model.instances.len())}],
        "nodes": Vec::from_iter(model.instances.iter().map(node)),
    });

    let mut material = json!({"doubleSided": true, "pbrMetallicRoughness": {"metallicFactor": 0}});
    if let Some(image) = model.images.first() {
        let mut png = Vec::new();
        let texels = image.texels.as_flattened();
        PngEncoder::new(&mut png).write_image(texels, image.width, image.height, ExtendedColorType::Rgba8)?;
        document["images"] = json!([{"bufferView": buffer.view(&png), "mimeType": "image/png"}]);
        document["textures"] = json!([{"source": 0}]);
        attributes["TEXCOORD_0"] = json!(buffer.accessor(&mesh.uvs, "VEC2", FLOAT));
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
        if let AlphaMode::Cutout(cutoff) = model.materials[0].alpha_mode {
            material["alphaMode"] = json!("MASK");
            material["alphaCutoff"] = json!(cutoff);
        }
    }
    document["materials"] = json!([material]);
    document["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}]);
    document["buffers"] = json!([{"byteLength": buffer.bytes.len()}]);
    document["bufferViews"] = buffer.views.into();
    document["accessors"] = buffer.accessors.into();
    write_container(serde_json::to_vec(&document)?, &buffer.bytes, output)
}

fn write_container(mut json: Vec<u8>, binary: &[u8], output: &mut Output) -> Result<()> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(12 + 8 + json.len() + 8 + binary.len()), word(json.len()), *b"JSON"];
    let parts = [header.as_flattened(), &json, &word(binary.len()), b"BIN\0", binary];
    Ok(parts.into_iter().try_for_each(|part| output.write_all(part))?)
}
