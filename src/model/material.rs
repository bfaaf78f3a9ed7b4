//! What a surface looks like: colours, textures and transparency.

use glam::{Affine2, Vec3};

/// The look of a mesh. Colours are in linear light.
///
/// Albedo is the product of `colour`, `colour_map` and the vertex colour. Where there is none of them, it is
/// [`DEFAULT_ALBEDO`](Self::DEFAULT_ALBEDO).
///
/// Alpha is the product of `opacity`, `alpha_map` and the vertex alpha, and `alpha_mode` says what it does.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// The surface's colour.
    pub colour: Option<Vec3>,
    /// An image whose red, green and blue multiply the colour.
    pub colour_map: Option<Map>,
    /// From 0 for invisible to 1 for solid.
    pub opacity: f32,
    /// An image whose alpha channel multiplies the opacity.
    pub alpha_map: Option<Map>,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// Light that the surface gives off.
    pub emission: Vec3,
    /// An image whose red, green and blue multiply the emission.
    pub emission_map: Option<Map>,
    /// Shows the albedo alone, whatever the lights do.
    pub unlit: bool,
    /// Whether back faces are drawn.
    pub double_sided: bool,
}

impl Material {
    /// The grey of a surface that has no colour, texture or vertex colours.
    pub const DEFAULT_ALBEDO: f32 = 0.6;

    /// The maps that it has.
    pub fn maps(&self) -> impl Iterator<Item = Map> {
        [self.colour_map, self.alpha_map, self.emission_map].into_iter().flatten()
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            colour: None,
            colour_map: None,
            opacity: 1.0,
            alpha_map: None,
            alpha_mode: AlphaMode::Opaque,
            emission: Vec3::ZERO,
            emission_map: None,
            unlit: false,
            double_sided: true,
        }
    }
}

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface is solid where alpha is at least this, and absent elsewhere.
    Cutout(f32),
    /// The surface is laid over what is behind it.
    Blend,
}

/// An image, and how it lies on a surface. A mesh without the texture coordinates ignores the map.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Map {
    /// An index into [`Model::images`](crate::Model::images).
    pub image: usize,
    /// Which of the mesh's texture coordinates it uses.
    pub uv_set: UvSet,
    /// Takes those to the image, whose top left corner is (0, 0) and whose bottom right is (1, 1).
    pub image_from_uv: Affine2,
    /// What lies beyond the image, across and down.
    pub wrap: [Wrap; 2],
    /// How texels are mixed where one covers several pixels.
    pub magnify: Filter,
    /// How texels are mixed where a pixel covers several.
    pub minify: Filter,
}

/// One of a mesh's two sets of texture coordinates.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum UvSet {
    /// [`Mesh::uvs`](crate::Mesh::uvs).
    #[default]
    First,
    /// [`Mesh::second_uvs`](crate::Mesh::second_uvs).
    Second,
}

/// What lies beyond the edge of an image.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// Its last texel.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// How texels are mixed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Bilinearly, and between mipmap levels.
    #[default]
    Linear,
    /// Not at all: the nearest texel of a level.
    Nearest,
}

/// A texture's picture.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Image {
    /// Texels across.
    pub width: u32,
    /// Texels down.
    pub height: u32,
    /// sRGB and straight alpha, row by row from the top.
    pub texels: Vec<[u8; 4]>,
}
