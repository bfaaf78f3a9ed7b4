//! A program that runs in the background, and what Linux counts about it.

use std::path::Path;
use std::process::{Child, Command};
use std::{fs, io};

use anyhow::{Context, Result};

/// It is stopped when dropped.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    /// Whether this system has the counters.
    pub fn has_counters() -> bool {
        Path::new("/proc/self/io").exists()
    }

    /// To files, pipes and sockets alike.
    pub fn bytes_written(&self) -> Result<u64> {
        self.counter("io", "wchar:")
    }

    pub fn peak_resident_bytes(&self) -> Result<u64> {
        Ok(self.counter("status", "VmHWM:")? * 1024)
    }

    fn counter(&self, file: &str, label: &str) -> Result<u64> {
        let text = fs::read_to_string(format!("/proc/{}/{file}", self.0.id()))?;
        Ok(text
            .split_whitespace()
            .skip_while(|&word| word != label)
            .nth(1)
            .context("the program has ended")?
            .parse()?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
