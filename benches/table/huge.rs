//! The rows that need gigabytes of memory and of disk. Their small column has a hundredth of the primitives.

use std::io::Read;
use std::process::Stdio;

use anyhow::{Context, Result};
use softview::{Mesh, Model, Scene};

use crate::fixture::Fixture;
use crate::formats::BINARY_PLY;
use crate::process::Process;
use crate::row::{Cell, Row};
use crate::{command, torus};

const PLY_TRIANGLES: u32 = 50_000_000;
const CLOUD_POINTS: u32 = 20_000_000;

pub fn rows() -> Vec<Row> {
    let frames = |name: &str, mesh: fn(u32) -> Mesh| {
        Row::new(format!("huge: 0.2 or 20 million {name}"), move |fixture| {
            fixture.time_frames(&Scene::new(mesh(scaled(fixture, CLOUD_POINTS)).into())?, fixture.size.settings())
        })
    };
    vec![
        Row::new("huge: PLY of 0.5 or 50 million, peak memory a triangle", peak_memory),
        Row::new("huge: PLY of 0.5 or 50 million, frame time a triangle", frame_time),
        frames("bare points", torus::points),
        frames("coloured points", |count| torus::with_colours(torus::points(count))),
        frames("triangles", torus::mesh),
    ]
}

fn scaled(fixture: &Fixture, count: u32) -> u32 {
    count / fixture.size.choose(100, 1)
}

fn peak_memory(fixture: &Fixture) -> Result<Cell> {
    if !Process::has_counters() {
        return Ok(Cell::Skipped("/proc"));
    }
    let triangles = scaled(fixture, PLY_TRIANGLES);
    let mut render = Process::start(command::render(fixture, triangles)?.args(["-o", "-"]).stdout(Stdio::piped()))?;
    // At the first byte its work is done, and it cannot exit yet, since the picture is more than a pipe holds.
    render.0.stdout.as_mut().expect("it is piped").read_exact(&mut [0]).context("render wrote no picture")?;
    Ok(Cell::Figure(render.peak_resident_bytes()? as f64 / f64::from(triangles), "bytes"))
}

fn frame_time(fixture: &Fixture) -> Result<Cell> {
    let triangles = scaled(fixture, PLY_TRIANGLES);
    let scene = Scene::new(Model::load(fixture.file(BINARY_PLY, triangles)?)?)?;
    let time = fixture.time_frames(&scene, fixture.size.settings())?;
    Ok(Cell::Figure(time.as_secs_f64() * 1e9 / f64::from(triangles), "ns"))
}
