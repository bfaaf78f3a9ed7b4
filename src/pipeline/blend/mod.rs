//! Transparency that does not depend on the order of the triangles.
//!
//! Blended samples in front of the opaque surface are sorted into layers as they arrive: layer 0 holds each sample's
//! nearest, layer 1 the next, and so on. A layer is a visibility buffer like the opaque one, and is shaded the same
//! way. The layers are then laid over each sample from back to front.

mod composite;
mod layers;

pub use composite::SampleColours;
pub use layers::Layers;
