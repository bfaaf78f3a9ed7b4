//! What the library draws, judged against values worked out by hand.

mod coverage;
mod depth;
mod extremes;
mod look;
mod memory;
mod modes;
mod points_and_lines;
mod textures;
mod transparency;

use softview::glam::{DAffine3, DVec3, Vec2, Vec3};
use softview::*;

const SIDE: u32 = 64;

/// Looks down −Z, and shows x and y from −1 to 1 in a square picture.
fn front() -> Camera {
    Camera {
        fov_degrees: 90.0,
        projection: Projection::Orthographic,
        ..Camera::look_at(DVec3::Z, DVec3::ZERO, DVec3::Y)
    }
}

/// An unlit square picture on black.
fn plain(msaa: Msaa) -> Settings {
    Settings {
        width: SIDE,
        height: SIDE,
        msaa,
        show: Show::Unlit,
        background: Background::Colour([0; 3]),
        ..Settings::default()
    }
}

/// A counter-clockwise quad, with the image upright on it.
fn quad(corners: [[f32; 3]; 4]) -> Mesh {
    Mesh {
        uvs: vec![Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO],
        diagonals: vec![0b100, 0b001],
        ..Mesh::from_triangles(corners.map(Vec3::from).to_vec(), vec![[0, 1, 2], [0, 2, 3]])
    }
}

fn square(half: f32, z: f32) -> Mesh {
    quad([[-half, -half, z], [half, -half, z], [half, half, z], [-half, half, z]])
}

fn paint(colour: Vec3) -> Material {
    Material { colour: Some(colour), ..Material::default() }
}

fn model(parts: impl IntoIterator<Item = (Mesh, Material)>) -> Model {
    let mut model = Model::default();
    for (index, (mesh, material)) in parts.into_iter().enumerate() {
        model.meshes.push(Mesh { material: Some(index), ..mesh });
        model.materials.push(material);
        model.instances.push(Instance { mesh: index, world_from_mesh: DAffine3::IDENTITY });
    }
    model
}

/// Draws at every vector level, checks that they agree but for rounding, and gives the best level's frame.
fn draw(model: Model, camera: &Camera, settings: &Settings) -> Frame {
    let scene = Scene::new(model).unwrap();
    let draw = |level| Renderer::with_level(level).render(&scene, camera, settings).unwrap();
    let mut frames: Vec<Frame> = SimdLevel::available().into_iter().map(draw).collect();
    for other in &frames[1..] {
        assert!(other.to_rgba().iter().zip(frames[0].to_rgba()).all(|(a, b)| a.abs_diff(b) <= 2));
    }
    frames.swap_remove(0)
}

fn light_at(frame: &Frame, x: u32, y: u32) -> Vec3 {
    Vec3::from_slice(&frame.rgba(x, y).map(srgb::decode_byte))
}

#[track_caller]
fn assert_shows(frame: &Frame, (x, y): (u32, u32), light: Vec3) {
    let (found, expected) = (frame.rgba(x, y), light.min(Vec3::ONE).to_array().map(srgb::encode_byte));
    assert!((0..3).all(|i| found[i].abs_diff(expected[i]) <= 1), "({x}, {y}) is {found:?}, not {expected:?}");
}

fn distinct(frame: &Frame) -> usize {
    frame.pixels().iter().collect::<std::collections::HashSet<_>>().len()
}
