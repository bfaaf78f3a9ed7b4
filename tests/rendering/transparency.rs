//! Blending, cut-outs and transparent backgrounds.

use super::*;

fn glass(colour: Vec3, opacity: f32) -> Material {
    Material { opacity, alpha_mode: AlphaMode::Blend, ..paint(colour) }
}

#[test]
fn three_crossing_quads_blend_by_depth_in_all_six_orders() {
    // Each has z = slope × x + offset, so their order changes three times across the picture.
    let panes = [(0.4, 0.0, Vec3::X, 0.5), (-0.4, 0.0, Vec3::Y, 0.3), (0.0, 0.2, Vec3::Z, 0.7)];
    let part = |index: usize| {
        let (slope, offset, colour, opacity) = panes[index];
        (
            quad([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x, y, slope * x + offset])),
            glass(colour, opacity),
        )
    };
    for (order, msaa) in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]
        .into_iter()
        .flat_map(|order| Msaa::ALL.map(|msaa| (order, msaa)))
    {
        let wall = (square(1.0, -0.9), paint(Vec3::splat(0.25)));
        let frame = draw(model(order.map(part).into_iter().chain([wall])), &front(), &plain(msaa));
        for column in 0..SIDE {
            let (x, mut sorted) = ((column as f32 + 0.5) / 32.0 - 1.0, panes);
            sorted.sort_by(|a, b| (a.0 * x + a.1).total_cmp(&(b.0 * x + b.1)));
            assert_shows(
                &frame,
                (column, 20),
                sorted.iter().fold(Vec3::splat(0.25), |under, pane| under.lerp(pane.2, pane.3)),
            );
        }
    }
}

#[test]
fn fifty_layers_all_count_and_an_opaque_surface_hides_those_behind_it() {
    let layers = (0..50).map(|i| (square(1.0, i as f32 / 100.0), glass(Vec3::ONE, 0.02)));
    let frame = draw(model(layers.chain([(square(0.5, 0.395), paint(Vec3::ZERO))])), &front(), &plain(Msaa::X4));
    assert_shows(&frame, (2, 2), Vec3::splat(1.0 - 0.98_f32.powi(50)));
    assert_shows(&frame, (32, 32), Vec3::splat(1.0 - 0.98_f32.powi(10)));
}

#[test]
fn a_cut_out_shows_what_is_behind_its_holes() {
    let images = vec![Image { width: 2, height: 1, texels: vec![[255; 4], [255, 255, 255, 0]] }];
    let alpha_map = Some(Map { wrap: [Wrap::Clamp; 2], ..Map::default() });
    let leaf = Material { alpha_map, alpha_mode: AlphaMode::Cutout(0.5), ..paint(Vec3::Y) };
    for msaa in Msaa::ALL {
        let parts = [(square(1.0, 0.5), leaf.clone()), (square(1.0, 0.0), paint(Vec3::Z))];
        let frame = draw(Model { images: images.clone(), ..model(parts) }, &front(), &plain(msaa));
        (0..SIDE * SIDE)
            .for_each(|i| assert_shows(&frame, (i % SIDE, i / SIDE), if i % SIDE < 32 { Vec3::Y } else { Vec3::Z }));
    }
}

#[test]
fn depth_is_that_of_the_nearest_surface_that_is_at_least_half_solid() {
    let parts = [
        (square(1.0, 0.6), glass(Vec3::ONE, 0.4)),
        (square(0.5, 0.3), glass(Vec3::ONE, 0.5)),
        (square(0.8, 0.0), paint(Vec3::ONE)),
    ];
    let surface = Renderer::new().surface(&Scene::new(model(parts)).unwrap(), &front(), &plain(Msaa::X8)).unwrap();
    for (x, depth) in [(1, 0.0), (10, 1.0), (32, 0.7)] {
        assert!((surface.depth[32 * SIDE as usize + x] - depth).abs() < 1e-5);
    }
}

#[test]
fn a_transparent_background_gets_straight_alpha() {
    for (lowpass, opacity) in [(false, 1.0), (true, 1.0), (false, 0.5)] {
        let settings = Settings { background: Background::Transparent, lowpass, ..plain(Msaa::X4) };
        let frame =
            draw(model([(square(0.515625, 0.0), glass(Vec3::new(1.0, 0.5, 0.0), opacity))]), &front(), &settings);
        assert!(
            frame.to_rgba().chunks(4).all(|pixel| pixel[3] == 0 || (pixel[0] == 255 && pixel[1].abs_diff(188) <= 1))
        );
        assert_eq!(
            [0, 15, 32].map(|x| frame.rgba(x, 32)[3]),
            [0.0, 0.5, 1.0].map(|cover| (cover * opacity * 255.0).round() as u8)
        );
    }
}
