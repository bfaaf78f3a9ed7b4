//! Scenes that are unkind to a clustered, tiled rasterizer, each to one of its assumptions.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use softview::glam::{DAffine3, Vec2, Vec3};
use softview::{AlphaMode, Instance, Map, Material, Mesh, Model, Msaa, Scene, Settings};

use crate::fixture::Size;
use crate::row::Row;
use crate::{formats, torus};

const SQUARE: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];

struct Case {
    file: &'static str,
    /// Where it has two counts, they are the small one and the large one.
    name: &'static str,
    /// From the eye to the middle, in radii of the bounds.
    distance: f64,
    model: fn(Size, &mut Rng) -> Model,
}

const CASES: [Case; 7] = [
    Case { file: "screen-filling", name: "6 screen-filling triangles", distance: 0.2, model: screen_filling },
    Case { file: "slivers", name: "2,000 or 10,000 slivers", distance: 1.5, model: slivers },
    Case { file: "overdraw", name: "50 layers of overdraw", distance: 0.7, model: overdraw },
    Case { file: "foliage", name: "foliage of 2,000 or 20,000 cut-outs", distance: 1.3, model: foliage },
    Case { file: "shuffled", name: "disconnected triangles, shuffled", distance: 2.2, model: shuffled },
    Case { file: "confetti", name: "20,000 or 200,000 scattered triangles", distance: 1.8, model: confetti },
    Case { file: "instances", name: "10,000 or 100,000 instances", distance: 1.8, model: instances },
];

impl Case {
    fn build(&self, size: Size) -> Model {
        (self.model)(size, &mut Rng::with_seed(3))
    }
}

pub fn rows() -> Vec<Row> {
    let row = |case: Case| {
        Row::new(format!("unkind: {}", case.name), move |fixture| {
            fixture.time_frames_from(&Scene::new(case.build(fixture.size))?, case.distance, || fixture.size.settings())
        })
    };
    let four_k = Row::new("unkind: 3840x2160 with 8× MSAA", |fixture| {
        fixture.time_ordinary_frames(|| Settings { width: 3840, height: 2160, msaa: Msaa::X8, ..Settings::default() })
    });
    CASES.into_iter().map(row).chain([four_k]).collect()
}

/// Saves each scene in `folder`.
pub fn write(folder: &Path, size: Size) -> Result<()> {
    fs::create_dir_all(folder)?;
    CASES.iter().try_for_each(|case| formats::GLB.save(&case.build(size), &folder.join(format!("{}.glb", case.file))))
}

/// They cross near the middle, so that no order is front to back.
fn screen_filling(_: Size, random: &mut Rng) -> Model {
    let corners = [Vec2::new(-1.0, -0.8), Vec2::new(1.0, -0.8), Vec2::new(0.0, 1.2)];
    let triangle = |_| {
        let slope = in_cube(random).truncate() * 0.3;
        corners.map(|at| at.extend(at.dot(slope) + 0.01 * slope.x))
    };
    polygons((0..6).map(triangle)).into()
}

/// Each is about a pixel wide, and its bounding box covers much of the frame.
fn slivers(size: Size, random: &mut Rng) -> Model {
    let sliver = |_| {
        let [start, end] = [(); 2].map(|()| in_cube(random).normalize());
        [start, end, end + in_cube(random).normalize() * 0.004]
    };
    polygons((0..size.choose(2_000, 10_000)).map(sliver)).into()
}

/// The farthest comes first.
fn overdraw(_: Size, _: &mut Rng) -> Model {
    polygons((0..50).map(|layer| SQUARE.map(|at| at.extend(layer as f32 * 0.004)))).into()
}

/// Cut-outs hide nothing until their texture has been read.
fn foliage(size: Size, random: &mut Rng) -> Model {
    let count = size.choose(2_000, 20_000);
    let leaves = scatter(SQUARE, count, 4.0, random);
    let uvs = SQUARE.map(|at| at * 0.5 + 0.5).repeat(count);
    let image = torus::square_image(256, |at| {
        let Vec2 { x, y } = at * 2.0 - 1.0;
        let inside = x.abs() < 0.7 * (1.0 - y * y) && (5.0 * (y - x.abs())).rem_euclid(1.0) < 0.7;
        [50, (110.0 + 100.0 * at.y) as u8, 40, if inside { 255 } else { 0 }]
    });
    let map = Some(Map::default());
    let leaf = Material { colour_map: map, alpha_map: map, alpha_mode: AlphaMode::Cutout(0.5), ..Material::default() };
    Model { images: vec![image], ..torus::with_material(Mesh { uvs, ..leaves }, leaf) }
}

/// The ordinary model with each triangle shrunk a little, so that no corners can be merged.
fn shuffled(size: Size, random: &mut Rng) -> Model {
    let mesh = torus::mesh(size.primitives());
    let mut triangles = mesh.triangles().to_vec();
    random.shuffle(&mut triangles);
    let shrunk = |triangle: [u32; 3]| {
        let corners = triangle.map(|vertex| mesh.positions[vertex as usize]);
        corners.map(|at| at.lerp(corners.iter().sum::<Vec3>() / 3.0, 0.1))
    };
    polygons(triangles.into_iter().map(shrunk)).into()
}

/// They fill a volume and face every way, so that no cluster is flat or hides another.
fn confetti(size: Size, random: &mut Rng) -> Model {
    scatter([Vec2::NEG_ONE, Vec2::X, Vec2::Y], size.choose(20_000, 200_000), 3.0, random).into()
}

/// Each is an octahedron: far less than a cluster's worth of triangles.
fn instances(size: Size, random: &mut Rng) -> Model {
    let count: u32 = size.choose(10_000, 100_000);
    let corners = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let triangles = (0..4).flat_map(|i| [[i, (i + 1) % 4, 4], [(i + 1) % 4, i, 5]]).collect();
    let positions = corners.map(|at| at * 2.0 / (count as f32).sqrt()).to_vec();
    let instance = |_| {
        let turn = DAffine3::from_axis_angle(in_cube(random).as_dvec3().normalize(), random.f64() * 3.0);
        Instance { mesh: 0, world_from_mesh: DAffine3::from_translation(in_cube(random).as_dvec3()) * turn }
    };
    let mesh = Mesh { normals: corners.to_vec(), ..Mesh::from_triangles(positions, triangles) };
    Model { instances: (0..count).map(instance).collect(), ..mesh.into() }
}

/// Copies of a shape at random places and angles. For one `scale`, their total area is the same at any count.
fn scatter<const N: usize>(shape: [Vec2; N], count: usize, scale: f32, random: &mut Rng) -> Mesh {
    let copy = |_| {
        let (middle, (x, y)) = (in_cube(random), in_cube(random).normalize().any_orthonormal_pair());
        shape.map(|at| middle + (x * at.x + y * at.y) * scale / (count as f32).sqrt())
    };
    polygons((0..count).map(copy))
}

/// Flat convex polygons that share no vertex.
fn polygons<const N: usize>(polygons: impl Iterator<Item = [Vec3; N]>) -> Mesh {
    let polygons: Vec<_> = polygons.collect();
    let normals = polygons.iter().flat_map(|at| [(at[1] - at[0]).cross(at[2] - at[0]).normalize(); N]).collect();
    let fan = |first: u32| (2..N as u32).map(move |corner| [first, first + corner - 1, first + corner]);
    let triangles = (0..polygons.len()).flat_map(|polygon| fan((polygon * N) as u32)).collect();
    Mesh { normals, ..Mesh::from_triangles(polygons.into_flattened(), triangles) }
}

/// A point from −1 to 1 on each axis.
fn in_cube(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}
