//! PLY's colours and textures.

use softview::glam::Vec2;
use softview::{AlphaMode, Mesh, VertexColour};

use crate::common::{Folder, assert_says, png};
use crate::{INDICES, SQUARE, SQUARE_TRIANGLES, XYZ, load_ply, ply, triangles};

fn channels(kind: &str, names: &str) -> String {
    Vec::from_iter(names.split(' ').map(|name| format!("property {kind} {name}"))).join("; ")
}

fn colour(rgba: [u8; 4]) -> VertexColour {
    VertexColour::from_srgb_bytes(rgba)
}

fn at_corners<T: Copy>(mesh: &Mesh, attribute: &[T]) -> Vec<T> {
    mesh.triangles().as_flattened().iter().map(|&vertex| attribute[vertex as usize]).collect()
}

#[test]
fn colours_are_srgb_in_any_range() {
    for (kind, names, values) in [
        ("uchar", "red green blue", "255 51 0"),
        ("uchar", "diffuse_blue diffuse_green diffuse_red", "0 51 255"),
        ("uchar", "red green blue alpha", "255 51 0 0"),
        ("float", "r g b", "1.0001 0.2 0"),
        ("float", "red green blue alpha", "255 51 0 1"),
        ("int", "red green blue alpha", "255 51 0 255"),
        ("ushort", "red green blue", "65535 13107 0"),
    ] {
        let model =
            load_ply(ply(&format!("element vertex 1; {XYZ}; {}", channels(kind, names)), &format!("0 0 0 {values}")));
        assert_eq!(model.meshes[0].colours, [colour([255, 51, 0, 255])], "{kind} {values}");
        assert!(model.materials.is_empty());
    }
}

#[test]
fn alpha_blends() {
    let header = format!("element vertex 2; {XYZ}; {}", channels("uchar", "red green blue alpha"));
    let model = load_ply(ply(&header, "0 0 0 1 2 3 128\n1 0 0 1 2 3 0"));
    assert_eq!(model.meshes[0].colours, [colour([1, 2, 3, 128]), colour([1, 2, 3, 0])]);
    assert_eq!((model.meshes[0].material, model.materials[0].alpha_mode), (Some(0), AlphaMode::Blend));
}

#[test]
fn splats_are_points_in_their_base_colour() {
    let header =
        format!("element vertex 1; {XYZ}; {}", channels("float", "nx ny nz f_dc_0 f_dc_1 f_dc_2 f_rest_0 opacity"));
    let model = load_ply(ply(&header, "0 0 0  0 0 0  5 -1.063472 -5  1 -3"));
    assert_eq!(model.meshes[0].colours, [colour([255, 51, 0, 255])]);
    assert!(model.meshes[0].normals.is_empty());
}

#[test]
fn faces_have_their_own_colours_unless_the_vertices_vary() {
    let rgb = channels("uchar", "red green blue");
    let header = format!("element vertex 4; {XYZ}; {rgb}; element face 2; {INDICES}; {rgb}");
    let file = ply(&header, &format!("{} 9 9 9\n3 0 1 2 255 0 0\n3 0 2 3 0 0 255", SQUARE.replace('\n', " 9 9 9\n")));
    let model = load_ply(&file);
    assert_eq!(triangles(&model), SQUARE_TRIANGLES);
    let expected = [[colour([255, 0, 0, 255]); 3], [colour([0, 0, 255, 255]); 3]];
    assert_eq!(at_corners(&model.meshes[0], &model.meshes[0].colours), expected.as_flattened());
    assert_eq!(load_ply(file.replacen("9 9 9", "1 2 3", 1)).meshes[0].colours[0], colour([1, 2, 3, 255]));
}

#[test]
fn each_face_chooses_its_texture_and_coordinates() {
    let folder = Folder::new();
    folder.write("m_a.png", png([255, 0, 0]));
    folder.write("textures/my b.png", png([0, 0, 255]));
    let header = format!(
        "comment TextureFile <this>_a.png; comment TextureFile C:\\scans\\My B.png; element vertex 4; {XYZ}; \
         element face 4; {INDICES}; property list uchar float texcoord; property int texnumber"
    );
    let faces = "3 0 1 2 6 0 0 1 0 1 1 1\n4 0 1 2 3 8 0 0 .5 0 .5 .25 0 .25 0\n3 0 2 3 0 0\n3 0 2 3 6 0 0 0 0 0 0 -1";
    let model = folder.load("m.ply", ply(&header, &format!("{SQUARE}\n{faces}"))).unwrap();
    let texel =
        |mesh: &Mesh| mesh.material.map(|at| model.images[model.materials[at].colour_map.unwrap().image].texels[0]);
    let found = Vec::from_iter(model.meshes.iter().map(|mesh| (texel(mesh), mesh.triangles().len())));
    assert_eq!(found, [(None, 2), (Some([255, 0, 0, 255]), 2), (Some([0, 0, 255, 255]), 1)]);
    assert_eq!(at_corners(&model.meshes[2], &model.meshes[2].uvs), [Vec2::Y, Vec2::ONE, Vec2::X]);
    assert_eq!((model.meshes[1].positions.len(), model.files.len()), (4, 3));
}

#[test]
fn vertices_have_texture_coordinates_and_a_missing_texture_is_a_warning() {
    for names in ["s t", "u v", "texture_u texture_v"] {
        let header = format!(
            "comment TextureFile a.png; element vertex 3; {XYZ}; {}; element face 1; {INDICES}",
            channels("float", names)
        );
        let (folder, file) = (Folder::new(), ply(&header, "0 0 0 0 0\n1 0 0 1 0\n1 1 0 1 1\n3 0 1 2"));
        let bare = folder.load("m.ply", &file).unwrap();
        assert_says(bare.warnings.concat(), "a.png");
        assert_eq!(bare.meshes[0].material, None);

        folder.write("a.png", png([1, 2, 3]));
        let model = folder.load("m.ply", &file).unwrap();
        assert_eq!(model.meshes[0].uvs, [Vec2::Y, Vec2::ONE, Vec2::X]);
        assert_eq!((model.meshes[0].material, model.images.len()), (Some(0), 1));
    }
}
