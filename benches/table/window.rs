//! The rows that time the real window, as it turns the ordinary model on an X server of its own.
//!
//! Frames are counted from outside, as the bytes that the viewer sends to the server over the bytes of one frame.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::command;
use crate::fixture::Fixture;
use crate::formats::BINARY_PLY;
use crate::process::Process;
use crate::row::{Cell, Row};

const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);
const WARM_UP_FRAMES: f64 = 5.0;
const FRAMES: f64 = 30.0;

/// What is on screen, and the keys that put it there. Measuring pauses the rotation, and Space resumes it.
const OVERLAYS: [(&str, &str); 5] =
    [("plain", ""), ("help", "h"), ("info panel", "i"), ("loupe", "Tab"), ("ruler", "d space")];

pub fn rows() -> Vec<Row> {
    OVERLAYS
        .map(|(name, keys)| Row::new(format!("window: {name}, a frame"), move |fixture| measure(fixture, keys)))
        .into()
}

fn measure(fixture: &Fixture, keys: &str) -> Result<Cell> {
    if let Some(missing) = missing() {
        return Ok(Cell::Skipped(missing));
    }
    let (size, settings) = (fixture.size.frame(), fixture.size.settings());
    let (_server, display) = start_server(&size)?;
    let xdotool =
        |line: &str| command::run(Command::new("xdotool").env("DISPLAY", &display).args(line.split_whitespace()));

    let (mut viewer, printed) = (command::softview(fixture), fixture.folder.path().join("printed"));
    viewer.arg(fixture.file(BINARY_PLY, fixture.size.primitives())?).args(["--size", &size]);
    viewer.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").stdout(File::create(&printed)?);
    let viewer = Process::start(viewer.stderr(Stdio::null()))?;
    wait_for("the window", || Ok(xdotool("search --onlyvisible --name softview windowfocus --sync").is_ok()))?;
    // C prints a command only once there is a model.
    wait_for("the model", || xdotool("key c").and_then(|()| Ok(fs::metadata(&printed)?.len() > 0)))?;
    xdotool(&format!("mousemove {} {} key Home {keys}", settings.width / 2, settings.height / 4))?;

    let frame_bytes = f64::from(settings.width * settings.height * 4);
    time_frames(&viewer, frame_bytes, WARM_UP_FRAMES)?;
    Ok(time_frames(&viewer, frame_bytes, FRAMES)?.into())
}

fn missing() -> Option<&'static str> {
    let installed = |program| Command::new(program).arg("-help").output().is_ok();
    let needs = [
        ("window feature", cfg!(feature = "window")),
        ("Xvfb", installed("Xvfb")),
        ("xdotool", installed("xdotool")),
        ("/proc", Process::has_counters()),
    ];
    needs.into_iter().find_map(|(name, present)| (!present).then_some(name))
}

/// An X server with a screen of this size, and the name of its display.
fn start_server(size: &str) -> Result<(Process, String)> {
    let mut command = Command::new("Xvfb");
    command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &format!("{size}x24")]);
    let mut server = Process::start(command.stdout(Stdio::piped()).stderr(Stdio::null()))?;
    let output = BufReader::new(server.0.stdout.as_mut().expect("it is piped"));
    let number = output.lines().next().context("Xvfb did not start")??;
    Ok((server, format!(":{number}")))
}

/// The mean time of the next frames, of which there are at least `least`.
fn time_frames(viewer: &Process, frame_bytes: f64, least: f64) -> Result<Duration> {
    let (start, before, mut frames) = (Instant::now(), viewer.bytes_written()?, 0.0);
    wait_for("frames", || {
        frames = (viewer.bytes_written()? - before) as f64 / frame_bytes;
        Ok(frames >= least)
    })?;
    Ok(start.elapsed().div_f64(frames))
}

fn wait_for(what: &str, mut is_there: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !is_there()? {
        ensure!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(POLL);
    }
    Ok(())
}
