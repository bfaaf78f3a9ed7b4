//! Bad input gets one clear line, the right exit status, and no file.

use crate::shell::{BINARY, CUBE, Shell};

fn assert_refused(shell: &Shell, status: i32, arguments: &str, cause: &str) {
    let before = shell.files("");
    let message = shell.fail(status, arguments);
    assert!(message.lines().count() == 1 && message.contains(cause), "{arguments}: {message}");
    assert_eq!(shell.files(""), before, "{arguments}");
}

#[test]
fn a_mistake_in_the_arguments_exits_with_2() {
    let shell = Shell::with(&[("a.obj", CUBE)]);
    let mistakes = [
        ("-o a.png --size 0", "from 1 to 16384"),
        ("-o a.png --size 16385x1", "from 1 to 16384"),
        ("-o a.png --eye 1,2,3 --target 1,2,3", "the same point"),
        ("-o a.png --eye 1,2,3 --view top", "cannot be used with"),
        ("-o a.png --msaa 3", "1, 2, 4, 8, 2x2"),
        ("-o a.png --fov 180", "between 0 and 180"),
        ("-o a.png --threads 0", "from 1 to"),
        ("-o a.png --allow nowhere", "no such folder"),
        ("-o a.png --sise 9", "--size"),
        ("-o a.bmp", ".png, .jpg"),
        ("-o a.jpg --background transparent", "cannot be transparent"),
        ("-o {frame}.gif --turntable 2", "{frame}"),
        ("--depth a.jpg", ".npy, .png"),
        ("--size 9", "nothing to write"),
    ];
    for (mistake, cause) in mistakes {
        assert_refused(&shell, 2, &format!("render a.obj {mistake}"), cause);
    }
}

#[test]
fn a_model_that_cannot_be_drawn_exits_with_1() {
    let shell = Shell::with(&[("a.obj", CUBE), ("broken.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n")]);
    for command in ["render -o a.png", "bench -o a.png", "info"] {
        assert_refused(&shell, 1, &format!("{command} gone.obj"), "gone.obj: no such file");
        assert_refused(&shell, 1, &format!("{command} broken.obj"), "broken.obj, line 4");
    }
    assert_refused(&shell, 1, "render a.obj -o a.png --eye 1,1,1", "a.obj: the camera's eye and target");
}

#[test]
fn a_bad_list_of_cameras_is_named_with_its_fault() {
    let good = r#"{"eye": [0, 0, 5], "target": [0, 0, 0]}"#;
    let lists = [
        ("[]".into(), "empty"),
        (good.into(), "expected a sequence"),
        (format!("[{good},\n{{\"eye\": [1, 2, 3]}}]"), "missing field `target` at line 2"),
        (format!(r#"[{good}, {{"eye": [1, 2, 3], "target": [1, 2, 3]}}]"#), "index 1: the camera's eye and target"),
    ];
    for (list, cause) in lists {
        let shell = Shell::with(&[("c.json", &list)]);
        assert_refused(&shell, 1, "render --cameras c.json -o out/", "c.json: ");
        assert_refused(&shell, 1, "bench --cameras c.json", cause);
    }
}

#[test]
fn an_unknown_vector_level_is_refused() {
    let output = Shell::with(&[]).command(BINARY).arg("bench").env("SOFTVIEW_SIMD", "avx9").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("SOFTVIEW_SIMD"));
}
