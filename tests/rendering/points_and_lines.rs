//! Points and lines, through the same depth test and MSAA as triangles.

use super::*;

fn total_light(frame: &Frame) -> f32 {
    (0..frame.width() * frame.height()).map(|i| light_at(frame, i % frame.width(), i / frame.width()).x).sum()
}

fn line(from: Vec3, to: Vec3) -> Mesh {
    Mesh { positions: vec![from, to], primitives: Primitives::Lines(vec![[0, 1]]), ..Mesh::default() }
}

/// Points on a square lattice from −`half` to `half`, at the heights that `z` gives.
fn lattice(side: u32, half: f32, z: impl Fn(Vec2) -> f32) -> Mesh {
    let place = |i: u32| (Vec2::new((i % side) as f32, (i / side) as f32) / (side - 1) as f32 * 2.0 - 1.0) * half;
    Mesh { positions: (0..side * side).map(place).map(|at| at.extend(z(at))).collect(), ..Mesh::default() }
}

#[test]
fn a_line_is_as_wide_at_every_angle() {
    for step in 0..12 {
        let end = Vec2::from_angle(step as f32 * 0.27 + 0.05).extend(0.0) * 0.75;
        // Along some slopes the samples line up, so the line is tried at several places across a pixel.
        let at = |shift: Vec3| {
            total_light(&draw(model([(line(shift - end, shift + end), paint(Vec3::ONE))]), &front(), &plain(Msaa::X8)))
        };
        let light = (0..10).map(|i| at(end.cross(Vec3::Z) * i as f32 * 0.0031)).sum::<f32>() / 10.0;
        assert!((light / (49.5 * 1.5) - 1.0).abs() < 0.03, "{light}");
    }
}

#[test]
fn a_line_shows_on_a_surface_and_not_behind_one() {
    let parts = [
        (line(-Vec3::X, Vec3::X), paint(Vec3::X)),
        (square(1.0, 0.0), paint(Vec3::Z)),
        (square(0.3, 0.2), paint(Vec3::Y)),
    ];
    let frame = draw(model(parts), &front(), &plain(Msaa::Off));
    assert_shows(&frame, (5, 32), Vec3::X);
    assert_shows(&frame, (32, 32), Vec3::Y);
}

#[test]
fn a_line_that_passes_the_eye_reaches_the_edge_of_the_picture() {
    let camera = Camera::look_at(DVec3::Z, DVec3::ZERO, DVec3::Y);
    let frame = draw(
        model([(line(Vec3::new(0.0, -0.1, -5.0), Vec3::new(0.0, -0.1, 5.0)), paint(Vec3::ONE))]),
        &camera,
        &plain(Msaa::Off),
    );
    (36..SIDE).for_each(|y| assert_shows(&frame, (32, y), Vec3::ONE));
    assert_shows(&frame, (32, 20), Vec3::ZERO);
}

#[test]
fn points_close_the_gaps_between_them_and_are_from_one_to_eight_pixels() {
    let light = |mesh: Mesh| total_light(&draw(model([(mesh, paint(Vec3::ONE))]), &front(), &plain(Msaa::X8)));
    assert!(light(lattice(24, 1.1, |_| 0.0)) > 0.99 * 4096.0);
    assert!((light(lattice(2, 0.5, |_| 0.0)) / (4.0 * std::f32::consts::PI * 16.0) - 1.0).abs() < 0.03);
    assert!((light(lattice(10, 1e-5, |_| 0.0)) - 1.0).abs() < 0.05);
}

#[test]
fn a_bare_cloud_shows_its_shape() {
    let stepped = lattice(100, 1.1, |at| if at.x > 0.0 { 0.3 } else { 0.0 });
    let frame = draw(stepped.into(), &front(), &Settings { show: Show::Shaded, ..plain(Msaa::X4) });
    let [far, in_shadow, near] = [8, 30, 40].map(|x| light_at(&frame, x, 32).x);
    assert!(in_shadow < 0.5 * far && (far - near).abs() < 0.01, "{far} {in_shadow} {near}");
}
