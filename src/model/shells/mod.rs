//! Finds the *shells* of a surface: its connected pieces that are closed, once equal positions are merged.
//!
//! Files wind their shells either way, so what is solid goes by what lies inside what. Both a model's volume and a
//! section's cap follow from that.

mod nesting;
mod rim;
mod winding;

use std::ops::Add;

use glam::Vec3;
use rayon::prelude::*;

pub(super) use rim::Rim;
pub(super) use winding::wind_alike;

use super::sets::Sets;
use super::weld::{first_equal, position_key};

/// Stands for the shell of a vertex that is in none.
const OPEN: u32 = u32::MAX;

/// Triangles with finite corners, in runs that threads can share out.
pub(crate) trait Triangles: Sync {
    fn vertex_count(&self) -> usize;
    fn position(&self, vertex: usize) -> Vec3;
    fn run_count(&self) -> usize;
    fn run(&self, run: usize) -> impl Iterator<Item = [usize; 3]>;
}

/// A connected, closed surface.
pub(crate) struct Shell {
    /// Its least vertex along each axis, then its greatest.
    pub extremes: [[Vec3; 3]; 2],
    /// Whether its triangles all face outward or all face inward.
    pub wound_alike: bool,
    /// Whether it lies inside an odd number of others.
    pub is_cavity: bool,
    /// The last of those, or else itself.
    pub outermost: usize,
}

pub(crate) struct Shells {
    pub closed: Vec<Shell>,
    /// The shell of each vertex, or nothing if there are no shells.
    of_vertex: Vec<u32>,
}

impl Shells {
    pub fn find(surface: &impl Triangles) -> Self {
        let (pieces, count) = connect(surface);
        let rims = sum_by_piece(surface, &pieces, count, |_, corners| Rim::of_triangle(corners));

        let mut closed = Vec::new();
        let shell_of_piece = Vec::from_iter(rims.into_iter().map(|rim| {
            let Some(rim) = rim.filter(|rim| rim.is_closed()) else { return OPEN };
            let (extremes, outermost) = ([[Vec3::INFINITY; 3], [Vec3::NEG_INFINITY; 3]], closed.len());
            closed.push(Shell { extremes, wound_alike: rim.is_wound_alike(), is_cavity: false, outermost });
            outermost as u32
        }));
        let mut of_vertex = if closed.is_empty() { Vec::new() } else { pieces };
        for (vertex, shell) in of_vertex.iter_mut().enumerate() {
            *shell = shell_of_piece[*shell as usize];
            if let Some(shell) = closed.get_mut(*shell as usize) {
                shell.include(surface.position(vertex));
            }
        }

        let mut shells = Self { closed, of_vertex };
        for (inner, outer) in nesting::find(surface, &shells) {
            let Shell { is_cavity, outermost, .. } = shells.closed[outer];
            (shells.closed[inner].is_cavity, shells.closed[inner].outermost) = (!is_cavity, outermost);
        }
        shells
    }

    /// An index into [`closed`](Self::closed).
    pub fn of_vertex(&self, vertex: usize) -> Option<u32> {
        self.of_vertex.get(vertex).copied().filter(|&shell| shell != OPEN)
    }

    /// What the solid shells enclose, less the cavities. Each must be wound alike.
    pub(super) fn volume(&self, surface: &impl Triangles) -> f64 {
        // The tetrahedra from any one point to each face add up to the volume. A near point loses no digits, and
        // dividing by 6 last keeps whole numbers exact.
        let six_volumes = sum_by_piece(surface, &self.of_vertex, self.closed.len(), |shell, corners| {
            let apex = self.closed[shell].extremes[0][0].as_dvec3();
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - apex);
            a.dot(b.cross(c))
        });
        let signed = |(shell, six_volumes): (&Shell, Option<f64>)| {
            six_volumes.unwrap_or(0.0).abs() * if shell.is_cavity { -1.0 } else { 1.0 }
        };
        self.closed.iter().zip(six_volumes).map(signed).sum::<f64>().abs() / 6.0
    }
}

impl Shell {
    fn include(&mut self, position: Vec3) {
        let [least, greatest] = &mut self.extremes;
        for axis in 0..3 {
            if position[axis] < least[axis][axis] {
                least[axis] = position;
            }
            if position[axis] > greatest[axis][axis] {
                greatest[axis] = position;
            }
        }
    }
}

/// Numbers the connected pieces. Gives the piece of each vertex, and how many there are.
fn connect(surface: &impl Triangles) -> (Vec<u32>, usize) {
    let firsts = first_equal(surface.vertex_count(), |vertex| position_key(surface.position(vertex)));
    let mut joined = Sets::new(firsts.len());
    (0..).zip(&firsts).for_each(|(vertex, &first)| joined.join(vertex, first));
    for triangle in (0..surface.run_count()).flat_map(|run| surface.run(run)) {
        let [a, b, c] = triangle.map(|vertex| firsts[vertex]);
        // A triangle with two corners in one place is no surface, and joins nothing.
        if a != b && b != c && c != a {
            joined.join(a, b);
            joined.join(a, c);
        }
    }
    let (mut pieces, mut count) = (joined.into_roots(), 0);
    for vertex in 0..pieces.len() {
        // A root is the first vertex of its piece, so it has its number before any other asks for it.
        let root = pieces[vertex] as usize;
        pieces[vertex] = if root == vertex { count } else { pieces[root] };
        count += u32::from(root == vertex);
    }
    (pieces, count as usize)
}

/// Adds up `term` over the triangles of each of `count` pieces, in an order that does not depend on the threads.
fn sum_by_piece<T: Copy + Add<Output = T> + Send>(
    surface: &impl Triangles,
    pieces: &[u32],
    count: usize,
    term: impl Fn(usize, [Vec3; 3]) -> T + Sync,
) -> Vec<Option<T>> {
    let stretches_of = |run: usize| {
        let mut stretches = Vec::<(usize, T)>::new();
        for triangle in surface.run(run) {
            let piece = pieces[triangle[0]] as usize;
            if piece < count {
                let term = term(piece, triangle.map(|vertex| surface.position(vertex)));
                match stretches.last_mut() {
                    Some((last, sum)) if *last == piece => *sum = *sum + term,
                    _ => stretches.push((piece, term)),
                }
            }
        }
        stretches
    };
    let runs = (0..if count == 0 { 0 } else { surface.run_count() }).into_par_iter();
    let mut sums = vec![None; count];
    for (piece, term) in runs.flat_map_iter(stretches_of).collect::<Vec<_>>() {
        sums[piece] = Some(sums[piece].map_or(term, |sum| sum + term));
    }
    sums
}
