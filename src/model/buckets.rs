//! Deals items into buckets, which splits work on a large mesh into pieces that fit in the cache.

use rayon::prelude::*;

use crate::sort::{counting_sort, span};

/// Items dealt into buckets, each of which keeps their order.
pub(super) struct Buckets<T> {
    /// Runs of `run_length` items, each sorted by bucket. As one allocation, it goes back to the system when dropped.
    values: Vec<T>,
    run_length: usize,
    /// Where each bucket ends in each run.
    ends: Vec<Vec<u32>>,
}

impl<T: Copy + Default + Send> Buckets<T> {
    /// Deals `count` items into `buckets`, in parallel. `item` gives each one's bucket and value, or leaves it out.
    pub(super) fn deal(count: usize, buckets: usize, item: impl Fn(usize) -> Option<(usize, T)> + Sync) -> Self {
        // Long enough that a run's table of buckets stays small beside its items.
        let run_length = (buckets * 64).max(1 << 15);
        let mut values = vec![T::default(); count];
        let deal_run = |items: &mut Vec<_>, (run, values): (usize, &mut [T])| {
            items.clear();
            items.extend((run * run_length..).take(values.len()).filter_map(&item));
            let mut ends = vec![0; buckets];
            counting_sort(items.iter().copied(), &mut ends, values);
            ends
        };
        let ends = values.par_chunks_mut(run_length).enumerate().map_init(Vec::new, deal_run).collect();
        Self { values, run_length, ends }
    }

    /// The items of one bucket.
    pub(super) fn get(&self, bucket: usize) -> Vec<T> {
        let runs = self.ends.iter().zip(self.values.chunks(self.run_length));
        Vec::from_iter(runs.map(|(ends, values)| span(ends, values, bucket))).concat()
    }
}
