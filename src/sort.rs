//! Sorts for the places where sorting shows in a profile.

/// Fills `values` in the order of their keys, in linear time, and keeps the order of equal keys.
/// `ends` has a 0 for each key, which becomes where its values end.
#[inline]
pub fn counting_sort<T>(items: impl Iterator<Item = (usize, T)> + Clone, ends: &mut [u32], values: &mut [T]) {
    items.clone().for_each(|(key, _)| ends[key] += 1);
    ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for (key, value) in items {
        values[ends[key] as usize] = value;
        ends[key] += 1;
    }
}

/// The values of one key, after [`counting_sort`].
#[inline]
pub fn span<'a, T>(ends: &[u32], values: &'a [T], key: usize) -> &'a [T] {
    &values[if key == 0 { 0 } else { ends[key - 1] as usize }..ends[key] as usize]
}

/// Splits at medians into a part for each thread. The standard library's sort is faster than rayon's.
pub fn sort_in_parallel<T: Ord + Send>(values: &mut [T]) {
    sort_on(values, rayon::current_num_threads());
}

fn sort_on<T: Ord + Send>(values: &mut [T], threads: usize) {
    const GRAIN: usize = 1 << 14;
    if threads < 2 || values.len() < GRAIN {
        return values.sort_unstable();
    }
    let (lower, _, upper) = values.select_nth_unstable(values.len() / threads * (threads / 2));
    rayon::join(|| sort_on(lower, threads / 2), || sort_on(upper, threads.div_ceil(2)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_threads_sorts_alike() {
        let mut random = fastrand::Rng::with_seed(1);
        let values = Vec::from_iter((0..100_003).map(|_| random.u16(..)));
        let mut expected = values.clone();
        expected.sort_unstable();
        for threads in [2, 3, 7, 1024] {
            let mut sorted = values.clone();
            sort_on(&mut sorted, threads);
            assert!(sorted == expected, "{threads}");
        }
    }
}
