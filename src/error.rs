//! Why a scene cannot be built or a frame cannot be drawn.

use crate::MAX_SIDE;

/// A model, camera or setting that cannot be drawn. Reading a file fails with a [`LoadError`](crate::LoadError).
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side of the picture is 0, or longer than [`MAX_SIDE`].
    #[error("a size of {0}x{1} cannot be drawn: each side must be from 1 to {MAX_SIDE} pixels")]
    Size(u32, u32),
    /// The camera does not define a view.
    #[error("{0}")]
    Camera(&'static str),
    /// The model's arrays contradict each other, pass a limit, or hold nothing to draw.
    #[error("{0}")]
    Model(String),
    /// `SOFTVIEW_SIMD` is set to none of these levels.
    #[error("SOFTVIEW_SIMD must be one of: {}", .0.join(", "))]
    SimdLevel(&'static [&'static str]),
}
