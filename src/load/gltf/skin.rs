//! Poses a skinned mesh as its joints stand at rest, by linear blending.

use glam::{DAffine3, DMat4, Mat3A, Vec3, Vec3A};

use super::data::Data;
use super::nodes::Placement;
use super::schema::Whole;
use crate::Mesh;
use crate::load::Fault;

/// A skin's joints, as the nodes place them.
pub struct Skeleton {
    /// Takes the place of the transform of the mesh's own node, which the specification says to ignore.
    ///
    /// It is one of the joints' own transforms, with the rest relative to it. A skeleton that is far away then costs
    /// the vertices no precision, and one that is mirrored turns their winding.
    pub world_from_posed: DAffine3,
    posed_from_bound: Vec<glam::Affine3A>,
}

/// Four joints and their weights, for each vertex.
pub type Influences = (Vec<[f32; 4]>, Vec<[f32; 4]>);

impl Skeleton {
    pub fn new(index: Whole, data: &Data, placements: &[Placement]) -> Result<Self, Fault> {
        let skin = index.of(&data.document.skins, "skin")?;
        let inverse_binds = skin.inverse_bind_matrices.map(|index| data.accessor(index)).transpose()?;
        if inverse_binds.is_some_and(|matrices| matrices.layout.width != 16 || matrices.count() < skin.joints.len()) {
            return Err(malformed!("skin {} lacks an inverse bind matrix for each joint", index.0));
        }
        let world_from_bound = skin.joints.iter().enumerate().map(|(joint, node)| {
            let matrix =
                inverse_binds.map(|matrices| DMat4::from_cols_array(&matrices.floats(joint, 0.0).map(f64::from)));
            Ok(node.of(placements, "node")?.world_from_node * DAffine3::from_mat4(matrix.unwrap_or(DMat4::IDENTITY)))
        });
        let world_from_bound = world_from_bound.collect::<Result<Vec<_>, Fault>>()?;

        // Joints are scaled to nothing to hide parts, and those cannot be inverted.
        let volume = |transform: &DAffine3| transform.matrix3.determinant().abs();
        let largest = world_from_bound.iter().copied().max_by(|a, b| volume(a).total_cmp(&volume(b)));
        let world_from_posed = largest.filter(|joint| volume(joint).is_normal()).unwrap_or(DAffine3::IDENTITY);
        let posed_from_world = world_from_posed.inverse();
        let posed_from_bound = world_from_bound.iter().map(|joint| (posed_from_world * *joint).as_affine3a()).collect();
        Ok(Self { world_from_posed, posed_from_bound })
    }

    /// Moves each vertex by the weighted mean of its joints. One that has no weight stays.
    pub fn pose(&self, mesh: &mut Mesh, influences: &[Influences]) -> Result<(), Fault> {
        for (vertex, position) in mesh.positions.iter_mut().enumerate() {
            let (mut linear, mut translation, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
            let pairs = influences.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
                let joint = Whole(joint as usize).of(&self.posed_from_bound, "joint")?;
                linear += joint.matrix3 * weight;
                translation += joint.translation * weight;
                total += weight;
            }
            if total > 0.0 {
                *position = (linear * *position + Vec3::from(translation)) / total;
                if let Some(normal) = mesh.normals.get_mut(vertex) {
                    *normal = linear.inverse_or_zero().transpose() * *normal;
                }
            }
        }
        Ok(())
    }
}
