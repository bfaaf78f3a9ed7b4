//! Draws 3D models on the CPU alone: no GPU, driver or display.

#![warn(missing_docs)]

mod camera;
mod error;
mod frame;
mod load;
mod model;
mod pipeline;
mod scene;
mod settings;
pub mod srgb;

pub use glam;

pub use camera::{Camera, Framing, Orbit, Projection, Side};
pub use error::Error;
pub use frame::{Frame, Surface};

pub use load::{Access, Cause, LoadError, LoadOptions, Progress, printable};

pub use model::{
    AlphaMode, Axis, Bounds, Filter, Image, Instance, Map, Material, Mesh, Model, Primitives, Summary, UvSet,
    VertexColour, Wrap,
};

pub use pipeline::{Hit, Renderer, Sample, Simd};
pub use scene::Scene;
pub use settings::{Background, Msaa, Section, Settings, Show};

/// The longest side of a picture or texture, in pixels.
pub const MAX_SIDE: u32 = 16_384;
/// The most triangles, lines and points that a model may have, counting each instance.
pub const MAX_PRIMITIVES: u64 = 1_000_000_000;
