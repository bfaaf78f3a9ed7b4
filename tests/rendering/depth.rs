//! What is in front, how far away it is, and how well that holds at extremes of scale.

use softview::glam::{DQuat, DVec2};

use super::*;

#[test]
fn a_front_face_wins_over_a_back_face_in_the_same_place() {
    // The back face is split along the other diagonal, so the two do not round alike.
    for half in [0.02, 0.9] {
        let back = Mesh { primitives: Primitives::Triangles(vec![[1, 0, 3], [1, 3, 2]]), ..square(half, 0.0) };
        for (eye, projection) in [
            (DVec3::new(1.0, 0.7, 2.0), Projection::Perspective),
            (DVec3::new(-2.0, 0.3, 1.0), Projection::Orthographic),
        ] {
            let parts = [(back.clone(), paint(Vec3::X)), (square(half, 0.0), paint(Vec3::Z))];
            let frame = draw(
                model(parts),
                &Camera { projection, ..Camera::look_at(eye, DVec3::ZERO, DVec3::Y) },
                &plain(Msaa::X8),
            );
            assert!(frame.to_rgba().chunks(4).all(|pixel| pixel[0] == 0) && distinct(&frame) > 1);
        }
    }
}

#[test]
fn one_sided_surfaces_hide_their_backs_even_when_mirrored() {
    let one_sided = Material { double_sided: false, ..paint(Vec3::ONE) };
    for (half, scale) in [0.1, 50.0].into_iter().flat_map(|half| [(half, 1.0), (half, -1.0)]) {
        let mut model = model([(square(half, 0.0), one_sided.clone())]);
        model.instances[0].world_from_mesh = DAffine3::from_scale(DVec3::new(scale, 1.0, 1.0));
        assert_shows(&draw(model.clone(), &front(), &plain(Msaa::X4)), (32, 32), Vec3::ONE);
        assert_shows(&draw(model, &Camera { eye: -DVec3::Z, ..front() }, &plain(Msaa::X4)), (32, 32), Vec3::ZERO);
    }
}

#[test]
fn a_picture_does_not_depend_on_units_or_on_the_distance_from_the_origin() {
    let settings = Settings { width: 160, height: 120, ..Settings::default() };
    let picture = |scale: f32, offset: f64| {
        let mut model = Model::builtin();
        model.meshes.iter_mut().flat_map(|mesh| &mut mesh.positions).for_each(|position| *position *= scale);
        model
            .instances
            .iter_mut()
            .for_each(|instance| instance.world_from_mesh = DAffine3::from_translation(DVec3::splat(offset)));
        let camera = Camera::fit(&Scene::new(model.clone()).unwrap(), &settings);
        draw(model, &camera, &settings).to_rgba()
    };
    let expected = picture(1.0, 0.0);
    for found in [picture(2_f32.powi(-40), 0.0), picture(2_f32.powi(40), 0.0), picture(1.0, 6e6)] {
        assert!(found.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > 2).count() < 20);
    }
}

#[test]
fn a_detail_a_thousandth_of_the_model_neither_clips_nor_shakes() {
    let (corner, side) = (Vec3::new(0.93, 0.87, 0.71), 1e-3);
    let detail = Mesh::from_triangles(vec![corner, corner + Vec3::X * side, corner + Vec3::Y * side], vec![[0, 1, 2]]);
    let corners: Vec<DVec3> = detail.positions.iter().map(|position| position.as_dvec3()).collect();
    let scene = Scene::new(model([(square(1.0, -1.0), paint(Vec3::ZERO)), (detail, paint(Vec3::ONE))])).unwrap();
    let settings = Settings { width: 400, height: 400, ..plain(Msaa::X8) };
    for step in 0..20 {
        let eye = corners[0] + DQuat::from_rotation_y(f64::from(step) * 0.01) * DVec3::new(1e-3, 1e-3, 4e-3);
        let camera = Camera::look_at(eye, corners[0], DVec3::Y);
        let frame = Renderer::new().render(&scene, &camera, &settings).unwrap();
        let weighted = (0..400 * 400).map(|i| {
            DVec3::new(f64::from(i % 400) + 0.5, f64::from(i / 400) + 0.5, 1.0)
                * f64::from(light_at(&frame, i % 400, i / 400).x)
        });
        let sum: DVec3 = weighted.sum();
        let expected = corners.iter().map(|&corner| camera.project(corner, 400, 400).unwrap()).sum::<DVec2>() / 3.0;
        assert!((sum.truncate() / sum.z).distance(expected) < 0.06, "step {step}");
    }
}

#[test]
fn picking_finds_the_point_and_the_triangle_under_a_pixel() {
    let scene = Scene::new(model([(square(0.5, 0.25), paint(Vec3::ONE))])).unwrap();
    let pick = |pixel| Renderer::new().pick(&scene, &front(), &plain(Msaa::X4), pixel).unwrap();
    let hit = pick([40, 36]).unwrap();
    assert!(
        hit.position.distance(DVec3::new(8.5 / 32.0, -4.5 / 32.0, 0.25)) < 1e-6 && (hit.view_depth - 0.75).abs() < 1e-6
    );
    assert!(hit.corners.contains(&DVec3::new(0.5, -0.5, 0.25)));
    assert_eq!([pick([2, 2]), pick([SIDE, 0]), pick([u32::MAX; 2])], [None; 3]);
}

#[test]
fn inspected_samples_average_to_the_pixel() {
    let scene = Scene::new(Model::builtin()).unwrap();
    let settings = Settings { width: 200, height: 200, grid: Some(Axis::Y), ..Settings::default() };
    let (camera, mut renderer) = (Camera::fit(&scene, &settings), Renderer::new());
    let frame = renderer.render(&scene, &camera, &settings).unwrap();
    let samples = renderer.inspect(&scene, &camera, &settings, 100..140, 120..900).unwrap();
    assert_eq!(samples.len(), 40 * 80 * 4);
    for pixel in samples.chunks(4) {
        let mean = pixel.iter().map(|sample| Vec3::from(sample.colour.map(srgb::decode_byte))).sum::<Vec3>() / 4.0;
        assert_shows(&frame, pixel[0].pixel.into(), mean);
    }
}
