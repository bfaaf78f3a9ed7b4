//! Settles what each mesh looks like, from its material and the attributes that it really has.

use glam::{Affine2, UVec2, Vec3};
use indexmap::IndexSet;

use super::Texture;
use crate::{AlphaMode, Filter, Map, Material, Mesh, Primitives, UvSet, Wrap};

/// A [`Material`] as it applies to one mesh, with nothing left to default.
#[derive(Debug, Clone)]
pub struct Look {
    pub colour: Vec3,
    pub colour_map: Option<Binding>,
    pub opacity: f32,
    pub alpha_map: Option<Binding>,
    pub alpha_mode: AlphaMode,
    pub emission: Vec3,
    pub emission_map: Option<Binding>,
    pub lighting: Lighting,
    pub double_sided: bool,
    pub has_normals: bool,
    /// Neither normals nor colours show its shape.
    pub bare: bool,
}

/// What acts on a surface's albedo.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lighting {
    /// The studio lights.
    Studio,
    /// No light.
    Unlit,
    /// Nothing at all: it is no part of the model, so it keeps its colour in the wireframe and normals views too.
    Overlay,
}

/// A sampler, and the texture coordinates that it is given.
#[derive(Debug, Clone, Copy)]
pub struct Binding {
    pub sampler: u32,
    pub uv_set: UvSet,
    /// To texels of the texture's first level.
    pub texel_from_uv: Affine2,
}

/// A texture, and how it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub texture: usize,
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
}

impl Look {
    /// One opaque colour that stays the same in every view.
    pub fn flat(colour: Vec3) -> Self {
        Self {
            colour,
            colour_map: None,
            opacity: 1.0,
            alpha_map: None,
            alpha_mode: AlphaMode::Opaque,
            emission: Vec3::ZERO,
            emission_map: None,
            lighting: Lighting::Overlay,
            double_sided: true,
            has_normals: false,
            bare: false,
        }
    }

    pub fn maps(&self) -> impl Iterator<Item = Binding> {
        [self.colour_map, self.alpha_map, self.emission_map].into_iter().flatten()
    }
}

/// Each mesh's look, and the samplers that they name. Meshes that read a texture alike share a sampler.
pub fn resolve(meshes: &[Mesh], materials: &[Material], textures: &[Texture]) -> (Vec<Look>, Vec<Sampler>) {
    let mut samplers = IndexSet::new();
    let mut bind = |map: Map| {
        let wanted = Sampler { texture: map.image, wrap: map.wrap, magnify: map.magnify, minify: map.minify };
        let (sampler, _) = samplers.insert_full(wanted);
        let texel_from_image =
            Affine2::from_scale(UVec2::new(textures[map.image].width, textures[map.image].height).as_vec2());
        Binding { sampler: sampler as u32, uv_set: map.uv_set, texel_from_uv: texel_from_image * map.image_from_uv }
    };

    let default = Material::default();
    let material = |mesh: &Mesh| mesh.material.map_or(&default, |index| &materials[index]);
    let looks = meshes.iter().map(|mesh| look(mesh, material(mesh), textures, &mut bind)).collect();
    (looks, Vec::from_iter(samplers))
}

fn look(mesh: &Mesh, material: &Material, textures: &[Texture], bind: &mut impl FnMut(Map) -> Binding) -> Look {
    let usable = |map: &Map| ![&mesh.uvs, &mesh.second_uvs][map.uv_set as usize].is_empty();
    let colour_map = material.colour_map.filter(usable);
    let alpha_map = material.alpha_map.filter(|map| usable(map) && !textures[map.image].opaque);
    let has_colours = colour_map.is_some() || !mesh.colours.is_empty();
    let lacks_normals = mesh.normals.is_empty() && !matches!(mesh.primitives, Primitives::Triangles(_));

    // Exporters often ask for blending that changes nothing, and opaque surfaces are much faster.
    let varies = || alpha_map.is_some() || mesh.colours.iter().any(|colour| colour.0[3] != u16::MAX);
    let alpha_mode = match material.alpha_mode {
        AlphaMode::Cutout(cutoff) if material.opacity >= cutoff && !varies() => AlphaMode::Opaque,
        AlphaMode::Blend if material.opacity >= 1.0 && !varies() => AlphaMode::Opaque,
        mode => mode,
    };
    let opaque = alpha_mode == AlphaMode::Opaque;
    Look {
        colour: material.colour.unwrap_or(Vec3::splat(if has_colours { 1.0 } else { Material::DEFAULT_ALBEDO })),
        colour_map: colour_map.map(&mut *bind),
        opacity: material.opacity,
        alpha_map: alpha_map.filter(|_| !opaque).map(&mut *bind),
        alpha_mode,
        emission: material.emission,
        emission_map: material.emission_map.filter(usable).map(bind),
        lighting: if material.unlit || lacks_normals { Lighting::Unlit } else { Lighting::Studio },
        double_sided: material.double_sided,
        has_normals: !lacks_normals,
        bare: lacks_normals && !has_colours,
    }
}
