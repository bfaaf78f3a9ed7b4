//! Each binding, from the window's event to the viewer's state.

use std::time::Instant;

use minifb::{Key, MouseButton};
use softview::glam::{DVec3, Vec3};
use softview::{Bounds, Mesh, Model, Orbit, Projection, Section};

use super::*;
use crate::window::input::{Event, Input};

/// The corner of the cube that is nearest in the starting view, and the one below it.
const TOP_CORNER: DVec3 = DVec3::splat(20.0);
const BOTTOM_CORNER: DVec3 = DVec3::new(20.0, 0.0, 20.0);
/// A point well inside its front face.
const ON_FRONT: DVec3 = DVec3::new(6.0, 13.0, 20.0);

fn cube(side: f64) -> Arc<Loaded> {
    let corners: [Vec3; 8] = Bounds { min: DVec3::ZERO, max: DVec3::splat(side) }.corners().map(|at| at.as_vec3());
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Arc::new(Loaded::new(Model::from(Mesh::from_triangles(corners.into(), triangles))).unwrap())
}

/// A viewer on a cube of side 20, and hands to work it.
struct User {
    options: ViewOptions,
    viewer: Viewer,
    input: Input,
    renderer: Renderer,
    clock: Instant,
}

impl User {
    fn new(arguments: &[&str]) -> Self {
        let options = ViewOptions::parse(&[&["--size", "400x300"], arguments].concat()).unwrap();
        let mut viewer = Viewer::new(&options, false);
        viewer.open(cube(20.0), &options).unwrap();
        Self { options, viewer, input: Input::default(), renderer: Renderer::new(), clock: Instant::now() }
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) -> Option<Request> {
        let actions: Vec<_> = events.into_iter().flat_map(|event| self.input.actions(event, self.clock)).collect();
        actions.into_iter().fold(None, |request, action| self.viewer.apply(action, &mut self.renderer).or(request))
    }

    /// Presses keys together.
    fn tap(&mut self, keys: &[Key]) -> Option<Request> {
        self.send([Event::KeyDown, Event::KeyUp].into_iter().flat_map(|event| keys.iter().copied().map(event)))
    }

    fn drag(&mut self, button: MouseButton, from: Pixel, to: Pixel) -> Option<Request> {
        self.send([Event::Pointer(from), Event::ButtonDown(button), Event::Pointer(to), Event::ButtonUp(button)])
    }

    fn click(&mut self, pixel: Pixel) -> Option<Request> {
        self.drag(MouseButton::Left, pixel, pixel)
    }

    fn orbit(&self) -> Orbit {
        self.viewer.rig.as_ref().unwrap().orbit
    }

    fn angles(&self) -> (f64, f64) {
        (self.orbit().azimuth_degrees, self.orbit().elevation_degrees)
    }

    fn pixel_of(&self, point: DVec3) -> Pixel {
        self.orbit().camera().project(point, 400, 300).unwrap().floor().as_ivec2()
    }

    fn surface(&mut self, pixel: Pixel) -> DVec3 {
        self.viewer.probe(&mut self.renderer).unwrap().surface(pixel).unwrap().position
    }
}

#[test]
fn toggles_turn_one_thing_on_and_off() {
    type Change = fn(&mut Viewer);
    let toggles: [(Key, Change); 14] = [
        (Key::Space, |viewer| viewer.rotating = false),
        (Key::M, |viewer| viewer.settings.msaa = Msaa::Off),
        (Key::L, |viewer| viewer.settings.lowpass = true),
        (Key::Z, |viewer| viewer.settings.show = Show::Depth),
        (Key::W, |viewer| viewer.settings.show = Show::Wireframe),
        (Key::N, |viewer| viewer.settings.show = Show::Normals),
        (Key::T, |viewer| viewer.settings.show = Show::Unlit),
        (Key::E, |viewer| viewer.settings.edges = true),
        (Key::G, |viewer| viewer.grid = true),
        (Key::Key5, |viewer| viewer.rig.as_mut().unwrap().orbit.projection = Projection::Orthographic),
        (Key::I, |viewer| viewer.info = true),
        (Key::Tab, |viewer| viewer.loupe = true),
        (Key::H, |viewer| viewer.help = true),
        (Key::F1, |viewer| viewer.help = true),
    ];
    let mut user = User::new(&[]);
    for (key, change) in toggles {
        let (before, mut expected) = (user.viewer.clone(), user.viewer.clone());
        change(&mut expected);
        user.tap(&[key]);
        assert!(user.viewer == expected && expected != before, "{key:?}");
        user.tap(&[key]);
        assert!(user.viewer == before, "{key:?} again");
    }
}

#[test]
fn file_keys_ask_for_what_the_viewer_cannot_do_itself() {
    let requests: [(&[Key], _); 8] = [
        (&[Key::PageUp], Request::Browse(-1)),
        (&[Key::PageDown], Request::Browse(1)),
        (&[Key::LeftCtrl, Key::O], Request::Open),
        (&[Key::F5], Request::Reload),
        (&[Key::F12], Request::SavePicture),
        (&[Key::C], Request::PrintCommand),
        (&[Key::Escape], Request::Quit),
        (&[Key::Q], Request::Quit),
    ];
    let mut user = User::new(&[]);
    user.viewer.close();
    for (keys, request) in requests {
        assert_eq!(user.tap(keys), Some(request));
    }
}

