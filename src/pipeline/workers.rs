//! Shares numbered tasks among threads that each have working memory of their own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// How long the calling thread waits for the others' last tasks before it sleeps. Waking it takes so long that they
/// fall asleep too, and then the next stage or frame starts without them.
const PATIENCE: Duration = Duration::from_micros(500);

/// Gives `workers` one entry for each thread that `tasks` can keep busy, and at least one.
pub fn enlist<W: Default>(workers: &mut Vec<W>, tasks: usize) -> &mut [W] {
    let count = rayon::current_num_threads().min(tasks).max(1);
    workers.resize_with(workers.len().max(count), W::default);
    &mut workers[..count]
}

/// Runs `start` on each worker, and then `task` for each number below `tasks` on whichever worker is free.
///
/// The calling thread is one of the workers, so a frame begins at once, without waiting for another to wake.
pub fn share<W: Send>(
    workers: &mut [W],
    tasks: usize,
    start: impl Fn(&mut W) + Sync,
    task: impl Fn(&mut W, usize) + Sync,
) {
    let (next, busy) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = &|worker: &mut W| {
        busy.fetch_add(1, Ordering::Relaxed);
        start(worker);
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&number| number < tasks)
            .for_each(|number| task(worker, number));
        busy.fetch_sub(1, Ordering::Relaxed);
    };
    let Some((own, others)) = workers.split_first_mut() else { return };
    rayon::in_place_scope(|scope| {
        others.iter_mut().for_each(|worker| scope.spawn(move |_| work(worker)));
        work(own);
        let finished = Instant::now();
        while busy.load(Ordering::Relaxed) > 0 && finished.elapsed() < PATIENCE {
            std::thread::yield_now();
        }
    });
}
