//! Which samples a triangle covers, and what MSAA makes of them.

use super::*;

fn triangle(corners: [[f32; 3]; 3]) -> Mesh {
    Mesh::from_triangles(corners.map(Vec3::from).to_vec(), vec![[0, 1, 2]])
}

/// A grid of cells whose inner corners are moved at random, often right onto samples. It overfills the view.
fn jittered_grid(cells: u32, random: &mut fastrand::Rng) -> Mesh {
    let at = |i: u32| i as f32 / cells as f32 * 2.5 - 1.25;
    let mut jitter = |at: f32| ((at + (random.f32() - 0.5) / cells as f32 * 0.4) * 512.0).round() / 512.0;
    let positions =
        (0..(cells + 1).pow(2)).map(|i| Vec3::new(jitter(at(i % (cells + 1))), jitter(at(i / (cells + 1))), 0.0));
    let corners = (0..cells * cells).map(|i| i + i / cells);
    Mesh::from_triangles(
        positions.collect(),
        corners.flat_map(|i| [[i, i + 1, i + cells + 2], [i, i + cells + 2, i + cells + 1]]).collect(),
    )
}

/// Spokes around a pixel's centre.
fn fan(spokes: u32, radius: f32) -> Mesh {
    let rim =
        (0..spokes).map(|i| Vec2::from_angle(i as f32 / spokes as f32 * std::f32::consts::TAU).extend(0.0) * radius);
    let positions = rim.chain([Vec3::ZERO]).map(|p| p + Vec3::new(1.0, 1.0, 0.0) / SIDE as f32).collect();
    Mesh::from_triangles(positions, (0..spokes).map(|i| [spokes, i, (i + 1) % spokes]).collect())
}

#[test]
fn fans_and_grids_cover_every_sample_once() {
    let mut random = fastrand::Rng::with_seed(1);
    // Half-transparent white is lighter wherever it is drawn twice, and black where it is not drawn.
    let glass = Material { opacity: 0.5, alpha_mode: AlphaMode::Blend, ..paint(Vec3::ONE) };
    for msaa in Msaa::ALL {
        let grids = [3, 20, 150].map(|cells| jittered_grid(cells, &mut random));
        for mesh in grids.into_iter().chain([fan(8, 2.0), fan(500, 3.0), fan(40, 1e5)]) {
            for side in [SIDE, 5 * SIDE] {
                let settings = Settings { width: side, height: side, ..plain(msaa) };
                let frame = draw(model([(mesh.clone(), glass.clone())]), &front(), &settings);
                assert!(frame.to_rgba().chunks(4).all(|pixel| pixel[0].abs_diff(188) <= 1), "{msaa:?}");
            }
        }
    }
}

#[test]
fn a_tessellated_flat_colour_shows_no_seam_even_through_the_near_plane() {
    let mesh = jittered_grid(60, &mut fastrand::Rng::with_seed(2));
    let grazing = Camera::look_at(DVec3::new(0.01, 0.02, 0.003), DVec3::new(0.012, 0.024, 0.0), DVec3::Z);
    for (msaa, camera) in Msaa::ALL.into_iter().flat_map(|msaa| [(msaa, front()), (msaa, grazing)]) {
        assert_eq!(distinct(&draw(model([(mesh.clone(), paint(Vec3::new(0.8, 0.3, 0.1)))]), &camera, &plain(msaa))), 1);
    }
}

fn slanted_edge() -> Model {
    model([(triangle([[-3.0, -0.23, 0.0], [3.0, 0.19, 0.0], [0.0, 9.0, 0.0]]), paint(Vec3::ONE))])
}

#[test]
fn a_slanted_edge_has_one_more_shade_than_there_are_samples() {
    for msaa in Msaa::ALL {
        assert_eq!(distinct(&draw(slanted_edge(), &front(), &plain(msaa))), msaa.positions().len() + 1, "{msaa:?}");
    }
}

