//! What a caller can choose about loading.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// How a model is read.
#[derive(Debug, Clone, Default)]
pub struct LoadOptions {
    /// Which files the model may refer to.
    pub access: Access,
    /// Lets another thread watch or cancel the loading.
    pub progress: Option<Progress>,
    /// Gives up with [`Cause::OverBudget`](crate::Cause::OverBudget) once the files read and the data unpacked from
    /// them pass this many bytes. A small file can name large ones, so its length alone says little.
    pub budget_bytes: Option<u64>,
}

/// Which files a model may refer to. Only regular files are ever read, and never a URL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Access {
    /// Those under the model's folder, `../textures/` and these further folders, with links resolved. This is the
    /// default, since a picture may go back to whoever sent the model.
    Confined(Vec<PathBuf>),
    /// Any. This suits a picture that only the owner of the files will see.
    Anywhere,
}

impl Default for Access {
    fn default() -> Self {
        Self::Confined(Vec::new())
    }
}

/// How far one load has come. Clones share their state, so keep one and put another in [`LoadOptions`].
#[derive(Debug, Clone, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    /// The bits of an `f32`, which for positive values are in the same order as the values.
    fraction: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1. It never falls.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction.load(Relaxed))
    }

    /// Makes the load fail soon, with [`Cause::Cancelled`](crate::Cause::Cancelled).
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    pub(super) fn advance_to(&self, fraction: f32) {
        if fraction > 0.0 {
            self.0.fraction.fetch_max(fraction.min(1.0).to_bits(), Relaxed);
        }
    }
}
