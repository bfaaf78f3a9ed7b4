//! Gathers the parts that share a transform, since one closed surface may be made of several materials.

use std::collections::HashMap;

use glam::DAffine3;
use rayon::prelude::*;

use super::shells::Shells;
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
        let key = |index: usize| transform(index).to_cols_array().map(|value| (value + 0.0).to_bits());
        let mut order = Vec::from_iter(0..model.placements.len());
        order.sort_by_cached_key(|&index| (key(index), model.placements[index].part));

        let mut budget = MAX_REPEATED_CLUSTERS + model.parts.iter().map(|part| part.clusters.len()).sum::<usize>();
        let (mut lists, mut known, mut bodies) = (Vec::new(), HashMap::new(), Vec::new());
        let parts_of = |placed: &[usize]| Vec::from_iter(placed.iter().map(|&index| model.placements[index].part));
        for company in order.chunk_by(|&a, &b| key(a) == key(b)) {
            let parts = parts_of(company);
            let clusters = parts.iter().map(|&part| model.parts[part].clusters.len()).sum();
            let left = budget.checked_sub(if known.contains_key(&parts) { 0 } else { clusters });
            budget = left.unwrap_or(budget);
            for placements in company.chunks(if left.is_some() { company.len() } else { 1 }) {
                let solid = *known.entry(parts_of(placements)).or_insert_with_key(|parts| {
                    lists.push(parts.clone());
                    lists.len() - 1
                });
                bodies.push(Body { solid, world_from_mesh: transform(placements[0]), placements: placements.to_vec() });
            }
        }
        let solid = |parts: Vec<usize>| Solid {
            shells: Shells::find(&Vec::from_iter(parts.iter().map(|&part| &model.parts[part]))),
            parts,
        };
        Self { solids: lists.into_par_iter().map(solid).collect(), bodies }
    }
}
