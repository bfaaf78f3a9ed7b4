//! Gives a colour to what is visible in a tile, and to nothing else.
//!
//! Each step is one short loop over all the tile's fragments: list them, make a record of planes for each primitive
//! among them, read the textures, and light them.

mod filter;
mod fragments;
mod planes;
mod records;
mod sampler;
mod studio;
mod surface;
mod visible;

use bytemuck::{Zeroable, zeroed_box};

pub use fragments::{Cell, Fragments, Places};
pub use records::Purpose;

use self::fragments::VECTORS;
use self::records::{Layout, Records};
use self::sampler::TextureReader;
use self::visible::Linker;
use super::job::{Job, Rect};
use super::visibility::Slot;
use crate::simd::*;

/// Values for each fragment, in the order of [`Fragments`].
#[derive(Zeroable)]
pub struct Colours {
    /// Linear light, times the share of its pixel that the fragment covers. For [`Purpose::Surface`], the normal.
    pub rgb: [[Lanes<f32>; VECTORS]; 3],
    /// For [`Purpose::Surface`], the view depth.
    pub alpha: [Lanes<f32>; VECTORS],
    colour_texels: [Lanes<i32>; VECTORS],
    alpha_texels: [Lanes<i32>; VECTORS],
    emission_texels: [Lanes<i32>; VECTORS],
}

/// Working memory for shading one list of fragments at a time.
pub struct Shader {
    pub fragments: Box<Fragments>,
    pub colours: Box<Colours>,
    linker: Linker,
reader: Box<TextureReader>,
    records: Records,
}

impl Default for Shader {
    fn default() -> Self {
        Self {
            fragments: zeroed_box(),
            colours: zeroed_box(),
            linker: Linker::default(), reader: zeroed_box(),
            records: Records::default(),
        }
    }
}

impl Shader {
    /// Fills `colours` for the `fragments`, whose ids name primitives in `slots`.
    pub fn shade(&mut self, job: &Job, tile: &Rect, slots: &[Slot], purpose: Purpose) {
        let (level, layout) = (job.level.level, Layout::new(job, purpose));
        let Self { fragments, colours, linker, reader, records } = self;
        records.clear(layout);
        dispatch!(level, simd => linker.link(simd, job, tile, slots, fragments, records));

        let maps = [
            (layout.colour_map, &mut colours.colour_texels),
            (layout.alpha_map, &mut colours.alpha_texels),
            (layout.emission_map, &mut colours.emission_texels),
        ];
        for (row, texels) in maps {
            let Some(row) = row else { continue };
            dispatch!(level, simd => reader.read(simd, job.scene, fragments, records, row, texels));
        }
        if matches!(purpose, Purpose::Colour | Purpose::ColourAndAlpha) {
            dispatch!(level, simd => self.light(simd, job));
        }
        match purpose {
            Purpose::Alpha | Purpose::ColourAndAlpha => dispatch!(level, simd => self.find_alpha(simd)),
            Purpose::Surface => dispatch!(level, simd => self.find_surface(simd, &job.view)),
            Purpose::Colour => {}
        }
    }
}
