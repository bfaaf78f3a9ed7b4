//! Shows how far a batch has come.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, if that is a terminal and there are several steps. Dropping it clears it.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(task: &'static str, steps: usize) -> Self {
        let bar = if steps > 1 { ProgressBar::new(steps as u64) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
        let style = style.expect("the template is well formed");
        Self(bar.with_style(style).with_message(task).with_finish(ProgressFinish::AndClear))
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }

    /// One model's part of the steps.
    pub fn share(&self, steps: usize) -> Steps<'_> {
        Steps { bar: &self.0, left: AtomicUsize::new(steps) }
    }
}

/// Some of a bar's steps. Those that are left when it is dropped, as after a failure, count as done.
pub struct Steps<'a> {
    bar: &'a ProgressBar,
    left: AtomicUsize,
}

impl Steps<'_> {
    pub fn advance(&self) {
        self.left.fetch_sub(1, Relaxed);
        self.bar.inc(1);
    }
}

impl Drop for Steps<'_> {
    fn drop(&mut self) {
        self.bar.inc(*self.left.get_mut() as u64);
    }
}
