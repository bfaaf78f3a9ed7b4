//! Nothing is lost, and names stay text.

use std::io;

use crate::shell::{BINARY, CUBE, Shell, TRIANGLE};

/// A folder in which `in/painted.obj` has this texture.
fn painted(texture: &str) -> (Shell, Vec<u8>) {
    let model = "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    let shell = Shell::with(&[("in/painted.obj", model), ("in/m.mtl", &format!("newmtl m\nmap_Kd {texture}\n"))]);
    let path = format!("in/{texture}");
    image::RgbImage::from_pixel(2, 2, image::Rgb([255, 0, 0])).save(shell.path(&path)).unwrap();
    let bytes = shell.read(&path);
    (shell, bytes)
}

#[test]
fn a_model_s_own_texture_is_never_overwritten_however_it_is_spelled() {
    let (shell, texture) = painted("paint.png");
    let mut names = vec!["in/paint.png", "./in/../in/paint.png", "in/missing/../paint.png"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("in", shell.path("link")).unwrap();
        names.extend(["link/paint.png", "missing/../link/paint.png"]);
    }
    for name in names {
        for command in ["render -o", "render --mask", "bench -o"] {
            assert!(shell.fail(1, &format!("{command} {name} in/painted.obj --size 32")).contains("is an input"));
            assert_eq!(shell.read("in/paint.png"), texture);
        }
    }
}

#[test]
fn one_model_s_picture_never_replaces_another_s_texture() {
    let (shell, texture) = painted("a.obj.png");
    shell.write("in/a.obj", CUBE);
    assert!(shell.fail(1, "render in -o in/ --size 32 --threads 1").contains("a.obj.png is an input"));
    assert_eq!(shell.read("in/a.obj.png"), texture);
    assert_eq!(shell.picture("in/painted.obj.png").dimensions(), (32, 32));
}

#[test]
fn the_cameras_and_the_model_are_never_overwritten() {
    let cameras = r#"[{"eye": [1, 1, 9], "target": [1, 1, 1]}]"#;
    let shell = Shell::with(&[("a.obj", CUBE), ("c.json", cameras)]);
    shell.fail(1, "render a.obj --cameras c.json --camera-out c.json");
    shell.fail(1, "render a.obj -o a.obj --format png");
    assert_eq!([shell.read("a.obj"), shell.read("c.json")], [CUBE.as_bytes(), cameras.as_bytes()]);
}

#[test]
fn two_outputs_with_one_name_are_refused_before_anything_is_drawn() {
    let shell = Shell::with(&[("a/m.obj", CUBE), ("b/m.obj", CUBE), ("b/n.obj", CUBE)]);
    let mistakes =
        ["a b -o out/", "b -o x.png", "b -o x.gif", "a -o x.png --turntable 2", "a -o x.png --mask new/../x.png"];
    for mistake in mistakes {
        assert!(shell.fail(2, &format!("render {mistake}")).contains("same"), "{mistake}");
    }
    shell.fail(2, "render b -o -");
    assert_eq!(shell.files(""), ["a/m.obj", "b/m.obj", "b/n.obj"]);
}

#[test]
fn a_name_cannot_climb_out_of_the_output_folder() {
    let shell = Shell::with(&[("in/deep/a.obj", CUBE), ("in/{frame}.obj", CUBE), ("b.obj", CUBE)]);
    let mut command = shell.command(BINARY);
    command.current_dir(shell.path("in/deep")).args(["render", "--size", "8", "-o", "../../out/{name}.png"]);
    assert!(command.args(["..", "../../b.obj"]).arg(shell.path("in/deep/a.obj")).status().unwrap().success());
    assert_eq!(shell.files("out"), ["a.obj.png", "b.obj.png", "deep/a.obj.png", "{frame}.obj.png"]);
    assert_eq!(shell.files("").len(), 7);
}

#[test]
fn if_one_output_cannot_be_written_the_others_are_not() {
    let shell = Shell::with(&[("a.obj", CUBE), ("d.npy/keep", "")]);
    assert!(shell.fail(1, "render a.obj -o a.png --depth d.npy --size 8").contains("cannot write d.npy"));
    assert_eq!(shell.files(""), ["a.obj", "d.npy/keep"]);
}

/// A limit on the size of files stops a write halfway: with a kill, or like a full disk if the signal is ignored.
#[test]
#[cfg(unix)]
fn a_full_disk_or_a_kill_in_mid_write_spares_the_old_picture() {
    for (signal, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let shell = Shell::with(&[("a.png", "old")]);
        let script = format!("{signal} ulimit -c 0; ulimit -f 4; exec \"$0\" render -o a.png --size 512");
        let output = shell.command("sh").args(["-c", &script, BINARY]).output().unwrap();
        assert_eq!(output.status.code(), status);
        assert_eq!(shell.read("a.png"), b"old");
        if status.is_some() || cfg!(target_os = "linux") {
            assert_eq!(shell.files(""), ["a.png"]);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
    use std::os::unix::fs::PermissionsExt;
    let shell = Shell::with(&[("a.obj", CUBE), ("old.png", "")]);
    std::fs::set_permissions(shell.path("old.png"), std::fs::Permissions::from_mode(0o600)).unwrap();
    shell.succeed("render a.obj -o new.png --mask old.png --size 8");
    let mode = |name| shell.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("new.png"), mode("old.png")], [mode("a.obj"), 0o600]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let shell = Shell::with(&[("a.obj", TRIANGLE)]);
    for arguments in
        ["render a.obj -o -", "info a.obj a.obj", "bench a.obj --size 8", "completions bash", "man", "--help"]
    {
        let (_, writer) = io::pipe().unwrap();
        let output = shell.command(BINARY).args(arguments.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{arguments}");
    }
    let (_, writer) = io::pipe().unwrap();
    assert_eq!(shell.command(BINARY).args(["info", "gone.obj"]).stderr(writer).status().unwrap().code(), Some(1));
}

#[test]
#[cfg(unix)]
fn control_characters_in_names_do_not_reach_the_terminal() {
    let name = "\u{1b}[2J\u{9b}\r\u{7}";
    let model = format!("mtllib a\u{1b}[1m.mtl\nusemtl b\u{1b}[1m\n{TRIANGLE}");
    let shell = Shell::with(&[(&format!("in/{name}.obj"), &model), (&format!("in/{name}.stl"), "")]);
    let (good, option) = (format!("bench in/{name}.obj --size 8"), format!("info --{name}"));
    for arguments in ["info in", "info in --json", "render in -o out/ --size 8", "render in -o a.png", &good, &option] {
        let output = shell.run(arguments);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.is_empty() && text.chars().all(|letter| letter == '\n' || !letter.is_control()), "{text:?}");
    }
}
