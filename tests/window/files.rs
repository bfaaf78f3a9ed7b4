//! Browsing, opening, reloading and saving.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use image::{Rgb, RgbImage};

use crate::common::png;
use crate::desktop::{Desktop, box_obj, middle};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_folder_is_browsed_in_natural_order_and_past_a_bad_file() {
    let desktop = Desktop::new();
    desktop.write("parts/m1.obj", box_obj([9, 1, 1]));
    desktop.write("parts/m2.obj", "v 0 0 0\nf 1 2 nonsense\n");
    desktop.write("parts/m10.obj", box_obj([1, 9, 1]));
    desktop.write("parts/модель é.obj", box_obj([1, 1, 9]));
    let desktop = desktop.open("parts --still");
    desktop.expect_render("parts/m1.obj");

    desktop.keys("Next");
    desktop.expect_title("m2.obj");
    desktop.expect_stderr("error: parts/m2.obj, line 2");
    let is_red = |pixel: &&Rgb<u8>| pixel[0] > 200 && pixel[1] < 150;
    desktop.expect_screen("the error", |shot| middle(shot).pixels().filter(is_red).count() > 100);
    desktop.keys("Next");
    desktop.expect_render("parts/m10.obj");

    desktop.keys("Prior Prior Prior");
    desktop.expect_title("модель é.obj");
    desktop.expect_render("'parts/модель é.obj'");
    desktop.keys("q");
    assert_eq!(desktop.exit_code(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_that_had_only_a_bad_file_exits_with_1() {
    let desktop = Desktop::new();
    desktop.write("bad.obj", "f 1 2 3\n");
    let desktop = desktop.open("bad.obj");
    desktop.expect_stderr("error: bad.obj");
    desktop.keys("Escape");
    assert_eq!(desktop.exit_code(), Some(1));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn ctrl_o_opens_the_file_that_the_dialog_gives() {
    let desktop = Desktop::new();
    desktop.write("elsewhere/rod.obj", box_obj([9, 1, 1]));
    // With no desktop portal, rfd runs zenity.
    desktop.write("bin/zenity", "#!/bin/sh\necho \"$PWD/elsewhere/rod.obj\"\n");
    fs::set_permissions(desktop.path("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    let desktop = desktop.open("cube.obj --still");
    desktop.keys("ctrl+o");
    desktop.expect_title("rod.obj");
    desktop.expect_render("elsewhere/rod.obj");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_changed_model_is_loaded_again_from_the_same_camera_but_half_of_one_is_not() {
    let desktop = Desktop::with_cube();
    desktop.keys("Up minus");
    let view = desktop.view();
    let mut last = desktop.expect_command(&view.0);
    let mut expect_new_version = || assert!(std::mem::replace(&mut last, desktop.expect_command(&view.0)) != last);

    desktop.write("cube.obj", box_obj([20, 10, 20]));
    expect_new_version();
    desktop.write("saving.tmp", box_obj([10, 20, 20]));
    fs::rename(desktop.path("saving.tmp"), desktop.path("cube.obj")).unwrap();
    expect_new_version();

    // The warning takes the top rows of the picture.
    let below_warning = |picture: &RgbImage| image::imageops::crop_imm(&middle(picture), 0, 80, 999, 999).to_image();
    let (good, whole) = (below_warning(&desktop.screenshot()), box_obj([20, 20, 10]));
    let vertices = whole.find('f').unwrap();
    for (length, warning) in [(vertices, "half written"), (4, "line 1")] {
        desktop.write("cube.obj", &whole[..length]);
        desktop.expect_stderr(warning);
        assert_eq!(desktop.view().orbit(), view.orbit());
        desktop.expect_screen("the last good model", |shot| below_warning(shot) == good);
    }
    desktop.write("cube.obj", whole);
    expect_new_version();
}

/// A square in `models/`, whose texture lies where `render` may not read unless it is allowed.
fn write_textured_square(desktop: &Desktop, name: &str, colour: Rgb<u8>) {
    let square = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";
    desktop.write(&format!("models/{name}"), square);
    desktop.write("models/a.mtl", "newmtl a\nmap_Kd ../far/a.png\n");
    desktop.write("far/a.png", png(colour.0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_changed_texture_is_loaded_again() {
    let (desktop, red, blue) = (Desktop::new(), Rgb([255, 0, 0]), Rgb([0, 0, 255]));
    write_textured_square(&desktop, "a.obj", red);
    let desktop = desktop.open("models/a.obj --still --show unlit");
    desktop.expect_screen("red", |shot| shot[(320, 240)] == red);
    desktop.write("far/a.png", png(blue.0));
    desktop.expect_screen("blue", |shot| shot[(320, 240)] == blue);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn f12_saves_under_a_new_name_the_picture_that_cs_command_draws() {
    let desktop = Desktop::new();
    write_textured_square(&desktop, "it's $(a) \"b\"\n;.obj", Rgb([255, 0, 0]));
    desktop.write("it-s-a-b-001.png", "precious");
    let desktop = desktop.open("models --fov 55");
    desktop.wait_for("the model", || {
        desktop.screenshot().pixels().any(|pixel| pixel[0] > 99 && pixel[2] < 60).then_some(())
    });
    desktop.keys("space Home Left plus e g shift+m l 5 x bracketright shift+x F12");
    let view = desktop.view();
    assert!(view.0.contains(" --allow "), "{view:?}");
    assert!(desktop.expect_command(&view.0) == desktop.picture("it-s-a-b-002.png"));
    assert_eq!(fs::read(desktop.path("it-s-a-b-001.png")).unwrap(), b"precious");
}
