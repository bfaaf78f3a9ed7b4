//! `softview info`: counts and measures of models, for people or as one JSON object a line.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use softview::{Model, printable};

use super::input::{self, Input};
use super::number::{self, measure};
use super::resources::Resources;
use super::terminal;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Model files, or folders to search [default: the built-in model]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object on a line for each model
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Serialize)]
struct Report {
    file: String,
    triangles: u64,
    lines: u64,
    points: u64,
    bounds: Corners,
    size: [f64; 3],
    area: f64,
    volume: Option<f64>,
    materials: usize,
    textures: usize,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Corners {
    min: [f64; 3],
    max: [f64; 3],
}

pub fn run(options: &Options) -> Result<()> {
    options.resources.start()?;
    let (inputs, mut failures) = Input::all(&options.paths);
    let total = inputs.len() + failures.len();
    for input in &inputs {
        match input.load(&options.resources) {
            Ok(model) => {
                input.warn(&model);
                let report = Report::new(input, model);
                terminal::print(if options.json { terminal::json(&report)? + "\n" } else { report.readable() })?;
            }
            Err(error) => failures.push(error.into()),
        }
    }
    input::conclude(failures, total)
}

impl Report {
    fn new(input: &Input, model: Model) -> Self {
        let summary = model.summary();
        Self {
            file: input.to_string(),
            triangles: summary.triangles,
            lines: summary.lines,
            points: summary.points,
            bounds: Corners { min: summary.bounds.min.into(), max: summary.bounds.max.into() },
            size: summary.bounds.size().into(),
            area: summary.area,
            volume: summary.volume,
            materials: summary.materials,
            textures: summary.textures,
            warnings: model.warnings,
        }
    }

    fn readable(&self) -> String {
        // Coordinates take their precision from the model's size, so a small model far from the origin keeps its digits.
        let extent = self.size.into_iter().fold(0.0, f64::max);
        let point =
            |point: [f64; 3], separator| point.map(|value| number::measure_beside(value, extent)).join(separator);
        let count = |count: u64| (count > 0).then(|| number::count(count));
        let has_surface = self.triangles > 0;
        let rows = [
            ("triangles", count(self.triangles)),
            ("lines", count(self.lines)),
            ("points", count(self.points)),
            ("size", Some(point(self.size, " x "))),
            ("min", Some(point(self.bounds.min, ", "))),
            ("max", Some(point(self.bounds.max, ", "))),
            ("area", has_surface.then(|| measure(self.area))),
            ("volume", has_surface.then(|| self.volume.map_or("none: the surface is not closed".into(), measure))),
            ("materials", count(self.materials as u64)),
            ("textures", count(self.textures as u64)),
            ("warnings", count(self.warnings.len() as u64)),
        ];
        let rows = rows.into_iter().filter_map(|(label, value)| Some(format!("  {label:<11}{}\n", value?)));
        format!("{}\n{}", printable(&self.file), rows.collect::<String>())
    }
}
