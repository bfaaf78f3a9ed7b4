//! Gathers the parts that share a transform, since one closed surface may be made of several materials.

use glam::DAffine3;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::surface::Joined;
use crate::model::{Shells, transform_key};
use crate::scene::Geometry;

/// A part that is placed in many different companies is searched for shells again with each. After the model's own
/// clusters and this many more, parts are taken singly.
const MAX_REPEATED_CLUSTERS: usize = 1 << 16;

/// A model's placements, by what they make together.
pub struct Solids {
    pub solids: Vec<Solid>,
    pub bodies: Vec<Body>,
}

/// Parts that are placed together, and their closed surfaces, if they have any.
pub struct Solid {
    pub parts: Vec<usize>,
    pub shells: Shells,
    /// Where each part's vertices start among those of the shells.
    starts: Vec<Option<usize>>,
}

/// The shells that one part's vertices are in.
#[derive(Clone, Copy)]
pub struct Membership<'a>(&'a Shells, Option<usize>);

impl Solid {
    fn new(model: &Geometry, parts: Vec<usize>) -> Self {
        let surface = Joined::new(parts.iter().map(|&part| &model.parts[part]));
        Self { shells: Shells::find(&surface), starts: surface.starts, parts }
    }

    /// For the part at `index` among its own.
    pub fn membership(&self, index: usize) -> Membership<'_> {
        Membership(&self.shells, self.starts[index])
    }
}

impl Membership<'_> {
    /// An index into [`Shells::closed`].
    pub fn shell(self, vertex: usize) -> Option<u32> {
        self.0.of_vertex(self.1? + vertex)
    }
}

/// One instance of a solid.
pub struct Body {
    pub solid: usize,
    pub world_from_mesh: DAffine3,
    /// The placement of each of the solid's parts.
    pub placements: Vec<usize>,
}

impl Solids {
    pub fn new(model: &Geometry) -> Self {
        let transform = |index: usize| model.placements[index].world_from_mesh;
        let key = |index: usize| transform_key(transform(index));
        let mut order = Vec::from_iter(0..model.placements.len());
        order.sort_by_cached_key(|&index| (key(index), model.placements[index].part));

        let mut budget = MAX_REPEATED_CLUSTERS + model.parts.iter().map(|part| part.clusters.len()).sum::<usize>();
        let (mut lists, mut bodies) = (IndexSet::new(), Vec::new());
        let parts_of = |placed: &[usize]| Vec::from_iter(placed.iter().map(|&index| model.placements[index].part));
        for company in order.chunk_by(|&a, &b| key(a) == key(b)) {
            let parts = parts_of(company);
            let clusters = parts.iter().map(|&part| model.parts[part].clusters.len()).sum();
            let left = budget.checked_sub(if lists.contains(&parts) { 0 } else { clusters });
            budget = left.unwrap_or(budget);
            for placements in company.chunks(if left.is_some() { company.len() } else { 1 }) {
                let (solid, _) = lists.insert_full(parts_of(placements));
                bodies.push(Body { solid, world_from_mesh: transform(placements[0]), placements: placements.to_vec() });
            }
        }
        Self { solids: Vec::from_iter(lists).into_par_iter().map(|parts| Solid::new(model, parts)).collect(), bodies }
    }
}
