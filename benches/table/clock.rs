//! Takes the wall time of a piece of work, repeating it for a moment to steady the figure.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

/// How long work is repeated for, after its first run.
const REPEAT_FOR: Duration = Duration::from_millis(200);

/// The median time of `work`, after one run to warm up.
pub fn time<T>(mut work: impl FnMut() -> Result<T>) -> Result<Duration> {
    time_with(|| (), |()| work())
}

/// The same for work that uses up its input. Neither making the input nor dropping the output counts.
pub fn time_with<I, T>(input: impl Fn() -> I, mut work: impl FnMut(I) -> Result<T>) -> Result<Duration> {
    work(input())?;
    let (mut times, first) = (Vec::new(), Instant::now());
    while times.is_empty() || first.elapsed() < REPEAT_FOR {
        let input = input();
        let start = Instant::now();
        let _output = black_box(work(input)?);
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}
