//! Builds glTF files for the tests, and reads what comes of them.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::NoUninit;
use serde_json::{Value, json};
use softview::glam::DVec3;
use softview::{LoadError, Model, Primitives};

pub use crate::common::assert_says;
use crate::common::{Folder, encode};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// A document and its one buffer.
pub struct Asset {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Asset {
    /// One node with one mesh, whose one primitive has no attributes yet.
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
        });
        Self { json, buffer: Vec::new() }
    }

    pub fn with_positions(positions: &[[f32; 3]]) -> Self {
        let mut asset = Self::new();
        asset.attribute("POSITION", positions);
        asset
    }

    pub fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// A triangle with texture coordinates and this material.
    pub fn with_material(material: Value) -> Self {
        let mut asset = Self::triangle();
        asset.attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
        asset.primitive()["material"] = asset.push("materials", material);
        asset
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds to one of the document's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> Value {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        json!(list.len() - 1)
    }

    pub fn view<T: NoUninit>(&mut self, items: &[T]) -> Value {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(items)});
        self.buffer.extend(bytemuck::cast_slice(items));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// An accessor of `count` elements of `width` components, with any further properties.
    pub fn declare(&mut self, component: u32, width: usize, count: usize, mut more: Value) -> Value {
        more["componentType"] = json!(component);
        more["count"] = json!(count);
        more["type"] = json!(match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        });
        self.push("accessors", more)
    }

    pub fn accessor<T: NoUninit>(&mut self, component: u32, width: usize, items: &[T]) -> Value {
        let view = self.view(items);
        self.declare(component, width, items.len(), json!({"bufferView": view}))
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> Value {
        let view = self.view(items.as_flattened());
        self.declare(F32, N, items.len(), json!({"bufferView": view}))
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, items: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(items);
    }

    /// A texture whose image lies in the buffer.
    pub fn texture(&mut self, image: &[u8]) -> Value {
        let view = self.view(image);
        let source = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": source}))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.with_buffer(json!({"byteLength": self.buffer.len()})).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    /// The JSON form, with the buffer at `uri`.
    pub fn gltf(&self, uri: &str) -> String {
        format!("{:#}", self.with_buffer(json!({"byteLength": self.buffer.len(), "uri": uri})))
    }

    fn with_buffer(&self, buffer: Value) -> Value {
        let mut json = self.json.clone();
        let others = json["buffers"].as_array().cloned().unwrap_or_default();
        json["buffers"] = [buffer].into_iter().chain(others).collect();
        json
    }

    pub fn load(&self) -> Model {
        load_files(&[("model.glb", &self.glb())]).unwrap()
    }

    pub fn error(&self) -> LoadError {
        load_files(&[("model.glb", &self.glb())]).expect_err("the file should be refused")
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// An image of one texel.
pub fn image(texel: [u8; 4], format: image::ImageFormat) -> Vec<u8> {
    encode(image::RgbaImage::from_pixel(1, 1, texel.into()), format)
}

pub fn png(texel: [u8; 4]) -> Vec<u8> {
    image(texel, image::ImageFormat::Png)
}

/// Writes the files into a new folder, and loads the first.
pub fn load_files(files: &[(&str, &[u8])]) -> Result<Model, LoadError> {
    let folder = Folder::new();
    let paths: Vec<_> = files.iter().map(|(name, bytes)| folder.write(name, bytes)).collect();
    Model::load(&paths[0])
}

/// The world position of each corner of each primitive of each instance.
pub fn corners(model: &Model) -> Vec<DVec3> {
    let of_instance = |instance: &softview::Instance| {
        let mesh = &model.meshes[instance.mesh];
        let indices = match &mesh.primitives {
            Primitives::Triangles(triangles) => triangles.concat(),
            Primitives::Lines(lines) => lines.concat(),
            Primitives::Points => (0..mesh.positions.len() as u32).collect(),
        };
        let place = |index: u32| instance.world_from_mesh.transform_point3(mesh.positions[index as usize].as_dvec3());
        indices.into_iter().map(place).collect::<Vec<_>>()
    };
    model.instances.iter().flat_map(of_instance).collect()
}

#[track_caller]
pub fn assert_corners<T: Into<f64> + Copy>(model: &Model, expected: &[[T; 3]]) {
    let found = corners(model);
    let expected: Vec<DVec3> = expected.iter().map(|corner| corner.map(Into::into).into()).collect();
    let alike = found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| a.abs_diff_eq(*b, 1e-4));
    assert!(alike, "found {found:?}, expected {expected:?}");
}
