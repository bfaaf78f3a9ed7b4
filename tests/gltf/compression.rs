//! Draco and meshopt, on data from those libraries' encoders.

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use serde_json::{Value, json};
use softview::Model;
use softview::glam::{Vec3, Vec4};

use crate::asset::*;

const SIDE: u32 = 8;

/// The positions and indices of a bumpy grid.
fn grid() -> (Vec<[f32; 3]>, Vec<u32>) {
    let positions = (0..SIDE * SIDE).map(|k| [k % SIDE, k / SIDE, k % 3].map(|value| value as f32));
    let cells = (0..SIDE * (SIDE - 1)).filter(|k| k % SIDE != SIDE - 1);
    (positions.collect(), cells.flat_map(|k| [k, k + 1, k + SIDE, k + 1, k + SIDE + 1, k + SIDE]).collect())
}

/// Both codecs may reorder triangles and rotate their corners.
fn sorted_triangles(model: &Model) -> Vec<[[i64; 3]; 3]> {
    let corners: Vec<_> = corners(model).iter().map(|c| (c * 100.0).round().as_i64vec3().to_array()).collect();
    let rotated = |&[a, b, c]: &[[i64; 3]; 3]| [[a, b, c], [b, c, a], [c, a, b]].into_iter().min().unwrap();
    let mut triangles: Vec<_> = corners.as_chunks().0.iter().map(rotated).collect();
    triangles.sort_unstable();
    triangles
}

#[track_caller]
fn assert_is_grid(model: &Model) {
    let (positions, indices) = grid();
    let mut plain = Asset::with_positions(&positions);
    plain.primitive()["indices"] = plain.accessor(U32, 1, &indices);
    assert_eq!(sorted_triangles(model), sorted_triangles(&plain.load()));
}

fn draco_grid(speed: i32) -> Asset {
    let (positions, indices) = grid();
    draco(&positions, &indices, speed)
}

/// A mesh in which the red of each vertex is 30 times its x.
fn draco(positions: &[[f32; 3]], indices: &[u32], speed: i32) -> Asset {
    let colours: Vec<[u8; 3]> = positions.iter().map(|[x, ..]| [*x as u8 * 30, 0, 255]).collect();
    let mut mesh = draco_core::Mesh::new();
    for (kind, data_type, bytes) in [
        (GeometryAttributeType::Color, DataType::Uint8, colours.as_flattened()),
        (GeometryAttributeType::Position, DataType::Float32, bytemuck::cast_slice(positions)),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, data_type, false, positions.len());
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(indices.len() / 3);
    mesh.set_faces_from_flat_indices(indices);
    let mut options = EncoderOptions::new();
    options.set_global_int("encoding_speed", speed);
    options.set_global_int("decoding_speed", speed);
    options.set_attribute_quantization(1, 16);
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut encoded).unwrap();

    let mut asset = Asset::new();
    asset.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    *asset.primitive() = json!({
        "attributes": {
            "POSITION": asset.declare(F32, 3, positions.len(), json!({})),
            "COLOR_0": asset.declare(U8, 3, positions.len(), json!({"normalized": true})),
        },
        "indices": asset.declare(U16, 1, indices.len(), json!({})),
        "extensions": {"KHR_draco_mesh_compression": {
            "bufferView": asset.view(encoded.data()),
            "attributes": {"COLOR_0": 0, "POSITION": 1},
        }},
    });
    asset
}

#[test]
fn draco_gives_the_mesh_that_was_encoded() {
    // The slowest and fastest settings use different coders.
    for speed in [0, 10] {
        let model = draco_grid(speed).load();
        assert_is_grid(&model);
        let mesh = &model.meshes[0];
        assert_eq!(mesh.colours.len(), mesh.positions.len());
        for (position, colour) in mesh.positions.iter().zip(&mesh.colours) {
            assert!(colour.linear().abs_diff_eq(Vec4::new(position.x * 30.0 / 255.0, 0.0, 1.0, 1.0), 1e-3));
        }
    }
}

#[test]
fn damaged_draco_data_is_refused() {
    let mut asset = draco_grid(0);
    asset.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["POSITION"] = json!(7);
    assert_says(asset.error(), "no attribute 7");
    asset.json["bufferViews"][0]["byteLength"] = json!(20);
    assert_says(asset.error(), "Draco data is damaged");
}

#[test]
fn a_draco_header_that_claims_too_much_is_refused() {
    let mut asset = draco_grid(10);
    // Version 2.2 of a sequential mesh, with 2²⁸ faces and as many points, and compressed indices.
    let header = b"DRACO\x02\x02\x01\0\0\0\x80\x80\x80\x80\x01\x80\x80\x80\x80\x01\0";
    asset.buffer[..header.len()].copy_from_slice(header);
    assert_says(asset.error(), "more than the");
}

#[test]
fn draco_may_not_expand_more_than_ten_thousand_times() {
    let mut asset = draco(&vec![[0.0; 3]; 1_000_000], &[0, 1, 2], 10);
    assert_says(asset.error(), "10,000 times");
    asset.buffer.resize(10_000, 0);
    assert_eq!(asset.load().summary().triangles, 1);
}

