//! The options for what a command may use of the machine: folders and threads.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use softview::SimdLevel;

use super::{Usage, values};

/// What a command may use of the machine.
#[derive(Debug, Clone, Args)]
pub struct Resources {
    /// A further folder that models may refer to; repeatable
    #[arg(long, value_name = "DIR")]
    pub allow: Vec<PathBuf>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    pub threads: Option<NonZeroUsize>,
}

impl Resources {
    /// Checks the folders and `SOFTVIEW_SIMD`, and starts the threads.
    pub fn start(&self) -> anyhow::Result<()> {
        if let Some(folder) = self.allow.iter().find(|folder| !folder.is_dir()) {
            return Err(Usage(format!("--allow {}: no such folder", folder.display())).into());
        }
        SimdLevel::detect().map_err(|error| Usage(error.to_string()))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZeroUsize::get));
        pool.build_global().context("cannot start the threads")
    }
}
