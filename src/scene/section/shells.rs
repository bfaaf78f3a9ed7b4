//! Finds which connected pieces of a surface are closed, once equal positions are merged.

use std::borrow::Cow;

use glam::Vec3;
use rayon::prelude::*;

use crate::model::{Rim, Sets, first_equal, position_key};
use crate::scene::{Cluster, Kind, Part, Vertex};

/// Stands for the shell of a vertex that is in none.
const OPEN: u32 = u32::MAX;

/// A connected, closed surface.
pub struct Shell {
    /// Its least vertex along each axis, then its greatest.
    pub extremes: [[Vec3; 3]; 2],
    /// Whether its triangles all face outward or all face inward.
    pub wound_alike: bool,
}

/// The shells of some parts.
pub struct Shells {
    pub closed: Vec<Shell>,
    /// The shell of each vertex of each part, or nothing if there are no shells.
    of_vertex: Vec<u32>,
    /// Where each part's vertices start in `of_vertex`, and where the last one's end.
    starts: Vec<usize>,
}

/// The shells that one part's vertices are in.
#[derive(Clone, Copy)]
pub struct Membership<'a>(&'a [u32]);

impl Membership<'_> {
    /// An index into [`Shells::closed`].
    pub fn shell(self, vertex: usize) -> Option<u32> {
        self.0.get(vertex).copied().filter(|&shell| shell != OPEN)
    }
}

impl Shells {
    pub fn find(parts: &[&Part]) -> Self {
        let surfaces = parts.iter().map(|part| if part.kind == Kind::Triangles { &part.vertices[..] } else { &[] });
        let (surfaces, mut starts) = (Vec::from_iter(surfaces), vec![0]);
        surfaces.iter().for_each(|surface| starts.push(starts[starts.len() - 1] + surface.len()));
        let vertices = if let [only] = surfaces[..] { Cow::Borrowed(only) } else { Cow::Owned(surfaces.concat()) };
        let clusters = parts.iter().zip(&starts).filter(|(part, _)| part.kind == Kind::Triangles);
        let clusters =
            Vec::from_iter(clusters.flat_map(|(part, &start)| part.clusters.iter().map(move |c| (c, start))));

        let (mut of_vertex, count) = connect(&vertices, &clusters);
        let mut closed = Vec::new();
        let shell_of_piece = Vec::from_iter(rims(&vertices, &clusters, &of_vertex, count).into_iter().map(|rim| {
            if !rim.is_closed() {
                return OPEN;
            }
            closed.push(Shell { extremes: [[Vec3::MAX; 3], [Vec3::MIN; 3]], wound_alike: rim.is_wound_alike() });
            closed.len() as u32 - 1
        }));
        if closed.is_empty() {
            of_vertex = Vec::new();
        }
        for (shell, &Vertex { position, .. }) in of_vertex.iter_mut().zip(vertices.iter()) {
            *shell = shell_of_piece[*shell as usize];
            if let Some(Shell { extremes: [least, greatest], .. }) = closed.get_mut(*shell as usize) {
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
        Self { closed, of_vertex, starts }
    }

    /// For the part at `index` among those that were searched.
    pub fn of_part(&self, index: usize) -> Membership<'_> {
        Membership(self.of_vertex.get(self.starts[index]..self.starts[index + 1]).unwrap_or_default())
    }
}

/// The triangles of a cluster whose part's vertices begin at `start`.
fn triangles(&(cluster, start): &(&Cluster, usize)) -> impl Iterator<Item = [usize; 3]> {
    cluster.primitives().map(move |corners| corners.map(|vertex| start + vertex))
}

/// Numbers the connected pieces. Gives the piece of each vertex, and how many there are.
fn connect(vertices: &[Vertex], clusters: &[(&Cluster, usize)]) -> (Vec<u32>, usize) {
    let firsts = first_equal(vertices.len(), |vertex| position_key(vertices[vertex].position));
    let mut joined = Sets::new(vertices.len());
    (0..).zip(firsts).for_each(|(vertex, first)| joined.join(vertex, first));
    for [a, b, c] in clusters.iter().flat_map(triangles) {
        joined.join(a as u32, b as u32);
        joined.join(a as u32, c as u32);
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

/// The rim of each of `count` pieces.
fn rims(vertices: &[Vertex], clusters: &[(&Cluster, usize)], pieces: &[u32], count: usize) -> Vec<Rim> {
    const RUN_CLUSTERS: usize = 128;
    let add = |sum: &mut Rim, rim: Rim| *sum = [*sum, rim].into_iter().sum();
    let sums = clusters.par_chunks(RUN_CLUSTERS).flat_map_iter(|clusters| {
        let mut sums = Vec::new();
        for triangle in clusters.iter().flat_map(triangles) {
            let (piece, rim) = (pieces[triangle[0]], Rim::of_triangle(triangle.map(|at| vertices[at].position)));
            match sums.last_mut() {
                Some((last, sum)) if *last == piece => add(sum, rim),
                _ => sums.push((piece, rim)),
            }
        }
        sums
    });
    let mut rims = vec![Rim::default(); count];
    sums.collect::<Vec<_>>().into_iter().for_each(|(piece, rim)| add(&mut rims[piece as usize], rim));
    rims
}
