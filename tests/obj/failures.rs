use image::{ImageFormat, RgbImage};
use softview::{Cause, LoadOptions, Model, Progress};

use crate::common::{Folder, assert_says, encode};
use crate::{CORNERS, load, paint_in, try_load};

#[test]
fn what_is_not_a_model_is_named_in_every_format() {
    let folder = Folder::new();
    for extension in Model::extensions() {
        let name = format!("m.{}", extension.to_uppercase());
        assert!(matches!(Model::load(folder.path(&name)).unwrap_err().cause, Cause::NotFound));
        for (text, cause) in [
            ("", "empty"),
            ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "LFS"),
            ("\u{feff}\n\n<!DOCTYPE html>\n<html>Sign in</html>", "web page"),
        ] {
            let error = folder.load(&name, text).unwrap_err();
            assert_says(&error, &name);
            assert_says(error.cause, cause);
        }
    }
    assert_says(folder.load("m.fbx", "x").unwrap_err(), ".obj");
}

#[test]
fn a_fault_names_its_line() {
    for (statement, cause) in [
        ("f 1 2 99", "no vertex 99: the file has 3"),
        ("f 0 1 2", "no vertex 0"),
        ("l -4 1", "no vertex -4"),
        ("f 1 2 99999999999999999999", "not a vertex index"),
        ("f 1 2 /3", "`/3`"),
        ("f 1/1/1/1 2 3", "`1/1/1/1`"),
        ("f 1 2 \\\nx", "`x`"),
        ("v 1 2", "2 of the 3"),
        ("v 1 2 3.4.5", "`3.4.5` is not a number"),
        ("vn 1 2 e", "`e` is not a number"),
        ("vt", "0 of the 1"),
    ] {
        let error = try_load(format!("# a\r\n\r\n{CORNERS}{statement}\nf 1 2 3\n")).unwrap_err();
        assert_says(&error, "m.obj, line 6: ");
        assert_says(&error, cause);
    }
}

#[test]
fn a_bad_colour_does_not_shift_the_others() {
    let error = try_load("v 0 0 0 1 1.1.1 1\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nv 0 0 1 1 1 1\nf 1 2 3").unwrap_err();
    assert_eq!(error.line, Some(1));
}

#[test]
fn a_file_with_nothing_to_draw_is_an_error() {
    for text in ["# nothing\n", "vn 0 0 1\ng a\n", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "\x7fELF\x02\x01"] {
        assert_says(try_load(text).unwrap_err(), "nothing to draw");
    }
}

#[test]
fn a_polygon_may_have_100_000_corners_and_no_more() {
    let polygon = |corners: usize| format!("{CORNERS}f 2 3{}", " 1".repeat(corners - 2));
    assert_eq!(load(polygon(100_000)).summary().triangles, 99_998);
    let error = try_load(polygon(100_001)).unwrap_err();
    assert!(matches!(error.cause, Cause::Limit(_)) && error.line == Some(4), "{error}");
    assert_says(error, "100,000");
}

#[test]
fn control_characters_never_reach_a_message() {
    let error = Model::load("a\n\x1b[2J.obj").unwrap_err();
    assert_eq!(error.to_string(), r"a\n\u{1b}[2J.obj: no such file");
    let model = load(format!("{CORNERS}usemtl a\x1b[2J\u{202e}\nf 1 2 3"));
    assert_eq!(model.warnings, [r"material `a\u{1b}[2J\u{202e}` is not defined"]);
}

#[test]
fn warnings_are_bounded() {
    let faces: String = (0..500).map(|i| format!("usemtl m{i}\nf 1 2 3\n")).collect();
    let warnings = load(format!("{CORNERS}{faces}")).warnings;
    assert_eq!((warnings.len(), &warnings[100][..]), (101, "further warnings are left out"));
}

#[test]
fn progress_ends_at_1_and_can_cancel() {
    let (folder, progress) = (Folder::new(), Progress::default());
    let path = folder.write("m.obj", CORNERS);
    let options = LoadOptions { progress: Some(progress.clone()), ..LoadOptions::default() };
    Model::load_with(&path, &options).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert!(matches!(Model::load_with(&path, &options).unwrap_err().cause, Cause::Cancelled));
}

#[test]
fn a_budget_counts_decoded_textures() {
    let folder = Folder::new();
    folder.write("a.png", encode(RgbImage::new(256, 256), ImageFormat::Png));
    let path = paint_in(&folder, "", "map_Kd a.png").files.remove(0);
    let within = |bytes| Model::load_with(&path, &LoadOptions { budget_bytes: Some(bytes), ..LoadOptions::default() });
    assert!(matches!(within(200_000).unwrap_err().cause, Cause::OverBudget));
    assert_eq!(within(300_000).unwrap().images.len(), 1);
}
