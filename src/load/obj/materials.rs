//! Makes the materials that an OBJ file uses, and loads their textures.
//!
//! This scans the file for itself, so that textures are decoded while the geometry is still being parsed.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::Vec3;
use indexmap::IndexSet;
use memchr::memchr2;

use super::Source;
use super::libraries::{Shelf, find};
use super::mtl::{self, Definition};
use super::statement;
use crate::load::images::{ImageSource, Images};
use crate::load::{Context, Fault};
use crate::{AlphaMode, Image, Map, Material, srgb};

/// The materials that are in use.
pub struct Materials {
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    /// Where the material for each `usemtl` is in `materials`. `None` is the name before any.
    pub by_name: HashMap<Option<Vec<u8>>, usize>,
}

pub fn read(context: &Context, source: Source) -> Result<Materials, Fault> {
    let Mentions { libraries, names } = Mentions::scan(context, source)?;
    let mut shelf = Shelf::default();
    match source {
        Source::File => shelf.open_all(context, libraries.iter(), !names.is_empty()),
        Source::Embedded { mtl, .. } => shelf.add(context, context.path(), mtl::read(context, context.path(), mtl)?),
    }

    let mut used = IndexSet::new();
    let sole = (names.is_empty() && shelf.definitions.len() == 1).then_some((None, 0));
    let named = names.into_iter().filter_map(|name| shelf.look_up(context, &name).map(|index| (Some(name), index)));
    let by_name = named.chain(sole).map(|(name, index)| (name, used.insert_full(index).0)).collect();
    let used = Vec::from_iter(used.into_iter().map(|index| &shelf.definitions[index]));

    let sources: Vec<_> = (used.iter())
        .flat_map(|(library, definition)| definition.maps.iter().flatten().map(move |map| (library, &map.file)))
        .map(|(library, name)| ImageSource::File(name, find(context, library, name)))
        .collect();
    let Images { mut images, mut has_alpha, indices } = Images::load(context, &sources);
    let mut indices = indices.into_iter();
    let mut materials: Vec<_> = used.iter().map(|(_, definition)| material(definition, &mut indices)).collect();
    for map in materials.iter().filter_map(|material| material.alpha_map) {
        if !std::mem::replace(&mut has_alpha[map.image], true) {
            set_alpha_to_brightness(&mut images[map.image]);
        }
    }
    cut_out_blended_maps(&mut materials, &mut images);
    Ok(Materials { materials, images, by_name })
}

/// What an OBJ file says of materials, each once and in order.
#[derive(Default)]
struct Mentions {
    /// The text of each `mtllib`.
    libraries: IndexSet<Vec<u8>>,
    /// The text of each `usemtl` that some geometry follows.
    names: IndexSet<Vec<u8>>,
}

impl Mentions {
    fn scan(context: &Context, source: Source) -> Result<Self, Fault> {
        let (mut mentions, pending) = (Self::default(), RefCell::new(None));
        // Both keywords have an m, which no geometry has. So this costs a large file little more than reading it.
        let wanted = |block: &[u8]| {
            context.progress(0.0)?;
            Ok(pending.borrow().is_some() || memchr2(b'm', b'M', block).is_some())
        };
        statement::for_each_in_blocks(source.open(context)?, wanted, |statement| {
            if statement.geometry().is_some() {
                mentions.names.extend(pending.take());
            } else if statement.is("usemtl") {
                pending.replace(Some(statement.arguments.to_vec()));
            } else if statement.is("mtllib") {
                mentions.libraries.insert(statement.arguments.to_vec());
            }
            Ok(())
        })?;
        Ok(mentions)
    }
}

/// `images` gives what came of each of the definition's maps.
fn material(definition: &Definition, images: &mut impl Iterator<Item = Option<usize>>) -> Material {
    let [colour_map, alpha_map, emission_map] = definition.maps.each_ref().map(|map| {
        let (map, image) = (map.as_ref()?, images.next()??);
        Some(Map { image, image_from_uv: map.image_from_uv, wrap: [map.wrap; 2], ..Map::default() })
    });
    let is_placeholder = |colour: &Vec3| colour_map.is_some() && colour.max_element() - colour.min_element() < 0.004;
    // No surface reflects twice the light that falls on it, so such a colour runs to 255.
    let to_unit = |colour: Vec3| (colour / if colour.max_element() > 2.0 { 255.0 } else { 1.0 }).min(Vec3::ONE);
    let emission = match (definition.emission.filter(|&colour| colour != Vec3::ZERO), emission_map) {
        (emission, Some(_)) => emission.unwrap_or(Vec3::ONE),
        // Without its map, the whole surface would glow.
        (_, None) if definition.maps[2].is_some() => Vec3::ZERO,
        (emission, None) => emission.unwrap_or_default(),
    };
    // Blender wrote `d 0` where the map alone gives the alpha.
    let opacity = if definition.opacity == 0.0 && definition.maps[1].is_some() { 1.0 } else { definition.opacity };
    Material {
        colour: definition.diffuse.map(to_unit).filter(|c| !is_placeholder(c)).map(|c| c.map(srgb::decode)),
        colour_map,
        opacity,
        alpha_map,
        alpha_mode: match alpha_map {
            _ if opacity < 1.0 => AlphaMode::Blend,
            Some(_) => AlphaMode::Cutout(0.5),
            None => AlphaMode::Opaque,
        },
        emission: emission.min(Vec3::splat(255.0)).map(srgb::decode),
        emission_map,
        ..Material::default()
    }
}

/// Rec. 709 luma. Only an alpha map reads the alpha channel, so the image can still serve as a colour map.
fn set_alpha_to_brightness(image: &mut Image) {
    for [red, green, blue, alpha] in &mut image.texels {
        *alpha = ((54 * u32::from(*red) + 183 * u32::from(*green) + 19 * u32::from(*blue)) >> 8) as u8;
    }
}

/// `map_d` is a cut-out even where `d` blends. A material has one alpha mode, so there the image holds the cut.
fn cut_out_blended_maps(materials: &mut [Material], images: &mut Vec<Image>) {
    let mut copies = HashMap::new();
    let blended = materials.iter_mut().filter(|material| material.alpha_mode == AlphaMode::Blend);
    for map in blended.filter_map(|material| material.alpha_map.as_mut()) {
        map.image = *copies.entry(map.image).or_insert_with(|| {
            let mut copy = images[map.image].clone();
            copy.texels.iter_mut().for_each(|[.., alpha]| *alpha = if *alpha < 128 { 0 } else { 255 });
            images.push(copy);
            images.len() - 1
        });
    }
}
