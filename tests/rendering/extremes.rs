//! Cameras, transforms and positions that make no sense must still give a picture or an error.

use super::*;

#[test]
fn wild_numbers_never_panic() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut renderers: Vec<_> = SimdLevel::available().into_iter().map(Renderer::with_level).collect();
    let mut drawn = 0;
    for round in 0..1500 {
        let mut number = |wildness: f64| {
            let wild = [0.0, 1e-300, 1e-38, 1e-20, 1e-6, 1e6, 1e20, 3e38, 1e300][random.usize(..9)];
            (random.f64() * 2.0 - 1.0) * if random.f64() < wildness { wild } else { 1.0 }
        };
        let mut point = |wildness: f64| DVec3::from([(); 3].map(|()| number(wildness)));
        let positions: Vec<Vec3> = (0..12).map(|_| point(0.04).as_vec3()).collect();
        let primitives = match round % 4 {
            0 => Primitives::Points,
            1 => Primitives::Lines((0..11).map(|i| [i, i + 1]).collect()),
            _ => Primitives::Triangles((0..10).map(|i| [i, i + 1, i + 2]).collect()),
        };
        let alpha_mode = [AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Cutout(0.1)][round % 3];
        let material = Material { opacity: 0.5, alpha_mode, colour_map: Some(Map::default()), ..Material::default() };
        let mesh =
            Mesh { uvs: positions.iter().map(|at| at.truncate()).collect(), positions, primitives, ..Mesh::default() };
        let mut model =
            Model { images: vec![Image { width: 3, height: 2, texels: vec![[9; 4]; 6] }], ..model([(mesh, material)]) };
        model.instances[0].world_from_mesh = DAffine3::from_cols(point(0.1), point(0.1), point(0.1), point(0.1));

        let camera = Camera {
            fov_degrees: [40.0, 40.0, 1e-9, 0.01, 179.9999][round % 5],
            projection: [Projection::Perspective, Projection::Orthographic][round / 4 % 2],
            ..Camera::look_at(point(0.2), point(0.1), DVec3::Y)
        };
        let settings = Settings {
            width: 37,
            height: 21,
            msaa: Msaa::ALL[round / 7 % 5],
            show: [Show::Shaded, Show::Depth, Show::Wireframe][round / 11 % 3],
            grid: (round % 7 == 0).then_some(Axis::Y),
            section: (round % 13 == 0).then_some(Section { axis: Axis::X, position: point(0.2).x }),
            ..Settings::default()
        };
        let Ok(scene) = Scene::new(model) else { continue };
        let count = renderers.len();
        let renderer = &mut renderers[round / 3 % count];
        drawn += usize::from(renderer.render(&scene, &camera, &settings).is_ok());
        assert_eq!(renderer.pick(&scene, &camera, &settings, [18, 10]).is_ok(), camera.validate().is_ok());
    }
    assert!(drawn > 1000, "{drawn}");
}
