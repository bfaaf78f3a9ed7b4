//! Pictures of one model: formats, backgrounds, cameras and turntables.

use image::{Rgba, RgbaImage};

use crate::shell::{CUBE, Shell};

const BACKGROUND: Rgba<u8> = Rgba([0x20, 0x24, 0x2c, 255]);

/// How far the model reaches from the middle of the picture toward its sides, where 1 touches one.
fn reach(picture: &RgbaImage) -> f64 {
    let away = |at: u32, side: u32| ((f64::from(at) + 0.5) / f64::from(side) * 2.0 - 1.0).abs();
    let drawn = picture.enumerate_pixels().filter(|(.., pixel)| **pixel != BACKGROUND);
    drawn.map(|(x, y, _)| away(x, picture.width()).max(away(y, picture.height()))).fold(0.0, f64::max)
}

fn mean_difference(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn with_no_path_the_built_in_model_is_drawn_at_the_default_size() {
    let shell = Shell::with(&[]);
    shell.succeed("render -o new/folder/a.png");
    let picture = shell.picture("new/folder/a.png");
    assert_eq!((picture.dimensions(), picture[(0, 0)]), ((1280, 720), BACKGROUND));
    assert!((0.85..0.92).contains(&reach(&picture)), "{}", reach(&picture));
}

#[test]
fn the_model_fills_the_frame_with_a_margin_at_any_aspect() {
    let shell = Shell::with(&[("cube.obj", CUBE)]);
    for view in ["100", "400x100", "100x400", "100 --ortho", "100 --view top", "100 --fov 100 --up -x"] {
        shell.succeed(&format!("render cube.obj -o a.png --size {view}"));
        assert!((0.85..0.92).contains(&reach(&shell.picture("a.png"))), "{view}");
    }
}

#[test]
fn standard_output_and_jpeg_hold_the_same_picture_as_a_png_file() {
    let shell = Shell::with(&[("cube.obj", CUBE)]);
    for output in ["a.png", "a.JPG", "bare --format jpg"] {
        shell.succeed(&format!("render cube.obj --size 96 --background #c08040 -o {output}"));
    }
    assert_eq!(shell.succeed("render cube.obj --size 96 --background #c08040 -o -"), shell.read("a.png"));
    assert_eq!(shell.read("bare"), shell.read("a.JPG"));
    assert!(mean_difference(&shell.picture("a.png"), &shell.picture("a.JPG")) < 2.0);
}

#[test]
fn a_white_model_on_transparency_has_no_fringe_over_white() {
    let shell = Shell::with(&[("white.obj", "v 0 0 0 1 1 1\nv 3 1 0 1 1 1\nv 1 2 0 1 1 1\nf 1 2 3\n")]);
    for filter in ["--msaa 4", "--msaa 8", "--msaa 1 --lowpass"] {
        shell.succeed(&format!("render white.obj -o a.png --size 64 --show unlit --background transparent {filter}"));
        let picture = shell.picture("a.png");
        assert!(picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count() > 50, "{filter}");
        assert!(picture.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255; 3]), "{filter}");
    }
}

#[test]
fn each_listed_camera_gives_the_frame_that_its_options_would() {
    let cameras = r#"[{"eye": [-4, 5, 6], "target": [1, 1, 1]}, {"eye": [1, 9, 1], "target": [1, 1, 1], "fov": 30}]"#;
    let shell = Shell::with(&[("cube.obj", CUBE)]);
    // As Windows PowerShell saves it.
    shell.write("cameras.json", Vec::from_iter(format!("\u{feff}{cameras}").encode_utf16().flat_map(u16::to_le_bytes)));
    shell.succeed("render cube.obj --size 64 --cameras cameras.json -o out/");
    assert_eq!(shell.files("out"), ["cube.obj-0000.png", "cube.obj-0001.png"]);
    for (frame, view) in ["--eye -4,5,6 --target 1,1,1", "--view top --distance 8 --fov 30"].iter().enumerate() {
        let expected = shell.succeed(&format!("render cube.obj --size 64 -o - {view}"));
        assert_eq!(shell.read(&format!("out/cube.obj-000{frame}.png")), expected, "{view}");
    }
}

#[test]
fn a_turntable_keeps_one_scale_and_the_whole_model_in_every_frame() {
    let shell = Shell::with(&[("plank.obj", "v 0 0 0\nv 9 0 0\nv 9 1 0\nv 0 1 0\nf 1 2 3 4\n")]);
    shell.succeed("render plank.obj --size 64 --turntable 9 -o {frame}.png --camera-out {frame}.json");
    let reaches: Vec<f64> = (0..9).map(|frame| reach(&shell.picture(&format!("000{frame}.png")))).collect();
    assert!((0.8..0.95).contains(&reaches.iter().copied().fold(0.0, f64::max)), "{reaches:?}");
    let target_depth = |frame: u32| {
        let forward = &shell.json(&format!("000{frame}.json"))["camera_from_world"][2];
        (0..4).map(|i| forward[i].as_f64().unwrap() * [4.5, 0.5, 0.0, 1.0][i]).sum::<f64>()
    };
    assert!((1..9).all(|frame| (target_depth(frame) - target_depth(0)).abs() < 1e-9));
    assert_ne!(shell.read("0000.png"), shell.read("0001.png"));
}

#[test]
fn a_gif_loops_through_the_turntable_s_frames_on_the_exact_background() {
    let shell = Shell::with(&[]);
    for background in ["#20242c", "transparent"] {
        for output in ["a.gif", "{frame}.png"] {
            shell.succeed(&format!("render --size 96 --msaa 1 --turntable 8 --background {background} -o {output}"));
        }
        let (file, mut options) = (shell.read("a.gif"), gif::DecodeOptions::new());
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(file.as_slice()).unwrap();
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        let stills: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
        assert_eq!(stills.len(), 8);
        for (frame, still) in stills.iter().enumerate() {
            let expected = shell.picture(&format!("000{frame}.png"));
            assert_eq!((still.delay, &still.buffer[..4]), (50, &expected.as_raw()[..4]));
            assert!(mean_difference(&still.buffer, &expected) < 1.0);
        }
    }
}
