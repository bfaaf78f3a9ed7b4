//! Takes the time of each frame, and gives the figures that the display shows.

use std::time::{Duration, Instant};

use fps_counter::FPSCounter;

/// Figures that changed with every frame could not be read.
const REFRESH: Duration = Duration::from_millis(300);

/// How fast frames are being drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Reading {
    /// Frames a second, or `None` while nothing moves and frames are drawn only on demand.
    pub fps: Option<f64>,
    /// The mean time that the pipeline took for a frame.
    pub frame_time: Duration,
}

/// Times the frames of one stretch of movement.
#[derive(Default)]
pub struct Meter {
    counter: FPSCounter,
    /// When the movement's first frame was finished.
    started: Option<Instant>,
    refreshed: Option<Instant>,
    /// The time and number of the frames since the last refresh.
    total: (Duration, u32),
    reading: Reading,
}

impl Meter {
    /// Counts a frame that has just been finished.
    pub fn frame(&mut self, frame_time: Duration, moving: bool) -> Reading {
        if !moving {
            *self = Self::default();
            return Reading { fps: None, frame_time };
        }
        let now = Instant::now();
        let frames = self.counter.tick() as f64;
        let seconds = (now - *self.started.get_or_insert(now)).as_secs_f64();
        self.total = (self.total.0 + frame_time, self.total.1 + 1);
        if self.refreshed.is_none_or(|refreshed| now - refreshed >= REFRESH) {
            // The counter holds one second's frames, so until it is full they are spread over the time so far.
            let fps = (seconds > 0.0).then(|| if seconds < 1.0 { (frames - 1.0) / seconds } else { frames });
            let (time, count) = std::mem::take(&mut self.total);
            self.reading = Reading { fps, frame_time: time / count };
            self.refreshed = Some(now);
        }
        self.reading
    }
}
