//! Shares numbered tasks among threads that each have working memory of their own.

use std::sync::Mutex;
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

/// Which tasks a worker takes.
#[derive(Clone, Copy)]
pub enum Deal {
    /// The next one, so each worker's numbers rise.
    InTurn,
    /// Its own stretch of them first, and then what is left of the others', from the far end. From one frame to the
    /// next it so gets much the same tasks, whose memory is still in its cache.
    InStretches,
}

/// Runs `start` on each worker, and then `task` for each number below `tasks` on whichever worker is free.
///
/// The calling thread is one of the workers, so a frame begins at once, without waiting for another to wake.
pub fn share<W: Send>(
    workers: &mut [W],
    tasks: usize,
    deal: Deal,
    start: impl Fn(&mut W) + Sync,
    task: impl Fn(&mut W, usize) + Sync,
) {
    let count = match deal {
        Deal::InTurn => 1,
        Deal::InStretches => workers.len(),
    };
    let stretches =
        Vec::from_iter((0..count).map(|index| Mutex::new(tasks * index / count..tasks * (index + 1) / count)));
    let busy = AtomicUsize::new(0);
    let work = &|index: usize, worker: &mut W| {
        busy.fetch_add(1, Ordering::Relaxed);
        start(worker);
        for turn in 0..count {
            let left = || stretches[(index + turn) % count].lock().expect("no thread panics while it takes a number");
            let take = || if turn == 0 { left().next() } else { left().next_back() };
            std::iter::from_fn(take).for_each(|number| task(worker, number));
        }
        busy.fetch_sub(1, Ordering::Relaxed);
    };
    let Some((own, others)) = workers.split_first_mut() else { return };
    rayon::in_place_scope(|scope| {
        (1..).zip(others).for_each(|(index, worker)| scope.spawn(move |_| work(index, worker)));
        work(0, own);
        let finished = Instant::now();
        while busy.load(Ordering::Relaxed) > 0 && finished.elapsed() < PATIENCE {
            std::thread::yield_now();
        }
    });
}
