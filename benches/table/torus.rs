//! The ordinary model: a closed, bumpy torus that faces +Z, as triangles, lines or points, in any number.

use std::f32::consts::TAU;

use fastrand::Rng;
use softview::glam::{Vec2, Vec3};
use softview::{Image, Map, Material, Mesh, Model, Primitives, VertexColour};

/// The radius of the tube, whose middle is the unit circle.
const TUBE: f32 = 0.6;
const TEXTURE_SIDE: u32 = 1024;

/// Vertices along the ring and around the tube.
struct Grid {
    along: u32,
    around: u32,
}

impl Grid {
    fn of(vertices: u32) -> Self {
        let around = (vertices / 2).isqrt();
        Self { along: vertices.div_ceil(around), around }
    }

    fn cells(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.along).flat_map(|i| (0..self.around).map(move |j| (i, j)))
    }

    /// They are roughened, as a scan's are, so that no two triangles share a plane.
    fn positions(&self) -> Vec<Vec3> {
        let mut random = Rng::with_seed(1);
        let position = |(i, j)| {
            let (u, v) = (TAU * i as f32 / self.along as f32, TAU * j as f32 / self.around as f32);
            let radius = TUBE + 0.04 * (14.0 * u).sin() * (9.0 * v).sin() + 0.3 * random.f32() / self.around as f32;
            (Vec2::from_angle(u) * (1.0 + radius * v.cos())).extend(radius * v.sin())
        };
        self.cells().map(position).collect()
    }

    /// The corners of each cell, counter-clockwise from outside.
    fn quads(&self) -> impl Iterator<Item = [u32; 4]> {
        let index = |(i, j)| i % self.along * self.around + j % self.around;
        self.cells().map(move |(i, j)| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(index))
    }
}

/// About `count` triangles, with no normals.
pub fn mesh(count: u32) -> Mesh {
    let grid = Grid::of(count / 2);
    Mesh::from_triangles(grid.positions(), grid.quads().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// About `count` lines.
pub fn lines(count: u32) -> Mesh {
    let grid = Grid::of(count / 2);
    let lines = grid.quads().flat_map(|[a, b, _, d]| [[a, b], [a, d]]).collect();
    Mesh { positions: grid.positions(), primitives: Primitives::Lines(lines), ..Mesh::default() }
}

/// About `count` points.
pub fn points(count: u32) -> Mesh {
    Mesh { positions: Grid::of(count).positions(), ..Mesh::default() }
}

/// Adds the normals of the tube without its bumps.
pub fn with_normals(mesh: Mesh) -> Mesh {
    let normals = mesh.positions.iter().map(|&at| (at - at.with_z(0.0).normalize()).normalize()).collect();
    Mesh { normals, ..mesh }
}

pub fn with_colours(mesh: Mesh) -> Mesh {
    let colour = |&at: &Vec3| VertexColour::from_srgb((at * 0.3 + 0.55).extend(1.0).to_array());
    Mesh { colours: mesh.positions.iter().map(colour).collect(), ..mesh }
}

/// Projects a noisy chequerboard along Z.
pub fn textured(mesh: Mesh) -> Model {
    let uvs = mesh.positions.iter().map(|at| at.truncate() * 0.4).collect();
    let mut random = Rng::with_seed(2);
    let image = square_image(TEXTURE_SIDE, |at| {
        let square = (at * 8.0).as_uvec2();
        let red = if (square.x + square.y).is_multiple_of(2) { 200 } else { 60 };
        [red + random.u8(..40), 120 + random.u8(..40), 90, 255]
    });
    let material = Material { colour_map: Some(Map::default()), ..Material::default() };
    Model { images: vec![image], ..with_material(Mesh { uvs, ..mesh }, material) }
}

pub fn with_material(mesh: Mesh, material: Material) -> Model {
    Model { materials: vec![material], ..Mesh { material: Some(0), ..mesh }.into() }
}

/// An image whose texels are a function of their place, from 0 to 1.
pub fn square_image(side: u32, mut texel: impl FnMut(Vec2) -> [u8; 4]) -> Image {
    let place = |index| (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
    Image { width: side, height: side, texels: (0..side * side).map(|index| texel(place(index))).collect() }
}
