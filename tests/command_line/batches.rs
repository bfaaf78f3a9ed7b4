//! Many models in one command.

use crate::shell::{CUBE, Shell, TRIANGLE};

const STL: &str =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 3\nendloop\nendfacet\nendsolid\n";

#[test]
fn every_model_of_a_folder_gets_its_own_picture_under_its_subfolder() {
    let shell = Shell::with(&[("in/a.obj", CUBE), ("in/a.stl", STL), ("in/sub/a.obj", TRIANGLE), ("in/a.txt", "")]);
    shell.succeed("render in -o out/ --size 32");
    assert_eq!(shell.files("out"), ["a.obj.png", "a.stl.png", "sub/a.obj.png"]);
    for name in ["a.obj", "a.stl", "sub/a.obj"] {
        let alone = shell.succeed(&format!("render in/{name} -o - --size 32 --threads 1"));
        assert_eq!(shell.read(&format!("out/{name}.png")), alone);
    }
}

#[test]
fn a_batch_goes_on_past_bad_models_and_lists_them_at_the_end() {
    let shell = Shell::with(&[("in/a.obj", "v 0 0 0\nv 1 x 0\nf 1 2 2\n"), ("in/b.obj", CUBE), ("empty/a.txt", "")]);
    let message = shell.fail(1, "render in gone.obj empty -o out/ --size 32");
    assert_eq!(shell.files("out"), ["b.obj.png"]);
    let lines: Vec<&str> = message.lines().collect();
    let expected = ["empty: no model files", "a.obj, line 2", "gone.obj: no such file", "3 of 4 failed"];
    assert!(lines.len() == 4 && lines.iter().zip(expected).all(|(line, part)| line.contains(part)), "{message}");
}

#[test]
fn skip_existing_writes_only_what_is_missing_and_does_not_load_a_finished_model() {
    let done = [("out/a.obj-0000.png", "kept"), ("out/a.obj-0001.png", "kept"), ("out/b.obj-0000.png", "kept")];
    let shell = Shell::with(&[[("in/a.obj", "broken"), ("in/b.obj", CUBE)].as_slice(), &done].concat());
    shell.succeed("render in -o out/ --size 32 --turntable 2 --skip-existing");
    assert!(done.iter().all(|(name, _)| shell.read(name) == b"kept"));
    assert_eq!(shell.picture("out/b.obj-0001.png").dimensions(), (32, 32));
}

#[test]
fn a_model_too_large_to_share_the_cores_is_drawn_as_well() {
    let padding = format!("# {}\n", "x".repeat(1021)).repeat(33 << 10);
    let shell = Shell::with(&[("in/large.obj", &(padding + CUBE)), ("in/small.obj", CUBE)]);
    shell.succeed("render in -o out/ --size 32");
    assert_eq!(shell.read("out/large.obj.png"), shell.read("out/small.obj.png"));
}

#[test]
fn a_warning_is_given_once_however_many_frames_and_runs_there_are() {
    let shell = Shell::with(&[("in/a.obj", &format!("mtllib gone.mtl\n{CUBE}")), ("in/b.obj", CUBE)]);
    for _ in 0..2 {
        let message = shell.fail(0, "render in -o out/ --size 32 --turntable 3");
        assert!(message.lines().count() == 1 && message.contains("a.obj") && message.contains("gone.mtl"), "{message}");
    }
}
