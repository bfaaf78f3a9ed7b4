//! Finds equal vertices, in parallel and in linear time.
//!
//! One hash table for a large mesh would miss the cache on every vertex. So vertices are first dealt into buckets by
//! their hash, and each bucket gets a table of its own that fits.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

use super::Mesh;
use super::buckets::Buckets;

/// Differs from run to run, so that no file can be made to collide. No result depends on it.
static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));

/// The bits of a position, with −0 the same as 0.
#[inline(always)]
pub(crate) fn position_key(position: Vec3) -> [u32; 3] {
    bytemuck::cast(position + 0.0)
}

/// Hashes keys by folding wide products, as wyhash does.
#[derive(Clone, Copy)]
pub(crate) struct Hasher(u64);

impl Hasher {
    pub(crate) fn new() -> Self {
        Self(*SEED)
    }

    #[inline(always)]
    pub(crate) fn hash<const N: usize>(self, key: [u32; N]) -> u64 {
        let fold = |value: u64| {
            let product = u128::from(value) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        let pairs = key.chunks(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[pair.len() - 1]));
        fold(pairs.fold(self.0, |hash, pair| fold(hash ^ pair)))
    }
}

/// For each of `count` items, the index of the first one with the same key.
pub(crate) fn first_equal<const N: usize>(count: usize, key: impl Fn(usize) -> [u32; N] + Sync) -> Vec<u32> {
    const BUCKET_ITEMS: usize = 1 << 15;
    const VACANT: (u32, u32) = (0, u32::MAX);
    let (hasher, bucket_count) = (Hasher::new(), count.div_ceil(BUCKET_ITEMS));
    let buckets = Buckets::deal(count, bucket_count, |index| {
        let hash = hasher.hash(key(index));
        Some(((((hash >> 32) * bucket_count as u64) >> 32) as usize, (hash as u32, index as u32)))
    });
    let firsts: Vec<AtomicU32> = (0..count as u32).into_par_iter().with_min_len(1 << 16).map(AtomicU32::new).collect();
    (0..bucket_count).into_par_iter().for_each(|bucket| {
        let items = buckets.get(bucket);
        let mask = (items.len() * 2).next_power_of_two() - 1;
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

impl Mesh {
    /// Keeps one of each set of equal vertices of a triangle or line mesh, and none that is unused.
    pub(crate) fn merge_equal_vertices(&mut self) {
        let firsts = if self.has_only_positions() {
            first_equal(self.positions.len(), |vertex| position_key(self.positions[vertex]))
        } else {
            first_equal(self.positions.len(), |vertex| {
                let [x, y, z] = position_key(self.positions[vertex]);
                let [[u, v], [s, t]]: [[u32; 2]; 2] =
                    [&self.uvs, &self.second_uvs].map(|uvs| uvs.get(vertex).map_or([0; 2], |&uv| bytemuck::cast(uv)));
                let [red_green, blue_alpha] =
                    self.colours.get(vertex).map_or([0; 2], |colour| bytemuck::cast(colour.0));
                let [i, j, k] = self.normals.get(vertex).map_or([0; 3], |&normal| position_key(normal));
                [x, y, z, i, j, k, u, v, s, t, red_green, blue_alpha]
            })
        };
        let mut kept = vec![false; firsts.len()];
        self.indices().iter().for_each(|&vertex| kept[firsts[vertex as usize] as usize] = true);
        if kept.contains(&false) {
            let (mut renumbered, mut count) = (firsts, 0);
            for vertex in 0..renumbered.len() {
                renumbered[vertex] = if kept[vertex] { count } else { renumbered[renumbered[vertex] as usize] };
                count += u32::from(kept[vertex]);
            }
            let chunks = self.indices_mut().par_chunks_mut(1 << 16);
            chunks.for_each(|chunk| chunk.iter_mut().for_each(|vertex| *vertex = renumbered[*vertex as usize]));
            self.retain_vertices(&kept);
        }
    }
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
