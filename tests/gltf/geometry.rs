//! Primitives, accessors and morph targets.

use serde_json::json;
use softview::glam::Vec3;
use softview::{Primitives, VertexColour};

use crate::asset::*;

/// Points whose x is their index.
fn numbered(count: usize) -> Asset {
    Asset::with_positions(&(0..count).map(|index| [index as f32, 0.0, 0.0]).collect::<Vec<_>>())
}

#[test]
fn each_mode_joins_vertices_as_the_specification_says() {
    let expected: [&[usize]; 7] = [
        &[0, 1, 2, 3, 4],
        &[0, 1, 2, 3],
        &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0],
        &[0, 1, 1, 2, 2, 3, 3, 4],
        &[0, 1, 2],
        &[0, 1, 2, 1, 3, 2, 2, 3, 4],
        &[1, 2, 0, 2, 3, 0, 3, 4, 0],
    ];
    let indices = [9_u8, 2, 7, 3, 5];
    for (mode, expected) in expected.into_iter().enumerate() {
        let (mut plain, mut indexed) = (numbered(5), numbered(10));
        indexed.primitive()["indices"] = indexed.accessor(U8, 1, &indices);
        for (asset, order) in [(&mut plain, [0, 1, 2, 3, 4]), (&mut indexed, indices)] {
            asset.primitive()["mode"] = json!(mode);
            let model = asset.load();
            assert_corners(&model, &expected.iter().map(|&k| [order[k], 0, 0]).collect::<Vec<_>>());
            let kind = &model.meshes[0].primitives;
            assert!(matches!(
                (mode, kind),
                (0, Primitives::Points) | (1..=3, Primitives::Lines(_)) | (4.., Primitives::Triangles(_))
            ));
        }
    }
}

#[test]
fn interleaved_and_quantized_attributes_are_scaled_only_if_normalized() {
    let mut asset = Asset::new();
    let vertices: [[i16; 6]; 3] = [[-300, 0, 0, 0, 0x7f, 0x00ff], [0, 300, 0, 0, 0x80, 0], [0, 0, 7, 0, 0x7f00, 0]];
    let view = asset.view(&vertices);
    asset.json["bufferViews"][0]["byteStride"] = json!(12);
    asset.primitive()["attributes"] = json!({
        "POSITION": asset.declare(I16, 3, 3, json!({"bufferView": view})),
        "NORMAL": asset.declare(I8, 3, 3, json!({"bufferView": view, "byteOffset": 8, "normalized": true})),
    });
    let model = asset.load();
    assert_corners(&model, &[[-300, 0, 0], [0, 300, 0], [0, 0, 7]]);
    assert_eq!(model.meshes[0].normals[1..], [Vec3::NEG_X, Vec3::Y]);
}

#[test]
fn vertex_colours_are_linear_in_every_type() {
    let mut asset = Asset::triangle();
    let accessors = [
        asset.floats(&[[0.2, 0.0, 1.0]; 3]),
        asset.accessor(U8, 4, &[[51_u8, 0, 255, 255]; 3]),
        asset.accessor(U16, 3, &[[13_107_u16, 0, 65_535]; 3]),
    ];
    for accessor in accessors {
        asset.primitive()["attributes"]["COLOR_0"] = accessor;
        assert_eq!(asset.load().meshes[0].colours, [VertexColour([13_107, 0, 65_535, 65_535]); 3]);
    }
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut asset = Asset::triangle();
    asset.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": asset.view(&[9_u16, 2]), "byteOffset": 2, "componentType": U16},
        "values": {"bufferView": asset.view(&[4.0_f32, 5.0, 6.0])},
    });
    assert_corners(&asset.load(), &[[0, 0, 0], [1, 0, 0], [4, 5, 6]]);
    asset.json["accessors"][0]["bufferView"] = json!(null);
    assert_corners(&asset.load(), &[[0, 0, 0], [0, 0, 0], [4, 5, 6]]);
    asset.json["accessors"][0]["sparse"]["indices"]["byteOffset"] = json!(0);
    assert_says(asset.error(), "index 9 is out of range");
}

#[test]
fn morph_targets_take_the_weights_of_the_node_or_else_the_mesh() {
    let mut asset = Asset::triangle();
    asset.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 3]);
    let (along_x, along_z) = (asset.floats(&[[2.0, 0.0, 0.0]; 3]), asset.floats(&[[0.0, 0.0, 4.0]; 3]));
    asset.primitive()["targets"] = json!([{"POSITION": along_x, "NORMAL": along_x}, {"POSITION": along_z}]);
    assert_corners(&asset.load(), &TRIANGLE);

    asset.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    asset.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "weights": [0, -1]}]);
    let model = asset.load();
    assert_corners(&model, &[[1, 0, 1], [2, 0, 1], [1, 1, 1], [0, 0, -4], [1, 0, -4], [0, 1, -4]]);
    assert_eq!(model.meshes[0].normals[0], Vec3::new(1.0, 0.0, 1.0));
}

#[test]
fn primitives_that_share_an_accessor_each_copy_only_what_they_use() {
    let mut asset = numbered(30_000);
    let primitives = (0..1000_u32)
        .map(|k| json!({"attributes": {"POSITION": 0}, "indices": asset.accessor(U32, 1, &[k, 29_999 - k, 15_000])}));
    asset.json["meshes"][0]["primitives"] = primitives.collect();
    let model = asset.load();
    assert!(model.meshes.iter().all(|mesh| mesh.positions.len() == 3));
    assert_corners(&model, &(0..1000).flat_map(|k| [k, 29_999 - k, 15_000].map(|x| [x, 0, 0])).collect::<Vec<_>>());
}

#[test]
fn a_primitive_without_positions_is_skipped() {
    let mut asset = Asset::triangle();
    asset.json["meshes"][0]["primitives"] = json!([{"attributes": {"NORMAL": 0}}, {"attributes": {"POSITION": 0}}]);
    assert_corners(&asset.load(), &TRIANGLE);
}

#[test]
fn a_position_that_is_not_a_number_spoils_only_its_triangle() {
    let model = Asset::with_positions(&[TRIANGLE, [[f32::NAN; 3], TRIANGLE[1], TRIANGLE[2]]].concat()).load();
    let summary = model.summary();
    assert_eq!((summary.triangles, summary.bounds.max.to_array()), (2, [1.0, 1.0, 0.0]));
}

#[test]
fn contradictions_are_named() {
    let mut asset = Asset::triangle();
    asset.primitive()["indices"] = asset.accessor(U16, 1, &[0_u16, 1, 2]);
    asset.attribute("NORMAL", &TRIANGLE);
    let good = asset.json.clone();
    for (pointer, value, says) in [
        ("/nodes/0/mesh", 5, "mesh 5 does not exist"),
        ("/meshes/0/primitives/0/indices", 7, "accessor 7 does not exist"),
        ("/meshes/0/primitives/0/indices", 0, "indices must be single integers"),
        ("/accessors/0/count", 2, "index 2 is out of range"),
        ("/accessors/2/count", 2, "NORMAL has 2 elements for 3 vertices"),
        ("/accessors/0/componentType", 5, "5 is no component type"),
        ("/accessors/0/bufferView", 9, "buffer view 9 does not exist"),
        ("/bufferViews/0/buffer", 1, "buffer 1 does not exist"),
        ("/bufferViews/0/byteOffset", u64::MAX, "cut short"),
    ] {
        asset.json = good.clone();
        *asset.json.pointer_mut(pointer).unwrap() = json!(value);
        assert_says(asset.error(), says);
    }
}
