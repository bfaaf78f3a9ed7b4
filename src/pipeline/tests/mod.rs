//! Compares the pipeline with the [`reference`] rasterizer, and with itself, on seeded random triangles.

mod reference;

use fastrand::Rng;
use glam::{DAffine3, DVec3, Vec3};

use self::reference::Reference;
use super::view::View;
use crate::*;

/// No multiple of a tile, or even of a cell.
const SIZE: (u32, u32) = (150, 135);
/// The eye is at z = 5, so this is how many pixels a length of 1 at z = 0 spans in a picture of that size.
const PIXELS_PER_UNIT: f32 = 27.0;

fn camera(projection: Projection) -> Camera {
    Camera {
        fov_degrees: 2.0 * 0.5_f64.atan().to_degrees(),
        projection,
        ..Camera::look_at(DVec3::Z * 5.0, DVec3::ZERO, DVec3::Y)
    }
}

fn settings((width, height): (u32, u32), msaa: Msaa) -> Settings {
    Settings { width, height, msaa, show: Show::Unlit, background: Background::Colour([0; 3]), ..Settings::default() }
}

/// A triangle of one of the kinds that break rasterizers.
fn awkward_triangle(random: &mut Rng, kind: usize) -> [Vec3; 3] {
    let mut within = |reach: f32| Vec3::from([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach));
    let centre = within(2.5);
    match kind % 8 {
        // Tiny, small and ordinary.
        0 => [(); 3].map(|()| centre + within(0.04)),
        1 => [(); 3].map(|()| centre + within(0.3)),
        2 => [(); 3].map(|()| centre + within(3.0)),
        // Thin.
        3 => [centre, centre + within(0.03), centre + within(5.0)],
        // Huge, and mostly off the screen and past the guard band.
        4 => [centre, within(3000.0).with_z(1.0), within(900.0).with_z(-2.0)],
        // Through the near plane, with one corner behind the eye or two.
        5 => [centre, within(3.0), within(4.0) + Vec3::Z * 9.0],
        6 => [centre, within(4.0) + Vec3::Z * 9.0, within(40.0).with_z(6.0)],
        // With corners and edges right on samples.
        _ => [(); 3]
            .map(|()| ((centre * 20.0).round() * 8.0 + within(5.0).round() * 2.0).with_z(0.0) / 8.0 / PIXELS_PER_UNIT),
    }
}

fn colour_of(triangle: Option<usize>) -> [u8; 3] {
    triangle.map_or([0; 3], |index| [(index % 251) as u8, (index / 251 * 16) as u8, 200])
}

/// Each triangle in its own colour.
fn scene_of(triangles: &[[Vec3; 3]]) -> Scene {
    let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let colours = (0..3 * triangles.len()).map(|vertex| {
        let [r, g, b] = colour_of(Some(vertex / 3));
        VertexColour::from_srgb_bytes([r, g, b, 255])
    });
    let mesh = Mesh { colours: colours.collect(), ..Mesh::from_triangles(triangles.concat(), indices) };
    Scene::new(mesh.into()).unwrap()
}

fn reference(scene: &Scene, triangles: &[[Vec3; 3]], camera: &Camera, settings: &Settings) -> Reference {
    let transform = View::new(camera, settings, &scene.bounds()).transform(&DAffine3::IDENTITY);
    let mut reference = Reference::clear(settings.width as usize, settings.height as usize, settings.msaa);
    triangles.iter().enumerate().for_each(|(index, &corners)| reference.draw(&transform, corners, index));
    reference
}

fn renderers() -> Vec<Renderer> {
    SimdLevel::available().into_iter().map(Renderer::with_level).collect()
}

/// Checks that the same samples are covered, and gives the share of those whose winner differs.
fn compare(renderers: &mut [Renderer], triangles: &[[Vec3; 3]], camera: &Camera, settings: &Settings) -> f64 {
    let scene = scene_of(triangles);
    let expected = reference(&scene, triangles, camera, settings).samples;
    let mut disputed = 0;
    for renderer in renderers.iter_mut() {
        let found = renderer.inspect(&scene, camera, settings, 0..settings.width, 0..settings.height).unwrap();
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(&expected) {
            let context = (renderer.level.name(), settings.msaa, &triangles[..triangles.len().min(3)]);
            assert_eq!(found.primitive.is_some(), expected.triangle.is_some(), "{found:?} {context:?}");
            disputed += usize::from(found.colour != colour_of(expected.triangle));
        }
    }
    disputed as f64 / (expected.len() * renderers.len()) as f64
}

