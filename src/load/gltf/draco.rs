//! Decompresses a primitive of `KHR_draco_mesh_compression` into indices, and attributes that read like accessors.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointAttribute, PointIndex};

use super::budget::Budget;
use super::data::Data;
use super::elements::{Component, Elements, Layout, check_indices};
use super::schema::{Draco, Whole};
use crate::load::Fault;

/// Bytes in a face of three indices, and in a position.
const ITEM_SIZE: usize = 12;

/// A decoded primitive.
pub struct Decoded(draco_core::Mesh);

impl Decoded {
    pub fn new(extension: &Draco, data: &Data) -> Result<Self, Fault> {
        let left = data.unpacking.left();
        let items = left / ITEM_SIZE as u64;
        let limits = DecodeLimits::default().with_max_decoded_bytes(left).with_max_points(items).with_max_faces(items);
        let mut encoded = DecoderBuffer::new(data.view(extension.buffer_view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut encoded, &mut mesh).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => Budget::exceeded(),
            _ => malformed!("its Draco data is damaged: {error}"),
        })?;
        data.unpacking.spend(mesh.num_faces() + mesh.num_points(), ITEM_SIZE)?;
        Ok(Self(mesh))
    }

    /// The corners of each triangle in turn.
    pub fn indices(&self) -> Result<Vec<u32>, Fault> {
        let indices: Vec<u32> = self.0.faces().as_flattened().iter().map(|corner| corner.0).collect();
        check_indices(&indices, self.0.num_points())?;
        Ok(indices)
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    /// An attribute's value at each of `vertices`. Whether it is `normalized` is for its accessor to say.
    pub fn gather<const N: usize>(
        &self,
        Whole(id): Whole,
        normalized: bool,
        vertices: &[u32],
        fill: f32,
    ) -> Result<Vec<[f32; N]>, Fault> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| malformed!("its Draco data has no attribute {id}"))?;
        let values = values(attribute, normalized)?;
        // Draco stores each distinct value once.
        let places: Vec<u32> = vertices.iter().map(|&vertex| attribute.mapped_index(PointIndex(vertex)).0).collect();
        check_indices(&places, values.count())?;
        Ok(places.iter().map(|&place| values.floats(place as usize, fill)).collect())
    }
}

fn values(attribute: &PointAttribute, normalized: bool) -> Result<Elements<'_>, Fault> {
    let component = match attribute.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Int32 => Component::I32,
        DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        other => return Err(malformed!("its Draco data has the type {other:?}, which glTF does not")),
    };
    let layout = Layout { component, width: attribute.num_components().into(), normalized };
    Elements::new(attribute.buffer().data(), 0, attribute.byte_stride() as usize, attribute.size(), layout)
}
