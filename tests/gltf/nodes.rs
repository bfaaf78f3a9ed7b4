//! Scenes, transforms, instances and skins.

use std::f64::consts::FRAC_1_SQRT_2;

use serde_json::json;
use softview::glam::{Mat4, Vec3};

use crate::asset::*;

const QUARTER_TURN_ABOUT_Z: [f64; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

fn moved_along_z(offsets: &[f32]) -> Vec<[f32; 3]> {
    offsets.iter().flat_map(|&z| TRIANGLE.map(|[x, y, _]| [x, y, z])).collect()
}

#[test]
fn a_child_is_scaled_turned_and_moved_and_then_placed_by_its_parent() {
    let mut asset = Asset::triangle();
    asset.json["nodes"] = json!([
        {"mesh": 0, "scale": [2, 3, 1], "rotation": QUARTER_TURN_ABOUT_Z, "translation": [0, 0, 1]},
        {"children": [0], "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4e9, 0, 0, 1]},
    ]);
    let model = asset.load();
    assert_corners(&model, &[[4e9, 0.0, 1.0], [4e9, 2.0, 1.0], [4e9 + 3.0, 0.0, 1.0]]);
    assert!(model.instances[0].world_from_mesh.matrix3.determinant() < 0.0);
}

#[test]
fn only_the_visible_nodes_of_the_default_scene_are_drawn() {
    let mut asset = Asset::triangle();
    asset.json["nodes"] = json!([
        {"mesh": 0, "translation": [0, 0, 1]},
        {"mesh": 0, "translation": [0, 0, 2], "children": [2, 4]},
        {"children": [3], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0},
        {"mesh": 0, "translation": [0, 0, 3]},
    ]);
    assert_corners(&asset.load(), &moved_along_z(&[1.0, 2.0, 5.0]));
    asset.json["scenes"] = json!([{}, {"nodes": [0]}, {"nodes": [1, 4, 1]}]);
    assert_corners(&asset.load(), &moved_along_z(&[1.0]));
    asset.json["scene"] = json!(2);
    assert_corners(&asset.load(), &moved_along_z(&[2.0, 5.0]));
    asset.json["scene"] = json!(0);
    assert_says(asset.error(), "nothing to draw");
}

#[test]
fn meshes_without_any_node_are_drawn() {
    let mut asset = Asset::triangle();
    asset.json["nodes"] = json!([]);
    assert_corners(&asset.load(), &TRIANGLE);
}

#[test]
fn instances_and_identical_primitives_share_one_mesh() {
    let mut asset = Asset::triangle();
    asset.json["meshes"] = vec![asset.json["meshes"][0].clone(); 100].into();
    asset.json["nodes"] = (0..10_000).map(|k| json!({"mesh": k % 100, "translation": [k, 0, 0]})).collect();
    let model = asset.load();
    assert_eq!((model.meshes.len(), model.instances.len()), (1, 10_000));
}

#[test]
fn gpu_instances_are_placed_before_their_node() {
    let mut asset = Asset::triangle();
    let rotations = asset.view(&[[0_i16, 0, 0, 32_767], [0, 0, 23_170, 23_170]]);
    let attributes = json!({
        "TRANSLATION": asset.floats(&[[0.0, 0.0, 1.0], [0.0, 0.0, 2.0]]),
        "ROTATION": asset.declare(I16, 4, 2, json!({"bufferView": rotations, "normalized": true})),
        "SCALE": asset.floats(&[[1.0; 3], [3.0, 1.0, 1.0]]),
    });
    asset.json["nodes"][0] =
        json!({"mesh": 0, "scale": [1, 1, 10], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    assert_corners(&asset.load(), &[[0, 0, 10], [1, 0, 10], [0, 1, 10], [0, 0, 20], [0, 3, 20], [-1, 0, 20]]);
    asset.json["accessors"][1]["count"] = json!(1);
    assert_says(asset.error(), "differ in length");
}

/// The first corner follows a root joint, the second a child that is bound at x = 1 and turned, and the third both.
fn skinned() -> Asset {
    let mut asset = Asset::with_positions(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [1.0, 2.0, 0.0]]);
    asset.attribute("NORMAL", &[[1.0, 0.0, 0.0]; 3]);
    asset.attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0], [0.9, 0.0, 0.0, 0.0], [0.5, 0.0, 0.0, 0.0]]);
    asset.attribute("WEIGHTS_1", &[[0.0; 4], [0.0; 4], [0.5, 0.0, 0.0, 0.0]]);
    asset.primitive()["attributes"]["JOINTS_0"] = asset.accessor(U8, 4, &[[0_u8, 99, 0, 0], [1, 0, 0, 0], [0; 4]]);
    asset.primitive()["attributes"]["JOINTS_1"] = asset.accessor(U16, 4, &[[1_u16; 4]; 3]);
    let matrices = asset.floats(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|m| m.to_cols_array()));
    asset.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": matrices}]);
    asset.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [100, 100, 100]},
        {"children": [2], "translation": [0, 0, 4e9]},
        {"translation": [1, 0, 0], "rotation": QUARTER_TURN_ABOUT_Z},
    ]);
    asset
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let model = skinned().load();
    assert_corners(&model, &[[0.0, 0.0, 4e9], [1.0, 1.0, 4e9], [0.0, 1.0, 4e9]]);
    let normal = model.instances[0].world_from_mesh.matrix3.as_mat3() * model.meshes[0].normals[1];
    assert!(normal.normalize().abs_diff_eq(Vec3::Y, 1e-6), "{normal}");
}

#[test]
fn a_mirrored_skeleton_mirrors_the_instance() {
    let mut asset = skinned();
    asset.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    let model = asset.load();
    assert_corners(&model, &[[0.0, 0.0, 4e9], [-1.0, 1.0, 4e9], [0.0, 1.0, 4e9]]);
    assert!(model.instances[0].world_from_mesh.matrix3.determinant() < 0.0);
}

#[test]
fn a_joint_out_of_range_is_refused() {
    let mut asset = skinned();
    asset.json["skins"][0]["joints"] = json!([1]);
    assert_says(asset.error(), "joint 1 does not exist");
}

#[test]
fn a_very_deep_hierarchy_is_drawn() {
    const DEPTH: usize = 100_000;
    let mut asset = Asset::triangle();
    let parents = (0..DEPTH).map(|child| json!({"children": [child], "translation": [0, 0, 1]}));
    asset.json["nodes"] = [json!({"mesh": 0})].into_iter().chain(parents).collect();
    assert_corners(&asset.load(), &moved_along_z(&[DEPTH as f32]));
}

#[test]
fn nodes_that_form_no_tree_are_refused() {
    let mut asset = Asset::triangle();
    asset.json["nodes"] = json!([{"mesh": 0, "children": [0]}]);
    assert_says(asset.error(), "cycle");
    asset.json["nodes"] = json!([{"mesh": 0}, {"children": [0, 2]}, {"children": [1]}]);
    assert_says(asset.error(), "cycle");
    // Each pair is the children of both nodes of the pair before, which makes 2⁶⁴ paths.
    let pairs = (0..128).map(|node| json!({"children": [node / 2 * 2 + 2, node / 2 * 2 + 3]}));
    asset.json["nodes"] = pairs.chain([json!({"mesh": 0}), json!({"mesh": 0})]).collect();
    assert_says(asset.error(), "two parents");
}
