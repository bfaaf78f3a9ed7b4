//! Measuring, the loupe, and the panels.

use image::{Rgb, RgbImage};
use softview::glam::DVec3;

use crate::desktop::{BACKGROUND, Desktop, count, middle};
use crate::keys::{BLUE, GREEN, TRIANGLES, two_triangles};

const ACCENT: Rgb<u8> = Rgb([0xff, 0xc8, 0x57]);

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_20_mm_cube_measures_20_along_an_edge() {
    let desktop = Desktop::with_cube();
    let view = desktop.view();
    desktop.keys("d");
    for near_corner in [DVec3::new(19.8, 19.8, 20.0), DVec3::new(19.8, 0.2, 20.0)] {
        desktop.mouse(&[&view.move_to(near_corner), "mousedown 1", "mouseup 1"]);
    }
    desktop.expect_stderr("Distance 20 (x 0, y 20, z 0)");
    let [x, y] = view.pixel_of(DVec3::new(20.0, 10.0, 20.0)).map(|coordinate| coordinate as u32);
    desktop.expect_screen("the line", |shot| (x - 1..=x + 1).any(|x| shot[(x, y)] == ACCENT));
    desktop.keys("d");
    desktop.expect_render("cube.obj");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_loupe_shows_the_samples_behind_an_edge_pixel_and_follows_m() {
    let desktop = two_triangles();
    let picture = desktop.expect_render(TRIANGLES);
    let is_blend = |pixel: &Rgb<u8>| (BLUE[0] + 1..GREEN[0]).contains(&pixel[0]) && pixel[1] > BLUE[1];
    let blends: Vec<_> = picture.enumerate_pixels().filter(|(_, _, pixel)| is_blend(pixel)).collect();
    let (x, y, &blend) = blends[blends.len() / 2];
    desktop.mouse(&[&format!("mousemove {x} {y}")]);
    desktop.keys("Tab");

    // The pixel under the pointer is the square in the middle of the loupe, which starts right of the pointer.
    let in_square = |shot: &RgbImage, colour| {
        let frames = shot
            .enumerate_pixels()
            .filter(|&(at_x, at_y, pixel)| *pixel == ACCENT && at_y < 300 && at_x.abs_diff(x) > 8);
        let Some((left, top, _)) = frames.min_by_key(|&(x, y, _)| x + y) else { return 0 };
        count(&image::imageops::crop_imm(shot, left + 2, top + 2, 48, 48).to_image(), colour)
    };
    desktop.expect_screen("a blended square with dots of both colours", |shot| {
        in_square(shot, blend) > 1500 && in_square(shot, GREEN) > 20 && in_square(shot, BLUE) > 20
    });
    desktop.keys("m");
    desktop.expect_screen("a square of one colour", |shot| {
        let (green, blue) = (in_square(shot, GREEN), in_square(shot, BLUE));
        green.max(blue) > 2000 && green.min(blue) == 0
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_help_and_the_panel_of_measures_come_and_go() {
    let desktop = Desktop::with_cube();
    let plain = count(&middle(&desktop.expect_render("cube.obj")), BACKGROUND);
    for (key, least_covered) in [("h", 50_000), ("i", 3_000)] {
        desktop.keys(key);
        desktop.expect_screen(key, |shot| count(&middle(shot), BACKGROUND) < plain - least_covered);
        desktop.keys(key);
        desktop.expect_render("cube.obj");
    }
}
