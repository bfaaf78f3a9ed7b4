//! The rows that run the binary to its end, each timed from its start to its exit.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::clock;
use crate::fixture::{Fixture, Size};
use crate::formats::BINARY_PLY;
use crate::row::Row;

/// Frames that each encoder writes in one run.
const FRAMES: u32 = 8;

/// Each encoder's name, and the option and file name that choose it.
const OUTPUTS: [(&str, [&str; 2]); 9] = [
    ("PNG", ["-o", "{frame}.png"]),
    ("JPEG", ["-o", "{frame}.jpg"]),
    ("GIF", ["-o", "all.gif"]),
    ("depth NPY", ["--depth", "{frame}.npy"]),
    ("depth PNG", ["--depth", "{frame}.png"]),
    ("normals NPY", ["--normals", "{frame}.npy"]),
    ("normals PNG", ["--normals", "{frame}.png"]),
    ("mask PNG", ["--mask", "{frame}.png"]),
    ("camera JSON", ["--camera-out", "{frame}.json"]),
];

pub fn rows() -> Vec<Row> {
    let whole = [
        Row::new("command: info", |fixture| {
            let path = fixture.file(BINARY_PLY, fixture.size.primitives())?;
            clock::time(|| run(softview(fixture).arg("info").arg(&path)))
        }),
        Row::new("command: render one picture", |fixture| {
            let mut command = render(fixture, fixture.size.primitives())?;
            command.args(["-o", "-"]);
            clock::time(|| run(&mut command))
        }),
    ];
    // The small model leaves most of the time to the encoder.
    let output = |(name, arguments): (&str, [&'static str; 2])| {
        Row::new(format!("output: {name}, a frame of the small model"), move |fixture| {
            let mut command = render(fixture, Size::Small.primitives())?;
            command.args(arguments).args(["--turntable", &FRAMES.to_string()]);
            // Replacing a file costs more than making one, so each run gets an empty folder.
            let folder = || tempfile::tempdir_in(&fixture.folder);
            let time = clock::time_with(folder, |folder| {
                let folder = folder?;
                run(command.current_dir(&folder)).map(|()| folder)
            });
            Ok(time? / FRAMES)
        })
    };
    whole.into_iter().chain(OUTPUTS.map(output)).collect()
}

pub fn softview(fixture: &Fixture) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_softview"));
    command.current_dir(&fixture.folder);
    command
}

/// A `render` command for a binary PLY file of about this many triangles. It lacks only its outputs.
pub fn render(fixture: &Fixture, triangles: u32) -> Result<Command> {
    let mut command = softview(fixture);
    command.arg("render").arg(fixture.file(BINARY_PLY, triangles)?).args(["--size", &fixture.size.frame()]);
    Ok(command)
}

/// Runs a program that must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    Ok(())
}
