//! Builds one mesh from one primitive: its indices, the vertices that they use, then morph targets and the skin.

use glam::{Vec2, Vec3};

use super::data::Data;
use super::draco::Decoded;
use super::elements::Elements;
use super::materials::Binding;
use super::schema::{Mode, Primitive, Whole};
use super::skin::{Influences, Skeleton};
use super::topology;
use crate::load::{Context, Fault};
use crate::{Mesh, VertexColour};

impl Primitive {
    /// The specification says to skip a primitive without positions.
    pub fn is_drawn(&self) -> bool {
        self.attributes.contains_key("POSITION")
    }

    pub fn has_joints(&self) -> bool {
        self.attributes.contains_key("JOINTS_0") && self.attributes.contains_key("WEIGHTS_0")
    }

    /// How many indices and vertices a drawn primitive has. Only for Draco data are these mere claims.
    pub fn size(&self, data: &Data) -> Result<(usize, usize), Fault> {
        let count = |index: Whole| match self.extensions.draco {
            Some(_) => Ok(index.of(&data.document.accessors, "accessor")?.count.0),
            None => data.accessor(index).map(|elements| elements.count()),
        };
        let vertices = count(self.attributes["POSITION"])?;
        Ok((self.indices.map_or(Ok(vertices), count)?, vertices))
    }
}

/// A drawn primitive, and all else that decides its mesh.
pub struct Recipe<'a> {
    pub primitive: &'a Primitive,
    pub binding: Binding,
    /// For each morph target.
    pub weights: &'a [f32],
    pub skeleton: Option<&'a Skeleton>,
}

impl Recipe<'_> {
    pub fn build(&self, context: &Context, data: &Data) -> Result<Mesh, Fault> {
        let primitive = self.primitive;
        let draco = primitive.extensions.draco.as_ref().map(|draco| Decoded::new(draco, data)).transpose()?;
        let count = match &draco {
            Some(decoded) => decoded.vertex_count(),
            None => primitive.size(data)?.1,
        };
        let (mode, corners) = match (&draco, primitive.indices) {
            // Draco holds a list of triangles, even where the primitive is said to be a strip.
            (Some(decoded), _) if primitive.mode != Mode::Points => (Mode::Triangles, decoded.indices()?),
            (None, Some(indices)) => (primitive.mode, data.accessor(indices)?.indices(count)?),
            _ => (primitive.mode, (0..count as u32).collect()),
        };
        let (primitives, used) = topology::assemble(mode, corners);
        let vertices = Vertices { recipe: self, data, draco, count, used };

        let [uvs, second_uvs] = self.binding.uv_sources.map(|source| {
            let Some(Whole(set)) = source else { return Ok(Vec::new()) };
            let name = format!("TEXCOORD_{set}");
            if !primitive.attributes.contains_key(&name) {
                context.warn(format_args!("a texture is left out where a mesh has no {name}"));
            }
            vertices.read(&name, 0.0).map(|uvs| uvs.into_iter().map(Vec2::from).collect())
        });
        let mut mesh = Mesh {
            positions: vertices.read("POSITION", 0.0)?.into_iter().map(Vec3::from).collect(),
            normals: vertices.read("NORMAL", 0.0)?.into_iter().map(Vec3::from).collect(),
            uvs: uvs?,
            second_uvs: second_uvs?,
            colours: vertices.read("COLOR_0", 1.0)?.iter().copied().map(VertexColour::from_linear).collect(),
            primitives,
            diagonals: Vec::new(),
            material: self.binding.material,
        };
        if let Some(skeleton) = self.skeleton {
            skeleton.pose(&mut mesh, &vertices.influences()?)?;
        }
        Ok(mesh)
    }
}

/// Reads attributes at the vertices that a primitive uses.
struct Vertices<'a> {
    recipe: &'a Recipe<'a>,
    data: &'a Data<'a>,
    draco: Option<Decoded>,
    /// How many the primitive has, used or not.
    count: usize,
    used: Vec<u32>,
}

impl Vertices<'_> {
    /// An attribute with its morph targets added, or nothing if it is absent. `fill` stands for missing components.
    fn read<const N: usize>(&self, name: &str, fill: f32) -> Result<Vec<[f32; N]>, Fault> {
        let primitive = self.recipe.primitive;
        let Some(&index) = primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let draco_id = primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let mut values = match self.draco.as_ref().zip(draco_id) {
            Some((decoded, &id)) => {
                let normalized = index.of(&self.data.document.accessors, "accessor")?.normalized;
                decoded.gather(id, normalized, &self.used, fill)?
            }
            None => {
                let elements = self.accessor(name, index)?;
                self.used.iter().map(|&vertex| elements.floats(vertex as usize, fill)).collect()
            }
        };

        let targets = primitive.targets.iter().zip(self.recipe.weights).filter(|(_, weight)| **weight != 0.0);
        for (&index, weight) in targets.filter_map(|(target, weight)| Some((target.get(name)?, weight))) {
            self.data.building.spend(self.used.len(), size_of::<[f32; N]>())?;
            let offsets = self.accessor(name, index)?;
            for (value, &vertex) in values.iter_mut().zip(&self.used) {
                let offset: [f32; N] = offsets.floats(vertex as usize, 0.0);
                *value = std::array::from_fn(|k| value[k] + weight * offset[k]);
            }
        }
        Ok(values)
    }

    fn accessor(&self, name: &str, index: Whole) -> Result<Elements<'_>, Fault> {
        let mut elements = self.data.accessor(index)?;
        if elements.count() < self.count {
            return Err(malformed!("its {name} has {} elements for {} vertices", elements.count(), self.count));
        }
        // Colours that are integers can only be fractions, and some exporters forget to say so.
        elements.layout.normalized |= name == "COLOR_0";
        Ok(elements)
    }

    fn influences(&self) -> Result<Vec<Influences>, Fault> {
        let mut sets = Vec::new();
        loop {
            let read = |name: &str| self.read(&format!("{name}_{}", sets.len()), 0.0);
            let (joints, weights) = (read("JOINTS")?, read("WEIGHTS")?);
            if joints.is_empty() || weights.is_empty() {
                return Ok(sets);
            }
            self.data.building.spend(self.used.len(), size_of::<[f32; 8]>())?;
            sets.push((joints, weights));
        }
    }
}
