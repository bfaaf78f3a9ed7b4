//! STL, as text and binary.

use softview::{Axis, Cause, LoadError, Model};

use crate::common::{Folder, assert_says};
use crate::{SQUARE_TRIANGLES, resaved, triangles};

const FACETS: [[[f64; 3]; 3]; 2] =
    [[[0.0, 0.0, 1.5], [-2.5, 0.0, 0.0], [0.0, 4.0, 0.5]], [[0.0, 0.0, 1.5], [0.0, 4.0, 0.5], [3.0, 0.0, 0.0]]];

fn text(facets: &[[[f64; 3]; 3]]) -> String {
    let vertices = |facet: &[[f64; 3]; 3]| facet.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
    let facets =
        facets.iter().map(|facet| format!("facet normal 0 0 1\nouter loop\n{}endloop\nendfacet\n", vertices(facet)));
    format!("solid part\n{}endsolid part\n", String::from_iter(facets))
}

fn binary(title: &str, count: u32, facets: &[[[f64; 3]; 3]]) -> Vec<u8> {
    let mut file = [format!("{title:80}").as_bytes(), &count.to_le_bytes()].concat();
    for facet in facets {
        file.extend([f64::NAN; 3].iter().chain(facet.as_flattened()).flat_map(|&value| (value as f32).to_le_bytes()));
        file.extend([7, 7]);
    }
    file
}

fn load(file: impl AsRef<[u8]>) -> Result<Model, LoadError> {
    Folder::new().load("m.stl", file)
}

#[track_caller]
fn assert_clean(kind: &str, file: impl AsRef<[u8]>) {
    let model = load(file).expect(kind);
    assert_eq!(triangles(&model), FACETS, "{kind}");
    assert_eq!((model.up, model.meshes[0].positions.len(), model.warnings.len()), (Axis::Z, 4, 0), "{kind}");
    assert!(model.meshes[0].normals.is_empty());
}

#[test]
fn a_text_file_opens_however_it_was_saved() {
    resaved(&text(&FACETS)).into_iter().for_each(|(kind, file)| assert_clean(kind, file));
}

#[test]
fn a_text_file_opens_whatever_wrote_it() {
    for (from, to) in [
        ("\n", " "),
        (" part", ""),
        (" part", "part"),
        ("part", "vertex loop 零件\0\0"),
        ("endloop\n", ""),
        ("endfacet\n", ""),
        ("end", "end "),
        ("endfacet\nfacet", "endfacet\nendsolid a\nsolid b\ncolor 1 0 0\nfacet"),
        ("normal 0 0 1", "normal -nan(ind) 1.#QNAN0 ****"),
        (" normal 0 0 1", ""),
        ("vertex 3", "vertex\n+3."),
    ] {
        assert_clean(to, text(&FACETS).replace(from, to));
    }
}

#[test]
fn a_missing_end_is_a_warning() {
    let model = load(text(&FACETS).replace("endsolid part\n", "")).unwrap();
    assert_eq!(triangles(&model), FACETS);
    assert_says(model.warnings.concat(), "may be cut short");
}

#[test]
fn a_facet_may_be_a_polygon() {
    let model = load(text(&SQUARE_TRIANGLES[..1]).replace("endloop", "vertex 0 1 0\nendloop")).unwrap();
    assert_eq!(triangles(&model), SQUARE_TRIANGLES);
    assert_eq!(model.meshes[0].diagonals, [0b100, 0b001]);
}

#[test]
fn a_text_file_keeps_its_shape_far_from_the_origin() {
    let far = FACETS.map(|facet| facet.map(|corner| corner.map(|value| value + 1e9)));
    assert_eq!(triangles(&load(text(&far)).unwrap()), far);
}

#[test]
fn a_binary_file_may_say_solid_and_have_trailing_bytes() {
    for title in ["", "solid part\n", "solid facet normal vertex"] {
        for tail in ["", "\r\n\0\0"] {
            assert_clean(title, [binary(title, 2, &FACETS), tail.into()].concat());
        }
    }
}

#[test]
fn a_long_binary_file_keeps_its_order() {
    let facets =
        Vec::from_iter((0..70_000).map(|step| FACETS[step % 2].map(|[x, y, z]| [x, y + (step / 2) as f64, z])));
    assert!(triangles(&load(binary("", 70_000, &facets)).unwrap()) == facets);
}

#[test]
fn a_count_that_is_too_low_loses_nothing() {
    for count in [0, 1] {
        let model = load(binary("", count, &FACETS)).unwrap();
        assert_eq!(triangles(&model), FACETS);
        assert_says(model.warnings.concat(), "the file holds 2");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let file = binary("solid part", 2, &FACETS);
    (0..file.len()).for_each(|length| assert!(load(&file[..length]).is_err(), "{length}"));
    assert_says(load(&file[..150]).unwrap_err(), "declares 2 triangles, but the file's length holds 1");
    assert_says(load(binary("", u32::MAX, &FACETS)).unwrap_err(), "cut short");

    let file = text(&FACETS);
    for length in file.rfind("facet normal").unwrap() + 1..file.rfind("endloop").unwrap() {
        assert!(load(&file[..length]).is_err(), "{}", &file[..length]);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (from, to, line, words) in [
        ("vertex 3 0", "vertex 3 x", 13, "`x` is not a number"),
        ("vertex 3 0 0\n", "", 13, "this one has 2"),
        ("vertex 3 0 0", "vertex 3 0 0 1", 13, "`1` is not a keyword"),
        ("solid part", "ply", 1, "`ply` is not a keyword"),
    ] {
        let error = load(text(&FACETS).replacen(from, to, 1)).unwrap_err();
        assert_says(&error, words);
        assert_eq!(error.line, Some(line), "{error}");
    }
}

#[test]
fn a_file_with_nothing_to_draw_is_refused() {
    for file in [text(&[]).into(), binary("", 0, &[]), binary("", 1, &[[[f64::NAN; 3]; 3]])] {
        assert_says(load(file).unwrap_err(), "nothing to draw");
    }
}

/// The files are sparse, which Windows does not make by itself.
#[cfg(unix)]
#[test]
fn too_many_triangles_are_refused_before_they_are_read() {
    let header = format!("element vertex 1; {}; element face 1000000001; {}", crate::XYZ, crate::INDICES);
    for (name, start) in [("m.stl", binary("", 1_000_000_001, &[])), ("m.ply", crate::binary_ply(false, &header, ""))] {
        let folder = Folder::new();
        let path = folder.write(name, start);
        std::fs::File::options().write(true).open(&path).unwrap().set_len(84 + 50 * 1_000_000_001).unwrap();
        let error = Model::load(path).unwrap_err();
        assert!(matches!(&error.cause, Cause::Limit(limit) if limit.contains("1,000 million")), "{error}");
    }
}
