//! The viewer's window. It uses only the library's public interface.
//!
//! ```text
//! screen ─ events ─▶ input ─ actions ─▶ viewer ─▶ pipeline ─▶ overlay ─ frames ─▶ screen
//!                               files ─ models ─▶ viewer
//! ```
//!
//! The main thread runs the [`screen`], a second thread runs the loop in [`app`], and [`files`] loads on a pool of
//! its own. To add a key, add a line to [`input::bindings`], and its [`action`] to [`viewer`].

mod action;
mod app;
mod export;
mod files;
mod input;
mod meter;
mod overlay;
mod screen;
mod shell;
mod viewer;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Instant;
use std::{panic, thread};

use anyhow::{Result, anyhow};

use crate::cli::view::ViewOptions;

/// A pixel's column and row, from the top left corner of the window.
type Pixel = softview::glam::IVec2;

/// What other threads tell the loop.
enum Message {
    /// Something happened to the window, at this time.
    Input(input::Event, Instant),
    /// A load has ended.
    Loaded(files::Outcome),
    /// The file dialog has closed.
    Chosen(Option<PathBuf>),
}

/// Shows these files and folders, or the built-in model, until the user quits. It fails if none could be opened.
pub fn run(paths: &[PathBuf], options: &ViewOptions, still: bool) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let files = files::Files::open(paths, sender.clone())?;
    let (screen, pages) = screen::Screen::open(files.title(), options.size.width, options.size.height, sender)
        .map_err(|error| {
            anyhow!("cannot open a window ({error}); `softview render` draws pictures without a display")
        })?;
    let app = app::App::new(options.clone(), still, files);

    let drawing = thread::spawn(move || app.run(&messages, &pages));
    screen.run()?;
    drawing.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}
