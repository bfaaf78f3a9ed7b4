//! Counting sorts, which split work on a large mesh into pieces that fit in the cache.

use rayon::prelude::*;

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
            counting_sort(buckets, items, values)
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

/// Fills `values` in the order of their keys, which are below `keys`. Returns where each key's values end.
pub(super) fn counting_sort<T: Copy>(keys: usize, items: &[(usize, T)], values: &mut [T]) -> Vec<u32> {
    let mut next = vec![0_u32; keys];
    items.iter().for_each(|&(key, _)| next[key] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for &(key, value) in items {
        values[next[key] as usize] = value;
        next[key] += 1;
    }
    next
}

/// The values of one key, from the result of [`counting_sort`].
#[inline]
pub(super) fn span<'a, T>(ends: &[u32], values: &'a [T], key: usize) -> &'a [T] {
    &values[if key == 0 { 0 } else { ends[key - 1] as usize }..ends[key] as usize]
}
