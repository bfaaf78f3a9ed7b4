use softview::glam::{Vec2, Vec3};
use softview::{AlphaMode, Material, Model, Wrap, srgb};

use crate::common::{Folder, assert_says, png};
use crate::{CORNERS, PAINTED, paint_in};

fn paint(statements: &str) -> Model {
    let folder = Folder::new();
    folder.write("a.png", png([200, 0, 0]));
    paint_in(&folder, "", statements)
}

fn material(statements: &str) -> Material {
    paint(statements).materials.remove(0)
}

fn with_library(obj: impl AsRef<[u8]>, mtl: impl AsRef<[u8]>) -> Model {
    let folder = Folder::new();
    folder.write("m.mtl", mtl);
    folder.load("m.obj", [b"mtllib m.mtl\n", CORNERS.as_bytes(), obj.as_ref()].concat()).unwrap()
}

/// The colour of each mesh.
fn colours(model: &Model) -> Vec<Option<Vec3>> {
    model.meshes.iter().map(|mesh| model.materials[mesh.material?].colour).collect()
}

#[test]
fn colours_are_srgb_in_any_spelling() {
    for statement in ["Kd 0.2 0.2 0.2", "Kd .2", "\tkd 0,2 0,2 0,2 # grey", "KD 51 51 51", "Kd .2 .2 .2 1"] {
        assert_eq!(material(statement).colour, Some(Vec3::splat(srgb::decode(0.2))), "{statement}");
    }
    assert_eq!(material("Ke 1 0.5 0").emission, Vec3::new(1.0, srgb::decode(0.5), 0.0));
}

#[test]
fn a_faulty_statement_costs_only_itself() {
    let model = paint("Ka\nNs high\nillum 2.0\nmap_Kd\nbump\nKd 1 0 0\nKd spectral red.rfl\nKe 1 1\nd nan");
    assert_eq!(model.materials, [Material { colour: Some(Vec3::X), ..Material::default() }]);
    assert_eq!(model.warnings.len(), 3);
    assert_says(&model.warnings[0], "m.mtl, line 8");
}

#[test]
fn a_grey_beside_a_map_that_loads_is_ignored() {
    assert_eq!(material("Kd 0 0 0\nmap_Kd a.png").colour, None);
    assert_eq!(material("Kd 0.64 0.64 0.64\nMAP_KD a.png").colour, None);
    assert_eq!(material("Kd 0 1 0\nmap_Kd a.png").colour, Some(Vec3::Y));
    assert_eq!(material("Kd 0 0 0\nmap_Kd missing.png").colour, Some(Vec3::ZERO));
}

#[test]
fn d_wins_over_tr() {
    for (statements, opacity) in [("d 1\nTr 1", 1.0), ("Tr 1\nd .5", 0.5), ("Tr .25", 0.75), ("d -halo .5", 0.5)] {
        let mode = if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        assert_eq!(material(statements), Material { opacity, alpha_mode: mode, ..Material::default() });
    }
}

#[test]
fn materials_are_opaque_if_all_in_use_are_invisible() {
    let library = "newmtl a\nd 0\nnewmtl b\nd 1";
    assert_eq!(with_library("usemtl b\nusemtl a\nf 1 2 3", library).materials, [Material::default()]);
    assert_eq!(with_library("usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3", library).materials[0].opacity, 0.0);
}

#[test]
fn an_emission_map_glows_only_if_it_loads() {
    assert_eq!(material("map_Ke a.png").emission, Vec3::ONE);
    assert_eq!(material("Ke 1 1 1\nmap_Ke missing.png").emission, Vec3::ZERO);
}

#[test]
fn map_options_place_the_image() {
    for (options, corner, wrap) in [
        ("", Vec2::new(1.0, 0.0), Wrap::Repeat),
        ("-s 2 3 1 -bm 1 -blendu off -mm 0 1 -clamp off", Vec2::new(2.0, -2.0), Wrap::Repeat),
        ("-o 0.5 -clamp on -s 2", Vec2::new(2.5, 0.0), Wrap::Clamp),
    ] {
        let map = material(&format!("map_Kd {options} a.png")).colour_map.unwrap();
        assert_eq!((map.image_from_uv.transform_point2(Vec2::ONE), map.wrap), (corner, [wrap; 2]), "{options}");
    }
}

