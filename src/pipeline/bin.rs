//! Lists, for each tile, the clusters that may touch it.
//!
//! Each thread fills bins of its own, so nothing is locked. A tile later puts them in [order](super::order).

use std::ops::Range;

use super::cull::cull;
use super::job::Job;
use super::pattern::TILE;
use super::raster::Overhang;
use super::rect::Rect;
use crate::AlphaMode;
use crate::scene::GROUP;
use crate::simd::*;

/// Groups of clusters in one task.
pub const GROUPS_PER_TASK: usize = 16;

/// One cluster in one tile's bin.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    pub draw: u32,
    /// Its number in the draw's part.
    pub cluster: u32,
    /// No sample of the cluster has a greater closeness.
    pub nearest: f32,
    pub turn: Turn,
    /// Known here, the vertices can be asked for before the cluster itself has come from memory.
    pub first_vertex: u32,
    /// The pixels of the tile that it may touch: least x and y, then the x and y after the last.
    rect: [u8; 4],
}

/// When a cluster is drawn. Whatever can hide others cheaply goes first.
#[derive(Debug, Clone, Copy, Default)]
pub enum Turn {
    #[default]
    FacingTheEye,
    FacingAway,
    CutOut,
    Blended,
}

impl Turn {
    pub const COUNT: usize = Self::Blended as usize + 1;
}

impl Entry {
    #[inline(always)]
    pub fn rect(&self) -> Rect {
        let [left, top, right, bottom] = each!(|i| usize::from(self.rect[i]));
        Rect { min: [left, top], max: [right, bottom] }
    }
}

/// One thread's bins, row by row.
#[derive(Default)]
pub struct Bins(Vec<Vec<Entry>>);

impl Bins {
    pub fn of(&self, tile: usize) -> &[Entry] {
        &self.0[tile]
    }

    pub fn clear(&mut self, job: &Job) {
        self.0.iter_mut().for_each(Vec::clear);
        self.0.resize_with(job.tiles().iter().product(), Vec::new);
    }

    /// Culls some of the frame's groups to `region`, and bins what is left.
    #[simd]
    pub fn add<S: Simd>(&mut self, simd: S, job: &Job, region: &Rect, groups: Range<usize>) {
        let columns = job.tiles()[0];
        let first_draw = job.draws.partition_point(|draw| draw.first_group <= groups.start) - 1;
        for (index, draw) in
            job.draws.iter().enumerate().skip(first_draw).take_while(|(_, d)| d.first_group < groups.end)
        {
            let part = job.part(draw);
            let overhang = Overhang::of(part, &draw.transform, &job.view);
            let hidden = job.sources[draw.source].hidden.get(job.placement(draw).first_group..).unwrap_or_default();
            for group in
                groups.start.saturating_sub(draw.first_group)..part.groups.len().min(groups.end - draw.first_group)
            {
                let found = cull(simd, job, region, &part.groups[group], &draw.transform, overhang);
                for lane in set_bits(found.visible & !u64::from(hidden.get(group).copied().unwrap_or(0))) {
                    let turn = match job.alpha_mode(part) {
                        AlphaMode::Opaque if found.facing_away >> lane & 1 == 0 => Turn::FacingTheEye,
                        AlphaMode::Opaque => Turn::FacingAway,
                        AlphaMode::Cutout(_) => Turn::CutOut,
                        AlphaMode::Blend => Turn::Blended,
                    };

                    let [min, max] = each!(|end| each!(|axis| [&found.min, &found.max][end][axis][lane] as usize));
                    let entry = Entry {
                        draw: index as u32,
                        cluster: (group * GROUP + lane) as u32,
                        nearest: found.nearest[lane],
                        turn,
                        first_vertex: part.groups[group].first_vertices[lane],
                        rect: [0; 4],
                    };
                    self.insert(entry, Rect { min, max }, columns);
                }
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, entry: Entry, rect: Rect, columns: usize) {
        let tiles = rect.tiles();
        for row in tiles.min[1]..tiles.max[1] {
            for column in tiles.min[0]..tiles.max[0] {
                let (x, y) = (column * TILE, row * TILE);
                let (left, top) = (rect.min[0].saturating_sub(x), rect.min[1].saturating_sub(y));
                let (right, bottom) = ((rect.max[0] - x).min(TILE), (rect.max[1] - y).min(TILE));
                let rect = [left as u8, top as u8, right as u8, bottom as u8];
                self.0[row * columns + column].push(Entry { rect, ..entry });
            }
        }
    }
}
