//! The forms that a file and its buffers come in.

use serde_json::json;
use softview::Cause;

use crate::asset::*;

#[test]
fn every_form_of_a_file_gives_the_same_model() {
    let asset = Asset::triangle();
    let uri = data_uri(&asset.buffer);
    let text = asset.gltf(&uri);
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let percent: String = asset.buffer.iter().map(|byte| format!("%{byte:02x}")).collect();
    let latin1_name = [b"{\"name\": \"caf\xe9\",", &text.as_bytes()[1..]].concat();
    let forms = [
        asset.glb(),
        [asset.glb(), vec![0xff; 3]].concat(),
        text.clone().into(),
        format!("\u{feff}{text}").into(),
        text.replace("\"count\": 3", "\"count\": 0.3e1").replace("5126", "5126.0").into(),
        utf16,
        latin1_name,
        asset.gltf(&format!("data:,{percent}")).into(),
        asset.gltf(&format!("{}\r\n{}", &uri[..50], &uri[50..])).into(),
    ];
    for form in forms {
        // The extension does not have to match the form.
        for name in ["model.gltf", "MODEL.GLB"] {
            assert_corners(&load_files(&[(name, &form)]).unwrap(), &TRIANGLE);
        }
    }
}

#[test]
fn a_json_chunk_may_be_padded_with_zeros() {
    let mut asset = Asset::triangle();
    for padding in 0..4 {
        asset.json["extras"] = json!("x".repeat(padding));
        let zeroed: Vec<u8> = asset.glb();
        let end = zeroed.len() - asset.buffer.len() - 8;
        let start = zeroed[..end].trim_ascii_end().len();
        let zeroed = [&zeroed[..start], &vec![0; end - start], &zeroed[end..]].concat();
        assert_corners(&load_files(&[("model.glb", &zeroed)]).unwrap(), &TRIANGLE);
    }
}

#[test]
fn buffers_are_found_by_encoded_and_by_literal_names() {
    let asset = Asset::triangle();
    for (uri, name) in [
        ("my%20caf%C3%A9.bin", "my café.bin"),
        ("my café.bin", "my café.bin"),
        ("100%25.bin", "100%.bin"),
        ("a%20b.bin", "a%20b.bin"),
        ("Data\\Mesh.BIN", "data/mesh.bin"),
        ("C:\\Users\\me\\mesh.bin", "mesh.bin"),
        ("file:///home/me/mesh.bin", "mesh.bin"),
    ] {
        let model = load_files(&[("model.gltf", asset.gltf(uri).as_bytes()), (name, &asset.buffer)]).unwrap();
        assert_corners(&model, &TRIANGLE);
        assert_eq!(model.files.len(), 2, "{uri}");
    }
}

#[test]
fn a_missing_buffer_is_an_error_only_if_it_is_drawn() {
    let mut asset = Asset::triangle();
    let error = load_files(&[("model.gltf", asset.gltf("gone.bin").as_bytes())]).unwrap_err();
    assert_says(error, "`gone.bin`: no such file");
    asset.json["buffers"] = json!([{"uri": "animation.bin", "byteLength": 4}]);
    assert_corners(&asset.load(), &TRIANGLE);
}

#[test]
fn a_buffer_outside_the_folder_is_not_read() {
    let asset = Asset::triangle();
    let error = load_files(&[("in/model.gltf", asset.gltf("../out.bin").as_bytes()), ("out.bin", &asset.buffer)]);
    assert_says(error.unwrap_err(), "--allow");
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let asset = Asset::triangle();
    for file in [asset.glb(), asset.gltf(&data_uri(&asset.buffer)).into()] {
        for length in 1..file.len() {
            assert!(load_files(&[("model.glb", &file[..length])]).is_err(), "{length} bytes");
        }
        assert_says(load_files(&[("model.glb", &file[..file.len() - 9])]).unwrap_err(), "cut short");
    }
    let error = load_files(&[("model.gltf", asset.gltf("a.bin").as_bytes()), ("a.bin", &asset.buffer[..30])]);
    assert_says(error.unwrap_err(), "buffer 0 is cut short");
}

#[test]
fn an_error_in_the_json_has_its_line() {
    for (text, says) in [("{\n\n\"nodes\": [,]}", "not valid JSON"), ("{\n\n\"scene\": -1}", "-1.0 is no index")] {
        let error = load_files(&[("model.gltf", text.as_bytes())]).unwrap_err();
        assert_eq!(error.line, Some(3));
        assert_says(error, says);
    }
}

#[test]
fn other_versions_are_refused_by_name() {
    let mut binary = Asset::triangle().glb();
    binary[4] = 1;
    let files: [(&[u8], _); 5] = [
        (br#"{"accessors": {"a": {}}, "scene": "main", "asset": {"version": "1.0"}}"#, "`1.0`"),
        (br#"{"nodes": {}, "asset": {"version": 0.8}}"#, "`0.8`"),
        (br#"{"asset": {"version": "3.0"}}"#, "`3.0`"),
        (br#"{"asset": {"version": "2.1", "minVersion": "2.1"}}"#, "`2.1`"),
        (&binary, "`1`"),
    ];
    for (file, version) in files {
        let error = load_files(&[("model.gltf", file)]).unwrap_err();
        assert!(matches!(error.cause, Cause::Unsupported(_)));
        assert_says(error, version);
    }
}

#[test]
fn an_unknown_extension_matters_only_if_required() {
    let mut asset = Asset::triangle();
    asset.json["extensionsUsed"] = json!(["ACME_holograms"]);
    asset.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    asset.primitive()["extensions"] = json!({"ACME_holograms": {"beam": 1}});
    assert!(asset.load().warnings.is_empty());
    asset.json["extensionsRequired"] = json!(["ACME_holograms"]);
    assert_says(asset.error(), "ACME_holograms");
}
