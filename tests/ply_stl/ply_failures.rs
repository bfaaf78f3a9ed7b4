//! PLY files that are damaged or pass a limit.

use softview::{Cause, LoadError};

use crate::common::{Folder, assert_says};
use crate::{INDICES, SQUARE, XYZ, binary_ply, load_ply, ply};

#[track_caller]
fn refusal(file: impl AsRef<[u8]>) -> LoadError {
    Folder::new().load("m.ply", file).unwrap_err()
}

#[test]
fn a_fault_is_named_with_its_line() {
    let good = ply(&format!("element vertex 4; {XYZ}; element face 1; {INDICES}"), &format!("{SQUARE}\n3 0 1 2"));
    for (from, to, line, words) in [
        ("ply", "solid", 1, "not a PLY file"),
        ("ascii", "binary", 2, "`format binary 1.0`"),
        ("vertex 4", "vertex -4", 3, "`element vertex -4`"),
        ("element vertex 4\n", "", 3, "before any element"),
        ("float y", "real y", 5, "`real`"),
        ("float y", "float w", 3, "x, y and z"),
        ("vertex_indices", "corners", 7, "vertex_indices"),
        ("end_header\n", "", 9, "end_header"),
        ("1 0 0", "1 O 0", 11, "`O` is not a number, in `vertex` 2 of 4"),
        ("1 0 0", "1 0", 11, "fewer values"),
        ("3 0 1 2", "3 0 1 4", 14, "4 is not an index of the 4 vertices"),
        ("3 0 1 2", "3 0 -1 2", 14, "-1 is not an index"),
        ("3 0 1 2", "3 0 1.5 2", 14, "1.5 is not an index"),
        ("3 0 1 2", "-3 0 1 2", 14, "length is -3"),
        ("3 0 1 2\n", "4 0 1 2", 14, "cut short"),
    ] {
        let error = refusal(good.replacen(from, to, 1));
        assert_says(&error, words);
        assert_eq!(error.line, Some(line), "{error}");
    }
}

#[test]
fn a_binary_file_cut_anywhere_is_refused() {
    let header = format!("element vertex 3; {XYZ}; element face 2; {INDICES}");
    let file = binary_ply(false, &header, "f0 f0 f0 f1 f0 f0 f0 f1 f0 b3 i0 i1 i2 b3 i2 i1 i0");
    assert_eq!(load_ply(&file).summary().triangles, 2);
    (0..file.len()).for_each(|length| _ = refusal(&file[..length]));
    assert_says(refusal(&file[..file.len() - 1]), "cut short, in `face` 2 of 2");
}

#[test]
fn a_count_must_fit_the_file() {
    for count in ["100", "4000000000", "18446744073709551615"] {
        let header = format!("element vertex {count}; {XYZ}");
        assert_says(refusal(ply(&header, "0 0 0")), "more than the file's length can hold");
        assert_says(refusal(binary_ply(true, &header, "f0 f0 f0")), "more than the file's length can hold");
    }
    let header = format!("element vertex 1; {XYZ}; element tristrips 1; property list uint double vertex_indices");
    assert_says(refusal(binary_ply(false, &header, "f0 f0 f0 i4000000000 d0")), "cut short");
}

#[test]
fn a_polygon_has_at_most_100_000_corners() {
    let header = format!("element vertex 1; {XYZ}; element face 1; property list int int vertex_indices");
    let file = |corners: usize| ply(&header, &format!("0 0 0\n{corners}{}", " 0".repeat(corners)));
    assert_eq!(load_ply(file(100_000)).summary().triangles, 99_998);
    let error = refusal(file(100_001));
    assert!(matches!(error.cause, Cause::Limit(_)) && error.line == Some(11), "{error}");
}

#[test]
fn a_file_with_nothing_to_draw_is_refused() {
    assert_says(refusal(ply(&format!("element vertex 0; {XYZ}"), "")), "nothing to draw");
    assert_says(refusal(ply(&format!("element vertex 1; {XYZ}"), "nan 0 0")), "nothing to draw");
}