/// The summed squared error in linear light against a picture with 16 × 16 samples for each pixel, for 1, 2, 4 and 8.
fn errors(model: &Model) -> [f32; 4] {
    let fine = draw(model.clone(), &front(), &Settings { width: 16 * SIDE, height: 16 * SIDE, ..plain(Msaa::Off) });
    let truth =
        |x: u32, y: u32| (0..256).map(|i| light_at(&fine, 16 * x + i % 16, 16 * y + i / 16)).sum::<Vec3>() / 256.0;
    [Msaa::Off, Msaa::X2, Msaa::X4, Msaa::X8].map(|msaa| {
        let frame = draw(model.clone(), &front(), &plain(msaa));
        (0..SIDE * SIDE).map(|i| light_at(&frame, i % SIDE, i / SIDE).distance_squared(truth(i % SIDE, i / SIDE))).sum()
    })
}

#[test]
fn more_samples_come_closer_to_a_supersampled_picture() {
    let errors = errors(&slanted_edge());
    assert!(errors.is_sorted_by(|more, less| more > less), "{errors:?}");
}

#[test]
fn triangles_that_pass_through_each_other_meet_in_a_smooth_line() {
    let tilted = triangle([[-9.0, -3.0, -0.23], [9.0, -3.0, -0.12], [0.0, 9.0, 0.5]]);
    let crossing = model([(square(2.0, 0.0), paint(Vec3::X)), (tilted, paint(Vec3::Z))]);
    let errors = errors(&crossing);
    assert!(errors[3] < errors[0] / 10.0, "{errors:?}");
    assert_eq!(distinct(&draw(crossing, &front(), &plain(Msaa::X4))), 5);
}

#[test]
fn the_green_triangle_is_in_front_and_blends_only_with_the_blue_one() {
    let ([green, blue], background) = ([[217, 238, 185], [185, 217, 238]], [0x20, 0x24, 0x2c]);
    let camera = Camera { fov_degrees: 45.0, ..Camera::look_at(DVec3::Z * 5.0, DVec3::ZERO, DVec3::Y) };
    let settings = Settings { width: 700, height: 700, show: Show::Unlit, ..Settings::default() };
    let in_order = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/triangles.obj")).unwrap();
    let mut reversed = in_order.clone();
    let Primitives::Triangles(triangles) = &mut reversed.meshes[0].primitives else { panic!("not triangles") };
    triangles.reverse();

    let frame = draw(in_order, &camera, &settings);
    assert!(frame.pixels() == draw(reversed, &camera, &settings).pixels());
    assert_eq!(
        [(400, 300), (550, 300), (5, 5)].map(|(x, y)| frame.rgba(x, y)[..3].to_vec()),
        [green, blue, background]
    );

    // This stretch of the green triangle's right edge lies over the blue one.
    let [green, blue] = [green, blue].map(|colour| Vec3::from(colour.map(srgb::decode_byte)));
    let mut blends = 0;
    for (x, y) in (270..325).flat_map(|y| (480..580).map(move |x| (x, y))) {
        let share = ((light_at(&frame, x, y).z - green.z) / (blue.z - green.z) * 4.0).round() / 4.0;
        assert!((0.0..=1.0).contains(&share));
        assert_shows(&frame, (x, y), green.lerp(blue, share));
        blends += usize::from(share.fract() > 0.0);
    }
    assert!(blends >= 55);
}

#[test]
fn a_model_without_any_area_is_an_error_and_not_a_blank_picture() {
    let mut shrunk = Model::from(square(1.0, 0.0));
    shrunk.instances[0].world_from_mesh = DAffine3::from_scale(DVec3::ZERO);
    for model in [shrunk, triangle([[0.0; 3], [1.0; 3], [2.0; 3]]).into()] {
        assert!(Scene::new(model).is_err_and(|error| error.to_string().contains("nothing to draw")));
    }
}
