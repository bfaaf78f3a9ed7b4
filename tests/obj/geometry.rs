use std::fmt::Write;

use softview::glam::{DVec3, Vec2, Vec3};
use softview::{Model, Primitives, VertexColour};

use crate::{CORNERS, load};

/// The corners of each triangle of the first mesh, in the file's coordinates.
fn triangles(model: &Model) -> Vec<[DVec3; 3]> {
    let (mesh, world_from_mesh) = (&model.meshes[0], model.instances[0].world_from_mesh);
    let Primitives::Triangles(triangles) = &mesh.primitives else { panic!("no triangles") };
    let place = |index: u32| world_from_mesh.transform_point3(mesh.positions[index as usize].into());
    triangles.iter().map(|triangle| triangle.map(place)).collect()
}

fn counts(model: &Model) -> [u64; 3] {
    let summary = model.summary();
    [summary.triangles, summary.lines, summary.points]
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = format!("{CORNERS}f 1 2 3\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; _] = [
        format!("\u{feff}{clean}").into(),
        format!("{CORNERS}\u{feff}f 1 2 3").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"# mod\xe8le\no gr\xf6\xdfe\n", clean.as_bytes()].concat(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', "\r\r\n").into(),
        clean.replace('\n', " # note \\\n").into(),
        clean.replace('\n', "#note\n").into(),
        clean.replace('\n', " \n\n\t ").replace(' ', "\t ").into(),
        clean.replace(' ', " \\\r\n").into(),
        clean.replace(' ', "\u{a0}").into(),
        clean.replace('.', ",").into(),
        clean.replace("1.5", "+.15E+001").into(),
        clean.to_uppercase().into(),
        format!("{clean}\0\0\0\x1a").into(),
        format!("# C:\\models\\\ng\ns off\nvp 1\nf\n{clean}").into(),
        format!("f 1 2 3\n{CORNERS}").into(),
        format!("{CORNERS}f -3 -2 -1\nv 9 9 9").into(),
        format!("{CORNERS}f 1// 2// 3//").into(),
        format!("{CORNERS}vt 0 0\nvn 0 0 1\nf 1/0/0 2/0/0 3/0/0").into(),
        format!("{CORNERS}vt 0.5\nf 1/1 2/1 3/1").into(),
        format!("{CORNERS}vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3").into(),
        format!("{CORNERS}vn -1.#IND00 1.#QNAN -nan(ind)\nf 1//1 2//1 3//1").into(),
        "v 0 0 0 0\nv 1.5 0 0 2\nv 0 1 0 1\nf 1 2 3".into(),
        "v 0, 0, 0\nv 1.5, 0, 0\nv 0, 1, 0\nf 1, 2, 3".into(),
    ];
    for form in forms {
        let model = load(&form);
        assert_eq!(triangles(&model), [[DVec3::ZERO, DVec3::X * 1.5, DVec3::Y]], "{}", form.escape_ascii());
        assert!(model.warnings.is_empty() && model.meshes[0].colours.is_empty(), "{}", form.escape_ascii());
    }
}

#[test]
fn negative_indices_count_back_from_their_own_line_when_a_face_comes_early() {
    let model = load(format!("f 4 5 6\n{CORNERS}f -3 -2 -1\nv 0 0 1\nv 1 0 1\nv 0 1 1\n"));
    assert_eq!(triangles(&model).iter().map(|triangle| triangle[0].z).collect::<Vec<_>>(), [1.0, 0.0]);
}

#[test]
fn a_concave_polygon_keeps_its_outline_and_hides_its_diagonals() {
    let notch = [(3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 0)].map(|(x, y)| format!("v {x} {y} 0\n"));
    let model = load(notch.concat() + "f 1 2 3 4 5 6 7 8");
    assert_eq!((counts(&model), model.summary().area), ([6, 0, 0], 7.0));
    assert_eq!(model.meshes[0].diagonals.iter().map(|bits| bits.count_ones()).sum::<u32>(), 10);
}

#[test]
fn lines_and_points_are_not_triangles() {
    assert_eq!(counts(&load(format!("{CORNERS}l 1 2 3"))), [0, 2, 0]);
    assert_eq!(counts(&load(format!("{CORNERS}p 1 2 3"))), [0, 0, 3]);
    assert_eq!(counts(&load(format!("{CORNERS}f 1 2 3\nl 1 2 3 1\nf 1 2\np -1\nf 3 2 1"))), [2, 4, 1]);
}

