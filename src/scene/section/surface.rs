//! The clusters of several parts as one surface, in which shells can be found.

use std::borrow::Cow;

use glam::Vec3;

use crate::model::Triangles;
use crate::scene::{Cluster, Kind, Part, Vertex};

/// Clusters that one task takes.
const RUN: usize = 128;

/// Vertices are numbered through all the parts. Lines and points are left out.
pub struct Joined<'a> {
    vertices: Cow<'a, [Vertex]>,
    /// Each with the first vertex of its part.
    clusters: Vec<(&'a Cluster, usize)>,
    /// Where each part's vertices start, if it has triangles.
    pub starts: Vec<Option<usize>>,
}

impl<'a> Joined<'a> {
    pub fn new(parts: impl Iterator<Item = &'a Part>) -> Self {
        let mut joined = Self { vertices: Cow::default(), clusters: Vec::new(), starts: Vec::new() };
        for part in parts {
            let start = (part.kind == Kind::Triangles).then_some(joined.vertices.len());
            match *joined.starts.push_mut(start) {
                None => continue,
                Some(0) => joined.vertices = Cow::Borrowed(&part.vertices),
                Some(_) => joined.vertices.to_mut().extend_from_slice(&part.vertices),
            }
            joined.clusters.extend(part.clusters.iter().zip(start.into_iter().cycle()));
        }
        joined
    }
}

impl Triangles for Joined<'_> {
    fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    fn position(&self, vertex: usize) -> Vec3 {
        self.vertices[vertex].position
    }

    fn run_count(&self) -> usize {
        self.clusters.len().div_ceil(RUN)
    }

    fn run(&self, run: usize) -> impl Iterator<Item = [usize; 3]> {
        let clusters = self.clusters[run * RUN..].iter().take(RUN);
        clusters.flat_map(|&(cluster, start)| cluster.primitives().map(move |corners| corners.map(|at| start + at)))
    }
}
