//! Spreads models and frames over the cores, with a bound on how many are in memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use softview::{Cause, LoadError, Model};

use super::Options;
use crate::cli::input::Input;
use crate::cli::values::Size;

/// A model whose files and decoded images take more than this is loaded alone. It is then big enough to keep every
/// core busy itself.
const SMALL_MODEL_BYTES: u64 = 32 << 20;
/// The most pixels that are being drawn at once, unless one frame has more.
const PIXELS_AT_ONCE: usize = 64 << 20;

/// Loads each model and hands it to `work`: the small ones side by side, then the large ones one at a time. The
/// results are in the order of `inputs`.
pub fn each_model<T: Send>(
    inputs: &[&Input],
    options: &Options,
    work: impl Fn(&Input, Result<Model, LoadError>) -> T + Sync,
) -> Vec<T> {
    let resources = &options.view.resources;
    let budget = (inputs.len() > 1).then_some(SMALL_MODEL_BYTES);
    let small =
        side_by_side(inputs.len(), options.view.size, |index| match inputs[index].load_within(resources, budget) {
            Err(LoadError { cause: Cause::OverBudget, .. }) => None,
            loaded => Some(work(inputs[index], loaded)),
        });
    small
        .into_iter()
        .zip(inputs)
        .map(|(done, input)| done.unwrap_or_else(|| work(input, input.load(resources))))
        .collect()
}

/// The results of `work` for each index below `count`, where each draws frames of this size.
///
/// A parallel iterator over the indices would not do: a thread that waits inside one item starts others meanwhile,
/// and they would pile up. Here a fixed number of lanes each take one index at a time, in order.
pub fn side_by_side<T: Send>(count: usize, size: Size, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let room = PIXELS_AT_ONCE / (size.width as usize * size.height as usize);
    let lanes = rayon::current_num_threads().min(count).min(room.max(1));
    let next = AtomicUsize::new(0);
    let lane = |_| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
        indices.map(|index| (index, work(index)))
    };
    let mut results: Vec<_> = (0..lanes).into_par_iter().with_max_len(1).flat_map_iter(lane).collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_that_are_parallel_themselves_do_not_pile_up() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        for (side, limit) in [(256, 4), (16_384, 1)] {
            let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let work = |index: usize| {
                most.fetch_max(running.fetch_add(1, Relaxed) + 1, Relaxed);
                let sum: usize = (0..10_000).into_par_iter().map(|_| index).sum();
                running.fetch_sub(1, Relaxed);
                sum / 10_000
            };
            let results = pool.install(|| side_by_side(200, Size { width: side, height: side }, work));
            assert_eq!(results, (0..200).collect::<Vec<_>>());
            assert!(most.into_inner() <= limit);
        }
    }
}
