//! Finds which shells lie wholly inside others. That tells a cavity from a solid that is only sunk into another, like
//! an eye in a head.
//!
//! Boxes give the candidates. A ray then goes along +Z from each of the inner shell's six extreme vertices, and must
//! cross the outer shell an odd number of times. One pass over the triangles serves all the rays.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use glam::{DVec2, DVec3, Vec3};
use rayon::prelude::*;

use super::{Shell, Shells, Triangles};
use crate::Bounds;
use crate::model::containment::{find_nested, surround};

/// Each shell tries this many of those whose boxes are around it, from the innermost.
const MAX_CANDIDATES: usize = 8;
/// Past this many tries of a ray on a triangle, the boxes alone decide.
const MAX_RAY_TESTS: usize = 1 << 28;

struct Ray {
    origin: Vec3,
    /// Which candidate it tests.
    pair: usize,
    is_inside: AtomicBool,
}

/// Each shell that lies inside another, with the innermost such. Outer pairs come first.
pub fn find(surface: &impl Triangles, shells: &Shells) -> Vec<(usize, usize)> {
    let pairs = candidates(&shells.closed);
    if pairs.is_empty() {
        return pairs;
    }
    let mut rays = Vec::from_iter(shells.closed.iter().map(|_| Vec::new()));
    for (pair, &(inner, outer)) in pairs.iter().enumerate() {
        let origins = shells.closed[inner].extremes.as_flattened();
        rays[outer].extend(origins.iter().map(|&origin| Ray { origin, pair, is_inside: false.into() }));
    }
    rays.iter_mut().for_each(|rays| rays.sort_unstable_by(|a, b| a.origin.x.total_cmp(&b.origin.x)));

    let mut holds = vec![true; pairs.len()];
    if cast(surface, shells, &rays) {
        rays.iter().flatten().for_each(|ray| holds[ray.pair] &= ray.is_inside.load(Relaxed));
    }
    let mut nested = Vec::from_iter(pairs.into_iter().zip(holds).filter_map(|(pair, holds)| holds.then_some(pair)));
    nested.dedup_by_key(|&mut (inner, _)| inner);
    nested
}

/// Inner and outer shells, where the box of the second reaches past that of the first on every side.
fn candidates(shells: &[Shell]) -> Vec<(usize, usize)> {
    let boxes = Vec::from_iter(shells.iter().map(|shell| {
        let bounds = Bounds::around(shell.extremes.as_flattened().iter().map(|point| point.as_dvec3()));
        (bounds, bounds.size().min_element())
    }));

    let mut pairs = Vec::new();
    find_nested(&boxes, |inner, outers| {
        let Bounds { min, max } = boxes[inner].0;
        let clear = outers.filter(|&outer| (boxes[outer].0.min.cmplt(min) & boxes[outer].0.max.cmpgt(max)).all());
        pairs.extend(clear.take(MAX_CANDIDATES).map(|outer| (inner, outer)));
    });
    pairs
}

/// Counts the crossings of each shell's rays, which are in the order of x. Says whether it got through all of them.
fn cast(surface: &impl Triangles, shells: &Shells, rays: &[Vec<Ray>]) -> bool {
    let tests = AtomicUsize::new(0);
    (0..surface.run_count()).into_par_iter().all(|run| {
        surface.run(run).all(|triangle| {
            let Some(rays) = shells.of_vertex(triangle[0]).map(|shell| &rays[shell as usize]) else { return true };
            let [a, b, c] = triangle.map(|vertex| surface.position(vertex));
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let rays = &rays[rays.partition_point(|ray| ray.origin.x < min.x)..];
            let rays = &rays[..rays.partition_point(|ray| ray.origin.x <= max.x)];
            for ray in rays.iter().filter(|ray| (min.y..=max.y).contains(&ray.origin.y)) {
                if is_above_origin([a, b, c].map(|corner| corner.as_dvec3() - ray.origin.as_dvec3())) {
                    ray.is_inside.fetch_not(Relaxed);
                }
            }
            rays.is_empty() || tests.fetch_add(rays.len(), Relaxed) + rays.len() <= MAX_RAY_TESTS
        })
    })
}

fn is_above_origin([a, b, c]: [DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    let edges = [[a, b], [b, c], [c, a]].map(|ends| ends.map(DVec3::truncate));
    normal.dot(a) * normal.z > 0.0 && surround(edges.into_iter(), DVec2::ZERO)
}
