//! Gives triangles the normals that their file lacks: smooth up to a crease angle of 30°.
//!
//! Smoothing goes by position, so it crosses seams in the texture coordinates and borders between materials. Equal
//! vertices are merged first and split again only at creases, as a frame's cost follows the number of vertices.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

use super::buckets::Buckets;
use super::fan::{Corner, Fan};
use super::weld::{first_equal, position_key};
use super::{Mesh, Model};
use crate::sort::{counting_sort, span};

/// One task takes the corners at this many positions, which fit in the cache.
const TASK_POSITIONS: usize = 1 << 13;

impl Model {
    /// Gives a usable normal to every vertex that a triangle uses. The model must be valid.
    pub(crate) fn make_normals(&mut self) {
        let mut lacking: Vec<bool> = self.meshes.par_iter().map(lacks_normals).collect();
        let mut placements = vec![0_usize; self.meshes.len()];
        self.instances.iter().for_each(|instance| placements[instance.mesh] += 1);

        // Meshes that stand in one place, and nowhere else, are one surface.
        let parts = self.parts(|mesh| lacking[mesh] && placements[mesh] == 1);
        let mut groups = Vec::from_iter(parts.into_iter().map(|(_, meshes)| meshes));
        groups.iter().flatten().for_each(|&mesh| lacking[mesh] = false);
        groups.extend((0..self.meshes.len()).filter(|&mesh| lacking[mesh]).map(|mesh| vec![mesh]));

        let mut meshes = Vec::from_iter(self.meshes.iter_mut().map(Some));
        let take = |group: Vec<usize>| Vec::from_iter(group.into_iter().filter_map(|mesh| meshes[mesh].take()));
        Vec::from_iter(groups.into_iter().map(take)).into_par_iter().for_each(|mut surface| smooth(&mut surface));
    }
}

fn is_usable(normal: &Vec3) -> bool {
    normal.length_squared().is_normal()
}

fn lacks_normals(mesh: &Mesh) -> bool {
    let unusable = |vertices: &[u32]| vertices.iter().any(|&vertex| !is_usable(&mesh.normals[vertex as usize]));
    let any_unusable = || mesh.normals.par_chunks(1 << 16).any(|normals| !normals.iter().all(is_usable));
    !mesh.triangles().is_empty()
        && (mesh.normals.is_empty() || any_unusable() && mesh.indices().par_chunks(1 << 16).any(unusable))
}

fn smooth(meshes: &mut [&mut Mesh]) {
    meshes.par_iter_mut().filter(|mesh| !mesh.normals.iter().any(is_usable)).for_each(|mesh| {
        mesh.normals = Vec::new();
        mesh.merge_equal_vertices();
    });
    let (mut normals, splits) = Surface::new(meshes).smooth();

    let starts = |length: fn(&Mesh) -> usize| {
        Vec::from_iter(meshes.iter().scan(0, |start, mesh| Some(std::mem::replace(start, *start + length(mesh)))))
    };
    let (vertex_starts, corner_starts) = (starts(|mesh| mesh.positions.len()), starts(|mesh| mesh.indices().len()));
    for (mesh, &start) in meshes.iter_mut().zip(&vertex_starts).skip(1).rev() {
        mesh.normals = normals.split_off(start);
    }
    meshes[0].normals = normals;

    for Splits { copies, corners } in splits {
        let mut corners = corners.into_iter();
        for (vertex, normal, count) in copies {
            let mesh = vertex_starts.partition_point(|&start| start <= vertex as usize) - 1;
            let copy = meshes[mesh].copy_vertex(vertex as usize - vertex_starts[mesh]);
            meshes[mesh].normals[copy as usize] = normal;
            for corner in corners.by_ref().take(count as usize) {
                meshes[mesh].indices_mut()[corner as usize - corner_starts[mesh]] = copy;
            }
        }
    }
    meshes.iter_mut().for_each(|mesh| mesh.shrink_to_fit());
}

/// The vertices that one task found on creases.
#[derive(Default)]
struct Splits {
    /// Vertices to copy with another normal, and how many of `corners` move to each copy.
    copies: Vec<(u32, Vec3, u32)>,
    corners: Vec<u32>,
}

/// The triangles of several meshes as one. Vertices and corners are numbered through all of them.
struct Surface<'a> {
    positions: Cow<'a, [Vec3]>,
    triangles: Cow<'a, [[u32; 3]]>,
    /// The bits of each vertex's normal. Only the task that has its position touches it.
    normals: Vec<[AtomicU32; 3]>,
    /// The first vertex at each one's position. Empty if no two are at the same.
    places: Vec<u32>,
}

