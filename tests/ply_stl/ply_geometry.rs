//! PLY's encodings, and the shapes that it describes.

use softview::Primitives;
use softview::glam::{DVec3, Vec3};

use crate::common::{Folder, assert_says};
use crate::{INDICES, SQUARE, SQUARE_TRIANGLES, XYZ, binary_ply, load_ply, ply, resaved, triangles};

#[test]
fn every_type_is_read_in_both_byte_orders() {
    let types = [
        ("char", 'b', -100.0),
        ("uint8", 'b', 200.0),
        ("short", 's', -30_000.0),
        ("ushort", 's', 60_000.0),
        ("int32", 'i', -70_000.0),
        ("uint", 'i', 70_000.0),
        ("int64", 'l', -5.0),
        ("uint64", 'l', 5.0),
        ("float32", 'f', 0.5),
        ("double", 'd', -0.25),
    ];
    for (name, t, value) in types {
        let header = format!(
            "element vertex 3; property {name} z; property list {name} float extra; property {name} x; \
             property {name} y; element face 1; property {name} flags; property list {name} {name} vertex_index"
        );
        let vertices =
            format!("{t}{value} {t}0 {t}0 {t}0  {t}0 {t}2 f9 f9 {t}{value} {t}0  {t}0 {t}1 f9 {t}0 {t}{value}");
        for big_endian in [false, true] {
            let model = load_ply(binary_ply(big_endian, &header, &format!("{vertices} {t}7 {t}3 {t}1 {t}2 {t}0")));
            assert_eq!(triangles(&model), [[[value, 0.0, 0.0], [0.0, value, 0.0], [0.0, 0.0, value]]], "{name}");
            assert_eq!(model.warnings, [""; 0]);
        }
    }
}

#[test]
fn a_text_file_opens_however_it_was_saved() {
    let text = ply(
        &format!("comment größe; element vertex 3; {XYZ}; element face 1; {INDICES}"),
        "0 0 1.5\n-2.5 0 0\n0 4 0.5\n3 0 1 2",
    );
    for (kind, file) in resaved(&text) {
        let model = Folder::new().load("M.PLY", file).expect(kind);
        assert_eq!(triangles(&model), [[[0.0, 0.0, 1.5], [-2.5, 0.0, 0.0], [0.0, 4.0, 0.5]]], "{kind}");
        assert_eq!(model.warnings, [""; 0], "{kind}");
    }
}

#[test]
fn a_header_may_be_pasted_from_a_page_with_no_break_spaces() {
    let header = format!("element vertex 4; {XYZ}; element face 1; {}", INDICES.replace(' ', "\u{a0}"));
    assert_eq!(triangles(&load_ply(ply(&header, &format!("{SQUARE}\n4 0 1 2 3")))), SQUARE_TRIANGLES);
}

#[test]
fn binary_values_may_start_with_a_line_feed_after_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let header = "ply;format binary_big_endian 1.0;element vertex 1;property uchar x;property uchar y;\
                      property uchar z;end_header;";
        let model = load_ply(header.replace(';', ending) + "\n\r ");
        assert_eq!(model.summary().bounds.min, DVec3::new(10.0, 13.0, 32.0));
    }
}

#[test]
fn elements_come_in_any_order_and_unknown_ones_are_skipped() {
    let header = format!(
        "element face 1; {INDICES}; element nothing 4000000000; element camera 2; property list uchar float view; \
         obj_info by hand; element vertex 4; {XYZ}; element edge 0"
    );
    let model = load_ply(ply(&header, &format!("4 0 1\n2 3\n2 0.5 0.5\n0\n{SQUARE}")));
    assert_eq!(triangles(&model), SQUARE_TRIANGLES);
    assert_eq!(model.meshes[0].diagonals, [0b100, 0b001]);
}

#[test]
fn a_long_file_of_mixed_polygons_is_the_same_in_every_encoding() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut records = String::from_iter((0..20_000).map(|_| format!("f{} f{} f0\n", random.u8(..), random.u8(..))));
    let mut expected = 0;
    for face in 0..30_000 {
        let size = if face < 10_000 { 3 } else { random.u64(3..6) };
        records += &format!("b{size}{}\n", String::from_iter((0..size).map(|_| format!(" i{}", random.u32(..20_000)))));
        expected += size - 2;
    }
    let header = format!("element vertex 20000; {XYZ}; element face 30000; {INDICES}");
    let text = triangles(&load_ply(ply(&header, &records.replace(['f', 'b', 'i'], ""))));
    assert_eq!(text.len() as u64, expected);
    assert!([false, true].iter().all(|&order| triangles(&load_ply(binary_ply(order, &header, &records))) == text));
}

