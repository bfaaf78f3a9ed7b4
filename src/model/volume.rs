//! The volume that a model encloses.
//!
//! One pass that keeps no table tells whether a surface is closed. Only then are its vertices welded, to find its
//! shells.

use std::collections::HashMap;
use std::iter::Sum;

use glam::{DAffine3, Vec3};
use rayon::prelude::*;

use super::shells::{Shell, find_shells, total};
use super::weld::{Hasher, position_key};
use super::{Mesh, Model};

/// Open parts with different transforms may close each other. They are tried up to this many repeated triangles.
const MAX_REPEATED_TRIANGLES: usize = 1 << 20;

/// The volume inside the model's triangles, if they are closed.
pub(super) fn enclosed(model: &Model) -> Option<f64> {
    let rims: Vec<Rim> = model.meshes.par_iter().map(Rim::of).collect();
    let rim = |meshes: &[usize]| meshes.iter().map(|&mesh| rims[mesh]).sum::<Rim>();

    // A part is the meshes that share a transform, such as one solid's several materials.
    let mut placements = HashMap::<Vec<usize>, Vec<DAffine3>>::new();
    for (world_from_mesh, meshes) in model.parts(|mesh| !model.meshes[mesh].triangles().is_empty()) {
        placements.entry(meshes).or_default().push(world_from_mesh);
    }
    let mut placements = Vec::from_iter(placements);
    placements.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let (closed, open): (Vec<_>, Vec<_>) = placements.into_iter().partition(|(meshes, _)| rim(meshes).is_closed());

    let mut shells = if open.is_empty() { Vec::new() } else { shells_across_parts(model, &open)? };
    shells.par_extend(closed.par_iter().flat_map_iter(|(meshes, transforms)| {
        let shells =
            find_shells(&Vec::from_iter(meshes.iter().map(|&mesh| &model.meshes[mesh])), rim(meshes).is_wound_alike());
        Vec::from_iter(transforms.iter().flat_map(|&transform| shells.iter().map(move |shell| shell.placed(transform))))
    }));
    (!shells.is_empty()).then(|| total(shells))
}

/// A checksum of a surface's edges, in which an edge cancels another between the same positions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rim {
    /// Zero if every edge is matched by one that runs the other way: closed, and wound consistently.
    directed: u64,
    /// Zero if every edge is matched.
    undirected: u64,
}

impl Rim {
    fn of(mesh: &Mesh) -> Self {
        mesh.sum_over_triangles(Self::of_triangle)
    }

    #[inline]
    pub(crate) fn of_triangle(corners: [Vec3; 3]) -> Self {
        let hasher = Hasher::new();
        let edge = |from: u64, to: u64| Self {
            directed: from.wrapping_mul(to.rotate_left(32)).wrapping_sub(to.wrapping_mul(from.rotate_left(32))),
            undirected: if from == to { 0 } else { from.wrapping_mul(to) },
        };
        let [a, b, c] = corners.map(|corner| hasher.hash(position_key(corner)));
        [edge(a, b), edge(b, c), edge(c, a)].into_iter().sum()
    }

    pub(crate) fn is_closed(self) -> bool {
        self.is_wound_alike() || self.undirected == 0
    }

    pub(crate) fn is_wound_alike(self) -> bool {
        self.directed == 0
    }
}

impl Sum for Rim {
    fn sum<I: Iterator<Item = Self>>(rims: I) -> Self {
        rims.fold(Self::default(), |a, b| Self {
            directed: a.directed.wrapping_add(b.directed),
            undirected: a.undirected ^ b.undirected,
        })
    }
}

