//! Counting sorts, which split work on a large mesh into pieces that fit in the cache.

use rayon::prelude::*;

/// Items dealt into buckets, each of which keeps their order.
pub(super) struct Buckets<T> {
    /// The result of [`counting_sort`] for each run of items.
    runs: Vec<(Vec<u32>, Vec<T>)>,
}

impl<T: Copy + Default + Send> Buckets<T> {
    /// Deals `count` items into `buckets`, in parallel. `item` gives each one's bucket and value, or leaves it out.
    pub(super) fn deal(count: usize, buckets: usize, item: impl Fn(usize) -> Option<(usize, T)> + Sync) -> Self {
        // Long enough that a run's table of buckets stays small beside its items.
        let length = (buckets * 64).max(1 << 15);
        let deal_run = |items: &mut Vec<_>, run: usize| {
            items.clear();
            items.extend((run * length..count.min((run + 1) * length)).filter_map(&item));
            counting_sort(buckets, items)
        };
        Self { runs: (0..count.div_ceil(length)).into_par_iter().map_init(Vec::new, deal_run).collect() }
    }

    /// The items of one bucket.
    pub(super) fn get(&self, bucket: usize) -> Vec<T> {
        Vec::from_iter(self.runs.iter().map(|(ends, items)| span(ends, items, bucket))).concat()
    }
}

/// Sorts values by their keys, which are below `keys`. Returns where each key's values end, and the values.
pub(super) fn counting_sort<T: Copy + Default>(keys: usize, items: &[(usize, T)]) -> (Vec<u32>, Vec<T>) {
    let mut next = vec![0_u32; keys];
    items.iter().for_each(|&(key, _)| next[key] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut values = vec![T::default(); items.len()];
    for &(key, value) in items {
        values[next[key] as usize] = value;
        next[key] += 1;
    }
    (next, values)
}

/// The values of one key, from the result of [`counting_sort`].
#[inline]
pub(super) fn span<'a, T>(ends: &[u32], values: &'a [T], key: usize) -> &'a [T] {
    &values[if key == 0 { 0 } else { ends[key - 1] as usize }..ends[key] as usize]
}
