//! A few vectors of fragments that go through the steps of shading together.
//!
//! From a fragment to its colour is one long chain of dependent instructions. Cut into short loops over a batch, the
//! CPU can work on several vectors at once, and the values between the loops stay in the first-level cache.

use std::ops::Range;

use super::fragments::{Fragments, Places};
use super::layout::Layout;
use super::records::{Fetcher, Records};
use crate::simd::*;

/// The most vectors in a batch.
pub const BATCH: usize = 32;

/// Three channels for each vector of a batch.
pub type Triples = [[Lanes<f32>; 3]; BATCH];

#[inline(always)]
pub fn load_triple<S: Simd>(simd: S, triple: &[Lanes<f32>; 3]) -> [F32<S>; 3] {
    each!(|i| triple[i].load(simd))
}

#[inline(always)]
pub fn store_triple<S: Simd>(triple: &mut [Lanes<f32>; 3], values: [F32<S>; 3]) {
    for (place, value) in triple.iter_mut().zip(values) {
        place.store(value);
    }
}

pub struct Batch<'a> {
    /// Which vectors of the list it is.
    pub vectors: Range<usize>,
    pub addresses: &'a [Lanes<i32>],
    places: &'a [Lanes<i32>],
    pub records: &'a Records,
    /// Each vector shows one primitive.
    pub uniform: bool,
}

impl<'a> Batch<'a> {
    /// Some vectors of a list whose records have been linked, in batches.
    pub fn of(
        fragments: &'a Fragments,
        records: &'a Records,
        all: Range<usize>,
        uniform: bool,
    ) -> impl Iterator<Item = Self> {
        all.clone().step_by(BATCH).map(move |first| {
            let vectors = first..all.end.min(first + BATCH);
            let (addresses, places) = (&fragments.ids[vectors.clone()], &fragments.places[vectors.clone()]);
            Self { vectors, addresses, places, records, uniform }
        })
    }

    #[inline(always)]
    pub fn layout(&self) -> &Layout {
        &self.records.layout
    }

    /// The numbers of its vectors, from 0.
    #[inline(always)]
    pub fn indices(&self) -> Range<usize> {
        0..self.addresses.len().min(self.places.len()).min(BATCH)
    }

    #[inline(always)]
    pub fn places<S: Simd>(&self, simd: S, index: usize) -> Places<S> {
        Places(self.places[index].load(simd))
    }

    #[inline(always)]
    pub fn record<S: Simd>(&self, simd: S, index: usize) -> Fetcher<'a> {
        self.records.of(simd, &self.addresses[index], self.uniform)
    }
}
