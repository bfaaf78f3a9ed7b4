//! The `softview` command: reads the arguments, runs a command, and turns its result into an exit status.

#![allow(dead_code)]

mod cli;

use std::process::ExitCode;

use anyhow::Result;
use cli::view::ViewOptions;
use cli::{Arguments, terminal};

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

fn open_window(_: &[std::path::PathBuf], _: &ViewOptions, _still: bool) -> Result<()> {
    anyhow::bail!("this build has no window; `softview render` writes pictures")
}