#[test]
fn a_concave_face_keeps_its_area() {
    let header = format!("element vertex 4; {XYZ}; element face 1; {INDICES}");
    assert_eq!(load_ply(ply(&header, "0 0 0\n2 1 0\n4 0 0\n2 3 0\n4 0 1 2 3")).summary().area, 4.0);
}

#[test]
fn strips_restart_and_keep_their_winding() {
    let header = format!("element vertex 4; {XYZ}; element tristrips 1; property list int int vertex_indices");
    let model = load_ply(ply(&header, &format!("{SQUARE}\n11 0 1 3 2 -1 1 2 -1 0 1 2")));
    assert_eq!(model.meshes[0].triangles(), [[0, 1, 3], [3, 1, 2], [0, 1, 2]]);
}

#[test]
fn edges_are_lines_with_or_without_faces() {
    let edges = "element edge 2; property int vertex1; property int vertex2";
    let alone = load_ply(ply(&format!("element vertex 4; {XYZ}; {edges}"), &format!("{SQUARE}\n0 1\n3 2")));
    assert_eq!(alone.meshes[0].primitives, Primitives::Lines(vec![[0, 1], [3, 2]]));

    let header = format!("element vertex 4; {XYZ}; element face 1; {INDICES}; element edge 1; {INDICES}");
    let both = load_ply(ply(&header, &format!("{SQUARE}\n3 0 1 2\n3 2 3 0"))).summary();
    assert_eq!((both.triangles, both.lines, both.points), (1, 2, 0));
}

#[test]
fn edges_that_name_no_vertices_are_skipped() {
    let header = format!("element vertex 4; {XYZ}; element face 1; {INDICES}; element edge 2; property float crease");
    assert_eq!(triangles(&load_ply(ply(&header, &format!("{SQUARE}\n4 0 1 2 3\n0.5\n1")))), SQUARE_TRIANGLES);
}

#[test]
fn vertices_without_faces_are_points_that_keep_their_normals() {
    let header =
        format!("element vertex 2; {XYZ}; property float nx; property float ny; property float nz; element face 0");
    let model = load_ply(ply(&header, "0 0 0 0 1 0\nnan -1.#IND00 inf 1 0 0"));
    assert_eq!((model.summary().points, model.summary().bounds.size()), (2, DVec3::ZERO));
    assert_eq!(model.meshes[0].normals, [Vec3::Y, Vec3::X]);
}

#[test]
fn a_model_keeps_its_shape_far_away_and_in_any_unit() {
    let header = format!("element vertex 4; {}; element face 1; {INDICES}", XYZ.replace("float", "double"));
    for (origin, unit) in [(5e8, 0.01), (0.0, 1e-60), (0.0, 1e60)] {
        let far = origin + unit;
        let records =
            format!("d{origin} d{origin} d0\nd{far} d{origin} d0\nd{origin} d{far} d0\nd0 d0 d0\nb3 i0 i1 i2");
        for file in [binary_ply(false, &header, &records), ply(&header, &records.replace(['d', 'b', 'i'], "")).into()] {
            let summary = load_ply(file).summary();
            assert!((summary.bounds.min.x - origin).abs() < unit * 1e-4);
            assert!((summary.area / (unit * unit) - 0.5).abs() < 1e-4);
        }
    }
}

#[test]
fn what_is_left_out_gets_a_warning() {
    let header = format!("Made by hand; element vertex 4; {XYZ}; element face 2; {INDICES}");
    let model = load_ply(ply(&header, &format!("{SQUARE}\n4 0 1 2 3 255 0 0\n2 0 1\n3 0 1 2")));
    assert_eq!(triangles(&model), SQUARE_TRIANGLES);
    for part in ["by hand", "does not declare", "goes on past", "fewer than three"] {
        assert_says(model.warnings.join("\n"), part);
    }
}
