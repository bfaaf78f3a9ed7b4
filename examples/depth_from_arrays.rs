//! Builds a rippled sheet from arrays, and prints its depth map as text.
//!
//! `cargo run --release --example depth_from_arrays`

use softview::glam::{Vec2, Vec3};
use softview::{Error, Framing, Mesh, Model, Orbit, Renderer, Scene, Settings, Side};

/// Vertices along each side of the sheet.
const SIDE: u32 = 64;
/// From the nearest to the farthest.
const SHADES: &[u8] = b"@%#*+=-:.";

fn main() -> Result<(), Error> {
    let vertex = |index: u32| {
        let place = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / (SIDE - 1) as f32 - 0.5;
        Vec3::new(place.x * 2.0, place.y, (place.length() * 20.0).cos() / 20.0)
    };
    let cells = (0..SIDE - 1).flat_map(|row| (0..SIDE - 1).map(move |column| row * SIDE + column));
    let triangles = cells.flat_map(|i| [[i, i + 1, i + SIDE + 1], [i, i + SIDE + 1, i + SIDE]]);
    let mesh = Mesh::from_triangles((0..SIDE * SIDE).map(vertex).collect(), triangles.collect());
    let scene = Scene::new(Model::from(mesh))?;

    let settings = Settings { width: 72, height: 36, ..Settings::default() };
    let camera = Orbit::around(&scene).seen_from(Side::Front).fit(&scene, settings.aspect(), Framing::Still).camera();
    let surface = Renderer::new().surface(&scene, &camera, &settings)?;

    let nearest = (camera.eye.z - scene.bounds().max.z) as f32;
    let step = scene.bounds().size().z as f32 / SHADES.len() as f32;
    let shade = |depth: f32| char::from(SHADES[(((depth - nearest) / step) as usize).min(SHADES.len() - 1)]);
    for row in surface.depth.chunks(settings.width as usize) {
        println!("{}", row.iter().map(|&depth| if depth > 0.0 { shade(depth) } else { ' ' }).collect::<String>());
    }
    Ok(())
}
