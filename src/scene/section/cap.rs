//! Fills the cut through closed shells with flat triangles, whose corners are the very points that the pieces end in.

use earcut::Earcut;
use glam::{DVec2, Vec3};
use rayon::prelude::*;

use super::loops::{chain, edges};
use super::nest::{self, Loop};
use super::pieces::Segment;
use super::plane::Plane;

use crate::Mesh;
use crate::model::{Shells, first_equal, position_key};
use crate::scene::{Look, Part};

/// A warm orange, in linear light.
const COLOUR: Vec3 = Vec3::new(0.87, 0.25, 0.06);

/// The cap of the segments that `plane` cut from `shells`, if they enclose anything.
pub fn build(segments: &[Segment], shells: &Shells, plane: &Plane) -> Option<Part> {
    if segments.is_empty() {
        return None;
    }

    let positions = Vec::from_iter(segments.iter().flat_map(|segment| segment.ends));
    let points = Vec::from_iter(positions.iter().map(|&position| plane.flatten(position + 0.0)));
    let shell = |point: u32| segments[point as usize / 2].shell;
    let ends = first_equal(positions.len(), |point| {
        let [x, y, z] = position_key(positions[point]);
        [x, y, z, shell(point as u32)]
    });
    let rings =
        chain(points.len(), ends.as_chunks().0.to_vec(), |point| shells.closed[shell(point) as usize].wound_alike);
    let flatten = |ring: &Vec<u32>| ring.iter().map(|&point| points[point as usize]).collect();
    let loops = Vec::from_iter(rings.iter().map(|ring| Loop::new(shell(ring[0]) as usize, flatten(ring))));

    let filled = nest::polygons(&loops, shells).into_par_iter().map_init(Earcut::new, |earcut, polygon| {
        fill(earcut, &Vec::from_iter(polygon.into_iter().map(|index| &rings[index][..])), &points)
    });
    let triangles = filled.collect::<Vec<_>>().concat();
    let (normals, diagonals) = (vec![plane.normal.normalize().as_vec3(); points.len()], vec![0b111; triangles.len()]);
    let mesh = Mesh { normals, diagonals, ..Mesh::from_triangles(positions, triangles) };
    Some(Part::new(mesh, Look { has_normals: true, ..Look::flat(COLOUR) }))
}

/// Counter-clockwise triangles that cover the first ring, but for the others.
fn fill(earcut: &mut Earcut<f64>, rings: &[&[u32]], points: &[DVec2]) -> Vec<[u32; 3]> {
    let (mut corners, mut starts, mut outline) = (Vec::<DVec2>::new(), Vec::new(), Vec::new());
    for ring in rings {
        let start = *starts.push_mut(corners.len() as u32);
        corners.extend(ring.iter().map(|&point| points[point as usize]));
        outline.extend(edges(&Vec::from_iter(start..corners.len() as u32)));
    }
    let mut ears = Vec::new();
    earcut.earcut_slice(bytemuck::cast_slice(&corners), &starts[1..], &mut ears);
    let mut triangles: Vec<[u32; 3]> = ears.as_chunks().0.to_vec();
    let area = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
        (b - a).perp_dot(c - a)
    };

    // Earcut passes over points on a straight edge. Once snapped to the screen the edge is straight no longer, so
    // flat triangles must close the gaps between what it gave and the outline.
    if triangles.len() + 4 < corners.len() + 2 * rings.len() {
        outline.extend(triangles.iter().flat_map(|triangle| edges(triangle)));
        for gap in chain(corners.len(), outline, |_| false) {
            let fan = gap[1..].windows(2).map(|edge| [gap[0], edge[0], edge[1]]);
            triangles.extend(fan.filter(|&triangle| area(triangle) == 0.0));
        }
    }
    let sources = rings.concat();
    let wind = |[a, b, c]: [u32; 3]| if area([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] };
    triangles.into_iter().map(|triangle| wind(triangle).map(|corner| sources[corner as usize])).collect()
}
