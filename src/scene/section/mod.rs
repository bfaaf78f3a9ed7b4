//! Cuts a model with a plane. The result is more geometry, so no kernel knows of sections.
//!
//! Clusters that are not wholly on the kept side are hidden, and those that the [plane] crosses come back as
//! [pieces]. Where it crosses closed [shells](crate::model::Shells), the cut edges are chained into [loops],
//! which are [nested](nest) and filled to make the [cap].

mod cap;

mod loops;
mod nest;
mod pieces;
mod plane;
mod region;

mod solids;
mod surface;

use std::sync::{Arc, Mutex, OnceLock};

use indexmap::IndexMap;
use rayon::prelude::*;

use self::plane::Plane;
use self::solids::{Solid, Solids};
use super::{Geometry, Part, get_or_build};
use crate::{Bounds, Instance, Section};

/// A vertex within this many radii of the model from the plane is on it. A face that was meant to lie in the plane
/// is seldom there exactly, and the depth buffer could not tell it from the cap.
const TOLERANCE: f64 = 1e-6;

/// What one section does to a model.
pub struct Cut {
    /// For each group of each placement, a bit for each cluster that is not wholly on the kept side.
    pub hidden: Vec<u16>,
    /// What is kept of those clusters, and the caps.
    pub geometry: Geometry,
}

/// Cuts one model, and remembers the last cut.
#[derive(Default)]
pub struct Cutter {
    solids: OnceLock<Solids>,
    last: Mutex<Option<(Section, Arc<Cut>)>>,
}

impl Cutter {
    /// Gives `None` if nothing lies beyond the plane.
    pub fn cut(&self, model: &Geometry, bounds: &Bounds, section: Section) -> Option<Arc<Cut>> {
        let plane = Plane::new(section, TOLERANCE * bounds.radius());
        if !bounds.corners().into_iter().any(|corner| plane.height(corner) > 0.0) {
            return None;
        }
        // The lock is never held while cutting: this thread may take up another renderer's task meanwhile.
        let last = || self.last.lock().expect("no thread panics while it holds the last cut");
        let known = last().clone().filter(|(known, _)| *known == section);
        Some(known.map(|(_, cut)| cut).unwrap_or_else(|| {
            let cut = Arc::new(Cut::new(model, get_or_build(&self.solids, || Solids::new(model)), &plane));
            *last() = Some((section, Arc::clone(&cut)));
            cut
        }))
    }
}

impl Cut {
    fn new(model: &Geometry, Solids { solids, bodies }: &Solids, plane: &Plane) -> Self {
        // Instances that meet the plane alike, as a row of them on a floor does, share one slice.
        let mut wanted = IndexMap::new();
        let slice_of_body = Vec::from_iter(bodies.iter().map(|body| {
            let plane = plane.in_mesh(&body.world_from_mesh);
            wanted.insert_full((body.solid, plane.key()), (&solids[body.solid], plane)).0
        }));
        let (hidden_in_slice, added): (Vec<_>, Vec<_>) =
            Vec::from_iter(wanted.into_values()).par_iter().map(|(solid, plane)| slice(model, solid, plane)).unzip();

        let mut parts = Vec::with_capacity(added.iter().map(Vec::len).sum());
        let parts_of_slice = Vec::from_iter(added.into_iter().map(|added| {
            let first = parts.len();
            parts.extend(added);
            first..parts.len()
        }));
        let (mut hidden, mut instances) = (vec![0; model.group_count], Vec::new());
        for (body, slice) in bodies.iter().zip(slice_of_body) {
            for (&placement, bits) in body.placements.iter().zip(&hidden_in_slice[slice]) {
                hidden[model.placements[placement].first_group..][..bits.len()].copy_from_slice(bits);
            }
            let place = |mesh| Instance { mesh, world_from_mesh: body.world_from_mesh };
            instances.extend(parts_of_slice[slice].clone().map(place));
        }
        Self { hidden, geometry: Geometry::new(parts, &instances) }
    }
}

/// The hidden clusters of each of a solid's parts, and the parts to draw in their place.
fn slice(model: &Geometry, solid: &Solid, plane: &Plane) -> (Vec<Vec<u16>>, Vec<Part>) {
    let cut = |(index, &part): (usize, &usize)| pieces::cut(&model.parts[part], solid.membership(index), plane);
    let (mut hidden, mut added, mut segments) = (Vec::new(), Vec::new(), Vec::new());
    for pieces in solid.parts.par_iter().enumerate().map(cut).collect::<Vec<_>>() {
        hidden.push(pieces.hidden);
        added.extend(pieces.kept.map(|part| *part));
        segments.extend(pieces.segments);
    }
    added.extend(cap::build(&segments, &solid.shells, plane));
    (hidden, added)
}
