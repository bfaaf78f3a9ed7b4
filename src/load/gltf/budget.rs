//! Bounds what a small file can ask for.
//!
//! Compression, sparse accessors, instancing and accessors used many times all let a few bytes describe any amount
//! of geometry. Each of them draws on a budget before it allocates.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::load::memory::with_room;
use crate::load::{Context, Fault};

/// How many times the size of its files a model's decoded geometry may be.
const MAX_EXPANSION: u64 = 10_000;

/// The bytes of geometry that may still be decoded.
pub struct Budget<'a> {
    left: AtomicU64,
    /// The caller may have set a smaller budget of its own.
    context: &'a Context<'a>,
}

impl<'a> Budget<'a> {
    pub fn for_files(context: &'a Context, bytes: usize) -> Self {
        Self { left: AtomicU64::new((bytes as u64).saturating_mul(MAX_EXPANSION)), context }
    }

    pub fn left(&self) -> u64 {
        self.left.load(Ordering::Relaxed)
    }

    /// Takes `count` items of `size` bytes.
    pub fn spend(&self, count: usize, size: usize) -> Result<(), Fault> {
        let bytes = (count as u64).saturating_mul(size as u64);
        let spent = self.left.try_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes));
        spent.map_err(|_| Self::exceeded())?;
        Ok(self.context.charge(bytes)?)
    }

    /// Takes `count` items, and gives an empty list with room for them.
    pub fn reserve<T>(&self, count: usize) -> Result<Vec<T>, Fault> {
        self.spend(count, size_of::<T>())?;
        with_room(count as u64)
    }

    pub fn exceeded() -> Fault {
        Fault::limit("the geometry, once decoded, passes the limit of 10,000 times the size of its files")
    }
}
