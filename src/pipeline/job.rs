//! Everything about a frame that its threads read and none of them changes.

use rayon::prelude::*;

use super::pattern::{Pattern, TILE};
use super::rect::Rect;
use super::view::{Transform, View};
use crate::scene::{Geometry, Part, Placement};
use crate::simd::SimdLevel;
use crate::{AlphaMode, Scene, Settings};

/// Instances that are not worth handing to another thread.
const GRAIN: usize = 1024;

/// What a frame does with blended surfaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blending {
    /// Lays them over what is behind.
    Composite,
    /// Takes them as solid where their alpha is at least a half, since a depth cannot be blended.
    CutOut,
}

/// Some geometry to draw.
pub struct Source<'a> {
    pub geometry: &'a Geometry,
    /// Empty, or a bit for each cluster of each group that a section hides.
    pub hidden: &'a [u16],
}

/// One instance of one part, in this frame.
#[derive(Debug, Clone, Copy)]
pub struct Draw {
    pub source: usize,
    pub placement: usize,
    pub part: usize,
    /// Groups of clusters in all the draws before this one.
    pub first_group: usize,
    pub transform: Transform,
}

pub struct Job<'a> {
    pub scene: &'a Scene,
    pub settings: Settings,
    pub blending: Blending,
    pub level: SimdLevel,
    /// Whether clusters that are hidden behind others are skipped. The picture is the same either way.
    pub occlusion_culling: bool,
    pub view: View,
    pub pattern: &'static Pattern,
    pub sources: Vec<Source<'a>>,
    pub draws: &'a [Draw],
}

/// Fills `draws` with each instance of each source.
pub fn list_draws(sources: &[Source], view: &View, draws: &mut Vec<Draw>) {
    draws.clear();
    let mut groups_before = 0;
    for (source, Source { geometry, .. }) in sources.iter().enumerate() {
        let draw = |(placement, placed): (usize, &Placement)| Draw {
            source,
            placement,
            part: placed.part,
            first_group: groups_before + placed.first_group,
            transform: view.transform(&placed.world_from_mesh),
        };
        draws.par_extend(geometry.placements.par_iter().enumerate().with_min_len(GRAIN).map(draw));
        groups_before += geometry.group_count;
    }
}

impl<'a> Job<'a> {
    #[inline(always)]
    pub fn part(&self, draw: &Draw) -> &'a Part {
        &self.sources[draw.source].geometry.parts[draw.part]
    }

    pub fn placement(&self, draw: &Draw) -> &'a Placement {
        &self.sources[draw.source].geometry.placements[draw.placement]
    }

    /// What alpha does to a part in this frame.
    #[inline(always)]
    pub fn alpha_mode(&self, part: &Part) -> AlphaMode {
        match (part.look.alpha_mode, self.blending) {
            (AlphaMode::Blend, Blending::CutOut) => AlphaMode::Cutout(0.5),
            (mode, _) => mode,
        }
    }

    /// Groups of clusters in all the draws.
    pub fn group_count(&self) -> usize {
        self.sources.iter().map(|source| source.geometry.group_count).sum()
    }

    /// Every pixel.
    pub fn picture(&self) -> Rect {
        Rect { min: [0, 0], max: self.view.size }
    }

    /// Tiles across and down.
    pub fn tiles(&self) -> [usize; 2] {
        self.view.size.map(|side| side.div_ceil(TILE))
    }
}
