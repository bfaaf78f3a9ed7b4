//! Small files that ask for a great deal.

use serde_json::json;
use softview::{Cause, LoadOptions, Model};

use crate::asset::*;
use crate::common::Folder;

#[track_caller]
fn assert_passes_limit(asset: &Asset, limit: &str) {
    let error = asset.error();
    assert!(matches!(error.cause, Cause::Limit(_)), "{error}");
    assert_says(error, limit);
}

#[test]
fn a_count_must_fit_its_buffer_view() {
    let mut asset = Asset::triangle();
    for count in [4, 1 << 32, u64::MAX] {
        asset.json["accessors"][0]["count"] = json!(count);
        assert_says(asset.error(), "more than 36 bytes can hold");
    }
}

#[test]
fn an_accessor_without_data_may_expand_ten_thousand_times() {
    let mut asset = Asset::triangle();
    asset.primitive()["indices"] = asset.accessor(U8, 1, &[0_u8, 1, 2]);
    asset.json["accessors"][0] = json!({"componentType": F32, "type": "VEC3", "count": 100_000});
    let most = asset.glb().len() * 10_000 / 12;
    asset.json["accessors"][0]["count"] = json!(most - 100);
    assert_eq!(asset.load().summary().triangles, 1);
    for count in [most + 1, usize::MAX] {
        asset.json["accessors"][0]["count"] = json!(count);
        assert_passes_limit(&asset, "10,000 times");
    }
}

#[test]
fn instances_count_toward_a_thousand_million_triangles() {
    let mut asset = Asset::triangle();
    asset.primitive()["indices"] = asset.accessor(U8, 1, &[0_u8, 1, 2].repeat(100_000));
    asset.json["nodes"] = vec![json!({"mesh": 0}); 10_000].into();
    assert_eq!(asset.load().instances.len(), 10_000);
    asset.push("nodes", json!({"mesh": 0}));
    assert_passes_limit(&asset, "1,000 million");
}

#[test]
fn instances_count_toward_the_decoded_size() {
    let mut asset = Asset::triangle();
    let translations = asset.declare(I8, 3, 1_000_000, json!({}));
    asset.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations}}});
    assert_passes_limit(&asset, "10,000 times");
}

#[test]
fn copies_of_one_accessor_count_toward_the_decoded_size() {
    let mut asset = Asset::new();
    let positions = asset.declare(I8, 3, 3_000_000, json!({}));
    let primitive = |material| json!({"attributes": {"POSITION": positions}, "material": material});
    asset.json["meshes"][0]["primitives"] = (0..500).map(primitive).collect();
    assert_passes_limit(&asset, "10,000 times");
}

#[test]
fn unpacked_geometry_counts_toward_the_callers_budget() {
    let mut asset = Asset::triangle();
    asset.json["accessors"][0] = json!({"componentType": F32, "type": "VEC3", "count": 30_000});
    let folder = Folder::new();
    let path = folder.write("model.glb", asset.glb());
    let within = |bytes| Model::load_with(&path, &LoadOptions { budget_bytes: Some(bytes), ..LoadOptions::default() });
    assert!(matches!(within(100_000).unwrap_err().cause, Cause::OverBudget));
    assert_eq!(within(2_000_000).unwrap().summary().triangles, 10_000);
}
