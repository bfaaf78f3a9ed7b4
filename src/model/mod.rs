//! A model as its file describes it: meshes, the instances that place them, and materials.
//!
//! This is plain data. Readers and library users fill it in, and a [`Scene`](crate::Scene) is built from it.

mod area;
mod axis;
mod bounds;
mod buckets;
mod colour;
mod containment;
mod edit;
mod extent;
mod fan;
mod material;
mod mesh;
mod normals;
mod sets;
#[cfg(test)]
mod shapes;
mod shells;
mod summary;
mod transform;
mod validate;
mod volume;
mod weld;

use std::path::PathBuf;

use glam::DAffine3;
use indexmap::IndexMap;

pub use axis::Axis;
pub use bounds::Bounds;
pub use colour::VertexColour;
pub(crate) use containment::{find_nested, surround};
pub use material::{AlphaMode, Filter, Image, Map, Material, UvSet, Wrap};
pub use mesh::{Mesh, Primitives};
pub(crate) use shells::{Shells, Triangles};
pub use summary::Summary;
pub(crate) use transform::{cofactors, transform_key};
pub(crate) use validate::check_primitive_count;

pub(crate) use weld::{Hasher, first_equal, position_key};

/// Everything that one model file describes.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// Geometry. A mesh is drawn once for each instance that names it.
    pub meshes: Vec<Mesh>,
    /// Where the meshes stand.
    pub instances: Vec<Instance>,
    /// What [`Mesh::material`] indexes.
    pub materials: Vec<Material>,
    /// What [`Map::image`] indexes.
    pub images: Vec<Image>,
    /// The direction that the model's format takes to be up.
    pub up: Axis,
    /// What was wrong with the file but did not stop it from being read, each once.
    pub warnings: Vec<String>,
    /// The model's own file, then each file that it refers to and that was found.
    pub files: Vec<PathBuf>,
}

/// One placement of a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Instance {
    /// An index into [`Model::meshes`].
    pub mesh: usize,
    /// Takes the mesh to the file's coordinates. It is in `f64`, so that a model far from the origin keeps its
    /// shape. A transform that mirrors also turns the winding, so front faces stay front faces.
    pub world_from_mesh: DAffine3,
}

impl Model {
    /// Each transform in use, with those of its meshes that are `wanted`, in the order of the instances.
    fn parts(&self, wanted: impl Fn(usize) -> bool) -> Vec<(DAffine3, Vec<usize>)> {
        let mut parts = IndexMap::new();
        for &Instance { mesh, world_from_mesh } in self.instances.iter().filter(|instance| wanted(instance.mesh)) {
            parts.entry(transform_key(world_from_mesh)).or_insert((world_from_mesh, Vec::new())).1.push(mesh);
        }
        parts.into_values().collect()
    }

    /// A model of meshes that each stand once, all in one place.
    pub(crate) fn placed(meshes: Vec<Mesh>, world_from_mesh: DAffine3) -> Self {
        let instances = (0..meshes.len()).map(|mesh| Instance { mesh, world_from_mesh }).collect();
        Self { meshes, instances, ..Self::default() }
    }
}

impl From<Mesh> for Model {
    /// A model of one mesh, where it stands.
    fn from(mesh: Mesh) -> Self {
        Self::placed(vec![mesh], DAffine3::IDENTITY)
    }
}