/// The shells that open parts form together, if they are closed.
fn shells_across_parts(model: &Model, parts: &[(Vec<usize>, Vec<DAffine3>)]) -> Option<Vec<Shell>> {
    let placed = || parts.iter().flat_map(|(meshes, transforms)| transforms.iter().map(move |place| (meshes, place)));
    let placed_meshes =
        || placed().flat_map(|(meshes, place)| meshes.iter().map(move |&mesh| (&model.meshes[mesh], place)));
    let size = |mesh: &Mesh| mesh.triangles().len().max(mesh.positions.len());
    let stored: usize = model.meshes.iter().map(size).sum();
    if placed().count() < 2
        || placed_meshes().map(|(mesh, _)| size(mesh)).sum::<usize>() > stored + MAX_REPEATED_TRIANGLES
    {
        return None;
    }
    let origin = parts[0].1[0].translation;
    let bake = |(mesh, place): (&Mesh, &DAffine3)| {
        let positions =
            mesh.positions.iter().map(|point| (place.transform_point3(point.as_dvec3()) - origin).as_vec3());
        let mirrored = place.matrix3.determinant() < 0.0;
        let triangles = mesh.triangles().iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        Mesh::from_triangles(positions.collect(), triangles.collect())
    };
    let rim: Rim = placed_meshes().map(|placed| Rim::of(&bake(placed))).sum();
    rim.is_closed().then(|| {
        let baked = Vec::from_iter(placed_meshes().map(bake));
        let shells = find_shells(&Vec::from_iter(&baked), rim.is_wound_alike());
        shells.into_iter().map(|shell| shell.placed(DAffine3::from_translation(origin))).collect()
    })
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::Instance;
    use crate::model::shapes::{cube, faces, soup};

    fn volume(faces: &[&[[Vec3; 3]]]) -> Option<f64> {
        enclosed(&soup(faces.concat()).into())
    }

    fn outward(min: f32, max: f32) -> Vec<[Vec3; 3]> {
        faces(&cube(min, max))
    }

    fn inward(min: f32, max: f32) -> Vec<[Vec3; 3]> {
        outward(min, max).into_iter().map(|[a, b, c]| [a, c, b]).collect()
    }

    #[test]
    fn a_solid_has_its_volume_whichever_way_it_is_wound() {
        assert_eq!(volume(&[&outward(1.0, 3.0)]), Some(8.0));
        assert_eq!(volume(&[&inward(1e6, 1e6 + 2.0)]), Some(8.0));
        assert_eq!(volume(&[&outward(0.0, 2.0), &inward(3.0, 4.0)]), Some(9.0));
        for count in 1..12 {
            assert_eq!(volume(&[&inward(1.0, 3.0)[..count], &outward(1.0, 3.0)[count..]]), Some(8.0));
        }
    }

    #[test]
    fn cavities_are_taken_away() {
        assert_eq!(volume(&[&outward(0.0, 3.0), &inward(1.0, 2.0)]), Some(26.0));
        assert_eq!(volume(&[&outward(1.0, 2.0), &inward(0.0, 3.0)]), Some(26.0));
        assert_eq!(volume(&[&outward(0.0, 5.0), &inward(1.0, 4.0), &outward(2.0, 3.0)]), Some(99.0));
        assert_eq!(volume(&[&outward(0.0, 3.0), &outward(1.0, 2.0)[..2], &inward(1.0, 2.0)[2..]]), Some(26.0));
    }

    #[test]
    fn open_surfaces_have_no_volume_and_degenerate_triangles_open_none() {
        assert_eq!(volume(&[&outward(0.0, 1.0)[1..]]), None);
        assert_eq!(enclosed(&Mesh { positions: vec![Vec3::ONE], ..Mesh::default() }.into()), None);
        assert_eq!(volume(&[&outward(0.0, 1.0), &[[Vec3::X, Vec3::X, Vec3::ONE]]]), Some(1.0));
    }

    #[test]
    fn meshes_close_each_other_and_mirrored_instances_add() {
        let (whole, mirror) = (outward(0.0, 1.0), DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0)));
        let shift = DAffine3::from_translation(DVec3::X);
        let moved = whole[5..].iter().map(|face| face.map(|corner| corner - Vec3::X));
        let meshes = vec![soup(whole[..5].to_vec()), soup(whole[5..].to_vec()), soup(moved)];
        let volume = |placed: &[(usize, DAffine3)]| {
            let instances = placed.iter().map(|&(mesh, world_from_mesh)| Instance { mesh, world_from_mesh }).collect();
            enclosed(&Model { meshes: meshes.clone(), instances, ..Model::default() })
        };
        assert_eq!(volume(&[(0, shift), (0, mirror), (1, mirror), (1, shift)]), Some(3.0));
        assert_eq!(volume(&[(0, DAffine3::IDENTITY), (2, shift)]), Some(1.0));
        assert_eq!(volume(&[(0, DAffine3::IDENTITY), (1, shift)]), None);
    }
}
