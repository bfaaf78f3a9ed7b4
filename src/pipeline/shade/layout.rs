//! Which parts of a primitive's record a tile needs. It pays for no others.

use super::show::shows_albedo;
use crate::Show;
use crate::pipeline::job::Job;
use crate::scene::Needs;

/// What a list of fragments is shaded for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Colour,
    Alpha,
    ColourAndAlpha,
    /// Depth and normals.
    Surface,
}

/// Whether each field of [`Records`](super::records::Records) is in use.
#[derive(Debug, Clone, Copy, Default)]
pub struct Layout {
    pub purpose: Purpose,
    pub normal: bool,
    pub inverse_w: bool,
    pub colour_map: bool,
    pub alpha_map: bool,
    pub emission_map: bool,
    pub vertex_colour: bool,
    pub vertex_alpha: bool,
    pub own_light: bool,
    pub edges: bool,
    pub closeness: bool,
}

impl Layout {
    pub fn new(job: &Job, needs: Needs, purpose: Purpose) -> Self {
        let colour = matches!(purpose, Purpose::Colour | Purpose::ColourAndAlpha);
        let alpha = matches!(purpose, Purpose::Alpha | Purpose::ColourAndAlpha);
        let textured = colour && shows_albedo(job.settings.show);
        let colour_map = textured && needs.has(Needs::COLOUR_MAP);
        let emission_map = textured && needs.has(Needs::EMISSION_MAP);
        let vertex_colour = colour && needs.has(Needs::VERTEX_COLOURS);
        Self {
            purpose,
            normal: purpose != Purpose::Alpha,
            inverse_w: alpha || vertex_colour || colour_map || emission_map,
            colour_map,
            alpha_map: alpha && needs.has(Needs::ALPHA_MAP),
            emission_map,
            vertex_colour,
            vertex_alpha: alpha && needs.has(Needs::VERTEX_COLOURS),
            own_light: colour && needs.has(Needs::OWN_LIGHT),
            edges: colour && (job.settings.edges || job.settings.show == Show::Wireframe),
            closeness: purpose == Purpose::Surface,
        }
    }
}
