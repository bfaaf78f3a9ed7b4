//! Takes the nodes that are shown to a list of distinct meshes to build, and the instances that place them.
//!
//! The limits are checked here, from counts alone, before any mesh is built.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{DAffine3, Vec3};
use indexmap::IndexMap;

use super::data::Data;
use super::nodes::{Copies, Placement};
use super::schema::{Primitive, Whole};
use super::skin::Skeleton;
use super::within;
use crate::Instance;
use crate::load::Fault;
use crate::model::check_primitive_count;

/// A primitive in one pose. Each becomes a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part<'a> {
    pub primitive: &'a Primitive,
    pub pose: Pose<'a>,
}

/// What a node adds to the geometry of its mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pose<'a> {
    pub skin: Option<Whole>,
    /// The bits of the morph targets' weights, which unlike floats can be hashed.
    weights: &'a [u32],
}

impl<'a> Pose<'a> {
    pub fn weights(&self) -> &'a [f32] {
        bytemuck::cast_slice(self.weights)
    }
}

/// The parts of one of the document's meshes, in one pose.
struct Group {
    parts: Vec<usize>,
    primitive_count: u64,
}

#[derive(Default)]
pub struct Plan<'a> {
    /// Each with the first of the document's meshes that has it.
    pub parts: IndexMap<Part<'a>, Whole>,
    pub skeletons: HashMap<Whole, Skeleton>,

    groups: HashMap<(Whole, Pose<'a>), Group>,
}

impl<'a> Plan<'a> {
    /// The plan, and instances whose meshes are its parts.
    pub fn new(data: &'a Data, placements: &[Placement]) -> Result<(Self, Vec<Instance>), Fault> {
        let mut plan = Self::default();
        let mut drawn = Vec::new();
        let (mut primitive_count, mut instance_count) = (0_u64, 0_usize);
        for (index, (node, placement)) in data.document.nodes.iter().zip(placements).enumerate() {
            let Some(mesh) = node.mesh.filter(|_| placement.is_shown()) else { continue };
            let copies = Copies::of(node, data).map_err(within("node", index))?;
            let key = (mesh, Pose { skin: node.skin, weights: bytemuck::cast_slice(&node.weights) });
            if !plan.groups.contains_key(&key) {
                let group = plan.group(key, data, placements)?;
                plan.groups.insert(key, group);
            }
            let group = &plan.groups[&key];
            primitive_count = primitive_count.saturating_add(group.primitive_count.saturating_mul(copies.count as u64));
            instance_count = instance_count.saturating_add(group.parts.len().saturating_mul(copies.count));
            check_primitive_count(primitive_count).map_err(Fault::limit)?;
            if !group.parts.is_empty() {
                drawn.push((key, placement, copies));
            }
        }

        let mut instances = data.building.reserve(instance_count)?;
        for (key, placement, copies) in drawn {
            for &mesh in &plan.groups[&key].parts {
                let world_from_node = plan.world_from_part(mesh).unwrap_or(placement.world_from_node);
                let place = |copy| Instance { mesh, world_from_mesh: world_from_node * copies.node_from_copy(copy) };
                instances.extend((0..copies.count).map(place));
            }
        }
        Ok((plan, instances))
    }

    /// Where a skinned part stands, whatever node draws it.
    fn world_from_part(&self, part: usize) -> Option<DAffine3> {
        self.parts.get_index(part)?.0.pose.skin.map(|skin| self.skeletons[&skin].world_from_posed)
    }

    fn group(
        &mut self,
        (index, pose): (Whole, Pose<'a>),
        data: &'a Data,
        placements: &[Placement],
    ) -> Result<Group, Fault> {
        let mesh = index.of(&data.document.meshes, "mesh")?;
        let weights = if pose.weights.is_empty() { bytemuck::cast_slice(&mesh.weights) } else { pose.weights };
        let mut group = Group { parts: Vec::new(), primitive_count: 0 };
        data.building.spend(mesh.primitives.len(), size_of::<crate::Mesh>())?;
        for primitive in mesh.primitives.iter().filter(|primitive| primitive.is_drawn()) {
            let (corners, vertices) = primitive.size(data).map_err(within("mesh", index.0))?;
            let skin = pose.skin.filter(|_| primitive.has_joints());
            if let Some(Entry::Vacant(entry)) = skin.map(|skin| self.skeletons.entry(skin)) {
                let skeleton = Skeleton::new(*entry.key(), data, placements)?;
                entry.insert(skeleton);
            }
            let part = Part {
                primitive,
                pose: Pose { skin, weights: &weights[..weights.len().min(primitive.targets.len())] },
            };
            let entry = self.parts.entry(part);
            group.parts.push(entry.index());
            if let indexmap::map::Entry::Vacant(entry) = entry {
                data.building.spend(corners, size_of::<u32>())?;
                data.building.spend(vertices.min(corners), size_of::<Vec3>())?;
                entry.insert(index);
            }
            group.primitive_count = group.primitive_count.saturating_add(primitive.mode.count(corners) as u64);
        }
        Ok(group)
    }
}
