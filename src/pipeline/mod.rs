//! From a scene and a camera to pixels.
//!
//! A frame [culls](cull) clusters and [bins](bin) them into tiles. Then one task for each [tile] puts its clusters
//! in [order], clears its [visibility] buffer, [rasterizes](raster) them, [shades](shade) what is left visible,
//! [blends](blend) and [resolves](resolve). A few effects [pass over](post) the whole frame last.

mod bin;
mod blend;
mod canvas;
mod colour;
mod cull;
mod cutout;
mod data;
mod image;
mod job;
mod order;
mod pattern;
mod picture;
mod post;
mod probe;
mod raster;
mod rect;
mod resolve;
mod shade;
#[cfg(test)]
mod tests;
mod tile;
mod view;
mod visibility;
mod workers;

pub use probe::{Hit, Sample};

use self::bin::{Bins, GROUPS_PER_TASK};
use self::job::{Blending, Draw, Job, Source};
use self::pattern::{Pattern, TILE};
use self::rect::Rect;
use self::tile::Tile;
use self::view::View;
use self::workers::Deal;

use crate::simd::{SimdLevel, dispatch};
use crate::{Camera, Error, Scene, Settings, Show};

/// Draws frames, on the threads of the rayon pool that calls it.
///
/// It keeps its working memory from one frame to the next, but nothing of the picture. Keep one for as long as
/// there is something to draw.
pub struct Renderer {
    level: SimdLevel,
    occlusion_culling: bool,
    draws: Vec<Draw>,
    crew: Crew,
    /// Whole images that a pass over the frame reads.
    spare_images: [Vec<i32>; 2],
}

/// Each thread's working memory.
#[derive(Default)]
struct Crew {
    bins: Vec<Bins>,
    tiles: Vec<Tile>,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer {
    /// A renderer that uses the vector instructions of [`SimdLevel::detect`], or the best there are if that fails.
    pub fn new() -> Self {
        Self::with_level(SimdLevel::detect().unwrap_or_else(|_| SimdLevel::available()[0]))
    }

    /// A renderer that uses one level of vector instructions. Between levels, only the rounding of colours differs.
    pub fn with_level(level: SimdLevel) -> Self {
        Self {
            level,
            occlusion_culling: true,
            draws: Vec::new(),
            crew: Crew::default(),
            spare_images: Default::default(),
        }
    }

    /// Gathers what a frame draws, and hands that to `draw` with the threads that will do it.
    fn run<T>(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: Settings,
        blending: Blending,
        draw: impl FnOnce(&Job, &mut Crew) -> T,
    ) -> Result<T, Error> {
        settings.validate()?;
        camera.validate()?;
        let view = View::new(camera, &settings, &scene.bounds());

        // Only a job that finds colours draws edges.
        if blending == Blending::Composite && (settings.edges || settings.show == Show::Wireframe) {
            scene.geometry.find_neighbours();
        }
        let cut = settings.section.and_then(|section| scene.cut(section));
        let hidden = cut.as_ref().map_or(&[][..], |cut| &cut.hidden);
        let mut sources = vec![Source { geometry: &scene.geometry, hidden }];
        sources.extend(settings.grid.map(|up| Source { geometry: scene.grid(up), hidden: &[] }));
        sources.extend(cut.as_ref().map(|cut| Source { geometry: &cut.geometry, hidden: &[] }));
        job::list_draws(&sources, &view, &mut self.draws);

        let job = Job {
            scene,
            settings,
            blending,
            level: self.level,
            occlusion_culling: self.occlusion_culling,
            view,
            pattern: Pattern::of(settings.msaa),

            sources,
            draws: &self.draws,
        };
        Ok(draw(&job, &mut self.crew))
    }
}

impl Crew {
    /// Rasterizes each tile that `region` touches, and has `finish` make something of it on the same thread.
    fn draw(&mut self, job: &Job, region: &Rect, finish: impl Fn(&mut Tile) + Sync) {
        let tasks = job.group_count().div_ceil(GROUPS_PER_TASK);
        let bins = workers::enlist(&mut self.bins, tasks);
        workers::share(
            bins,
            tasks,
            Deal::InTurn,
            |bins| bins.clear(job),
            |bins, task| {
                let groups = task * GROUPS_PER_TASK..(task + 1) * GROUPS_PER_TASK;
                dispatch!(job.level.level, simd => bins.add(simd, job, region, groups));
            },
        );

        let tiles = region.tiles();
        let [columns, rows] = tiles.size();
        workers::share(
            workers::enlist(&mut self.tiles, columns * rows),
            columns * rows,
            Deal::InStretches,
            |_| (),
            |tile, task| {
                let [column, row] = [tiles.min[0] + task % columns, tiles.min[1] + task / columns];
                let rect = Rect { min: [column * TILE, row * TILE], max: [(column + 1) * TILE, (row + 1) * TILE] };
                tile.rasterize(job, bins, row * job.tiles()[0] + column, rect.intersection(&job.picture()));
                finish(tile);
            },
        );
    }
}
