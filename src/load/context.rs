//! What every reader is handed: the model's file, the files that it refers to, warnings and progress.
//!
//! Every method takes `&self`, so a reader's threads can share it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::find::{Finder, Found};
use super::{Cause, Fault, LoadOptions, Progress, file, text};

/// A broken file can have a fault on every line, and nobody reads more than this.
const MAX_WARNINGS: usize = 100;
/// The share of the progress that is the reader's. The rest is for checking the model.
const READER_SHARE: f32 = 0.95;

pub(crate) struct Context<'a> {
    path: &'a Path,
    progress: Progress,
    budget_bytes: u64,
    spent_bytes: AtomicU64,
    finder: Mutex<Finder>,
    warnings: Mutex<Vec<String>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(path: &'a Path, options: &LoadOptions) -> Self {
        Self {
            path,
            progress: options.progress.clone().unwrap_or_default(),
            budget_bytes: options.budget_bytes.unwrap_or(u64::MAX),
            spent_bytes: AtomicU64::new(0),
            finder: Mutex::new(Finder::new(path, &options.access)),
            warnings: Mutex::default(),
        }
    }

    /// The model's file.
    pub fn path(&self) -> &Path {
        self.path
    }

    /// The model's file from its start. Reading it reports progress, and fails once loading is cancelled.
    pub fn stream(&self) -> Result<Stream, Fault> {
        let file = file::open(self.path)?;
        Ok(Stream { length: file.metadata()?.len(), file, position: 0, progress: self.progress.clone() })
    }

    /// All of the model's file. This reports no progress.
    pub fn read_all(&self) -> Result<Vec<u8>, Fault> {
        Ok(file::read(self.path)?)
    }

    /// Reports how much of the reader's work is done, from 0 to 1, and fails if it should stop.
    pub fn progress(&self, fraction: f32) -> Result<(), Fault> {
        self.progress.advance_to(fraction * READER_SHARE);
        Ok(self.may_go_on()?)
    }

    /// Counts `bytes` against the budget, before they are read or unpacked.
    pub fn charge(&self, bytes: u64) -> Result<(), Cause> {
        self.spent_bytes.fetch_add(bytes, Relaxed);
        self.may_go_on()
    }

    fn may_go_on(&self) -> Result<(), Cause> {
        if self.progress.is_cancelled() {
            Err(Cause::Cancelled)
        } else if self.spent_bytes.load(Relaxed) > self.budget_bytes {
            Err(Cause::OverBudget)
        } else {
            Ok(())
        }
    }

    /// Notes something that does not stop the model from being drawn. Repeats are dropped.
    pub fn warn(&self, message: impl Display) {
        let mut warnings = lock(&self.warnings);
        if warnings.len() <= MAX_WARNINGS {
            let message = text::printable(message);
            if !warnings.contains(&message) {
                let is_full = warnings.len() == MAX_WARNINGS;
                warnings.push(if is_full { "further warnings are left out".into() } else { message });
            }
        }
    }

    /// Finds a file that the model refers to, and that may be read.
    pub fn find(&self, name: &[u8]) -> Result<Found, Cause> {
        self.find_from(self.path, name)
    }

    /// The same for a name in `referrer`, such as a material library, which may lie in another folder.
    pub fn find_from(&self, referrer: &Path, name: &[u8]) -> Result<Found, Cause> {
        lock(&self.finder).find(referrer, name)
    }

    /// All the bytes of a file that the model refers to.
    pub fn read(&self, found: &Found) -> Result<Vec<u8>, Cause> {
        self.charge(file::regular_length(found.path())?)?;
        file::read(found.path())
    }

    /// Lists a file that the model refers to but that is not needed, so that no output is written over it.
    pub fn mention(&self, name: &[u8]) {
        _ = self.find(name);
    }

    /// The warnings, and every file that was found.
    pub(super) fn finish(self) -> (Vec<String>, Vec<PathBuf>) {
        (std::mem::take(&mut lock(&self.warnings)), lock(&self.finder).take_files())
    }
}

/// A panic while locked reaches the caller anyway, so poisoning adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The model's file, unbuffered.
pub(crate) struct Stream {
    file: File,
    length: u64,
    position: u64,
    progress: Progress,
}

impl Stream {
    /// The file's length in bytes.
    pub fn length(&self) -> u64 {
        self.length
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            return Err(io::Error::other(Cause::Cancelled));
        }
        let count = self.file.read(buffer)?;
        self.position += count as u64;
        self.progress.advance_to(self.position as f32 / self.length as f32 * READER_SHARE);
        Ok(count)
    }
}
