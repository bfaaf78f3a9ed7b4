//! Finds equal vertices, in parallel and in linear time.
//!
//! One hash table for a large mesh would miss the cache on every vertex. So vertices are first dealt into buckets by
//! their hash, and each bucket gets a table of its own that fits.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

/// Differs from run to run, so that no file can be made to collide. No result depends on it.
static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));

/// The bits of a position, with −0 the same as 0.
#[inline]
pub(crate) fn position_key(position: Vec3) -> [u32; 3] {
    (position + 0.0).to_array().map(f32::to_bits)
}

/// Hashes keys by folding wide products, as wyhash does.
#[derive(Clone, Copy)]
pub(super) struct Hasher(u64);

impl Hasher {
    pub(super) fn new() -> Self {
        Self(*SEED)
    }

    #[inline]
    pub(super) fn hash<const N: usize>(self, key: [u32; N]) -> u64 {
        let fold = |value: u64| {
            let product = u128::from(value) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        let pairs = key.chunks(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[pair.len() - 1]));
        fold(pairs.fold(self.0, |hash, pair| fold(hash ^ pair)))
    }
}

/// Items dealt into buckets, each of which keeps their order.
pub(super) struct Buckets<T> {
    /// For each run of items: where each bucket ends, and the items sorted by bucket.
    runs: Vec<(Vec<u32>, Vec<T>)>,
}

impl<T: Copy + Default + Send> Buckets<T> {
    /// Deals `count` items into `buckets`. `item` gives each one's bucket and value.
    pub(super) fn deal(count: usize, buckets: usize, item: impl Fn(usize) -> (usize, T) + Sync) -> Self {
        // Long enough that a run's table of buckets stays small beside its items.
        let length = (buckets * 64).max(1 << 16);
        let deal_run = |run: usize| {
            let items = Vec::from_iter((run * length..count.min((run + 1) * length)).map(&item));
            counting_sort(buckets, items.iter().copied())
        };
        Self { runs: (0..count.div_ceil(length)).into_par_iter().map(deal_run).collect() }
    }

    /// The items of one bucket.
    pub(super) fn get(&self, bucket: usize) -> Vec<T> {
        Vec::from_iter(self.runs.iter().map(|(ends, items)| span(ends, items, bucket))).concat()
    }
}

/// Sorts values by their keys, which are below `keys`. Returns where each key's values end, and the values.
pub(super) fn counting_sort<T: Copy + Default>(
    keys: usize,
    items: impl ExactSizeIterator<Item = (usize, T)> + Clone,
) -> (Vec<u32>, Vec<T>) {
    let mut next = vec![0_u32; keys];
    items.clone().for_each(|(key, _)| next[key] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut values = vec![T::default(); items.len()];
    for (key, value) in items {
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

/// For each of `count` items, the index of the first one with the same key.
pub(crate) fn first_equal<const N: usize>(count: usize, key: impl Fn(usize) -> [u32; N] + Sync) -> Vec<u32> {
    const BUCKET_ITEMS: usize = 1 << 15;
    const VACANT: (u32, u32) = (0, u32::MAX);
    let (hasher, bucket_count) = (Hasher::new(), count.div_ceil(BUCKET_ITEMS));
    let buckets = Buckets::deal(count, bucket_count, |index| {
        let hash = hasher.hash(key(index));
        ((((hash >> 32) * bucket_count as u64) >> 32) as usize, (hash as u32, index as u32))
    });
    let firsts: Vec<AtomicU32> = (0..count as u32).into_par_iter().with_min_len(1 << 16).map(AtomicU32::new).collect();
    (0..bucket_count).into_par_iter().for_each(|bucket| {
        let items = buckets.get(bucket);
        let mask = (items.len() * 3).next_power_of_two() - 1;
        let mut table = vec![VACANT; mask + 1];
        for (hash, index) in items {
            let mut slot = hash as usize & mask;
            while table[slot] != VACANT && (table[slot].0 != hash || key(table[slot].1 as usize) != key(index as usize))
            {
                slot = (slot + 1) & mask;
            }
            if table[slot] == VACANT {
                table[slot] = (hash, index);
            } else {
                firsts[index as usize].store(table[slot].1, Relaxed);
            }
        }
    });
    firsts.into_iter().map(AtomicU32::into_inner).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn each_item_finds_the_first_with_its_key() {
        let mut random = fastrand::Rng::with_seed(3);
        for (count, distinct) in [(0, 1), (1, 1), (100_000, 1), (200_000, 300), (150_000, u32::MAX)] {
            let keys = Vec::from_iter((0..count).map(|_| [random.u32(..distinct), 7, random.u32(..distinct)]));
            let mut seen = HashMap::new();
            let expected = Vec::from_iter(keys.iter().zip(0..).map(|(key, index)| *seen.entry(key).or_insert(index)));
            assert_eq!(first_equal(count, |index| keys[index]), expected);
        }
    }

    #[test]
    fn the_two_zeros_are_one_position() {
        assert_eq!(position_key(-Vec3::ZERO), position_key(Vec3::ZERO));
    }
}
