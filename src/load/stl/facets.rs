//! Collects the facets of a text STL file. Each repeats the vertices that it shares with others.

use glam::DVec3;

use crate::load::Fault;
use crate::load::joiner::Joiner;
use crate::load::origin::Origin;
use crate::model::Hasher;
use crate::{Bounds, Mesh, Model};

/// Vertices that are remembered. Facets come in patches, so this finds most repeats while it stays in the cache.
const RECENT: usize = 1 << 14;

pub struct Facets {
    points: Vec<DVec3>,
    /// For each hash, the last of `points` that had it.
    recent: Vec<u32>,
    /// The vertices of the loop that has not ended yet.
    open: Vec<u32>,
    joiner: Joiner,
}

impl Default for Facets {
    fn default() -> Self {
        Self { points: Vec::new(), recent: vec![0; RECENT], open: Vec::new(), joiner: Joiner::default() }
    }
}

impl Facets {
    pub fn add_vertex(&mut self, point: DVec3) {
        let last = &mut self.recent[Hasher::new().hash::<6>(bytemuck::cast(point)) as usize % RECENT];
        if self.points.get(*last as usize) != Some(&point) {
            *last = self.points.len() as u32;
            self.points.push(point);
        }
        self.open.push(*last);
    }

    #[inline]
    pub fn end_loop(&mut self) -> Result<(), Fault> {
        if let count @ (1 | 2) = self.open.len() {
            return Err(Fault::malformed(format!("a facet needs 3 vertices, and this one has {count}")));
        }
        self.joiner.add_polygon(&self.open, |corner| self.points[corner as usize])?;
        self.open.clear();
        Ok(())
    }

    pub fn into_model(self) -> Model {
        let origin = Origin::around(Bounds::around(self.points.iter().copied().filter(|at| at.is_finite())));
        let mut mesh =
            Mesh { positions: self.points.into_iter().map(|point| origin.local(point)).collect(), ..Mesh::default() };
        self.joiner.finish(&mut mesh);
        mesh.merge_equal_vertices();
        Model::placed(vec![mesh], origin.world_from_mesh())
    }
}