#[test]
fn each_triangle_covers_exactly_the_samples_of_the_reference() {
    let (mut random, mut renderers) = (Rng::with_seed(3), renderers());
    for round in 0..200 {
        // Small triangles can share a picture without hiding each other's faults.
        let count = [150, 12, 1, 6, 1, 1, 1, 30][round % 8];
        let triangles: Vec<_> = (0..count).map(|_| awkward_triangle(&mut random, round)).collect();
        let projection = if round % 3 == 2 { Projection::Orthographic } else { Projection::Perspective };
        compare(&mut renderers, &triangles, &camera(projection), &settings(SIZE, Msaa::ALL[round % 5]));
    }
}

#[test]
fn crowds_of_triangles_smaller_than_a_pixel_cover_exactly_the_samples_of_the_reference() {
    let (mut random, mut renderers) = (Rng::with_seed(9), renderers());
    for round in 0..30 {
        // The crowd lies over the corner of a tile, and every other one has its corners on the grid of samples.
        let (pixels, steps) = ([0.3, 0.7, 1.5][round % 3], [4096.0, 16.0][round % 2]);
        let mut within = |reach: f32| (Vec3::new(random.f32(), random.f32(), 0.0) * reach * steps).round() / steps;
        let triangles = Vec::from_iter((0..400).map(|_| {
            let corner = Vec3::new(46.0, -66.5, 0.0) + within(12.0);
            [(); 3].map(|()| (corner + within(pixels)) / PIXELS_PER_UNIT)
        }));
        compare(&mut renderers, &triangles, &camera(Projection::Orthographic), &settings(SIZE, Msaa::ALL[round % 5]));
    }
}

#[test]
fn the_nearest_triangle_wins_as_in_the_reference() {
    let (mut random, mut renderers) = (Rng::with_seed(4), renderers());
    for (round, msaa) in Msaa::ALL.into_iter().enumerate() {
        let kinds = (0..600).map(|i| if i % 40 == 0 { 4 + i / 40 % 3 } else { i % 4 });
        let camera = camera([Projection::Perspective, Projection::Orthographic][round % 2]);
        // Back faces yield a little in depth, which the reference does not know of, so all are turned to the eye.
        let facing_eye = |[a, b, c]: [Vec3; 3]| {
            let toward_eye = if round % 2 == 0 { camera.eye.as_vec3() - a } else { Vec3::Z };
            if (b - a).cross(c - a).dot(toward_eye) > 0.0 { [a, b, c] } else { [a, c, b] }
        };
        let triangles: Vec<_> = kinds.map(|kind| facing_eye(awkward_triangle(&mut random, kind))).collect();
        let disputed = compare(&mut renderers, &triangles, &camera, &settings(SIZE, msaa));
        assert!(disputed < 1e-4, "{msaa:?}: {disputed}");
    }
}

#[test]
fn the_longest_and_the_least_pictures_match_the_reference() {
    let (mut random, mut renderers) = (Rng::with_seed(5), renderers());
    for size in [(MAX_SIDE, 16), (16, MAX_SIDE), (1, 1), (129, 3)] {
        // The view is as wide as the triangles are, so that they reach the ends of the picture.
        let stretch = Vec3::new(size.0 as f32 / size.1 as f32, 1.0, 1.0);
        let triangles: Vec<_> = (2..7).map(|kind| awkward_triangle(&mut random, kind).map(|p| p * stretch)).collect();
        for triangle in triangles.chunks(1) {
            compare(&mut renderers, triangle, &camera(Projection::Perspective), &settings(size, Msaa::X2));
        }
    }
}

