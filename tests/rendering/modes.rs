//! The depth view, normals, wireframes, edges and the grid.

use super::*;

fn showing(show: Show) -> Settings {
    Settings { show, ..plain(Msaa::X8) }
}

#[test]
fn the_depth_view_is_linear_from_white_to_a_grey_on_black() {
    let steps = [(0.2, 0.0), (0.4, -1.0), (0.8, -2.0)].map(|(half, z)| (square(half * (2.0 - z), z), paint(Vec3::X)));
    let camera = Camera { fov_degrees: 90.0, ..Camera::look_at(DVec3::Z * 2.0, DVec3::ZERO, DVec3::Y) };
    let frame = draw(model(steps), &camera, &Settings { background: Background::default(), ..showing(Show::Depth) });
    for (x, grey) in [(32, 255), (22, 156), (10, 56), (1, 0)] {
        assert!(frame.rgba(x, 32)[..3].iter().all(|found| found.abs_diff(grey) <= 1), "{:?}", frame.rgba(x, 32));
    }
}

#[test]
fn normals_show_as_half_plus_a_half() {
    let mesh = Mesh { normals: vec![Vec3::new(-0.6, 0.0, 0.8); 4], ..square(1.0, 0.0) };
    assert_shows(
        &draw(mesh.into(), &front(), &showing(Show::Normals)),
        (9, 9),
        Vec3::from([0.2, 0.5, 0.9].map(srgb::decode)),
    );
}

#[test]
fn a_wireframe_leaves_out_diagonals_and_hidden_lines() {
    let frame = draw(
        model([(square(0.75, 0.5), paint(Vec3::ONE)), (square(0.25, 0.0), paint(Vec3::ONE))]),
        &front(),
        &showing(Show::Wireframe),
    );
    (12..52).flat_map(|y| (12..52).map(move |x| (x, y))).for_each(|pixel| assert_shows(&frame, pixel, Vec3::ZERO));
    assert!(light_at(&frame, 8, 32).x > 0.5);
}

#[test]
fn an_outline_is_as_wide_as_an_edge_between_two_faces() {
    let half =
        |left: f32| quad([[left + 0.1, -0.9, 0.0], [left + 0.8, -0.9, 0.0], [left + 0.7, 0.9, 0.0], [left, 0.9, 0.0]]);
    let (left, mut right) = (half(-0.7), half(0.0));
    (right.positions[0], right.positions[3]) = (left.positions[1], left.positions[2]);
    let frame = draw(model([(left, paint(Vec3::X)), (right, paint(Vec3::Y))]), &front(), &showing(Show::Wireframe));
    let ink = |first: u32| {
        (first..first + 20)
            .flat_map(|x| (10..54).map(move |y| (x, y)))
            .map(|(x, y)| light_at(&frame, x, y).x)
            .sum::<f32>()
    };
    assert!(
        (ink(0) / ink(22) - 1.0).abs() < 0.1 && (ink(44) / ink(22) - 1.0).abs() < 0.1,
        "{:?}",
        [0, 22, 44].map(ink)
    );
}

#[test]
fn edges_darken_the_surface_only_along_polygons() {
    let frame =
        draw(model([(square(0.75, 0.0), paint(Vec3::ONE))]), &front(), &Settings { edges: true, ..plain(Msaa::X4) });
    assert_shows(&frame, (32, 31), Vec3::ONE);
    assert!((0.05..0.3).contains(&light_at(&frame, 8, 32).x));
}

#[test]
fn the_grid_lies_under_the_model_with_coloured_axes_and_stays_out_of_its_depth() {
    let scene = Scene::new(model([(square(1.0, 0.0), paint(Vec3::ONE))])).unwrap();
    assert!((scene.grid_spacing() - 0.1).abs() < 1e-12);
    let camera = Camera { eye: DVec3::Z * 1.5, ..front() };
    let (settings, mut renderer) =
        (Settings { width: 600, height: 600, grid: Some(Axis::Z), ..plain(Msaa::X4) }, Renderer::new());
    let frame = renderer.render(&scene, &camera, &settings).unwrap();
    let (x_axis, y_axis) = (light_at(&frame, 550, 300), light_at(&frame, 300, 50));
    assert!(x_axis.x > 3.0 * x_axis.y && y_axis.y > 3.0 * y_axis.x && light_at(&frame, 550, 280).x > 0.02);
    assert_eq!(renderer.pick(&scene, &camera, &settings, [550, 300]).unwrap(), None);
}