#[test]
fn unused_vertices_are_points_only_when_nothing_else_is_drawn() {
    assert_eq!(counts(&load(format!("{CORNERS}l 1 2"))), [0, 1, 0]);
    let cloud = load("vn 0 0 1\nv 0 0 0 1 0 0\nvn 0 1 0\nv 1 1 1 0 0 1\n");
    assert_eq!(counts(&cloud), [0, 0, 2]);
    assert_eq!(cloud.meshes[0].normals, [Vec3::Z, Vec3::Y]);
    assert_eq!(cloud.meshes[0].colours[1], VertexColour([0, 0, 65535, 65535]));
}

#[test]
fn vertex_colours_are_srgb_and_run_to_1_or_255() {
    let expected = [[255, 51, 0, 255], [0, 0, 0, 255], [0, 255, 0, 255]].map(VertexColour::from_srgb_bytes);
    for [a, b, c] in
        [["1 .2 0", "0 0 0", "0 1 0"], ["255 51 0", "0 0 0", "0 255 0"], ["1 .2 0 1", "0 0 0 1", "0 1 0 1"]]
    {
        assert_eq!(load(format!("v 0 0 0 {a}\nv 1 0 0 {b}\nv 0 1 0 {c}\nf 1 2 3")).meshes[0].colours, expected);
    }
}

#[test]
fn vertices_without_a_colour_among_coloured_ones_are_grey() {
    let [red, grey] = [[1.0, 0.0, 0.0, 1.0], [0.6, 0.6, 0.6, 1.0]].map(VertexColour::from_linear);
    assert_eq!(load("v 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0\nf 1 2 3").meshes[0].colours, [grey, red, grey]);
    assert_eq!(load("v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3").meshes[0].colours, [red, grey, red]);
}

#[test]
fn attributes_stay_with_their_vertices_when_only_some_faces_have_them() {
    let model = load(format!("{CORNERS}v 0 0 1\nv 1 0 1\nv 0 1 1\nvt .5 .5\nvn 0 0 1\nf 1 2 3\nf 4/1/1 5/1/1 6/1/1"));
    let [mesh] = &model.meshes[..] else { panic!("more than one mesh") };
    for (index, position) in mesh.positions.iter().enumerate() {
        assert_eq!((mesh.uvs[index], mesh.normals[index]), (Vec2::splat(position.z / 2.0), Vec3::Z * position.z));
    }
}

#[test]
fn missing_texture_coordinates_and_normals_are_warnings() {
    for faces in ["f 1/1/1 2/2/2 3/3/3", "vt 0 0\nvn 0 0 1\nf 1/1/1 2/2/2 3/-9/6148914691236517206"] {
        let model = load(format!("{CORNERS}{faces}"));
        assert_eq!((counts(&model), model.warnings.len()), ([1, 0, 0], 2));
        assert!(model.meshes[0].uvs.is_empty() && model.meshes[0].normals.is_empty());
    }
}

#[test]
fn a_model_keeps_its_shape_at_any_distance_and_in_any_unit() {
    for (origin, unit) in [(5_400_000.2, 0.001), (0.0, 1e-60), (1e62, 1e60)] {
        let corners = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|corner| corner * unit + origin);
        let vertices = corners.map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z));
        let found = triangles(&load(vertices.concat() + "f 1 2 3"))[0];
        assert!((0..3).all(|i| found[i].abs_diff_eq(corners[i], unit * 1e-5)), "{found:?}");
    }
}

#[test]
fn a_hundred_thousand_objects_become_one_mesh() {
    let mut text = String::new();
    for i in 0..100_000 {
        writeln!(text, "o part{i}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -3 -2 -1").unwrap();
    }
    let model = load(text);
    assert_eq!((model.meshes.len(), counts(&model)), (1, [100_000, 0, 0]));
    assert!(triangles(&model).iter().enumerate().all(|(i, triangle)| triangle.iter().all(|p| p.x == i as f64)));
}

#[test]
fn faces_far_apart_in_the_file_share_their_vertices() {
    let model = load(format!("{CORNERS}vn 0 0 1\nvn 0 1 0\n{}f 1//2 2//1 3//1", "f 1//1 2//1 3//1\n".repeat(50_000)));
    assert_eq!(model.meshes[0].normals, [Vec3::Z, Vec3::Z, Vec3::Z, Vec3::Y]);
}

#[test]
fn free_form_surfaces_are_a_warning() {
    let model = load(format!("{CORNERS}cstype bezier\ndeg 2\ncurv 0 1 1 2 3\nend\n"));
    crate::common::assert_says(&model.warnings[0], "free-form");
}
