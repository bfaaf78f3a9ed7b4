//! Turns the triangles that are wound against most of those that they are connected to.

use glam::Vec3;

use crate::model::sets::Sets;
use crate::model::weld::{first_equal, position_key};
use crate::sort::sort_in_parallel;

pub fn wind_alike(positions: &[Vec3], triangles: &mut [[u32; 3]]) {
    let firsts = first_equal(positions.len(), |vertex| position_key(positions[vertex]));
    // Triangle t has the sides 2t and 2t + 1. An edge lists the one on which it runs downward.
    let fronts = (0..triangles.len() as u32 * 2).step_by(2);
    let mut edges = Vec::with_capacity(triangles.len() * 3);
    for (front, triangle) in fronts.clone().zip(&*triangles) {
        let [a, b, c] = triangle.map(|vertex| firsts[vertex as usize]);
        if a != b && b != c && c != a {
            edges.extend(
                [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to), front + u32::from(from < to))),
            );
        }
    }
    sort_in_parallel(&mut edges);

    // Each set is one side of a patch, whose neighbours run opposite ways along their edge.
    let mut sides = Sets::new(triangles.len() * 2);
    for shared in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if let [(.., first), (.., second)] = *shared {
            sides.join(first, second ^ 1);
            sides.join(first ^ 1, second);
        }
    }
    let mut votes = vec![0_u32; triangles.len() * 2];
    fronts.clone().for_each(|front| votes[sides.root(front) as usize] += 1);
    let mut rank = |side| (votes[sides.root(side) as usize], sides.root(side));
    for (front, triangle) in fronts.zip(triangles) {
        if rank(front) < rank(front + 1) {
            triangle.swap(1, 2);
        }
    }
}
