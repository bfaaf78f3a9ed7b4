//! Gives a colour to what is visible in a tile, and to nothing else.
//!
//! The steps are to list the tile's fragments, make a record of planes for each primitive
//! among them, read the textures, and light them.

mod batch;
mod edges;
mod filter;
mod fragments;
mod material;
mod planes;
mod records;
mod sampler;
mod show;
mod studio;
mod surface;
mod visible;

use bytemuck::zeroed_box;

pub use fragments::{Cell, Fragments, Places};
pub use records::Purpose;

use self::batch::Batch;

use self::records::{Layout, Records};
use self::show::Painter;
use self::visible::Linker;
use super::job::{Job, Rect};
use super::visibility::Slot;
use crate::simd::*;

/// Values for each fragment, in the order of [`Fragments`].
#[derive(Default)]
pub struct Colours {
    /// Linear light, times the share of its pixel that the fragment covers. For [`Purpose::Surface`], the normal.
    pub rgb: [Vec<Lanes<f32>>; 3],
    /// For [`Purpose::Surface`], the view depth.
    pub alpha: Vec<Lanes<f32>>,
}

/// Working memory for shading one list of fragments at a time.
pub struct Shader {
    pub fragments: Fragments,
    pub colours: Colours,
    linker: Linker,
    painter: Box<Painter>,
    records: Records,
}

impl Default for Shader {
    fn default() -> Self {
        Self {
            fragments: Fragments::default(),
            colours: Colours::default(),
            linker: Linker::default(),
            painter: zeroed_box(),
            records: Records::default(),
        }
    }
}

impl Shader {
    /// Fills `colours` for the `fragments`, whose ids name primitives in `slots`.
    pub fn shade(&mut self, job: &Job, tile: &Rect, slots: &[Slot], purpose: Purpose) {
        let (level, layout) = (job.level.level, Layout::new(job, purpose));
        let Self { fragments, colours, linker, painter, records } = self;
        for values in colours.rgb.iter_mut().chain([&mut colours.alpha]) {
            values.resize(fragments.ids.len(), Lanes::default());
        }
        records.clear(layout);
        dispatch!(level, simd => linker.link(simd, job, tile, slots, fragments, records));

        dispatch!(level, simd => for batch in Batch::all(fragments, records) {
            if matches!(purpose, Purpose::Colour | Purpose::ColourAndAlpha) {
                painter.paint(simd, job, &batch, colours);
            }
            match purpose {
                Purpose::Colour => {}
                Purpose::Alpha | Purpose::ColourAndAlpha => painter.find_alpha(simd, job, &batch, colours),
                Purpose::Surface => surface::find(simd, &job.view, &batch, colours),
            }
        });
    }
}
