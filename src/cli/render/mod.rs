//! `softview render`: draws each model from each camera, and writes the outputs that were asked for.
//!
//! [`plan`] settles the names before anything is drawn, [`batch`] spreads the models over the cores, and [`job`]
//! draws and writes one model's frames.

mod animation;
mod batch;
mod data;
mod job;
mod output;
mod plan;
mod progress;
mod template;

use std::path::PathBuf;

use anyhow::Result;

use super::input::{self, Input};
use super::view::ViewOptions;
use super::{cameras, values};
use job::{Job, Workspaces};
use plan::Plan;
use progress::Bar;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Model files, or folders to search [default: the built-in model]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A .png, .jpg or .gif file, a folder as DIR/, or - for standard output
    ///
    /// Any output's name may hold {name} for the model's file name, and {frame} for the frame's number.
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What -o writes, whatever it is called [default: by its extension, else png]
    #[arg(long, value_parser = ["png", "jpg"], requires = "output")]
    format: Option<String>,
    /// Draw a frame for each camera in a JSON list
    ///
    /// A camera is {"eye": [x,y,z], "target": [x,y,z], "up": [x,y,z], "fov": degrees}. The last two are optional.
    #[arg(long, value_name = "FILE", conflicts_with_all = cameras::REPLACED_OPTIONS)]
    cameras: Option<PathBuf>,
    /// Draw N frames around the model, as numbered files or one looping .gif
    #[arg(long, value_name = "N", value_parser = values::frames, conflicts_with = "cameras")]
    turntable: Option<u32>,
    /// How long one loop of a .gif takes
    #[arg(long, value_name = "SECONDS", default_value = "4", value_parser = values::positive)]
    duration: f64,
    /// Distance along the view axis, 0 where nothing is: .npy in the file's units, or 16-bit .png
    #[arg(long, value_name = "OUT")]
    depth: Option<PathBuf>,
    /// What depth is multiplied by in a .png
    #[arg(long, value_name = "FACTOR", default_value = "1000", value_parser = values::positive)]
    depth_scale: f64,
    /// Unit normals in view space: .npy, or .png as n/2 + 1/2
    #[arg(long, value_name = "OUT")]
    normals: Option<PathBuf>,
    /// A .png that is 255 on the model and 0 elsewhere
    #[arg(long, value_name = "OUT")]
    mask: Option<PathBuf>,
    /// The camera's matrices as .json, in OpenCV's convention
    #[arg(long, value_name = "OUT")]
    camera_out: Option<PathBuf>,
    /// Write only the files that are missing, to resume a batch
    #[arg(long)]
    skip_existing: bool,
    #[command(flatten)]
    view: ViewOptions,
}

pub fn run(options: &Options) -> Result<()> {
    options.view.start()?;
    let (inputs, mut failures) = Input::all(&options.paths);
    let total = inputs.len() + failures.len();
    let plan = Plan::new(options, &inputs)?;

    let inputs: Vec<&Input> = inputs.iter().filter(|input| !plan.is_done(input)).collect();
    let progress = Bar::new("drawing", inputs.len() * plan.views.count());
    let workspaces = Workspaces::default();
    let results = batch::each_model(&inputs, options, |input, loaded| {
        let steps = progress.share(plan.views.count());
        let model = loaded?;
        if !model.warnings.is_empty() {
            progress.suspend(|| input.warn(&model));
        }
        Job::new(&plan, input, model)?.run(&workspaces, &steps)
    });
    drop(progress);
    failures.extend(results.into_iter().filter_map(Result::err));
    input::conclude(failures, total)
}