#[test]
fn resolving_and_the_low_pass_match_the_reference() {
    let mut random = Rng::with_seed(6);
    let flatten = |index: usize, triangle: [Vec3; 3]| triangle.map(|p| p.with_z(index as f32 / 100.0));
    let triangles: Vec<_> = (0..80).map(|index| flatten(index, awkward_triangle(&mut random, index % 4))).collect();
    let (scene, camera) = (scene_of(&triangles), camera(Projection::Perspective));
    for (msaa, lowpass) in Msaa::ALL.into_iter().flat_map(|msaa| [(msaa, false), (msaa, true)]) {
        let settings = Settings { lowpass, ..settings(SIZE, msaa) };
        let reference = reference(&scene, &triangles, &camera, &settings);
        let light = reference.resolve(|triangle| colour_of(triangle).map(srgb::decode_byte).into());
        let expected = reference.blit(&if lowpass { reference.low_pass(&light) } else { light }).to_rgba();
        for mut renderer in renderers() {
            let found = renderer.render(&scene, &camera, &settings).unwrap().to_rgba();
            let worst = found.iter().zip(&expected).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(1), "{msaa:?} {lowpass} {worst:?}");
        }
    }
}

/// The built-in model among a crowd of triangles, with some of its materials blended and some cut out.
fn busy_scene() -> Scene {
    let (mut model, mut random) = (Model::builtin(), Rng::with_seed(7));
    model.materials[0] = Material { opacity: 0.6, alpha_mode: AlphaMode::Blend, ..model.materials[0].clone() };
    model.materials.push(Material { alpha_mode: AlphaMode::Cutout(0.5), ..Material::default() });
    let positions: Vec<Vec3> = (0..3000).flat_map(|i| awkward_triangle(&mut random, [0, 1, 1, 3][i % 4])).collect();
    let colours: Vec<_> = positions.iter().map(|_| VertexColour::from_linear([(); 4].map(|()| random.f32()))).collect();
    for (primitives, material) in [
        (Primitives::Triangles((0..2000).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect()), None),
        (
            Primitives::Triangles((2000..2800).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect()),
            Some(model.materials.len() - 1),
        ),
        (Primitives::Lines((2800..3000).map(|i| [3 * i, 3 * i + 2]).collect()), None),
        (Primitives::Points, None),
    ] {
        model
            .instances
            .push(Instance { mesh: model.meshes.len(), world_from_mesh: DAffine3::from_translation(DVec3::X * 2.0) });
        model.meshes.push(Mesh {
            positions: positions.clone(),
            colours: colours.clone(),
            primitives,
            material,
            ..Mesh::default()
        });
    }
    Scene::new(model).unwrap()
}

#[test]
fn culling_and_threads_do_not_change_a_bit() {
    let (scene, mut random) = (busy_scene(), Rng::with_seed(8));
    let pools = [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for round in 0..10 {
        let eye = DVec3::from([(); 3].map(|()| random.f64() - 0.5)).normalize()
            * scene.bounds().radius()
            * [0.3, 2.0][round % 2];
        let projection = if round % 4 == 3 { Projection::Orthographic } else { Projection::Perspective };
        let camera = Camera { projection, ..Camera::look_at(eye, scene.bounds().centre(), DVec3::Y) };
        let settings = Settings { width: 301, height: 203, msaa: Msaa::ALL[round % 5], ..Settings::default() };
        let mut winners = Vec::new();
        for mut renderer in renderers() {
            let plain = pools[0].install(|| renderer.render(&scene, &camera, &settings)).unwrap();
            let threaded = pools[1].install(|| renderer.render(&scene, &camera, &settings)).unwrap();
            winners.push(renderer.inspect(&scene, &camera, &settings, 100..200, 50..150).unwrap());
            renderer.occlusion_culling = false;
            let unculled = renderer.render(&scene, &camera, &settings).unwrap();
            assert!(plain.pixels() == threaded.pixels() && plain.pixels() == unculled.pixels(), "round {round}");
        }
        // Between levels, only the rounding of colours may differ, and with it a cut-out's very edge.
        for other in &winners[1..] {
            let differing = other
                .iter()
                .zip(&winners[0])
                .filter(|(a, b)| (a.primitive, a.view_depth) != (b.primitive, b.view_depth));
            assert!(differing.count() <= 8, "round {round}");
        }
    }
}