impl<'a> Surface<'a> {
    /// Takes the normals out of the meshes. Those that have none must have had their equal vertices merged.
    fn new(meshes: &'a mut [&mut Mesh]) -> Self {
        let is_welded = matches!(meshes, [mesh] if mesh.has_only_positions());
        let each = meshes.iter_mut().map(|mesh| {
            mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
            std::mem::take(&mut mesh.normals)
        });
        let normals = each.reduce(|mut all, more| {
            all.extend(more);
            all
        });
        let normals = normals.unwrap_or_default().into_iter();
        let normals = normals.map(|normal| normal.to_array().map(|value| AtomicU32::new(value.to_bits()))).collect();

        let (positions, triangles) = Mesh::concatenate(&Vec::from_iter(meshes.iter().map(|mesh| &**mesh)));
        let key = |vertex: usize| position_key(positions[vertex]);
        let places = if is_welded { Vec::new() } else { first_equal(positions.len(), key) };
        Self { positions, triangles, normals, places }
    }

    #[inline]
    fn place(&self, vertex: u32) -> u32 {
        self.places.get(vertex as usize).copied().unwrap_or(vertex)
    }

    fn lacks_normal(&self, vertex: u32) -> bool {
        !is_usable(&self.normals[vertex as usize].each_ref().map(|bits| f32::from_bits(bits.load(Relaxed))).into())
    }

    /// A normal for each vertex, and the vertices that need more than one.
    fn smooth(self) -> (Vec<Vec3>, Vec<Splits>) {
        let mut wanted = vec![false; self.positions.len()];
        for vertex in (0..self.positions.len() as u32).filter(|&vertex| self.lacks_normal(vertex)) {
            wanted[self.place(vertex) as usize] = true;
        }
        let (indices, tasks) = (self.triangles.as_flattened(), self.positions.len().div_ceil(TASK_POSITIONS));
        let place = |corner: u32| self.place(indices[corner as usize]) as usize;
        let corners = Buckets::deal(indices.len(), tasks, |corner| {
            let place = place(corner as u32);
            wanted[place].then_some((place / TASK_POSITIONS, corner as u32))
        });
        let run_task = |task| {
            let (places, mut corners) = (TASK_POSITIONS.min(self.positions.len()), corners.get(task));
            let keyed = Vec::from_iter(corners.iter().map(|&corner| (place(corner) % TASK_POSITIONS, corner)));
            let mut ends = vec![0; places];
            counting_sort(keyed.iter().copied(), &mut ends, &mut corners);
            let (mut fan, mut splits) = (Fan::default(), Splits::default());
            (0..places).for_each(|place| self.smooth_position(span(&ends, &corners, place), &mut fan, &mut splits));
            splits
        };
        let splits = (0..tasks).into_par_iter().map(run_task).collect();
        let normals =
            self.normals.into_iter().map(|normal| normal.map(|bits| f32::from_bits(bits.into_inner())).into());
        (normals.collect(), splits)
    }

