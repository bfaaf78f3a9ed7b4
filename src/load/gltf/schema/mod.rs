//! The parts of glTF 2.0's JSON that a still picture depends on. Everything else is skipped while parsing.
//!
//! Nothing here has been validated: indices are checked where they are followed, by [`Whole::of`].

mod look;
mod storage;

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::load::Fault;
pub use look::*;
pub use storage::*;

/// A count, offset, index or code. The specification lets these be written as `3`, `3.0` or `3e0`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if number >= 0.0 && number.fract() == 0.0 {
            Ok(Self(number as usize))
        } else {
            Err(format!("{number:?} is no index, count or offset"))
        }
    }
}

impl Whole {
    /// The item with this index in a list of `kind`s.
    pub fn of<'a, T>(self, list: &'a [T], kind: &str) -> Result<&'a T, Fault> {
        list.get(self.0).ok_or_else(|| malformed!("{kind} {} does not exist: the file has {}", self.0, list.len()))
    }
}

/// Accessors by the name of their attribute, such as `POSITION`.
pub type Attributes = BTreeMap<String, Whole>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub struct Document {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<Sampler>,
    pub images: Vec<Image>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Asset {
    /// A string, or a number in early versions.
    pub version: Option<serde_json::Value>,
    pub min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub children: Vec<Whole>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub weights: Vec<f32>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Box<[Primitive]>,
    pub weights: Vec<f32>,
}

#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub mode: Mode,
    pub material: Option<Whole>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

/// What a primitive's vertices form.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Whole")]
pub enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    #[default]
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl TryFrom<Whole> for Mode {
    type Error = String;

    fn try_from(Whole(code): Whole) -> Result<Self, String> {
        use Mode::*;
        let modes = [Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan];
        modes.get(code).copied().ok_or_else(|| format!("{code} is no primitive mode"))
    }
}

#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: Whole,
    /// Ids within the compressed data, in place of accessors.
    pub attributes: Attributes,
}
