//! What `info`, `bench`, `completions` and `man` print.

use serde_json::{Value, json};

use crate::shell::{CUBE, Shell, TRIANGLE};

#[test]
fn info_prints_one_json_object_on_a_line_for_each_model() {
    let shell = Shell::with(&[("cube.obj", CUBE), ("open.obj", &format!("mtllib gone.mtl\n{TRIANGLE}"))]);
    let text = String::from_utf8(shell.succeed("info cube.obj open.obj --json")).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let cube = json!({
        "file": "cube.obj", "triangles": 12, "lines": 0, "points": 0,
        "bounds": {"min": [0.0, 0.0, 0.0], "max": [2.0, 2.0, 2.0]}, "size": [2.0, 2.0, 2.0],
        "area": 24.0, "volume": 8.0, "materials": 0, "textures": 0, "warnings": [],
    });
    assert_eq!((lines.len(), &lines[0]), (2, &cube));
    assert!(lines[1]["volume"].is_null() && lines[1]["warnings"][0].as_str().unwrap().contains("gone.mtl"));
}

#[test]
fn info_is_readable_and_goes_on_past_a_bad_model() {
    let output = Shell::with(&[("cube.obj", CUBE)]).run("info gone.obj cube.obj");
    let expected = "cube.obj\n  triangles  12\n  size       2 x 2 x 2\n  min        0, 0, 0\n  max        2, 2, 2\n  \
                    area       24\n  volume     8\n";
    assert_eq!((output.status.code(), str::from_utf8(&output.stdout)), (Some(1), Ok(expected)));
}

#[test]
fn a_file_outside_the_model_s_folder_is_read_only_if_allowed() {
    let model = format!("mtllib ../shared/m.mtl\nusemtl m\n{TRIANGLE}");
    let shell = Shell::with(&[("in/a.obj", &model), ("shared/m.mtl", "newmtl m\nKd 1 0 0\n")]);
    for command in ["info", "render -o a.png --size 8", "bench --size 8"] {
        assert!(shell.fail(0, &format!("{command} in/a.obj")).contains("--allow"));
        assert_eq!(shell.fail(0, &format!("{command} in/a.obj --allow shared")), "");
    }
}

#[test]
fn bench_draws_every_camera_and_saves_the_last_frame() {
    let cameras = r#"[{"eye": [9, 1, 1], "target": [1, 1, 1]}, {"eye": [5, 6, 7], "target": [1, 1, 1]}]"#;
    let shell = Shell::with(&[("a.obj", CUBE), ("c.json", cameras)]);
    let report = shell.succeed("bench a.obj --cameras c.json --size 64 --threads 3 --json -o a.png");
    let report: Value = serde_json::from_slice(&report).unwrap();
    assert_eq!((&report["frames"], &report["threads"]), (&json!(2), &json!(3)));
    assert_eq!(report["simd"], softview::SimdLevel::detect().unwrap().name());
    let [mean, median, max] = ["mean_ms", "median_ms", "max_ms"].map(|key| report[key].as_f64().unwrap());
    assert!(0.0 < mean && mean <= max && (mean - median).abs() < 1e-9);
    assert_eq!(shell.read("a.png"), shell.succeed("render a.obj --eye 5,6,7 --size 64 -o -"));
}

#[test]
fn completions_and_the_manual_cover_the_commands_options() {
    for arguments in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = String::from_utf8(Shell::with(&[]).succeed(arguments)).unwrap().replace("\\-", "-");
        assert!(
            ["skip-existing", "still", "wireframe", "frames"].iter().all(|word| text.contains(word)),
            "{arguments}"
        );
    }
}
