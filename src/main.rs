//! The `softview` command: reads the arguments, runs a command, and turns its result into an exit status.

mod cli;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use anyhow::Result;
use cli::{Arguments, terminal};
#[cfg(feature = "window")]
use window::run as open_window;

fn main() -> ExitCode {
    match Arguments::read().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<terminal::ClosedPipe>() => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            if error.is::<cli::Usage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    if let Some(command) = arguments.command {
        return command.run();
    }
    arguments.view.start()?;
    open_window(&arguments.paths, &arguments.view, arguments.still)
}

#[cfg(not(feature = "window"))]
fn open_window(_: &[std::path::PathBuf], _: &cli::view::ViewOptions, _still: bool) -> Result<()> {
    anyhow::bail!("this build has no window; `softview render` writes pictures")
}
