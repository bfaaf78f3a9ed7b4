//! Materials, textures and images.

use serde_json::{Value, json};
use softview::glam::{Vec2, Vec3};
use softview::{AlphaMode, Filter, Material, UvSet, Wrap};

use crate::asset::*;

const RED: [u8; 4] = [255, 0, 0, 128];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn material(json: Value) -> Material {
    Asset::with_material(json).load().materials.remove(0)
}

/// A triangle whose base colour is texture 0, which does not exist yet.
fn textured() -> Asset {
    Asset::with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}))
}

#[test]
fn an_empty_material_is_white_opaque_and_one_sided() {
    assert_eq!(material(json!({})), Material { colour: Some(Vec3::ONE), double_sided: false, ..Material::default() });
    assert_eq!(Asset::triangle().load().meshes[0].material, None);
}

#[test]
fn factors_and_modes_carry_over() {
    let found = material(json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 0.75, 0.5]},
        "emissiveFactor": [0.5, 0, 0.25],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
        "alphaMode": "BLEND",
        "doubleSided": true,
    }));
    let expected = Material {
        colour: Some(Vec3::new(0.25, 0.5, 0.75)),
        opacity: 0.5,
        alpha_mode: AlphaMode::Blend,
        emission: Vec3::new(2.0, 0.0, 1.0),
        ..Material::default()
    };
    assert_eq!(found, expected);
    assert_eq!(material(json!({"alphaMode": "MASK"})).alpha_mode, AlphaMode::Cutout(0.5));
    assert_eq!(material(json!({"alphaMode": "MASK", "alphaCutoff": 0.25})).alpha_mode, AlphaMode::Cutout(0.25));
    let unlit = material(json!({"emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_unlit": {}}}));
    assert_eq!((unlit.unlit, unlit.emission), (true, Vec3::ZERO));
}

#[test]
fn specular_glossiness_wins_over_its_fallback() {
    let mut asset = Asset::with_material(json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "baseColorTexture": {"index": 0}},
        "extensions": {
            "KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0.5, 1, 1], "diffuseTexture": {"index": 1}},
        },
    }));
    asset.texture(&png(RED));
    asset.texture(&png(BLUE));
    let model = asset.load();
    assert_eq!(model.materials[0].colour, Some(Vec3::new(1.0, 0.5, 1.0)));
    assert_eq!((model.images.len(), model.images[0].texels[0]), (1, BLUE));
}

#[test]
fn the_colour_map_gives_alpha_unless_the_material_is_opaque() {
    let mut asset = textured();
    asset.texture(&png(RED));
    for (mode, has_alpha) in [("OPAQUE", false), ("MASK", true), ("BLEND", true)] {
        asset.json["materials"][0]["alphaMode"] = json!(mode);
        let material = asset.load().materials.remove(0);
        assert_eq!(material.alpha_map, has_alpha.then_some(material.colour_map.unwrap()));
    }
}

#[test]
fn samplers_give_wrap_modes_and_filters() {
    let mut asset = textured();
    asset.texture(&png(RED));
    let sampler = json!({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9987});
    asset.json["textures"][0]["sampler"] = asset.push("samplers", sampler);
    let map = asset.load().materials[0].colour_map.unwrap();
    assert_eq!((map.wrap, map.magnify, map.minify), ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, Filter::Linear));
}

#[test]
fn a_texture_transform_can_pick_the_lower_left_quarter_turned_clockwise() {
    let mut asset = textured();
    asset.texture(&png(RED));
    let transform = json!({"offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 0.25]});
    asset.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": transform});
    let image_from_uv = asset.load().materials[0].colour_map.unwrap().image_from_uv;
    assert!(image_from_uv.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6));
    assert!(image_from_uv.transform_point2(Vec2::Y).abs_diff_eq(Vec2::new(0.25, 1.0), 1e-6));
}

#[test]
fn maps_may_use_any_set_of_coordinates() {
    let mut asset = Asset::with_material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 3}},
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"texCoord": 1}}},
    }));
    asset.texture(&png(RED));
    asset.attribute("TEXCOORD_1", &[[1.0; 2]; 3]);
    assert_says(&asset.load().warnings[0], "TEXCOORD_3");
    asset.attribute("TEXCOORD_3", &[[3.0; 2]; 3]);
    let model = asset.load();
    let (material, mesh) = (&model.materials[0], &model.meshes[0]);
    assert_eq!((material.colour_map.unwrap().uv_set, mesh.uvs[0]), (UvSet::First, Vec2::splat(3.0)));
    assert_eq!((material.emission_map.unwrap().uv_set, mesh.second_uvs[0]), (UvSet::Second, Vec2::ONE));
}

#[test]
fn images_come_from_files_data_uris_and_webp_sources() {
    let mut asset = textured();
    asset.json["images"] = json!([{"uri": "red%20one.png"}, {"uri": data_uri(&png(BLUE))}, {"uri": "green.webp"}]);
    let green = [0, 255, 0, 255];
    let webp = json!({"source": 0, "extensions": {"EXT_texture_webp": {"source": 2}}});
    for (texture, texel) in [(json!({"source": 0}), RED), (json!({"source": 1}), BLUE), (webp, green)] {
        asset.json["textures"] = json!([texture]);
        let webp = image(green, image::ImageFormat::WebP);
        let model =
            load_files(&[("model.glb", &asset.glb()), ("red one.png", &png(RED)), ("green.webp", &webp)]).unwrap();
        assert_eq!((model.images.len(), model.images[0].texels[0]), (1, texel));
        assert_eq!(model.files.len(), 3, "files that are not drawn are still the model's");
    }
}

#[test]
fn images_that_are_not_drawn_are_not_decoded() {
    let mut asset = Asset::with_material(json!({"normalTexture": {"index": 0}, "emissiveTexture": {"index": 0}}));
    asset.texture(b"no image");
    asset.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    let model = asset.load();
    assert_eq!((model.materials.len(), model.images.len(), model.warnings), (1, 0, vec![]));
}

#[test]
fn a_texture_that_cannot_be_had_is_a_warning_and_emits_no_light() {
    let mut asset = textured();
    asset.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    asset.json["materials"][0]["emissiveTexture"] = json!({"index": 0});
    asset.json["images"] = json!([{"uri": "gone.png"}, {"uri": "data:;base64,!"}, {"bufferView": 0}, {}]);
    for (textures, says) in [
        (json!([]), "texture 0 does not exist"),
        (json!([{"source": 9}]), "image 9 does not exist"),
        (json!([{"source": 0}]), "gone.png"),
        (json!([{"source": 1}]), "Base64"),
        (json!([{"source": 2}]), "not a PNG"),
        (json!([{"source": 3}]), "neither"),
        (json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]), "no PNG, JPEG or WebP image"),
    ] {
        asset.json["textures"] = textures;
        let model = asset.load();
        let material = &model.materials[0];
        assert_eq!((material.colour_map, material.emission, model.warnings.len()), (None, Vec3::ZERO, 1));
        assert_says(&model.warnings[0], says);
    }
}

#[test]
fn a_missing_material_is_a_warning() {
    let mut asset = Asset::triangle();
    asset.primitive()["material"] = json!(4);
    let model = asset.load();
    assert_eq!(model.meshes[0].material, None);
    assert_says(&model.warnings[0], "material 4 does not exist");
}