    fn smooth_position(&self, corners: &[u32], fan: &mut Fan, splits: &mut Splits) {
        fan.corners.clear();
        fan.corners.extend(corners.iter().map(|&corner| {
            let (triangle, first) = (&self.triangles[corner as usize / 3], corner as usize % 3);
            let vertices = [triangle[first], triangle[[1, 2, 0][first]], triangle[[2, 0, 1][first]]];
            Corner::new(corner, vertices, &self.positions)
        }));
        fan.smooth(|vertex| self.place(vertex));

        fan.corners.sort_unstable_by_key(|corner| (corner.vertices[0], position_key(corner.normal)));
        for corners in fan.corners.chunk_by(|a, b| a.vertices[0] == b.vertices[0]) {
            let vertex = corners[0].vertices[0];
            if self.lacks_normal(vertex) {
                for (bits, value) in self.normals[vertex as usize].iter().zip(corners[0].normal.to_array()) {
                    bits.store(value.to_bits(), Relaxed);
                }
                for patch in corners.chunk_by(|a, b| a.normal == b.normal).skip(1) {
                    splits.copies.push((vertex, patch[0].normal, patch.len() as u32));
                    splits.corners.extend(patch.iter().map(|corner| corner.index));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use glam::Vec2;

    use super::*;
    use crate::Instance;
    use crate::model::shapes::{cube, faces, soup};

    fn smoothed(mesh: Mesh) -> Mesh {
        let (before, mut model) = (faces(&mesh), Model::from(mesh));
        model.make_normals();
        assert_eq!(model.validate(), Ok(()));
        assert!(faces(&model.meshes[0]) == before);
        model.meshes.remove(0)
    }

    fn rim(step: usize, sides: usize) -> Vec3 {
        Vec2::from_angle((step % sides) as f32 * TAU / sides as f32).extend(0.0)
    }

    fn tube(sides: usize) -> Vec<[Vec3; 3]> {
        let side = |(a, b)| [[a, b, b + Vec3::Z * 9.0], [a, b + Vec3::Z * 9.0, a + Vec3::Z * 9.0]];
        (0..sides).map(|step| (rim(step, sides), rim(step + 1, sides))).flat_map(side).collect()
    }

    fn assert_round(mesh: &Mesh) {
        for &triangle in mesh.triangles() {
            let [a, b, c] = mesh.corners(triangle);
            for vertex in triangle.map(|vertex| vertex as usize) {
                let outward = mesh.positions[vertex].with_z(0.0);
                let expected = outward * (b - a).cross(c - a).dot(outward).signum();
                assert!(mesh.normals[vertex].abs_diff_eq(expected, 1e-4), "{} at {outward}", mesh.normals[vertex]);
            }
        }
    }

    #[test]
    fn a_cube_has_flat_sides_and_24_vertices_at_any_scale() {
        for size in [1e-30, 1.0, 1e30] {
            for mesh in [cube(0.0, size), soup(faces(&cube(0.0, size)))].map(smoothed) {
                assert_eq!(mesh.positions.len(), 24);
                for (triangle, [a, b, c]) in mesh.triangles().iter().zip(faces(&cube(0.0, 1.0))) {
                    assert_eq!(triangle.map(|vertex| mesh.normals[vertex as usize]), [(b - a).cross(c - a); 3]);
                }
            }
        }
    }

    #[test]
    fn the_crease_angle_is_30_degrees() {
        assert_eq!(smoothed(soup(tube(11))).positions.len(), 44);
        let round = smoothed(soup(tube(12)));
        assert_eq!(round.positions.len(), 24);
        assert_round(&round);
    }

    #[test]
    fn smoothing_crosses_seams_materials_and_flipped_faces() {
        let mut seamed = soup(tube(16));
        seamed.uvs = (0..96).map(|vertex| Vec2::splat((vertex / 48) as f32)).collect();
        let seamed = smoothed(seamed);
        assert_eq!(seamed.positions.len(), 36);
        assert!(
            seamed.indices().iter().zip(0..).all(|(&vertex, at)| seamed.uvs[vertex as usize].x == (at / 48) as f32)
        );
        assert_round(&seamed);

        let mut flipped = tube(16);
        flipped.iter_mut().step_by(3).for_each(|face| face.swap(0, 1));
        assert_round(&smoothed(soup(flipped.clone())));

        let mut model = Model::from(soup(flipped[..9].to_vec()));
        model.meshes.push(soup(flipped[9..].to_vec()));
        model.instances.push(Instance { mesh: 1, ..model.instances[0] });
        model.make_normals();
        model.meshes.iter().for_each(assert_round);
    }

    #[test]
    fn only_unusable_normals_are_replaced() {
        let mut mesh = soup(tube(16));
        mesh.normals = vec![Vec3::Z * 2.0; 96];
        (mesh.normals[0], mesh.normals[1]) = (Vec3::ZERO, Vec3::NAN);
        let normals = smoothed(mesh).normals;
        assert!(normals[0].abs_diff_eq(rim(0, 16), 1e-5) && normals[1].abs_diff_eq(rim(1, 16), 1e-5));
        assert_eq!(normals[2..], [Vec3::Z * 2.0; 94]);
    }

    #[test]
    fn a_crowd_at_one_position_is_smoothed() {
        const COUNT: usize = 100_000;
        let cone = (0..COUNT).map(|step| [Vec3::Z * 3.0, rim(step, COUNT), rim(step + 1, COUNT)]);
        let cone = smoothed(soup(cone));
        assert!(cone.normals.iter().all(|normal| (normal.z - 0.1_f32.sqrt()).abs() < 0.01));
        let book = smoothed(soup((0..COUNT).map(|step| [Vec3::ZERO, Vec3::Z, rim(step, COUNT)])));
        assert!(book.normals.iter().all(|normal| normal.is_normalized() && normal.z == 0.0));
        assert_eq!(smoothed(soup(vec![[Vec3::ONE; 3]; COUNT])).normals, [Vec3::Z]);
    }

    #[test]
    fn the_result_does_not_depend_on_the_threads() {
        let mut random = fastrand::Rng::with_seed(5);
        let positions =
            Vec::from_iter((0..30_000).map(|i| Vec3::new((i % 150) as f32, (i / 150) as f32, random.f32())));
        let triangles = (0..29_000).flat_map(|i| [[i, i + 1, i + 151], [i, i + 151, i + 150]]).collect();
        let mesh = Mesh::from_triangles(positions, triangles);
        let [one, many] = [1, 5].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| smoothed(mesh.clone()))
        });
        assert!(one.normals == many.normals && one.primitives == many.primitives);
    }
}
