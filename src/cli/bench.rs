//! `softview bench`: the wall time from a camera to all finished pixels in memory, through the call that the window uses.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;
use softview::{Frame, Renderer, SimdLevel, printable};

use super::atomic::Staged;
use super::cameras::{self, Views};
use super::guard::Protected;
use super::input::Input;
use super::view::ViewOptions;
use super::{Usage, picture, terminal, values};

/// Frames drawn before the clock starts, spread over the cameras, so that working memory has reached its size.
const WARM_UP_FRAMES: usize = 4;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A model file [default: the built-in model]
    model: Option<PathBuf>,
    /// Draw each camera in this JSON list, as for render [default: an orbit]
    #[arg(long, value_name = "FILE", conflicts_with_all = cameras::REPLACED_OPTIONS)]
    cameras: Option<PathBuf>,
    /// How many frames the orbit has
    #[arg(long, value_name = "N", default_value = "48", value_parser = values::frames, conflicts_with = "cameras")]
    frames: u32,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    /// Save the last frame, as .png or .jpg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    view: ViewOptions,
}

#[derive(Serialize)]
struct Report {
    mean_ms: f64,
    median_ms: f64,
    max_ms: f64,
    frames: usize,
    threads: usize,
    simd: &'static str,
    load_ms: f64,
    prepare_ms: f64,
}

pub fn run(options: &Options) -> Result<()> {
    let view = &options.view;
    view.start()?;
    let format = |path: &PathBuf| {
        let unknown = || Usage(format!("{}: the name must end in .png or .jpg", path.display()));
        picture::Format::of(path).ok_or_else(unknown)?.holding(view.background)
    };
    let format = options.output.as_ref().map(format).transpose()?;
    let views = Views::new(options.cameras.as_deref(), Some(options.frames))?;

    let input = Input::new(options.model.as_deref());
    let (model, load_ms) = timed(|| input.load(&view.resources))?;
    input.warn(&model);
    if let Some(output) = &options.output {
        Protected::from_iter(model.files.iter().chain(&options.cameras)).check(output)?;
    }
    let (scene, prepare_ms) = timed(|| input.prepare(model))?;
    let (settings, cameras) = (view.settings(&scene), views.cameras(view, &scene).with_context(|| input.to_string())?);

    let (mut renderer, mut frame) = (Renderer::new(), Frame::default());
    let mut draw = |camera| timed(|| renderer.render_into(&scene, camera, &settings, &mut frame)).map(|((), ms)| ms);
    for step in 0..WARM_UP_FRAMES {
        draw(&cameras[step * cameras.len() / WARM_UP_FRAMES])?;
    }
    let mut times = cameras.iter().map(draw).collect::<Result<Vec<f64>, _>>()?;

    if let Some((path, format)) = options.output.as_ref().zip(format) {
        Staged::new(path, &[&format.encode(&frame)?])?.commit()?;
    }
    times.sort_by(f64::total_cmp);
    let frames = times.len();
    let report = Report {
        mean_ms: times.iter().sum::<f64>() / frames as f64,
        median_ms: times[(frames - 1) / 2].midpoint(times[frames / 2]),
        max_ms: times[frames - 1],
        frames,
        threads: rayon::current_num_threads(),
        simd: SimdLevel::detect()?.name(),
        load_ms,
        prepare_ms,
    };
    terminal::print(if options.json { terminal::json(&report)? + "\n" } else { report.readable(&input, &frame) })
}

/// What `work` gives, and the milliseconds that it took.
fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1000.0))
}

impl Report {
    fn readable(&self, input: &Input, frame: &Frame) -> String {
        let Self { mean_ms, median_ms, max_ms, frames, threads, simd, load_ms, prepare_ms } = self;
        let rows = [
            printable(input),
            format!("frames     {frames} at {}x{}", frame.width(), frame.height()),
            format!("threads    {threads}, with {simd}"),
            format!("load       {load_ms:.1} ms"),
            format!("prepare    {prepare_ms:.1} ms"),
            format!("mean       {mean_ms:.2} ms ({:.0} frames a second)", 1000.0 / mean_ms),
            format!("median     {median_ms:.2} ms"),
            format!("max        {max_ms:.2} ms"),
        ];
        rows.join("\n  ") + "\n"
    }
}
