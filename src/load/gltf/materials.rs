//! Translates the materials that are drawn, and decodes only the images that they show.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3};

use super::data::Data;
use super::images;
use super::schema::{self, Document, TextureUse, Whole};
use crate::load::{Context, Fault};
use crate::{AlphaMode, Filter, Image, Map, Material, UvSet, Wrap};

/// What a mesh needs to know of its material.
#[derive(Clone, Copy, Default)]
pub struct Binding {
    /// Its place among the model's materials.
    pub material: Option<usize>,
    /// The `n` of the `TEXCOORD_n` that is wanted as each [`UvSet`].
    pub uv_sources: [Option<Whole>; 2],
}

/// The materials in use so far.
pub struct Materials<'a> {
    context: &'a Context<'a>,
    document: &'a Document,
    bindings: HashMap<Whole, Binding>,
    /// Until `finish`, their maps name the document's images.
    materials: Vec<Material>,
}

impl<'a> Materials<'a> {
    pub fn new(context: &'a Context, document: &'a Document) -> Self {
        Self { context, document, bindings: HashMap::new(), materials: Vec::new() }
    }

    /// Takes a primitive's material into use.
    pub fn bind(&mut self, index: Option<Whole>) -> Binding {
        let Some(index) = index else { return Binding::default() };
        if let Some(binding) = self.bindings.get(&index) {
            return *binding;
        }
        let mut binding = Binding::default();
        if let Some(material) = self.or_warn(index.of(&self.document.materials, "material")) {
            binding.material = Some(self.materials.len());
            self.materials.push(self.translate(material, &mut binding.uv_sources));
        }
        self.bindings.insert(index, binding);
        binding
    }

    fn translate(&self, material: &schema::Material, uv_sources: &mut [Option<Whole>; 2]) -> Material {
        let mut map = |texture: &Option<TextureUse>| self.or_warn(self.map(texture.as_ref()?, uv_sources));
        let extensions = &material.extensions;
        let base = extensions.specular_glossiness.as_ref().unwrap_or(&material.pbr_metallic_roughness);
        let [red, green, blue, opacity] = base.factor.unwrap_or([1.0; 4]);
        let colour_map = map(&base.texture);
        let alpha_mode = match material.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Cutout(material.alpha_cutoff.unwrap_or(0.5)),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        };
        let unlit = extensions.unlit.is_some();
        let strength = extensions.emissive_strength.as_ref().and_then(|it| it.emissive_strength).unwrap_or(1.0);
        let emission = if unlit { Vec3::ZERO } else { Vec3::from(material.emissive_factor) * strength };
        let emission_map = if emission == Vec3::ZERO { None } else { map(&material.emissive_texture) };
        Material {
            colour: Some(Vec3::new(red, green, blue)),
            colour_map,
            opacity,
            alpha_map: colour_map.filter(|_| alpha_mode != AlphaMode::Opaque),
            alpha_mode,
            // The factor beside a map is usually white, and alone it would drown the surface.
            emission: if material.emissive_texture.is_some() && emission_map.is_none() { Vec3::ZERO } else { emission },
            emission_map,
            unlit,
            double_sided: material.double_sided,
        }
    }

    fn map(&self, used: &TextureUse, uv_sources: &mut [Option<Whole>; 2]) -> Result<Map, Fault> {
        let texture = used.index.of(&self.document.textures, "texture")?;
        let source = texture.extensions.webp.as_ref().and_then(|webp| webp.source).or(texture.source);
        let source = source.ok_or_else(|| malformed!("textures that have no PNG, JPEG or WebP image are left out"))?;
        source.of(&self.document.images, "image")?;
        let sampler = texture.sampler.and_then(|index| self.or_warn(index.of(&self.document.samplers, "sampler")));
        let sampler = sampler.copied().unwrap_or_default();

        // A material has at most two maps that are drawn, so two sets are enough whichever the file names.
        let transform = &used.extensions.transform;
        let uv_source = transform.tex_coord.unwrap_or(used.tex_coord);
        let uv_set = if *uv_sources[0].get_or_insert(uv_source) == uv_source {
            UvSet::First
        } else {
            uv_sources[1] = Some(uv_source);
            UvSet::Second
        };
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        Ok(Map {
            image: source.0,
            uv_set,
            // The rotation is counter-clockwise as seen in the image, where v runs down.
            image_from_uv: Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into()),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            magnify: filter(sampler.mag_filter),
            minify: filter(sampler.min_filter),
        })
    }

    /// A model is still drawn when a part of its look is missing.
    fn or_warn<T>(&self, result: Result<T, Fault>) -> Option<T> {
        result.inspect_err(|fault| self.context.warn(&fault.cause)).ok()
    }

    /// Decodes the images, and points the maps at them.
    pub fn finish(mut self, data: &Data) -> (Vec<Material>, Vec<Image>) {
        let mut shown = vec![false; self.document.images.len()];
        self.materials.iter().flat_map(Material::maps).for_each(|map| shown[map.image] = true);
        let (images, places) = images::load(self.context, data, &shown);
        for material in &mut self.materials {
            if material.emission_map.is_some_and(|map| places[map.image].is_none()) {
                material.emission = Vec3::ZERO;
            }
            for slot in [&mut material.colour_map, &mut material.alpha_map, &mut material.emission_map] {
                *slot = slot.and_then(|map| Some(Map { image: places[map.image]?, ..map }));
            }
        }
        (self.materials, images)
    }
}

fn wrap(Whole(code): Whole) -> Wrap {
    const CLAMP_TO_EDGE: usize = 33071;
    const MIRRORED_REPEAT: usize = 33648;
    match code {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn filter(Whole(code): Whole) -> Filter {
    const NEAREST: usize = 9728;
    const NEAREST_MIPMAP_NEAREST: usize = 9984;
    const NEAREST_MIPMAP_LINEAR: usize = 9986;
    match code {
        NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR => Filter::Nearest,
        _ => Filter::Linear,
    }
}
