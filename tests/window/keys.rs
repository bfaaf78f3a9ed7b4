//! Rotation, orbiting, and the keys that change how the model is drawn.

use image::{GenericImageView, Rgb};

use crate::desktop::{BACKGROUND, Desktop, WIDTH, box_obj, count, middle};

pub const TRIANGLES: &str = "triangles.obj --eye 0,0,5 --target 0,0,0 --fov 45 --show unlit";
pub const GREEN: Rgb<u8> = Rgb([217, 238, 185]);
pub const BLUE: Rgb<u8> = Rgb([185, 217, 238]);

/// The two triangles, paused.
pub fn two_triangles() -> Desktop {
    let desktop = Desktop::new();
    desktop.write("triangles.obj", include_str!("../../assets/triangles.obj"));
    desktop.open(&format!("{TRIANGLES} --still"))
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_built_in_model_rotates_until_space_and_esc_exits_with_0() {
    let desktop = Desktop::new().open("");
    desktop.expect_title("Built-in model");
    let has_model = |shot: &_| count(&middle(shot), BACKGROUND) < 190_000 && count(shot, BACKGROUND) > 50_000;
    let first = desktop.wait_for("the model", || Some(desktop.screenshot()).filter(has_model));
    desktop.wait_for("it to turn", || (middle(&desktop.screenshot()) != middle(&first)).then_some(()));

    desktop.keys("space");
    let paused = desktop.view();
    desktop.expect_command(&paused.0);
    assert_eq!(desktop.view().orbit(), paused.orbit());
    desktop.keys("space");
    desktop.wait_for("it to turn again", || (desktop.view().orbit() != paused.orbit()).then_some(()));

    desktop.keys("Escape");
    assert_eq!(desktop.exit_code(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_arrow_orbits_when_tapped_and_goes_on_while_held() {
    let desktop = Desktop::with_cube();
    desktop.keys("Right");
    let view = desktop.view();
    assert!(view.orbit().azimuth_degrees >= 40.0);
    desktop.expect_command(&view.0);

    desktop.xdotool("keydown Up");
    desktop.wait_for("the pole", || (desktop.view().orbit().elevation_degrees == 90.0).then_some(()));
    desktop.xdotool("keyup Up");
    desktop.keys("Home");
    desktop.expect_render("cube.obj");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn m_changes_only_the_edge_pixels_of_the_two_triangles() {
    let desktop = two_triangles();
    let smooth = middle(&desktop.expect_render(TRIANGLES));
    // A tap that was lost or taken twice would leave it on.
    desktop.keys("m m m m m m m");
    desktop.view();
    let jagged = middle(&desktop.expect_render(&format!("{TRIANGLES} --msaa 1")));
    assert!(jagged.pixels().all(|pixel| [GREEN, BLUE, BACKGROUND].contains(pixel)));

    let changed: Vec<_> = smooth.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != jagged[(x, y)]).collect();
    assert!(changed.len() > 300);
    for (x, y, _) in changed {
        // The tip of a triangle can be thinner than a pixel, and reach past the last centre that it covers.
        let around = jagged.view(x - 3, y - 3, 7, 7).to_image();
        assert!(count(&around, jagged[(x, y)]) < 49, "({x}, {y}) is on no edge");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn z_shows_the_nearer_triangle_white_and_the_farther_grey() {
    let desktop = two_triangles();
    let colours = desktop.expect_render(TRIANGLES);
    desktop.keys("z");
    let depth = desktop.expect_render(&TRIANGLES.replace("unlit", "depth"));
    let grey_of = |colour| {
        let greys: Vec<_> = colours.pixels().zip(depth.pixels()).filter(|pair| *pair.0 == colour).collect();
        greys[greys.len() / 2].1[0]
    };
    assert_eq!((grey_of(GREEN), grey_of(BACKGROUND)), (255, 0));
    assert!((20..200).contains(&grey_of(BLUE)));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn each_mode_shows_what_its_option_draws() {
    let desktop = Desktop::new();
    desktop.write("brick.obj", box_obj([20, 12, 8]));
    let desktop = desktop.open("brick.obj --still");
    let mut last = desktop.expect_render("brick.obj");
    let steps = [
        ("w", "--show wireframe"),
        ("n", "--show normals"),
        ("t", "--show unlit"),
        ("t e", "--edges"),
        ("e g", "--grid"),
        ("g l", "--lowpass"),
        ("l shift+m", "--msaa 8"),
        ("m x", "--msaa 1 --section x=50%"),
        ("x shift+x", "--msaa 1 --section -y=50%"),
        ("x x 3", "--msaa 1 --view right"),
        ("5 ctrl+7", "--msaa 1 --view bottom --ortho"),
        ("Home u", "--msaa 1 --up z"),
    ];
    for (keys, options) in steps {
        desktop.keys(keys);
        let picture = desktop.expect_render(&format!("brick.obj {options}"));
        assert!(std::mem::replace(&mut last, picture) != last, "{options} changes nothing");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn symbols_work_on_a_german_keyboard() {
    let desktop = Desktop::new();
    assert!(desktop.command("setxkbmap").arg("de").status().unwrap().success());
    let desktop = desktop.open("cube.obj --still --section x=10");
    desktop.expect_render("cube.obj --section x=10");
    let start = desktop.view().orbit().distance;
    desktop.keys("plus bracketright bracketright bracketleft");
    let view = desktop.view();
    assert!(view.orbit().distance < start && view.0.contains("--section x=10.2"), "{view:?}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_picture_follows_the_windows_size() {
    let desktop = Desktop::with_cube();
    desktop.xdotool("windowsize --sync WINDOW 1 1");
    desktop.view();
    desktop.xdotool("windowsize --sync WINDOW 300 450");
    desktop.expect_command("softview render cube.obj --size 300x450 -o expected.png");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_still_window_comes_back_after_being_hidden_with_its_display_along_the_edges() {
    let desktop = Desktop::with_cube();
    desktop.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW");
    desktop.expect_render("cube.obj");
    let has_text = |shot: &image::RgbImage, y| shot.view(0, y, WIDTH, 24).pixels().any(|(_, _, pixel)| pixel[0] > 200);
    desktop.expect_screen("the display", |shot| has_text(shot, 0) && has_text(shot, 456));
}

#[test]
fn with_no_display_one_line_points_to_render() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_softview"));
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_RUNTIME_DIR").output();
    let (status, stderr) = output.map(|output| (output.status, String::from_utf8(output.stderr).unwrap())).unwrap();
    assert_eq!((status.code(), stderr.lines().count()), (Some(1), 1), "{stderr}");
    assert!(stderr.contains("cannot open a window") && stderr.contains("softview render"), "{stderr}");
}
