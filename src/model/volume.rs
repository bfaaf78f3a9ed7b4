//! The volume that a model encloses.
//!
//! One pass that keeps no table tells whether a surface is closed. Only then are its vertices welded, to find its
//! shells.

use std::borrow::Cow;

use glam::{DAffine3, Vec3};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::shells::{Rim, Shells, Triangles, wind_alike};
use super::{Mesh, Model};

/// Open parts with different transforms may close each other. They are tried up to this many repeated triangles.
const MAX_REPEATED_TRIANGLES: usize = 1 << 20;

/// The triangles that one task takes.
const RUN: usize = 1 << 14;

/// The volume inside the model's triangles, if they are closed.
pub(super) fn enclosed(model: &Model) -> Option<f64> {
    let rims: Vec<Rim> = model.meshes.par_iter().map(rim_of).collect();
    let rim = |meshes: &[usize]| meshes.iter().map(|&mesh| rims[mesh]).sum::<Rim>();

    // A part is the meshes that share a transform, such as one solid's several materials.
    let mut placements = IndexMap::<Vec<usize>, Vec<DAffine3>>::new();
    for (world_from_mesh, meshes) in model.parts(|mesh| !model.meshes[mesh].triangles().is_empty()) {
        placements.entry(meshes).or_default().push(world_from_mesh);
    }

    let (closed, open): (Vec<_>, Vec<_>) = placements.into_iter().partition(|(meshes, _)| rim(meshes).is_closed());

    let across = if open.is_empty() { None } else { Some(volume_across_parts(model, &open)?) };
    let volumes = closed.par_iter().map(|(meshes, transforms)| {
        let scales: f64 = transforms.iter().map(|transform| transform.matrix3.determinant().abs()).sum();
        scales * volume(&Vec::from_iter(meshes.iter().map(|&mesh| &model.meshes[mesh])), rim(meshes))
    });
    volumes.collect::<Vec<f64>>().into_iter().chain(across).reduce(|total, volume| total + volume)
}

fn rim_of(mesh: &Mesh) -> Rim {
    mesh.sum_over_triangles(Rim::of_triangle)
}

/// The volume inside meshes that are closed together.
fn volume(meshes: &[&Mesh], rim: Rim) -> f64 {
    let (positions, mut triangles) = Mesh::concatenate(meshes);
    if !positions.iter().all(|position| position.is_finite()) {
        triangles.to_mut().retain(|triangle| triangle.iter().all(|&vertex| positions[vertex as usize].is_finite()));
    }
    if !rim.is_wound_alike() {
        wind_alike(&positions, triangles.to_mut());
    }
    let surface = Joined { positions, triangles };
    Shells::find(&surface).volume(&surface)
}

struct Joined<'a> {
    positions: Cow<'a, [Vec3]>,
    triangles: Cow<'a, [[u32; 3]]>,
}

impl Triangles for Joined<'_> {
    fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    fn position(&self, vertex: usize) -> Vec3 {
        self.positions[vertex]
    }

    fn run_count(&self) -> usize {
        self.triangles.len().div_ceil(RUN)
    }

    fn run(&self, run: usize) -> impl Iterator<Item = [usize; 3]> {
        self.triangles[run * RUN..].iter().take(RUN).map(|triangle| triangle.map(|vertex| vertex as usize))
    }
}

/// The volume that open parts enclose together, if they do.
fn volume_across_parts(model: &Model, parts: &[(Vec<usize>, Vec<DAffine3>)]) -> Option<f64> {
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
    let rim: Rim = placed_meshes().map(|placed| rim_of(&bake(placed))).sum();
    rim.is_closed().then(|| volume(&Vec::from_iter(&Vec::from_iter(placed_meshes().map(bake))), rim))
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
    fn a_shell_that_is_only_within_the_box_of_another_is_a_solid() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 6.0);
        let wedge = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(|face| face.map(|corner| corners[corner]));
        assert_eq!(volume(&[&wedge, &inward(4.0, 5.0)]), Some(37.0));
        assert_eq!(volume(&[&wedge, &inward(0.5, 1.5)]), Some(35.0));
    }

    #[test]
    fn each_of_many_bubbles_is_taken_away() {
        let place = |i: u32| glam::UVec3::new(i % 12, i / 12 % 12, i / 144).as_vec3() * 2.0 + 1.0;
        let bubble = |i| inward(0.0, 1.0).into_iter().map(move |face| face.map(|corner| corner + place(i)));
        assert_eq!(volume(&[&outward(0.0, 25.0), &Vec::from_iter((0..1728).flat_map(bubble))]), Some(15625.0 - 1728.0));
    }

    #[test]
    fn every_one_of_many_beads_is_hollow() {
        let bead = [outward(0.0, 3.0), inward(1.0, 2.0)].concat();
        let place = |i: u32| glam::UVec3::new(i % 28, i / 28 % 28, i / 784).as_vec3() * 4.0;
        let beads = (0..20_000).flat_map(|i| bead.iter().map(move |face| face.map(|corner| corner + place(i))));
        assert_eq!(volume(&[&Vec::from_iter(beads)]), Some(20_000.0 * 26.0));
    }

    #[test]
    fn cavities_are_taken_away_whichever_way_they_are_wound() {
        assert_eq!(volume(&[&outward(0.0, 3.0), &outward(1.0, 2.0)]), Some(26.0));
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
