//! The box around a model, found with as few looks at its vertices as its instances allow.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::transform::group_by_matrix;
use super::{Bounds, Mesh, Model, Primitives};

impl Model {
    /// The box around the vertices in use.
    pub(crate) fn bounds(&self) -> Bounds {
        let boxes: Vec<Bounds> = self.meshes.par_iter().map(|mesh| mesh_bounds(mesh, |p| p.as_dvec3())).collect();
        let placed = || self.instances.iter().filter(|instance| !boxes[instance.mesh].is_empty());

        // A mesh lies within its box and touches each side of it. That settles most instances without a look at their
        // vertices: those that keep their axes, and those that cannot reach as far as another surely does.
        let sure = placed().map(|instance| reached(boxes[instance.mesh], instance.world_from_mesh));
        let sure = sure.fold(Bounds::EMPTY, Bounds::union);
        let doubtful =
            placed().filter(|placed| sure.union(boxes[placed.mesh].transformed(placed.world_from_mesh)) != sure);
        let groups = group_by_matrix(doubtful, |instance| {
            (instance.world_from_mesh.matrix3, instance.world_from_mesh.translation)
        });
        let exact = groups.into_par_iter().map(|(mesh, matrix, shifts)| {
            let turned = mesh_bounds(&self.meshes[mesh], |position| matrix * position.as_dvec3());
            Bounds::around(shifts.into_iter().flat_map(|shift| [turned.min + shift, turned.max + shift]))
        });
        exact.reduce(|| sure, Bounds::union)
    }
}

/// How far a mesh that touches every side of `bounds` surely reaches once it is placed. It may be inside out.
fn reached(bounds: Bounds, world_from_mesh: DAffine3) -> Bounds {
    let sides = (0..3).flat_map(|axis| {
        let (mut low, mut high) = (bounds, bounds);
        (low.max[axis], high.min[axis]) = (bounds.min[axis], bounds.max[axis]);
        [low, high].map(|side| side.transformed(world_from_mesh))
    });
    sides.map(|side| Bounds { min: side.max, max: side.min }).fold(Bounds::EMPTY, Bounds::union)
}

/// The box around the finite primitives of a mesh, after `place`.
fn mesh_bounds(mesh: &Mesh, place: impl Fn(Vec3) -> DVec3 + Sync) -> Bounds {
    fn around<T: Sync, const N: usize>(
        primitives: &[T],
        corners: impl Fn(&T) -> [Vec3; N] + Sync,
        place: impl Fn(Vec3) -> DVec3 + Sync,
    ) -> Bounds {
        let add = |bounds: Bounds, corners: [Vec3; N]| bounds.union(Bounds::around(corners.map(&place)));
        let finite = |corners: &[Vec3; N]| corners.iter().all(|corner| corner.is_finite());
        let chunks = primitives.par_chunks(1 << 14);
        let boxes = chunks.map(|chunk| chunk.iter().map(&corners).filter(finite).fold(Bounds::EMPTY, add));
        boxes.reduce(|| Bounds::EMPTY, Bounds::union)
    }
    match &mesh.primitives {
        Primitives::Triangles(triangles) => around(triangles, |&triangle| mesh.corners(triangle), place),
        Primitives::Lines(lines) => around(lines, |&line| mesh.corners(line), place),
        Primitives::Points => around(&mesh.positions, |&position| [position], place),
    }
}