/// A view of a buffer that does not exist, whose contents come from `encoded`.
fn packed_view(asset: &mut Asset, encoded: &[u8], count: usize, stride: usize, mode: &str, filter: &str) -> Value {
    asset.json["buffers"] =
        json!([{"byteLength": 1 << 20, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}]);
    let index = asset.view(encoded);
    let view = &mut asset.json["bufferViews"][index.as_u64().unwrap() as usize];
    let packed = json!({
        "buffer": 0, "byteOffset": view["byteOffset"], "byteLength": encoded.len(),
        "count": count, "byteStride": stride, "mode": mode, "filter": filter,
    });
    *view = json!({"buffer": 1, "byteLength": count * stride, "extensions": {"EXT_meshopt_compression": packed}});
    index
}

fn packed_attribute<T>(asset: &mut Asset, name: &str, component: u32, items: &[T], filter: &str) {
    let encoded = meshopt::encode_vertex_buffer(items).unwrap();
    let view = packed_view(asset, &encoded, items.len(), size_of::<T>(), "ATTRIBUTES", filter);
    asset.json["bufferViews"][view.as_u64().unwrap() as usize]["byteStride"] = json!(size_of::<T>());
    let more = json!({"bufferView": view, "normalized": component != F32});
    asset.primitive()["attributes"][name] = asset.declare(component, 3, items.len(), more);
}

fn meshopt_grid(mode: &str, index_type: u32) -> Asset {
    let (positions, indices) = grid();
    let mut asset = Asset::new();
    let positions = meshopt::encode_filter_exp(&positions, 16, meshopt::EncodeExpMode::Separate);
    packed_attribute(&mut asset, "POSITION", F32, &positions, "EXPONENTIAL");
    let encode = if mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };
    let encoded = encode(&indices, positions.len()).unwrap();
    let view = packed_view(&mut asset, &encoded, indices.len(), if index_type == U16 { 2 } else { 4 }, mode, "NONE");
    asset.primitive()["indices"] = asset.declare(index_type, 1, indices.len(), json!({"bufferView": view}));
    asset
}

#[test]
fn meshopt_gives_the_mesh_that_was_encoded_under_either_name() {
    for (mode, index_type) in [("TRIANGLES", U16), ("TRIANGLES", U32), ("INDICES", U16), ("INDICES", U32)] {
        let mut asset = meshopt_grid(mode, index_type);
        assert_is_grid(&asset.load());
        asset.json = serde_json::from_str(&asset.json.to_string().replace("EXT_", "KHR_")).unwrap();
        assert_is_grid(&asset.load());
    }
}

#[test]
fn meshopt_filters_are_undone() {
    let value = [[0.6, 0.0, 0.8, 1.0]; 3];
    let (mut narrow, mut wide, mut turned) = (Asset::triangle(), Asset::triangle(), Asset::triangle());
    packed_attribute(&mut narrow, "NORMAL", I8, &meshopt::encode_filter_oct::<i8>(&value, 8), "OCTAHEDRAL");
    packed_attribute(&mut narrow, "COLOR_0", U8, &meshopt::encode_filter_color::<u8>(&value, 8), "COLOR");
    packed_attribute(&mut wide, "NORMAL", I16, &meshopt::encode_filter_oct::<i16>(&value, 12), "OCTAHEDRAL");
    packed_attribute(&mut wide, "COLOR_0", U16, &meshopt::encode_filter_color::<u16>(&value, 12), "COLOR");
    for mesh in [narrow, wide].map(|asset| asset.load().meshes.remove(0)) {
        assert!(mesh.normals[2].abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 0.02));
        assert!(mesh.colours[2].linear().abs_diff_eq(value[0].into(), 0.02));
    }
    let quaternions = meshopt::encode_filter_quat(&[[0.6, 0.0, 0.8, 0.0]; 3], 12);
    packed_attribute(&mut turned, "NORMAL", I16, &quaternions, "QUATERNION");
    assert!(turned.load().meshes[0].normals[2].abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 0.02));
}

#[test]
fn what_the_meshopt_decoder_cannot_take_is_refused() {
    for (view, property, value, says) in [
        (0, "byteStride", json!(0), "cannot hold"),
        (0, "byteStride", json!(6), "cannot hold"),
        (0, "byteStride", json!(260), "cannot hold"),
        (0, "filter", json!("QUATERNION"), "cannot hold"),
        (0, "count", json!(1_u64 << 62), "cannot hold"),
        (0, "byteLength", json!(40), "damaged"),
        (1, "count", json!(4), "cannot hold"),
        (1, "byteStride", json!(8), "cannot hold"),
        (1, "filter", json!("OCTAHEDRAL"), "cannot hold"),
    ] {
        let mut asset = meshopt_grid("TRIANGLES", U16);
        asset.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][property] = value;
        assert_says(asset.error(), says);
    }
}