#[test]
fn faces_without_texture_coordinates_get_a_mesh_without_them() {
    let folder = Folder::new();
    folder.write("a.png", png([1, 2, 3]));
    folder.write("m.mtl", "newmtl paint\nmap_Kd a.png");
    let model = folder.load("m.obj", format!("{PAINTED}f 1 2 3")).unwrap();
    assert_eq!(model.meshes.iter().map(|mesh| mesh.uvs.len()).collect::<Vec<_>>(), [0, 3]);
}

#[test]
fn names_are_matched_by_their_bytes() {
    let pairs: [(&[u8], &[u8]); _] = [
        (b"\xba\xec", b"\xc2\xcc"),
        (b"Material #1", b"Material #2"),
        (b"a\xa0", b"a"),
        (b"%41", b"A"),
        (b"", b"a  b"),
    ];
    for (red, green) in pairs {
        for tail in [&b""[..], b" # note"] {
            let library = [b"newmtl ", red, tail, b"\nKd 1 0 0\nnewmtl\t", green, tail, b"\nKd 0 1 0"].concat();
            let model =
                with_library([b"usemtl  ", green, b"\nf 1 2 3\nusemtl ", red, b" # a\nf 1 2 3"].concat(), library);
            assert_eq!(colours(&model), [Some(Vec3::Y), Some(Vec3::X)], "{}", red.escape_ascii());
        }
    }
}

#[test]
fn an_unknown_material_is_one_warning() {
    let model =
        with_library("usemtl Material #2\nf 1 2 3\nusemtl Material #2\nf 1 2 3", "newmtl Material #1\nKd 1 0 0");
    assert_eq!(colours(&model), [None]);
    assert_eq!(model.warnings, ["material `Material #2` is not defined"]);
}

#[test]
fn without_usemtl_only_a_sole_material_applies() {
    assert_eq!(colours(&with_library("f 1 2 3", "newmtl a\nKd 1 0 0")), [Some(Vec3::X)]);
    assert_eq!(colours(&with_library("f 1 2 3", "newmtl a\nKd 1 0 0\nnewmtl b")), [None]);
}

#[test]
fn several_libraries_are_read_wherever_they_are_named() {
    let folder = Folder::new();
    folder.write("my red.mtl", "newmtl a\nKd 1 0 0");
    folder.write("green.mtl", "newmtl b\nKd 0 1 0\nnewmtl a\nKd 0 0 1");
    for libraries in ["my red.mtl green.mtl", "\"my red.mtl\" \"green.mtl\"", "my\\ red.mtl # a\nmtllib ./GREEN.mtl #b"]
    {
        let model = folder.load("m.obj", format!("{CORNERS}usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nmtllib {libraries}"));
        let model = model.unwrap();
        assert_eq!((colours(&model), model.warnings), (vec![Some(Vec3::X), Some(Vec3::Y)], vec![]), "{libraries}");
    }
}

#[test]
fn a_missing_library_is_one_warning_and_the_models_namesake_stands_in() {
    let folder = Folder::new();
    assert_eq!(
        folder.load("new.obj", PAINTED).unwrap().warnings,
        ["material library `m.mtl` is left out: no such file"]
    );
    folder.write("new.mtl", "newmtl paint\nKd 1 0 0");
    assert_eq!(colours(&folder.load("new.obj", PAINTED).unwrap()), [Some(Vec3::X)]);
}

#[test]
fn each_of_ten_thousand_materials_is_one_mesh() {
    let library: String = (0..10_000).map(|i| format!("newmtl m{i}\nKd 1 0 0\n")).collect();
    let faces: String = (0..20_000).map(|i| format!("usemtl m{}\nf 1 2 3\n", i % 10_000)).collect();
    let model = with_library(faces, library);
    assert_eq!((model.meshes.len(), model.materials.len(), model.summary().triangles), (10_000, 10_000, 20_000));
}
