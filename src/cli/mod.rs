//! The command line: its options, its commands, and the files that they write.

pub mod atomic;
pub mod discover;
pub mod picture;
pub mod terminal;
pub mod values;
pub mod view;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use view::ViewOptions;

/// A fast 3D model viewer and renderer that needs no GPU
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    /// Model files or folders to open in a window [default: the built-in model]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Start with the rotation paused
    #[arg(long)]
    pub still: bool,
    #[command(flatten)]
    pub view: ViewOptions,
}

impl Arguments {
    /// This process's arguments.
    pub fn read() -> Result<Self> {
        Ok(Self::parse())
    }
}

/// A mistake in the arguments themselves, which exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);
