//! The command line: its options, its commands, and the files that they write.
//!
//! It is part of the binary, and uses only the library's public interface.

pub mod atomic;
mod bench;
mod cameras;
pub mod discover;
mod guard;
mod info;
mod input;
mod manual;
pub mod number;
pub mod picture;
mod render;
mod resources;
pub mod terminal;
pub mod values;
pub mod view;

use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use view::ViewOptions;

/// A fast 3D model viewer and renderer that needs no GPU
///
/// Opens OBJ, STL, PLY and glTF files in a window, where H lists the keys, or draws them to picture files.
#[derive(Debug, Parser)]
#[command(name = "softview", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Model files or folders to open in a window [default: the built-in model]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Start with the rotation paused
    #[arg(long)]
    pub still: bool,
    #[command(flatten)]
    pub view: ViewOptions,
}

/// Everything but the window.
#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write pictures, depth maps and turntables, with no display
    Render(render::Options),
    /// Describe models: counts, bounds, area, volume and warnings
    Info(info::Options),
    /// Time frames
    Bench(bench::Options),
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}

impl Arguments {
    /// This process's arguments. A request for help or the version is answered here, and ends the process.
    pub fn read() -> Result<Self> {
        Self::try_parse().map_err(|error| match error.kind() {
            ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => error.exit(),
            _ => Usage::from(error).into(),
        })
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Render(options) => render::run(&options),
            Self::Info(options) => info::run(&options),
            Self::Bench(options) => bench::run(&options),
            Self::Completions { shell } => terminal::print(manual::completions(shell)),
            Self::Man => terminal::print(manual::page()?),
        }
    }
}

/// A mistake in the arguments themselves, which exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

impl From<clap::Error> for Usage {
    /// The mistake and any tip on one line, without the synopsis that follows them.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let paragraphs = text.trim_start_matches("error: ").split("\n\n");
        let paragraphs = paragraphs.take_while(|text| !text.starts_with("Usage:") && !text.starts_with("For more"));
        let one_line = |paragraph: &str| paragraph.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Self(paragraphs.map(one_line).collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_options_do_not_contradict_each_other() {
        Arguments::command().debug_assert();
    }
}
