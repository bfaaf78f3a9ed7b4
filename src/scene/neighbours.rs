//! Which way the surface goes on beyond each edge, so that a wireframe can tell its outlines.
//!
//! A line along an edge is drawn by the triangles on its two sides, half each. Where the surface ends or folds out
//! of sight there is only one, which must then draw all of it.

use glam::Vec3;
use rayon::prelude::*;

use super::{CLUSTER_PRIMITIVES, Kind, Part, Vertex};
use crate::model::{Hasher, position_key};
use crate::sort::sort_in_parallel;

/// Edges shorter than this share of their part's size are a pixel or two long, so their lines run together anyway.
/// Leaving them out spares the time and the memory on the dense scans that have millions.
const SHORTEST: f32 = 1.0 / 500.0;

/// For each place for a triangle in a part's clusters, and each edge from corner `k` to the next: the way from the
/// edge into the triangle beyond it, packed like a normal, or 0 if that is not known. At the rim of a surface, it is
/// the way into the triangle itself.
pub type Neighbours = Vec<[u32; 4]>;

/// One triangle's side of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    /// A hash of the ends' positions, in either order.
    edge: u64,
    part: u32,
    place: u32,
    corner: u8,
    inward: u32,
}

/// Parts are matched by their positions alone, since a surface of several materials is several parts.
pub fn find(parts: &[Part]) -> Vec<Neighbours> {
    let mut sides: Vec<Side> = parts.par_iter().enumerate().flat_map(|(index, part)| sides(index, part)).collect();
    sort_in_parallel(&mut sides);

    let places = |part: &Part| if part.kind == Kind::Triangles { part.clusters.len() * CLUSTER_PRIMITIVES } else { 0 };
    let mut neighbours: Vec<Neighbours> = parts.iter().map(|part| vec![[0; 4]; places(part)]).collect();
    // Sides of one part are next to each other, so they pair up first where more than two meet.
    for pair in sides.chunk_by(|a, b| a.edge == b.edge).flat_map(|edge| edge.chunks(2)) {
        for (side, other) in pair.iter().zip(pair.iter().rev()) {
            neighbours[side.part as usize][side.place as usize][usize::from(side.corner)] = other.inward;
        }
    }
    neighbours
}

fn sides(index: usize, part: &Part) -> impl ParallelIterator<Item = Side> {
    let (min, max) =
        part.boxed_clusters().fold((Vec3::MAX, Vec3::MIN), |all, (_, [min, max])| (all.0.min(min), all.1.max(max)));
    let shortest = (max - min).max_element() * SHORTEST;
    let clusters = if part.kind == Kind::Triangles { &part.clusters[..] } else { &[] };
    clusters.par_iter().enumerate().flat_map_iter(move |(number, cluster)| {
        (0..3 * usize::from(cluster.primitive_count)).filter_map(move |side| {
            let (triangle, corner) = (side / 3, side % 3);
            let [start, end, apex] =
                [0, 1, 2].map(|k| part.vertices[cluster.primitive(triangle)[(corner + k) % 3]].position);
            let hash = |end: Vec3| Hasher::new().hash(position_key(end));
            (start.distance(end) > shortest).then(|| Side {
                edge: hash(start).wrapping_add(hash(end)),
                part: index as u32,
                place: (number * CLUSTER_PRIMITIVES + triangle) as u32,
                corner: corner as u8,
                // The lowest bit hardly turns it, and keeps it from being 0.
                inward: Vertex::pack((apex - start).reject_from(end - start)) | 1,
            })
        })
    })
}
