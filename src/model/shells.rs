//! The connected pieces of a closed surface. Each is a solid or a cavity, whichever way it is wound.

use glam::DAffine3;
use rayon::prelude::*;

use super::sets::Sets;
use super::weld::{first_equal, position_key};
use super::{Bounds, Mesh};

/// Only this many of the largest shells are taken to have cavities.
const MAX_HOLLOW_SHELLS: usize = 1 << 10;
/// The triangles that one task adds up.
const RUN_TRIANGLES: usize = 1 << 14;

/// A connected, closed surface.
#[derive(Clone, Copy)]
pub(super) struct Shell {
    /// Six times its volume, which keeps whole numbers exact. Negative if its front faces look inward.
    six_volumes: f64,
    bounds: Bounds,
}

impl Shell {
    pub(super) fn placed(self, transform: DAffine3) -> Self {
        let six_volumes = self.six_volumes * transform.matrix3.determinant().abs();
        Self { six_volumes, bounds: self.bounds.transformed(transform) }
    }
}

/// Splits the closed surface of `meshes` into shells. Unless neighbours are all `wound_alike`, their edges are
/// matched to put that right.
pub(super) fn find_shells(meshes: &[&Mesh], wound_alike: bool) -> Vec<Shell> {
    const NONE: u32 = u32::MAX;
    let (positions, triangles) = Mesh::concatenate(meshes);
    let mut welded = first_equal(positions.len(), |vertex| position_key(positions[vertex]));
    welded.iter_mut().zip(positions.iter()).filter(|(_, at)| !at.is_finite()).for_each(|(vertex, _)| *vertex = NONE);
    let weld = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
        (a != b && b != c && c != a && a.max(b).max(c) != NONE).then_some([a, b, c])
    };

    let mut joined = Sets::new(positions.len());
    for [a, b, c] in triangles.iter().filter_map(weld) {
        joined.join(a, b);
        joined.join(a, c);
    }
    let roots = joined.into_roots();
    let (mut shells, mut shell_of_root) = (Vec::new(), vec![NONE; positions.len()]);
    for (vertex, &root) in roots.iter().enumerate().filter(|&(vertex, &root)| vertex != root as usize) {
        let place = &mut shell_of_root[root as usize];
        if *place == NONE {
            *place = shells.len() as u32;
            shells.push(Shell { six_volumes: 0.0, bounds: Bounds::around([positions[root as usize].into()]) });
        }
        let bounds = &mut shells[*place as usize].bounds;
        *bounds = bounds.union(Bounds::around([positions[vertex].into()]));
    }

    let flipped = if wound_alike { Vec::new() } else { find_flipped(triangles.iter().map(weld)) };
    let sums = triangles.par_chunks(RUN_TRIANGLES).enumerate().flat_map_iter(|(run, triangles)| {
        let mut sums = Vec::<(u32, f64)>::new();
        for (index, triangle) in (run * RUN_TRIANGLES..).zip(triangles).filter_map(|(at, t)| Some((at, weld(t)?))) {
            // The tetrahedra from any one point to each face add up to the volume. A near point loses no digits.
            let root = roots[triangle[0] as usize];
            let apex = positions[root as usize].as_dvec3();
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].as_dvec3() - apex);
            let six_volumes = a.dot(b.cross(c)) * if flipped.get(index) == Some(&true) { -1.0 } else { 1.0 };
            match sums.last_mut() {
                Some((last, sum)) if *last == root => *sum += six_volumes,
                _ => sums.push((root, six_volumes)),
            }
        }
        sums
    });
    for (root, six_volumes) in sums.collect::<Vec<_>>() {
        shells[shell_of_root[root as usize] as usize].six_volumes += six_volumes;
    }
    shells
}

/// Which triangles are wound against most of those that they are connected to.
fn find_flipped(triangles: impl ExactSizeIterator<Item = Option<[u32; 3]>>) -> Vec<bool> {
    let (count, mut edges) = (triangles.len(), Vec::with_capacity(triangles.len() * 3));
    for (front, [a, b, c]) in (0_u32..).step_by(2).zip(triangles).filter_map(|(front, corners)| Some((front, corners?)))
    {
        edges.extend(
            [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to), front + u32::from(from < to))),
        );
    }
    edges.par_sort_unstable();
    // Triangle t has the sides 2t and 2t + 1. Each set is one side of a patch, whose neighbours run opposite ways.
    let mut sides = Sets::new(count * 2);
    for shared in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if let [(.., first), (.., second)] = *shared {
            sides.join(first, second ^ 1);
            sides.join(first ^ 1, second);
        }
    }
    let fronts = (0..count as u32 * 2).step_by(2);
    let mut votes = vec![0_u32; count * 2];
    fronts.clone().for_each(|front| votes[sides.root(front) as usize] += 1);
    let mut rank = |side| (votes[sides.root(side) as usize], sides.root(side));
    fronts.map(|front| rank(front) < rank(front + 1)).collect()
}

/// Adds up shells. One that is wound against the largest shell around it is a cavity, and any other is a solid.
pub(super) fn total(mut shells: Vec<Shell>) -> f64 {
    shells.sort_by(|a, b| b.six_volumes.abs().total_cmp(&a.six_volumes.abs()));
    let wound_alike = shells.iter().all(|shell| shell.six_volumes * shells[0].six_volumes >= 0.0);
    let hosts = &shells[..if wound_alike { 0 } else { shells.len().min(MAX_HOLLOW_SHELLS) }];
    let signed = shells.iter().map(|shell| {
        let host = hosts.iter().find(|host| host.bounds.union(shell.bounds) == host.bounds).unwrap_or(shell);
        shell.six_volumes * host.six_volumes.signum()
    });
    signed.sum::<f64>().abs() / 6.0
}
