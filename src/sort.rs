//! The counting sort, for keys from a small range. It takes linear time, and keeps the order of equal keys.

/// Fills `values` in the order of their keys. `ends` has a 0 for each key, which becomes where its values end.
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
