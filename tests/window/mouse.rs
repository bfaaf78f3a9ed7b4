//! Orbiting, panning, zooming and choosing the pivot with the mouse.

use softview::glam::DVec3;

use crate::desktop::Desktop;

/// A point well inside the cube's front face.
const ON_FRONT: DVec3 = DVec3::new(6.0, 13.0, 20.0);

fn assert_near(a: [i32; 2], b: [i32; 2]) {
    assert!((a[0] - b[0]).abs() <= 2 && (a[1] - b[1]).abs() <= 2, "{a:?} is not near {b:?}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_left_drag_orbits_and_pauses_the_rotation() {
    let desktop = Desktop::with_cube();
    desktop.keys("space");
    desktop.mouse(&["mousemove 300 200", "mousedown 1"]);
    let grabbed = desktop.view().orbit();
    desktop.mouse(&["mousemove 400 240", "mouseup 1"]);
    let view = desktop.view();
    assert_eq!(view.orbit().azimuth_degrees, (grabbed.azimuth_degrees - 50.0) % 360.0);
    assert_eq!(view.orbit().elevation_degrees, 40.0);
    desktop.expect_command(&view.0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_right_drag_carries_the_point_grabbed() {
    let desktop = Desktop::with_cube();
    desktop.mouse(&[&desktop.view().move_to(ON_FRONT), "mousedown 3", "mousemove 450 300", "mouseup 3"]);
    let view = desktop.view();
    assert_near(view.pixel_of(ON_FRONT), [450, 300]);
    desktop.expect_command(&view.0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_wheel_zooms_toward_the_pointer() {
    let desktop = Desktop::with_cube();
    let start = desktop.view();
    desktop.mouse(&[&start.move_to(ON_FRONT), "click --repeat 4 --delay 1 4"]);
    let view = desktop.view();
    assert!((view.orbit().distance / start.orbit().distance - 0.57).abs() < 0.01);
    assert_near(view.pixel_of(ON_FRONT), start.pixel_of(ON_FRONT));
    desktop.expect_command(&view.0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_double_click_chooses_the_pivot() {
    let desktop = Desktop::with_cube();
    let start = desktop.view();
    desktop.mouse(&[&start.move_to(ON_FRONT)]);
    // A double click is a matter of timing, so on a busy machine it can take several tries.
    let view = desktop.wait_for("a new pivot", || {
        desktop.xdotool("mousedown 1 sleep 0.06 mouseup 1 sleep 0.06 mousedown 1 sleep 0.06 mouseup 1");
        desktop.view();
        Some(desktop.view()).filter(|view| view.orbit() != start.orbit())
    });
    assert!(view.orbit().target.distance(ON_FRONT) < 0.2, "{view:?}");
    desktop.expect_command(&view.0);
}
