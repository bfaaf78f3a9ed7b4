//! What glTF's conventions come to once a model is drawn.

use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};
use softview::glam::DVec3;
use softview::{Background, Camera, Renderer, Scene, Settings, Show};

use crate::asset::*;
use crate::common::encode;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const FAINT: [u8; 4] = [255, 255, 255, 51];
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A square that faces +Z, with an upright texture of four texels.
fn square(mut material: Value) -> Asset {
    let mut asset = Asset::with_positions(&[[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]]);
    asset.attribute("TEXCOORD_0", &[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
    let texels = RgbaImage::from_raw(2, 2, [RED, GREEN, BLUE, FAINT].concat()).unwrap();
    material["pbrMetallicRoughness"] =
        json!({"baseColorTexture": {"index": asset.texture(&encode(texels, ImageFormat::Png))}});
    asset.json["textures"][0]["sampler"] = asset.push("samplers", json!({"magFilter": 9728}));
    asset.primitive()["material"] = asset.push("materials", material);
    asset.primitive()["mode"] = json!(5);
    asset
}

/// The middle of each quarter of the picture, row by row, as seen from a point on the Z axis.
fn quarters(asset: &Asset, eye_z: f64) -> [[u8; 4]; 4] {
    let background = Background::Colour([0; 3]);
    let settings = Settings { width: 32, height: 32, show: Show::Unlit, background, ..Settings::default() };
    let camera = Camera::look_at(DVec3::Z * eye_z, DVec3::ZERO, DVec3::Y);
    let mut renderer = Renderer::new();
    let frame = renderer.render(&Scene::new(asset.load()).unwrap(), &camera, &settings).unwrap();
    [(8, 8), (24, 8), (8, 24), (24, 24)].map(|(x, y)| frame.rgba(x, y))
}

#[test]
fn a_texture_is_upright_and_its_alpha_does_what_the_mode_says() {
    assert_eq!(quarters(&square(json!({})), 3.0), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(quarters(&square(json!({"alphaMode": "MASK"})), 3.0), [RED, GREEN, BLUE, BLACK]);
    let [.., blended] = quarters(&square(json!({"alphaMode": "BLEND"})), 3.0);
    assert!(blended[0].abs_diff(softview::srgb::encode_byte(0.2)) <= 1, "{blended:?}");
}

#[test]
fn back_faces_show_only_if_double_sided() {
    assert_eq!(quarters(&square(json!({})), -3.0), [BLACK; 4]);
    assert_eq!(quarters(&square(json!({"doubleSided": true})), -3.0), [GREEN, RED, WHITE, BLUE]);
}

#[test]
fn a_mirrored_node_keeps_its_front_faces() {
    let mut asset = square(json!({}));
    asset.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(quarters(&asset, 3.0), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(quarters(&asset, -3.0), [BLACK; 4]);
}
