//! Works out where each node stands, and which nodes the default scene shows.
//!
//! Each node is visited once and nothing recurses, so neither depth nor a bad graph costs more than the list itself.

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::data::Data;
use super::elements::Elements;
use super::schema::{Document, Node, Whole};
use crate::load::Fault;

/// A node's place in the hierarchy.
#[derive(Clone, Copy)]
pub struct Placement {
    pub world_from_node: DAffine3,
    /// Whether it or an ancestor is listed by the scene.
    in_scene: bool,
    /// Whether it or an ancestor is marked as invisible.
    hidden: bool,
}

impl Placement {
    pub fn is_shown(&self) -> bool {
        self.in_scene && !self.hidden
    }
}

/// A placement for each node. A file without scenes shows all of its nodes.
pub fn place(document: &Document) -> Result<Vec<Placement>, Fault> {
    let nodes = &document.nodes;
    let scene = match document.scene {
        Some(index) if !document.scenes.is_empty() => Some(index.of(&document.scenes, "scene")?),
        _ => document.scenes.iter().find(|scene| !scene.nodes.is_empty()),
    };
    let mut listed = vec![scene.is_none(); nodes.len()];
    for root in scene.iter().flat_map(|scene| &scene.nodes) {
        root.of(nodes, "node")?;
        listed[root.0] = true;
    }

    let parents = parents(nodes)?;
    let world = Placement { world_from_node: DAffine3::IDENTITY, in_scene: false, hidden: false };
    let mut placements: Vec<Option<Placement>> = vec![None; nodes.len()];
    let mut unplaced = Vec::new();
    for start in 0..nodes.len() {
        // Climb to the nearest ancestor that has its place, then come down again.
        let mut above = Some(start);
        while let Some(index) = above.filter(|&index| placements[index].is_none()) {
            if unplaced.len() == nodes.len() {
                return Err(malformed!("the nodes form a cycle: node {index} is its own ancestor"));
            }
            unplaced.push(index);
            above = parents[index];
        }
        let mut parent = above.and_then(|index| placements[index]).unwrap_or(world);
        while let Some(index) = unplaced.pop() {
            let node = &nodes[index];
            let visible = node.extensions.visibility.as_ref().and_then(|visibility| visibility.visible);
            parent = Placement {
                world_from_node: parent.world_from_node * parent_from_node(node),
                in_scene: parent.in_scene || listed[index],
                hidden: parent.hidden || visible == Some(false),
            };
            placements[index] = Some(parent);
        }
    }
    Ok(placements.into_iter().map(|placement| placement.unwrap_or(world)).collect())
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, Fault> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in &node.children {
            child.of(nodes, "node")?;
            if let Some(other) = parents[child.0].replace(parent).filter(|&other| other != parent) {
                let child = child.0;
                return Err(malformed!("node {child} has two parents, {other} and {parent}: nodes must form a tree"));
            }
        }
    }
    Ok(parents)
}

fn parent_from_node(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => compose(node.translation, node.rotation.unwrap_or_default(), node.scale.unwrap_or([1.0; 3])),
    }
}

/// A quaternion that was rounded, or is all zeros, must not also scale.
fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> DAffine3 {
    let rotation = glam::DVec4::from(rotation).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(DVec3::from(scale), rotation, DVec3::from(translation))
}

/// The copies of its mesh that a node draws: one, or those of `EXT_mesh_gpu_instancing`.
pub struct Copies<'a> {
    pub count: usize,
    translations: Option<Elements<'a>>,
    rotations: Option<Elements<'a>>,
    scales: Option<Elements<'a>>,
}

impl<'a> Copies<'a> {
    pub fn of(node: &Node, data: &'a Data) -> Result<Self, Fault> {
        let attribute = |name: &str| {
            let index: Option<&Whole> = node.extensions.instancing.as_ref().and_then(|ours| ours.attributes.get(name));
            index.map(|&index| data.accessor(index)).transpose()
        };
        let (translations, rotations, scales) =
            (attribute("TRANSLATION")?, attribute("ROTATION")?, attribute("SCALE")?);
        let mut counts = [translations, rotations, scales].into_iter().flatten().map(|elements| elements.count());
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err(malformed!("the attributes of its instances differ in length"));
        }
        Ok(Self { count, translations, rotations, scales })
    }

    pub fn node_from_copy(&self, index: usize) -> DAffine3 {
        fn read<const N: usize>(elements: Option<Elements>, index: usize, absent: f32) -> [f64; N] {
            elements.map_or([absent; N], |elements| elements.floats(index, absent)).map(f64::from)
        }
        compose(read(self.translations, index, 0.0), read(self.rotations, index, 0.0), read(self.scales, index, 1.0))
    }
}