#[test]
fn shift_m_cycles_the_patterns_and_m_brings_back_the_last() {
    let mut user = User::new(&[]);
    for pattern in [Msaa::X8, Msaa::Grid2x2, Msaa::X2, Msaa::X4, Msaa::X8] {
        user.tap(&[Key::RightShift, Key::M]);
        assert_eq!(user.viewer.settings.msaa, pattern);
    }
    user.tap(&[Key::M]);
    user.tap(&[Key::M]);
    assert_eq!(user.viewer.settings.msaa, Msaa::X8);
}

#[test]
fn a_tap_on_an_arrow_makes_one_step_and_stops_at_the_pole() {
    let mut user = User::new(&["--elevation", "82"]);
    let steps = [
        (Key::Right, 40.0, 82.0),
        (Key::Left, 35.0, 82.0),
        (Key::Up, 35.0, 87.0),
        (Key::Up, 35.0, 90.0),
        (Key::Down, 35.0, 85.0),
    ];
    for (key, azimuth, elevation) in steps {
        user.tap(&[key]);
        assert_eq!(user.angles(), (azimuth, elevation));
    }
}

#[test]
fn losing_the_keyboard_lets_go_of_its_keys() {
    let mut user = User::new(&[]);
    user.send([Event::KeyDown(Key::Left)]);
    assert!(user.input.is_steering());
    user.send([Event::FocusLost]);
    assert!(!user.input.is_steering());
}

#[test]
fn the_model_turns_with_time_until_a_left_drag_orbits_it() {
    let mut user = User::new(&[]);
    user.viewer.rotate(Duration::from_secs(1));
    assert_eq!(user.angles(), (11.0, 20.0));
    user.drag(MouseButton::Left, Pixel::new(100, 100), Pixel::new(150, 125));
    user.viewer.rotate(Duration::from_secs(1));
    user.send([Event::Pointer(Pixel::ZERO)]);
    assert_eq!(user.angles(), (-29.0, 40.0));
}

#[test]
fn digits_look_from_each_side() {
    let views = [
        ([Key::Key1, Key::NumPad1], DVec3::Z),
        ([Key::Key3, Key::NumPad3], DVec3::X),
        ([Key::Key7, Key::NumPad7], DVec3::Y),
    ];
    let mut user = User::new(&[]);
    for (keys, side) in views {
        for key in keys {
            user.tap(&[key]);
            assert_eq!(user.orbit().view_axes()[2], side);
            user.tap(&[Key::LeftCtrl, key]);
            assert_eq!(user.orbit().view_axes()[2], -side);
        }
    }
    assert!(!user.viewer.rotating);
}

#[test]
fn u_cycles_the_up_axis_and_the_grid_follows() {
    let mut user = User::new(&["--grid"]);
    for up in [Axis::Z, Axis::X, Axis::NegY, Axis::NegZ, Axis::NegX, Axis::Y] {
        user.tap(&[Key::U]);
        assert_eq!((user.orbit().up, user.viewer.settings().grid), (up, Some(up)));
    }
}

#[test]
fn plus_and_minus_zoom_and_home_and_f_undo_it() {
    let mut user = User::new(&[]);
    let start = user.orbit();
    user.send("+=+-".chars().map(Event::Typed));
    assert!((user.orbit().distance / start.distance - ZOOM_STEP.powi(2)).abs() < 1e-12);
    user.drag(MouseButton::Right, Pixel::ZERO, Pixel::splat(50));
    user.tap(&[Key::F]);
    assert_eq!(user.orbit(), start);
    user.tap(&[Key::U]);
    user.tap(&[Key::Key7]);
    user.tap(&[Key::Home]);
    assert_eq!(user.orbit(), start);
}

#[test]
fn the_wheel_keeps_the_point_under_the_pointer_however_far_it_goes() {
    for arguments in [&[][..], &["--ortho"]] {
        let mut user = User::new(arguments);
        let (pixel, start) = (user.pixel_of(ON_FRONT), user.orbit().distance);
        let point = user.surface(pixel);
        user.send([Event::Pointer(pixel)]);
        user.send([Event::Wheel(1.0); 55]);
        assert!(user.orbit().distance < start / 2000.0);
        assert_eq!(user.pixel_of(point), pixel);
        user.send([Event::Wheel(10.0); 50]);
        assert!(user.surface(pixel).distance(point) < 1e-3, "the surface is not clipped");
        user.send([Event::Wheel(-1e6)]);
        assert_eq!(user.orbit().camera().validate(), Ok(()));
    }
}

