//! Gives a colour to what is visible in a tile, and to nothing else.
//!
//! The steps are to list the tile's [fragments], to make [records] of [planes] for the primitives that are
//! [visible] among them, and then to take the fragments, a [batch] at a time, from [material] to [studio] light.

mod batch;
mod edges;
mod filter;
mod fragments;
mod layout;
mod material;
mod planes;
mod records;
mod sampler;
mod shaded;
mod show;
mod studio;
mod surface;
mod visible;
mod weights;

use bytemuck::zeroed_box;

pub use fragments::{Fragments, Places};
pub use layout::{Layout, Purpose};
pub use shaded::Shaded;

use self::batch::Batch;
use self::records::Records;
use self::shaded::Packed;
use self::show::Painter;
use self::visible::Linker;
use super::job::Job;
use super::rect::Rect;
use super::visibility::Slot;
use crate::simd::*;

/// Working memory for shading one list of fragments at a time.
pub struct Shader {
    pub fragments: Fragments,
    pub packed: Packed,
    linker: Linker,
    records: Records,
    painter: Box<Painter>,
}

impl Default for Shader {
    fn default() -> Self {
        let (fragments, packed, linker, records) = Default::default();
        Self { fragments, packed, linker, records, painter: zeroed_box() }
    }
}

impl Shader {
    /// Shades the `fragments`, whose ids name primitives in `slots`, and hands each batch of cells to `finish`.
    ///
    /// The packed fragments go first and are kept, so that a cell is complete as soon as its own vector is shaded.
    pub fn shade(&mut self, job: &Job, tile: &Rect, slots: &[Slot], layout: Layout, finish: &mut dyn FnMut(&Shaded)) {
        let Self { fragments, packed, linker, records, painter } = self;
        records.clear(layout);
        dispatch!(job.level.level, simd => linker.link(simd, job, tile, slots, fragments, records));

        packed.clear();
        for batch in Batch::of(fragments, records, fragments.packed(), fragments.packed_uniform) {
            painter.run(job, &batch);
            dispatch!(job.level.level, simd => packed.push(simd, job.pattern, &batch, painter));
        }
        let uniform = Batch::of(fragments, records, fragments.uniform(), true);
        for batch in uniform.chain(Batch::of(fragments, records, fragments.mixed(), false)) {
            painter.run(job, &batch);
            finish(&Shaded::new(job.pattern, fragments, &batch, painter, packed));
        }
    }
}