#[test]
fn panning_keeps_the_point_grabbed_under_the_pointer() {
    for arguments in [&[][..], &["--ortho"]] {
        for button in [MouseButton::Right, MouseButton::Middle, MouseButton::Left] {
            let mut user = User::new(arguments);
            let (from, to) = (user.pixel_of(ON_FRONT), Pixel::new(350, 40));
            let point = user.surface(from);
            user.send((button == MouseButton::Left).then_some(Event::KeyDown(Key::LeftShift)));
            user.drag(button, from, to);
            assert_eq!((user.pixel_of(point), user.angles()), (to, (35.0, 20.0)));
        }
    }
}

#[test]
fn a_double_click_on_the_surface_chooses_the_pivot() {
    let mut user = User::new(&[]);
    let (start, pixel) = (user.orbit(), user.pixel_of(ON_FRONT));
    let point = user.surface(pixel);
    user.click(Pixel::ZERO);
    user.click(Pixel::ZERO);
    assert_eq!(user.orbit(), start);
    user.click(pixel);
    user.click(pixel);
    assert_eq!(user.orbit().target, point);
}

#[test]
fn x_cycles_the_section_with_its_cut_toward_the_camera_and_brackets_move_it() {
    let mut user = User::new(&["--azimuth", "150"]);
    let section =
        |user: &User| user.viewer.settings.section.map(|cut| (cut.axis, (cut.position * 10.0).round() / 10.0));
    for expected in
        [Some((Axis::X, 10.0)), Some((Axis::Y, 10.0)), Some((Axis::NegZ, 10.0)), None, Some((Axis::X, 10.0))]
    {
        user.tap(&[Key::X]);
        assert_eq!(section(&user), expected);
    }
    user.send("]]][".chars().map(Event::Typed));
    user.tap(&[Key::LeftShift, Key::X]);
    assert_eq!(section(&user), Some((Axis::NegX, 10.4)));
    user.send([Event::Typed('['); 80]);
    assert_eq!(section(&user), Some((Axis::NegX, 0.0)));
}

#[test]
fn a_20_mm_cube_measures_20_along_an_edge() {
    let mut user = User::new(&[]);
    assert_eq!(user.click(user.pixel_of(ON_FRONT)), None);
    user.tap(&[Key::D]);
    assert!(!user.viewer.rotating);
    assert_eq!(user.click(user.pixel_of(TOP_CORNER) + Pixel::new(3, 4)), None);
    // This one misses the model.
    let report = user.click(user.pixel_of(BOTTOM_CORNER) + Pixel::new(1, 4));
    assert_eq!(report, Some(Request::Report("Distance 20 (x 0, y 20, z 0)".into())));

    let pixel = user.pixel_of(ON_FRONT);
    user.click(pixel);
    let from = Some(user.surface(pixel));
    assert_eq!(user.viewer.ruler, Some(Ruler { from, to: None }));
    user.tap(&[Key::D]);
    assert_eq!(user.viewer.ruler, None);
}

#[test]
fn a_point_on_a_cut_is_measured_in_its_plane_and_no_hidden_vertex_is_snapped_to() {
    let mut user = User::new(&["--section", "z=19.9"]);
    user.tap(&[Key::D]);
    user.click(user.pixel_of(TOP_CORNER) + Pixel::new(-3, 3));
    user.click(user.pixel_of(ON_FRONT));
    let Some(Ruler { from: Some(from), to: Some(to) }) = user.viewer.ruler else { panic!("both clicks hit the cut") };
    assert!((from.z - 19.9).abs() < 1e-3 && (to.z - 19.9).abs() < 1e-3, "{from} {to}");
}

#[test]
fn resizing_keeps_the_model_in_the_frame_until_the_user_zooms() {
    let mut user = User::new(&[]);
    let wide = user.orbit();
    user.send([Event::Resized(100, 300)]);
    assert!(user.orbit().distance > 2.0 * wide.distance);
    user.send([Event::Typed('+')]);
    let zoomed = user.orbit();
    user.send([Event::Resized(400, 300)]);
    assert_eq!(user.orbit(), zoomed);
}

#[test]
fn a_new_version_keeps_the_camera_and_another_model_keeps_the_modes() {
    let mut user = User::new(&["--section", "x=5"]);
    user.tap(&[Key::U]);
    user.tap(&[Key::W]);
    let (orbit, settings) = (user.orbit(), user.viewer.settings);
    user.viewer.replace(cube(40.0));
    assert_eq!((user.orbit(), user.viewer.settings), (orbit, settings));

    user.viewer.close();
    user.viewer.open(cube(8.0), &user.options).unwrap();
    assert_eq!((user.orbit().target, user.orbit().up), (DVec3::splat(4.0), Axis::Z));
    assert_eq!(user.viewer.settings, Settings { section: Some(Section { axis: Axis::X, position: 1.0 }), ..settings });
}

#[test]
fn moving_the_pointer_changes_nothing_unless_a_tool_follows_it() {
    let mut user = User::new(&[]);
    for (key, follows) in [(Key::I, false), (Key::Tab, true)] {
        user.tap(&[key]);
        let before = user.viewer.visible();
        user.send([Event::Pointer(user.viewer.pointer + 9)]);
        assert_eq!(user.viewer.visible() != before, follows);
    }
}
